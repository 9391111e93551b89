; RUN: -Fo /dev/null
; The state tells of four inputs, and the shader has none.
target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

!dx.viewIdState = !{!4}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, null}
!4 = !{[6 x i32] [i32 4, i32 4, i32 1, i32 2, i32 4, i32 8]}
