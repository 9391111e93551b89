; RUN: -Fo /dev/null
; DXC lists an index for each vertex of a mesh, though the element has one row. They count as taken.
target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!4, !5, !6}, null, null}, null, null}
!4 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2}, i8 0, i32 1, i8 4, i32 0, i8 0, null}
!5 = !{i32 1, !"A", i8 9, i8 0, !{i32 3}, i8 0, i32 1, i8 4, i32 1, i8 0, null}
!6 = !{i32 2, !"A", i8 9, i8 0, !{i32 2}, i8 0, i32 1, i8 4, i32 2, i8 0, null}
