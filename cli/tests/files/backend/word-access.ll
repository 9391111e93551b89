; RUN: opt -S -passes=dxil-word-access
target triple = "dxil-pc-shadermodel6.2-compute"

define void @copy(target("dx.TBuffer", <{ double }>) %rows, target("dx.RawBuffer", i8, 1, 0) %bytes, target("dx.Texture", i64, 1, 0, 0, 1) %texture) {
  %row = call { double, double } @llvm.dx.resource.load.cbufferrow.2(target("dx.TBuffer", <{ double }>) %rows, i32 1)
  %second = extractvalue { double, double } %row, 1
  call void @llvm.dx.raw.buffer.store(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 32, i32 undef, double 1.0, double 1.0, double %second, double undef, i8 7, i32 8)
  %texel = call { i64, i64, i64, i64, i32 } @llvm.dx.texture.load(target("dx.Texture", i64, 1, 0, 0, 1) %texture, i32 undef, i32 0, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef)
  %x = extractvalue { i64, i64, i64, i64, i32 } %texel, 0
  call void @llvm.dx.texture.store(target("dx.Texture", i64, 1, 0, 0, 1) %texture, i32 1, i32 undef, i32 undef, i64 %x, i64 %x, i64 %x, i64 %x, i8 15)
  ret void
}

; Two floats are no row, so this is left for operation lowering to report.
define void @short(target("dx.TBuffer", <{ double }>) %rows) {
  %row = call { float, float } @llvm.dx.resource.load.cbufferrow.2(target("dx.TBuffer", <{ double }>) %rows, i32 0)
  ret void
}
