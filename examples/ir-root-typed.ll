; -O3
; A typed buffer on a root descriptor
; A root descriptor is a bare address with no
; format. A typed buffer needs a table.

target triple = "dxil-pc-shadermodel6.6-compute"

@Out.name = private constant [4 x i8] c"Out\00"

define void @main() #0 {
  %out = call target("dx.TypedBuffer", float, 1, 0, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Out.name)
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.TypedBuffer", float, 1, 0, 0) %out, i32 0)
  store float 1.0, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2}
; visibility, register, space, flags
!2 = !{!"RootUAV", i32 0, i32 0, i32 0, i32 0}
