; RUN: opt -S -passes=dxil-op-lower
target triple = "dxil-pc-shadermodel6.3-vertex"

define void @main(double %wide, i7 %odd, target("dx.Sampler", 0) %unused) {
  %fine = call double @llvm.fabs(double %wide)
  %sine = call double @llvm.sin(double %wide)
  %greater = call i7 @llvm.umax(i7 %odd, i7 1)
  %narrow = call double @llvm.dx.asdouble(i16 1, i16 2)
  %helper = call i1 @llvm.dx.is.helper.lane()
  call void @llvm.dx.discard(i1 true)
  ret void
}
