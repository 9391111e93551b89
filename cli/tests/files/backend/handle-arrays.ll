; RUN: opt -S -passes=dxil-index-handle-arrays
%Pair = type { target("dx.RawBuffer", i8, 0, 0), target("dx.RawBuffer", i8, 0, 0) }

; The two fields come from different resources, and each is consistent in itself.
define i32 @pick(i32 %i) {
  %pairs = alloca [2 x %Pair]
  %marked = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
  %a0 = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 5, ptr null)
  %a1 = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %marked, ptr null)
  %b = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 8, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i8, 0, 0) %a0, ptr %pairs
  %first1 = getelementptr [2 x %Pair], ptr %pairs, i32 0, i32 1, i32 0
  store target("dx.RawBuffer", i8, 0, 0) %a1, ptr %first1
  %second1 = getelementptr [2 x %Pair], ptr %pairs, i32 0, i32 1, i32 1
  store target("dx.RawBuffer", i8, 0, 0) %b, ptr %second1
  %first = getelementptr [2 x %Pair], ptr %pairs, i32 0, i32 %i, i32 0
  %handle = load target("dx.RawBuffer", i8, 0, 0), ptr %first
  %length = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i8, 0, 0) %handle)
  ret i32 %length
}
