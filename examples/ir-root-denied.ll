; -O3
; A stage is denied its bindings
; Flag 32 keeps pixel shaders from the root
; signature, and this one needs it. Make it 0.

target triple = "dxil-pc-shadermodel6.6-pixel"

@Out.name = private constant [4 x i8] c"Out\00"

define void @main() #0 {
  %out = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Out.name)
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  store float 1.0, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!dx.rootsignatures = !{!0}
!0 = !{ptr @main, !1, i32 2}
!1 = !{!2, !3}
!2 = !{!"RootFlags", i32 32}
; visibility, register, space, flags
!3 = !{!"RootUAV", i32 0, i32 0, i32 0, i32 0}
