; RUN: opt -S -passes=dxil-forward-handle-accesses,dse,globaldce
@Out = internal global target("dx.RawBuffer", i32, 1, 0) poison

define void @constructor() {
  %made = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 8, i32 1, ptr null)
  store target("dx.RawBuffer", i32, 1, 0) %made, ptr @Out
  ret void
}

define void @through_this() {
  %this.addr = alloca ptr
  store ptr @Out, ptr %this.addr
  %this = load ptr, ptr %this.addr
  %handle = load target("dx.RawBuffer", i32, 1, 0), ptr %this
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %handle, i32 0, i32 0, i32 1)
  ret void
}
