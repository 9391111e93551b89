; -passes=dxil-intrinsic-expansion -as-in-llvm
; A test with RUN and CHECK lines
; Choose a RUN line to see its passes, and put the cursor on a check to see what it matched.
; Make the 8 a 12, and then update the checks.

; RUN: opt -S -dxil-intrinsic-expansion %s | FileCheck %s
; RUN: opt -S -passes=dxil-intrinsic-expansion,dxil-op-lower %s | FileCheck %s --check-prefix=DXIL

target triple = "dxil-pc-shadermodel6.6-library"

define i32 @rotate_and_count(i32 %x) {
; CHECK-LABEL: define i32 @rotate_and_count(
; CHECK-NEXT:   [[HIGH:%.*]] = shl i32 %x, 8
; CHECK-NEXT:   [[LOW:%.*]] = lshr i32 %x, 24
; CHECK-NEXT:   or i32 [[HIGH]], [[LOW]]
; CHECK-NOT:    @llvm.fshl
; DXIL:         call i32 @dx.op.unaryBits.i32(i32 33,
  %rotated = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 8)
  %zeros = call i32 @llvm.ctlz.i32(i32 %rotated, i1 false)
  ret i32 %zeros
}
