; RUN: opt -S
; The order of the declarations, and what becomes of each marker, are those of LLVM 22's opt.
target triple = "dxil-pc-shadermodel6.6-library"

declare float @llvm.sin(float)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare float @llvm.cos.f32(float)

define void @f(float %x, half %h) {
  %a = alloca [4 x i32]
  %first = getelementptr i32, ptr %a, i32 0
  %second = getelementptr i32, ptr %a, i32 1
  call void @llvm.lifetime.start.p0(i64 16, ptr nonnull %first)
  call void @llvm.lifetime.start.p0(i64 4, ptr %second)
  %1 = call float @llvm.tan(float %x)
  %2 = call half @llvm.tan(half %h)
  %3 = call float @llvm.exp.f32(float %x)
  %4 = call float @llvm.sin(float %x)
  ret void
}
