; RUN: llc --filetype=obj -start-after=dxil-canonicalize -stop-after=dxil-prepare
target triple = "dxil-pc-shadermodel6.0-compute"
@Bytes.str = private constant [6 x i8] c"Bytes\00"
@Rest.str = private constant [5 x i8] c"Rest\00"

; Rest goes after u2. Raw accesses become typed ones, and a byte address loses its second coordinate.
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %id)
  %index = add i32 %marked, 1
  %bytes = call target("dx.RawBuffer", i8, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr @Bytes.str)
  %rest = call target("dx.RawBuffer", <2 x i32>, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 0, i32 0, i32 -1, i32 %index, ptr @Rest.str)
  %loaded = call { <2 x i32>, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %id, i32 8)
  %pair = extractvalue { <2 x i32>, i1 } %loaded, 0
  %slot = call i32 @llvm.dx.resource.updatecounter(target("dx.RawBuffer", <2 x i32>, 1, 0) %rest, i8 1)
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", <2 x i32>, 1, 0) %rest, i32 %slot, i32 0, <2 x i32> %pair)
  ret void
}
!dx.valver = !{!0}
!0 = !{i32 1, i32 8}
