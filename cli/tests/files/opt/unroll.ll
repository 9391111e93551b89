; RUN: opt -S -passes=loop-unroll,simplifycfg
declare i1 @visit(i32, i32)

; The inner bound is known only once the outer loop is unrolled, and the inner loop can leave both.
define i32 @nested() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 1, %entry ], [ %i.next, %outer.next ]
  %i.more = icmp ult i32 %i, 3
  br i1 %i.more, label %inner, label %done
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner.next ]
  %found = call i1 @visit(i32 %i, i32 %j)
  br i1 %found, label %early, label %inner.next
inner.next:
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, %i
  br i1 %j.more, label %inner, label %outer.next, !llvm.loop !0
outer.next:
  %i.next = add i32 %i, 1
  br label %outer, !llvm.loop !2
early:
  ret i32 %j
done:
  ret i32 -1
}

define i32 @at_most_two(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call i1 @visit(i32 %i, i32 0)
  %next = add i32 %i, 1
  br label %test, !llvm.loop !3
done:
  ret i32 %i
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
!2 = distinct !{!2, !1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 2}
