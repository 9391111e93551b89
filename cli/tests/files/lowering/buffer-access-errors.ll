; RUN: opt -S -passes=dxil-resource-access
define void @write_to_srv(target("dx.RawBuffer", i32, 0, 0) %buffer) {
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 0, 0) %buffer, i32 0)
  store i32 1, ptr %p
  ret void
}
