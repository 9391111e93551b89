; RUN: -Fo /dev/null
; In DXIL text the type annotations must not put two members of a constant buffer at one offset (Sm.CBufferOffsetOverlap).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%Frame = type { i32, i32 }

define void @main() {
  ret void
}

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}
!dx.resources = !{!6}
!dx.typeAnnotations = !{!9}

!0 = !{i32 1, i32 8}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{i32 1, i32 0}
!3 = !{void ()* @main, !"main", null, !6, !4}
!4 = !{i32 4, !5}
!5 = !{i32 4, i32 1, i32 1}
!6 = !{null, null, !7, null}
!7 = !{!8}
!8 = !{i32 0, %Frame* undef, !"Frame", i32 0, i32 0, i32 1, i32 8, null}
!9 = !{i32 0, %Frame undef, !10}
!10 = !{i32 8, !11, !12}
!11 = !{i32 6, !"width", i32 3, i32 0, i32 7, i32 5}
!12 = !{i32 6, !"height", i32 3, i32 0, i32 7, i32 5}
