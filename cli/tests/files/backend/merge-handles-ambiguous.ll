; RUN: opt -S -passes=dxil-merge-handles
define i32 @choose(i1 %c) {
  %a = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %either = select i1 %c, target("dx.RawBuffer", i8, 0, 0) %a, target("dx.RawBuffer", i8, 0, 0) %b
  %length = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i8, 0, 0) %either)
  ret i32 %length
}
