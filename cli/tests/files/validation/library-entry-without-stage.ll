; RUN: -Fo /dev/null
; In DXIL text an entry of a library must state its stage, or no operation in it has a stage to be valid in (Sm.Opcode).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @launch() {
  %column = call i32 @dx.op.dispatchRaysIndex.i32(i32 145, i8 0)
  ret void
}

declare i32 @dx.op.dispatchRaysIndex.i32(i32, i8) nounwind readnone

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3, !4}

!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 3}
!2 = !{i32 1, i32 3}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @launch, !"launch", null, null, null}
