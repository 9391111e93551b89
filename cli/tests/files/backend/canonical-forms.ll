; RUN: opt -S -passes=dxil-canonicalize
@shared = internal addrspace(3) global [4 x i32] undef

declare void @use(i1, i1, i1, i1, i1, i1)

define void @main(i1 %a, i1 %b, i32 %n) {
entry:
  %ne = icmp ne i1 %a, %b
  %eq = icmp eq i1 %a, %b
  %ult = icmp ult i1 %a, %b
  %sle = icmp sle i1 %a, %b
  %sum = add nuw i1 %a, %b
  %odd = trunc i32 %n to i1
  call void @use(i1 %ne, i1 %eq, i1 %ult, i1 %sle, i1 %sum, i1 %odd)
  switch i1 %a, label %exit [ i1 true, label %stores ]
stores:
  %local = alloca i32
  store i32 undef, ptr %local
  store i32 1, ptr %local
  %fixed = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 2
  store i32 1, ptr addrspace(3) %fixed
  %varying = getelementptr inbounds [4 x i32], ptr addrspace(3) @shared, i32 0, i32 %n
  store i32 2, ptr addrspace(3) %varying
  br label %exit
exit:
  ret void
}
