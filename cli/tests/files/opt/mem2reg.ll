; RUN: opt -S -passes=mem2reg
; %sum is reached through a pointer in another local, and %scratch needs no phi.
define i32 @main(i32 %n) {
entry:
  %sum = alloca i32
  %scratch = alloca i32
  %address = alloca ptr
  store ptr %sum, ptr %address
  store i32 0, ptr %sum
  br label %loop
loop:
  %pointer = load ptr, ptr %address
  %old = load i32, ptr %pointer
  store i32 %old, ptr %scratch
  %more = icmp ult i32 %old, %n
  br i1 %more, label %body, label %done
body:
  %copy = load i32, ptr %scratch
  %new = add i32 %copy, 3
  store i32 %new, ptr %pointer
  br label %loop
done:
  ret i32 %old
}
