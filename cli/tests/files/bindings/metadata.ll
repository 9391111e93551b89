; RUN: llc -mtriple=dxil-pc-shadermodel6.6-library
; Each entry is checked against its own root signature, stage and resources.
@name = private constant [2 x i8] c"T\00"

define void @vertex() "hlsl.shader"="vertex" {
  %t = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  ret void
}

define void @pixel() "hlsl.shader"="pixel" {
  ret void
}

!dx.rootsignatures = !{!0, !1}
!0 = !{ptr @vertex, !{!2}, i32 2}
!1 = !{ptr @pixel, !{!3, !4}, i32 2}
!2 = !{!"RootSRV", i32 5, i32 0, i32 0, i32 0}
!3 = !{!"RootCBV", i32 0, i32 1, i32 0, i32 0}
!4 = !{!"RootConstants", i32 5, i32 1, i32 0, i32 4}
