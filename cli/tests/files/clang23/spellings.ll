; RUN: opt -S
; Tokens, bundles and floats as LLVM 23 writes them, and tokens with no space between them.
@grid = global [2x[2 x i32]] zeroinitializer /* a comment */
@floats = global [4 x float] [float f0x40E947AE, float 1.000000e-01, float -inf, float +nan(0x1)]
@numbers = global {i32,i8,i16} {i32-1,i8 u0xFF,i16 s0x7}
@lines = global [3 x i8] c"a
b"

define i1 @vote(i1 %0) convergent {
  %2 = call token @llvm.experimental.convergence.entry()
  %3 = zext i1 %0to i32
  %4 = call i1 @llvm.dx.wave.any(i1 %0) [ "convergencectrl"(token %2) ]
  ret i1 %4
}
