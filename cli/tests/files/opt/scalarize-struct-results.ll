; RUN: opt -S -passes=scalarizer
; A struct of vectors that is needed whole is put together again.
define { <2 x i32>, <2 x i1> } @whole(<2 x i32> %a, <2 x i32> %b) {
  %sum = call { <2 x i32>, <2 x i1> } @llvm.uadd.with.overflow.v2i32(<2 x i32> %a, <2 x i32> %b)
  ret { <2 x i32>, <2 x i1> } %sum
}
