; RUN: opt -S -passes=dxil-precise
define float @main(float %x) {
  %root = call fast float @llvm.sqrt.f32(float %x)
  %sum = fadd fast float %root, 0.0
  %marked = call float @llvm.arithmetic.fence.f32(float %sum)
  %later = fmul fast float %marked, %x
  ret float %later
}
