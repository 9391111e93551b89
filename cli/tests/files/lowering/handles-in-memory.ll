; RUN: opt -S -passes=dxil-forward-handle-accesses
@Chosen = internal global target("dx.RawBuffer", i32, 1, 0) poison

; Either of these may have run last, so the load in @use is refused.
define void @choose_first() {
  %made = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %made, ptr @Chosen
  ret void
}

define void @choose_second() {
  %made = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %made, ptr @Chosen
  ret void
}

define void @use() {
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr @Chosen
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %handle, i32 0, i32 0, i32 1)
  ret void
}
