; RUN: -Fo /dev/null
; In DXIL text a groupshared address must be computed straight from its variable, and not from another getelementptr instruction (Instr.FailToResloveTGSMPointer).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@tile = internal addrspace(3) global [8 x i32] undef, align 4

define void @main() {
  %lane = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %row = getelementptr inbounds [8 x i32], [8 x i32] addrspace(3)* @tile, i32 0, i32 %lane
  %cell = getelementptr inbounds i32, i32 addrspace(3)* %row, i32 %lane
  store i32 %lane, i32 addrspace(3)* %cell, align 4
  ret void
}

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) nounwind readnone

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
