; RUN: opt -S -passes=dxil-data-scalarization,dxil-flatten-arrays
@grid = internal global [2 x [4 x i32]] zeroinitializer

define i32 @steps_back(i32 %bytes) {
  %row = getelementptr [2 x [4 x i32]], ptr @grid, i32 0, i32 1
  %before = getelementptr i8, ptr %row, i32 %bytes
  %value = load i32, ptr %before
  ret i32 %value
}

define <2 x i32> @sets_a_lane(<2 x i32> %pair, i32 %lane) {
  %set = insertelement <2 x i32> %pair, i32 7, i32 %lane
  ret <2 x i32> %set
}
