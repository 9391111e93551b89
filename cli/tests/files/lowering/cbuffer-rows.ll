; RUN: opt -S -passes=dxil-resource-access
%Light = type <{ <3 x double>, half, target("dx.Padding", 22) }>

; Elements of three rows each, with a vector that crosses a row.
define <3 x double> @wide_elements(target("dx.CBuffer", [4 x %Light]) %cb, i32 %i) {
  %lights = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", [4 x %Light]) %cb, i32 32)
  %p = getelementptr %Light, ptr addrspace(2) %lights, i32 %i
  %v = load <3 x double>, ptr addrspace(2) %p
  ret <3 x double> %v
}

define float @column_at_run_time(target("dx.CBuffer", [4 x %Light]) %cb, i32 %i) {
  %v = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", [4 x %Light]) %cb, i32 20)
  %p = getelementptr float, ptr addrspace(2) %v, i32 %i
  %x = load float, ptr addrspace(2) %p
  ret float %x
}

define i64 @two_fields_at_once(target("dx.CBuffer", [4 x %Light]) %cb) {
  %p = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", [4 x %Light]) %cb, i32 12)
  %both = load i64, ptr addrspace(2) %p
  ret i64 %both
}

define half @whole_struct(target("dx.CBuffer", [4 x %Light]) %cb) {
  %p = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", [4 x %Light]) %cb, i32 48)
  %light = load %Light, ptr addrspace(2) %p
  %h = extractvalue %Light %light, 1
  ret half %h
}

define i32 @walking_pointer(target("dx.CBuffer", [4 x %Light]) %cb) {
entry:
  %first = call ptr addrspace(2) @llvm.dx.resource.getpointer(target("dx.CBuffer", [4 x %Light]) %cb, i32 24)
  br label %loop
loop:
  %p = phi ptr addrspace(2) [ %first, %entry ], [ %next, %loop ]
  %x = load i32, ptr addrspace(2) %p
  %next = getelementptr i8, ptr addrspace(2) %p, i32 48
  %again = icmp ne i32 %x, 0
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}
