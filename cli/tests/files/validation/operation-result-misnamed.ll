; RUN: -Fo /dev/null
; In DXIL text an operation must return its own struct type, and not another with the same fields (Instr.CallOload).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Sum = type { i32, i1 }

@total = internal addrspace(3) global i32 undef, align 4

define void @main() {
  %lane = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %sum = call %dx.types.Sum @dx.op.binaryWithCarryOrBorrow.i32(i32 44, i32 %lane, i32 7)
  %low = extractvalue %dx.types.Sum %sum, 0
  store i32 %low, i32 addrspace(3)* @total, align 4
  ret void
}

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) nounwind readnone
declare %dx.types.Sum @dx.op.binaryWithCarryOrBorrow.i32(i32, i32, i32) nounwind readnone

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{i32 1, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !5}
!5 = !{i32 4, i32 1, i32 1}
