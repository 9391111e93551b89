; RUN: opt -S -passes=dxil-typed-pointers
@shared = addrspace(3) global float undef

define void @f(i1 %c) {
  %old = atomicrmw fadd ptr addrspace(3) @shared, float 1.0 seq_cst
  %sine = call float @llvm.sin.f32(float %old)
  %handle = select i1 %c, target("dx.RawBuffer", i8, 1, 0) poison, target("dx.RawBuffer", i8, 1, 0) poison
  ret void
}

declare float @llvm.sin.f32(float)
