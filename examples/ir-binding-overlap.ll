; -O3
; Two resources share a register
; The operands are space, register and count.
; History has u0 to u3, so move Latest to u4.

target triple = "dxil-pc-shadermodel6.6-compute"

@History.name = private constant [8 x i8] c"History\00"
@Latest.name = private constant [7 x i8] c"Latest\00"

define void @main() #0 {
  %history = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 4, i32 0, ptr @History.name)
  %latest = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 3, i32 1, i32 0, ptr @Latest.name)
  %from = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", float, 1, 0) %latest, i32 0)
  %to = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", float, 1, 0) %history, i32 0)
  %value = load float, ptr %from
  store float %value, ptr %to
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
