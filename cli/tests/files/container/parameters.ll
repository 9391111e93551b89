; RUN: opt -S -passes=dxil-typed-pointers
%struct.Payload = type { float, i32 }

define void @stated(ptr elementtype(%struct.Payload) %payload) {
  store float 0.0, ptr %payload
  ret void
}

define void @passed_on(ptr %payload) {
  call void @dx.op.callShader.struct.Payload(i32 159, i32 0, ptr %payload)
  ret void
}

define void @accessed(ptr %out) {
  %local = alloca [3 x i32]
  call void @import(ptr %local)
  store double 0.0, ptr %out
  ret void
}

declare void @dx.op.callShader.struct.Payload(i32, i32, ptr)
declare void @import(ptr captures(none) noundef) memory(argmem: read) willreturn
