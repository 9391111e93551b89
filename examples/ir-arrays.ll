; -O3
; Arrays become flat
; A tile of vectors in group memory ends as
; one array of floats.

target triple = "dxil-pc-shadermodel6.6-compute"

@tile = internal addrspace(3) global [4 x [4 x <2 x float>]] undef
@Points.name = private constant [7 x i8] c"Points\00"

define void @main() #0 {
  %points = call target("dx.RawBuffer", <2 x float>, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Points.name)
  %x = call i32 @llvm.dx.thread.id.in.group(i32 0)
  %y = call i32 @llvm.dx.thread.id.in.group(i32 1)
  %i = call i32 @llvm.dx.flattened.thread.id.in.group()
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", <2 x float>, 1, 0) %points, i32 %i)
  %mine = load <2 x float>, ptr %slot
  %here = getelementptr [4 x [4 x <2 x float>]], ptr addrspace(3) @tile, i32 0, i32 %y, i32 %x
  store <2 x float> %mine, ptr addrspace(3) %here
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %across = getelementptr [4 x [4 x <2 x float>]], ptr addrspace(3) @tile, i32 0, i32 %x, i32 %y
  %theirs = load <2 x float>, ptr addrspace(3) %across
  store <2 x float> %theirs, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="4,4,1" }
