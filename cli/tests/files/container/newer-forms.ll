; RUN: opt -S -passes=dxil-typed-pointers
define dso_local noundef float @f(i32 %a, float %x) local_unnamed_addr {
  %local = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  %frozen = freeze i32 poison
  %or = or disjoint i32 %a, %frozen
  %float = uitofp nneg i32 %or to float
  %negated = fneg reassoc nnan float %float
  %sum = fadd contract nsz float %negated, poison
  ret float %sum
}

declare void @llvm.lifetime.start.p0(ptr)
