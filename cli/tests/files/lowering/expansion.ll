; RUN: opt -S -passes=dxil-intrinsic-expansion -mtriple=dxil-pc-shadermodel6.2-library
define float @keeps_sign_and_flags(float %x) {
  %unit = call fast float @llvm.dx.normalize.f32(float %x)
  ret float %unit
}

define i1 @negative_subnormal_or_infinite(half %x) {
  %is = call i1 @llvm.is.fpclass.f16(half %x, i32 20)
  ret i1 %is
}

define double @dot_of_doubles(<2 x double> %v) {
  %dot = call double @llvm.dx.fdot.v2f64(<2 x double> %v, <2 x double> %v)
  ret double %dot
}

; The second half moves on by the index, since a byte-address buffer has no offset.
define void @doubles_as_words(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %at, <3 x double> %v) {
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %at, i32 0, <3 x double> %v)
  ret void
}
