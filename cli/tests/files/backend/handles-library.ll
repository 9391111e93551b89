; RUN: opt -S -passes=dxil-translate-metadata,dxil-op-lower
target triple = "dxil-pc-shadermodel6.3-library"
@Out.str = private constant [4 x i8] c"Out\00"

; The array has no register, and the entry may use its own stage's operations.
define void @rays() "hlsl.shader"="raygeneration" {
  %x = call i32 @llvm.dx.dispatch.rays.index(i8 0)
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %x)
  %out = call target("dx.TypedBuffer", i32, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 -1, i32 -1, i32 4, i32 %marked, ptr @Out.str)
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", i32, 1, 0, 0) %out, i32 0, i32 %x)
  ret void
}

define void @pixels() "hlsl.shader"="pixel" {
  call void @llvm.dx.discard(i1 true)
  ret void
}
