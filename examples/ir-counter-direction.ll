; -O3
; A counter goes both ways
; A shader may raise a buffer's counter or
; lower it. Make the -1 a 1.

target triple = "dxil-pc-shadermodel6.6-compute"

@Queue.name = private constant [6 x i8] c"Queue\00"

define void @main() #0 {
  %queue = call target("dx.RawBuffer", float, 1, 0)
    @llvm.dx.resource.handlefrombinding(
      i32 0, i32 0, i32 1, i32 0, ptr @Queue.name)
  %pushed = call i32 @llvm.dx.resource.updatecounter(
    target("dx.RawBuffer", float, 1, 0) %queue, i8 1)
  %popped = call i32 @llvm.dx.resource.updatecounter(
    target("dx.RawBuffer", float, 1, 0) %queue, i8 -1)
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
