; RUN: opt -S -passes=dxil-merge-handles
define i32 @choose(i1 %c, i32 %i) {
entry:
  %first = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 8, i32 0, ptr null)
  br label %loop
loop:
  %handle = phi target("dx.RawBuffer", i8, 0, 0) [ %first, %entry ], [ %next, %loop ]
  %length = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i8, 0, 0) %handle)
  %other = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 8, i32 %i, ptr null)
  %next = select i1 %c, target("dx.RawBuffer", i8, 0, 0) %handle, target("dx.RawBuffer", i8, 0, 0) %other
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %length
}
