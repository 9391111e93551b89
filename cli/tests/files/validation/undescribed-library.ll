; RUN: -Fo /dev/null
; A library has no entry points at all.
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}

!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 3}
