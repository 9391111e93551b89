; RUN: opt -passes=print-dx-shader-flags,print<dxil-metadata>,print<dxil-resources>,dxil-pretty-printer -disable-output
target triple = "dxil-pc-shadermodel6.7-mesh"
@shared = addrspace(3) global i64 undef
@Sums.str = private constant [5 x i8] c"Sums\00"

define internal float @slope(float %x) {
  %slope = call float @llvm.dx.ddx.fine(float %x)
  ret float %slope
}

define void @main() "hlsl.shader"="mesh" "hlsl.numthreads"="2,2,1" {
  %slope = call float @slope(float 1.0)
  %old = atomicrmw add ptr addrspace(3) @shared, i64 1 seq_cst
  %sums = call target("dx.TypedBuffer", i64, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 9, i32 0, ptr @Sums.str)
  %sum = call i64 @llvm.dx.atomic.bin.op(target("dx.TypedBuffer", i64, 1, 0, 0) %sums, i32 0, i32 0, i32 undef, i32 undef, i64 %old)
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
