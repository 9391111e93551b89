; RUN: opt -S -passes=adce
; The loop only fills an array that nothing reads, while the branch after it decides the result.
define i32 @main(i32 %n, i1 %c) {
entry:
  %unread = alloca [8 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr [8 x i32], ptr %unread, i32 0, i32 %i
  store i32 %i, ptr %element
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %test
test:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %result = phi i32 [ 1, %then ], [ 2, %test ]
  ret i32 %result
}
