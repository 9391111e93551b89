; RUN: opt -S -passes=dxil-split-memory
%Point = type { i1, <2 x float>, [2 x i16] }
@points = internal constant [2 x %Point] [%Point { i1 true, <2 x float> <float 1.0, float 2.0>, [2 x i16] [i16 3, i16 4] }, %Point zeroinitializer]

define float @fields(i32 %i, i32 %j) {
  %flag = getelementptr [2 x %Point], ptr @points, i32 0, i32 %i
  %is.set = load i1, ptr %flag
  %coordinate = getelementptr %Point, ptr %flag, i32 0, i32 1, i32 %j
  %x = load float, ptr %coordinate
  %both.halves = load float, ptr getelementptr (i8, ptr @points, i32 16)
  %result = select i1 %is.set, float %x, float %both.halves
  ret float %result
}

; A byte offset may be in any field, so the fields stay together.
define i32 @merged(i1 %first) {
  %pair = alloca { float, i32 }
  %second = getelementptr i8, ptr %pair, i32 4
  %p = select i1 %first, ptr %pair, ptr %second
  store i32 1, ptr %p
  %n = load i32, ptr %second
  ret i32 %n
}

; One index steps through two arrays, each by its own stride.
define i16 @diagonal(i32 %i) {
  %half = getelementptr [2 x %Point], ptr @points, i32 0, i32 %i, i32 2, i32 %i
  %n = load i16, ptr %half
  ret i16 %n
}
