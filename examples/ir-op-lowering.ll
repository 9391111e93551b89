; -O3
; Intrinsics become operations
; Each turns into a dx.op call with an opcode.
; Make the triple 6.0, and the handles change.

target triple = "dxil-pc-shadermodel6.6-compute"

@Wave.name = private constant [5 x i8] c"Wave\00"

define void @main() #0 {
  %wave = call target("dx.TypedBuffer", float, 1, 0, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Wave.name)
  %i = call i32 @llvm.dx.thread.id(i32 0)
  %x = uitofp i32 %i to float
  %sine = call float @llvm.sin.f32(float %x)
  %upper = call float @llvm.maxnum.f32(float %sine, float 0x3FB99999A0000000)
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.TypedBuffer", float, 1, 0, 0) %wave, i32 %i)
  store float %upper, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" }
