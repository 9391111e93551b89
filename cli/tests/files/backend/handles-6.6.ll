; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower
target triple = "dxil-pc-shadermodel6.6-pixel"
@Shadow.str = private constant [7 x i8] c"Shadow\00"

; A texture from the heap and a bound comparison sampler, each annotated.
define float @main(i32 %slot) "hlsl.shader"="pixel" {
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %slot)
  %texture = call target("dx.Texture", float, 0, 0, 0, 2) @llvm.dx.create.handle.from.heap(i32 %marked, i1 false, i1 false)
  %sampler = call target("dx.Sampler", 1) @llvm.dx.resource.handlefrombinding(i32 3, i32 1, i32 1, i32 0, ptr @Shadow.str)
  %texel = call { float, float, float, float, i32 } @llvm.dx.sample.cmp.level.zero(target("dx.Texture", float, 0, 0, 0, 2) %texture, target("dx.Sampler", 1) %sampler, float 0.5, float 0.5, float undef, float undef, i32 0, i32 0, i32 undef, float 1.0)
  %x = extractvalue { float, float, float, float, i32 } %texel, 0
  ret float %x
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
