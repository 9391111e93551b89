; RUN: opt -S -passes=instcombine
; Arithmetic that takes or gives a denormal is not folded. A move is, and so is an exact zero.
define void @fold(ptr %p) {
  %takes = fmul float 0x36A0000000000000, 4.0
  store volatile float %takes, ptr %p
  %gives = fmul float 0x3810000000000000, 0.5
  store volatile float %gives, ptr %p
  %moves = fneg float 0x36A0000000000000
  store volatile float %moves, ptr %p
  %zero = fadd float -1.0, 1.0
  store volatile float %zero, ptr %p
  ret void
}
