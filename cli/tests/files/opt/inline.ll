; RUN: opt -S -passes=inline
; A constant argument cuts off a branch of the copy, and the other call gets the original. Locals move to the entry.
define internal i32 @pick(i32 %x, i1 %twice) {
entry:
  %local = alloca i32
  br i1 %twice, label %double, label %test
double:
  %doubled = add i32 %x, %x
  ret i32 %doubled
test:
  %small = icmp ult i32 %x, 4
  br i1 %small, label %keep, label %zero
keep:
  ret i32 %x
zero:
  ret i32 0
}

define i32 @main(i32 %a, i1 %c) {
entry:
  %first = call i32 @pick(i32 %a, i1 %c)
  %second = call i32 @pick(i32 %first, i1 true)
  ret i32 %second
}
