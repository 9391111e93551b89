; RUN: opt -S -passes=globalopt
@counter = internal global i32 7
@never_written = internal global i32 3

define i32 @main(i32 %i) "hlsl.shader"="compute" {
  %weights = alloca [2 x i32]
  %second = getelementptr [2 x i32], ptr %weights, i32 0, i32 1
  store i32 10, ptr %weights
  store i32 20, ptr %second
  %element = getelementptr [2 x i32], ptr %weights, i32 0, i32 %i
  %weight = load i32, ptr %element
  store i32 %weight, ptr @counter
  %three = load i32, ptr @never_written
  ret i32 %three
}
