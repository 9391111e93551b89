; RUN: opt -S -passes=dxil-resource-access,dxil-op-lower
; Vectors are spread over DXIL's operands. A UAV has no mip level, and an array of size 0 is unbounded.
target triple = "dxilv1.0-pc-shadermodel6.0-pixel"

%Source = type target("dx.Texture", <4 x float>, 0, 0, 0, 2)
%Target = type target("dx.Texture", float, 1, 0, 0, 2)

define void @main(<2 x float> %uv, <2 x i32> %xy, i32 %which) {
  %source = call %Source @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 0, i32 %which, ptr null)
  %target = call %Target @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %sampler = call target("dx.Sampler", 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %old = call float @llvm.dx.resource.load.level(%Target %target, <2 x i32> %xy, i32 0, <2 x i32> zeroinitializer)
  %color = call <4 x float> @llvm.dx.resource.samplebias.clamp(%Source %source, target("dx.Sampler", 0) %sampler, <2 x float> %uv, float %old, <2 x i32> <i32 -1, i32 2>, float 3.0)
  %green = extractelement <4 x float> %color, i32 1
  %size = call <3 x i32> @llvm.dx.resource.getdimensions.levels.xy(%Source %source, i32 1)
  %levels = extractelement <3 x i32> %size, i32 2
  %corner = insertelement <2 x i32> zeroinitializer, i32 %levels, i32 0
  %texel = call ptr @llvm.dx.resource.getpointer(%Target %target, <2 x i32> %corner)
  store float %green, ptr %texel
  ret void
}
