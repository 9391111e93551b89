; -O3
; Constant buffer access
; A member global becomes a pointer into the
; buffer, and then a load of its row.

target triple = "dxil-pc-shadermodel6.6-compute"

; cbuffer Ramp { float start; float steps[2]; }
%Ramp = type <{ float, target("dx.Padding", 12), <{ [1 x <{ float, target("dx.Padding", 12) }>], float }> }>

@Ramp.cb = global target("dx.CBuffer", %Ramp) poison
@start = external hidden addrspace(2) global float
@steps = external hidden addrspace(2) global <{ [1 x <{ float, target("dx.Padding", 12) }>], float }>
@Ramp.name = private constant [5 x i8] c"Ramp\00"
@Out.name = private constant [4 x i8] c"Out\00"

define void @main() #0 {
  %ramp = call target("dx.CBuffer", %Ramp)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Ramp.name)
  store target("dx.CBuffer", %Ramp) %ramp, ptr @Ramp.cb
  %out = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Out.name)
  %first = load float, ptr addrspace(2) @start
  %second = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @steps, i32 16)
  %sum = fadd float %first, %second
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", float, 1, 0) %out, i32 0)
  store float %sum, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }

!hlsl.cbs = !{!0}
!0 = !{ptr @Ramp.cb, ptr addrspace(2) @start, ptr addrspace(2) @steps}
