; RUN: -O3
target triple = "dxilv1.0-pc-shadermodel6.0-pixel"

define void @main() "hlsl.shader"="pixel" {
  %uv = call <2 x float> @llvm.dx.load.input.v2f32(i32 4, i32 0, i32 0, i8 0, i32 poison)
  call void @llvm.dx.store.output.v2f32(i32 4, i32 0, i32 0, i8 0, i32 poison, <2 x float> %uv)
  ret void
}
