; -O3
; The root signature misses a register
; The shader writes u2, and the table stops
; at u1. Give the range a count of 3.

target triple = "dxil-pc-shadermodel6.6-compute"

@Out.name = private constant [4 x i8] c"Out\00"

define void @main() #0 {
  %out = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 2, i32 1, i32 0, ptr @Out.name)
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  store float 1.0, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2}
; visibility, ranges
!2 = !{!"DescriptorTable", i32 0, !3}
; count, register, space, offset, flags
!3 = !{!"UAV", i32 2, i32 0, i32 0, i32 -1, i32 0}
