; -O3
; Vectors become scalars
; DXIL has no lerp and no vector arithmetic.
; One pass expands, and the next one splits.

target triple = "dxil-pc-shadermodel6.6-compute"

@Colours.name = private constant [8 x i8] c"Colours\00"

define void @main() #0 {
  %colours = call target("dx.RawBuffer", <3 x float>, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Colours.name)
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", <3 x float>, 1, 0) %colours, i32 %i)
  %old = load <3 x float>, ptr %slot
  %turned = shufflevector <3 x float> %old, <3 x float> poison, <3 x i32> <i32 1, i32 2, i32 0>
  %new = call <3 x float> @llvm.dx.lerp(<3 x float> %old, <3 x float> %turned, <3 x float> splat (float 0.25))
  store <3 x float> %new, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" }
