; RUN: opt -S -passes=simplifycfg
declare void @effect(i32)

define i32 @to_select(i1 %c, i32 %x) {
entry:
  br i1 true, label %test, label %dead
dead:
  br label %join
test:
  br i1 %c, label %then, label %join
then:
  %next = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %x, %test ], [ %next, %then ], [ 9, %dead ]
  ret i32 %result
}

define i32 @hinted(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join, !hlsl.controlflow.hint !0
then:
  %next = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %x, %entry ], [ %next, %then ]
  ret i32 %result
}

define void @threaded(i1 %c, i1 %d) {
entry:
  br i1 %c, label %work, label %returned
work:
  call void @effect(i32 1)
  br label %returned
returned:
  %ok = phi i1 [ false, %entry ], [ %d, %work ]
  br i1 %ok, label %more, label %done
more:
  call void @effect(i32 2)
  br label %done
done:
  ret void
}

!0 = !{!"hlsl.controlflow.hint", i32 1}
