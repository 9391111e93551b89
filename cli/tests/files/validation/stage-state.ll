; RUN: -Fo /dev/null
; Each entry's state is out of its range.
target triple = "dxil-ms-dx"

define void @geometry() {
  ret void
}

define void @hull() {
  ret void
}

define void @factors() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3, !4, !5}

!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 8}
!2 = !{!"lib", i32 6, i32 3}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @geometry, !"geometry", null, null, !{i32 8, i32 2, i32 1, !{i32 1, i32 3, i32 17, i32 1, i32 1}}}
!5 = !{void ()* @hull, !"hull", null, null, !{i32 8, i32 3, i32 3, !6}}
!6 = !{void ()* @factors, i32 1, i32 0, i32 1, i32 1, i32 2, float 1.0}
