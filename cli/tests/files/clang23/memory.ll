; RUN: run --inputs memory.json
; A constant buffer that only @llvm.compiler.used keeps, a base pointer, an atomic, a hint, an overlapping move and a
; product of matrices.
target datalayout = "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.0-pc-shadermodel6.0-compute"

%Layout = type <{ <4 x i32> }>
%Constants = type target("dx.CBuffer", %Layout)
%Out = type target("dx.RawBuffer", [6 x i32], 1, 0)

@cb = internal global %Constants poison
@matrix = external addrspace(2) global <4 x i32>
@name = private constant [4 x i8] c"Out\00"
@llvm.compiler.used = appending global [1 x ptr] [ptr @cb], section "llvm.metadata"

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %constants = call %Constants @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store %Constants %constants, ptr @cb
  %out = call %Out @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %first = call ptr @llvm.dx.resource.getbasepointer(%Out %out)
  %second = getelementptr i8, ptr %first, i32 4
  %matrix = load <4 x i32>, ptr addrspace(2) @matrix
  %transposed = call <4 x i32> @llvm.matrix.transpose(<4 x i32> %matrix, i32 2, i32 2)
  %product = call <4 x i32> @llvm.matrix.multiply(<4 x i32> %matrix, <4 x i32> %transposed, i32 2, i32 2, i32 2)
  store <4 x i32> %product, ptr %first
  call void @llvm.memmove(ptr %second, ptr %first, i32 16, i1 false)
  %step = call i32 @llvm.expect(i32 100, i32 0)
  %old = call i32 @llvm.dx.interlocked.add(ptr %first, i32 %step)
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @cb, ptr addrspace(2) @matrix}
