; -O3
; Metadata and shader flags
; Attributes become dx.* nodes, and doubles
; and wave operations each set a flag.

target triple = "dxil-pc-shadermodel6.6-compute"

@Sums.name = private constant [5 x i8] c"Sums\00"

define void @main() #0 {
  %sums = call target("dx.RawBuffer", double, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 1, i32 0, ptr @Sums.name)
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %slot = call ptr @llvm.dx.resource.getpointer(
    target("dx.RawBuffer", double, 1, 0) %sums, i32 %lane)
  %value = load double, ptr %slot
  %total = call double @llvm.dx.wave.reduce.sum(double %value)
  %share = fdiv double %value, %total
  store double %share, ptr %slot
  ret void
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="32,1,1" "hlsl.wavesize"="32,0,0" }
