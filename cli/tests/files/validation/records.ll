; RUN: -Fo /dev/null
target triple = "dxil-ms-dx"

%Constants = type { float }

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.resources = !{!3}
!dx.entryPoints = !{!5}

!0 = !{i32 1, i32 0}
!1 = !{i32 0, i32 8}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{null, null, !{!4}, null}
!4 = !{i32 0, %Constants* undef, !"Constants", i32 0, i32 0, i32 4, i32 4, null}
!5 = !{void ()* @main, !"main", !{!{!6}, null, null}, !3, null}
!6 = !{i32 0, !"UV", i8 9, i8 0, !{i32 1, i32 1}, i8 2, i32 2, i8 2, i32 0, i8 0, !7}
!7 = !{i32 9, i32 0}
