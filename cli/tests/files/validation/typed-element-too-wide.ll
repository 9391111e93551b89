; RUN: -Fo /dev/null
; In DXIL text the element type of a typed buffer must fit in 16 bytes, whatever component type its record states (Meta.TextureType).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Samples = type { <4 x double> }

define void @main() {
  ret void
}

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}
!dx.resources = !{!6}

!0 = !{i32 1, i32 8}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{i32 1, i32 0}
!3 = !{void ()* @main, !"main", null, !6, !4}
!4 = !{i32 4, !5}
!5 = !{i32 4, i32 1, i32 1}
!6 = !{!7, null, null, null}
!7 = !{!8}
!8 = !{i32 0, %Samples* undef, !"samples", i32 0, i32 0, i32 1, i32 10, i32 0, !9}
!9 = !{i32 0, i32 5}
