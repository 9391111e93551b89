; RUN: opt -S -passes=gvn
@shared = addrspace(3) global i32 undef
declare void @use(i32, i32)

define i32 @memory(i32 %x, i1 %c) {
entry:
  store i32 %x, ptr addrspace(3) @shared
  %forwarded = load i32, ptr addrspace(3) @shared
  br i1 %c, label %then, label %join
then:
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  br label %join
join:
  %reloaded = load i32, ptr addrspace(3) @shared
  %again = load i32, ptr addrspace(3) @shared
  %left = add nsw i32 %forwarded, %reloaded
  %right = add i32 %again, %x
  %result = xor i32 %left, %right
  ret i32 %result
}

; Fewer lanes take part in the second sum.
define void @waves(i32 %x, i1 %c) {
entry:
  %all = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  br i1 %c, label %then, label %done
then:
  %some = call i32 @llvm.dx.wave.reduce.sum.i32(i32 %x)
  call void @use(i32 %all, i32 %some)
  br label %done
done:
  ret void
}

; The second test can only go one way.
define i32 @repeated_test(i32 %n) {
  %small = icmp ult i32 %n, 4
  br i1 %small, label %done, label %large
large:
  %again = icmp ult i32 %n, 4
  br i1 %again, label %never, label %done
never:
  ret i32 1
done:
  ret i32 0
}
