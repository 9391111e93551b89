; RUN: opt -S -passes=dce
; The sum goes and then the load, while the store stays.
define void @main(ptr %p) {
  %old = load i32, ptr %p
  %unused = add i32 %old, 1
  store i32 2, ptr %p
  ret void
}
