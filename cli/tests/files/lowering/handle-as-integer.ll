; RUN: opt -S -passes=dxil-forward-handle-accesses
@Out = internal global target("dx.RawBuffer", i32, 1, 0) poison

define void @main() {
  %copy = alloca target("dx.RawBuffer", i32, 1, 0)
  %made = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %made, ptr @Out
  %bits = load i32, ptr @Out
  store i32 %bits, ptr %copy
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr %copy
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %handle, i32 0, i32 0, i32 1)
  ret void
}
