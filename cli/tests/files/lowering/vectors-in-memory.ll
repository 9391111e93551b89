; RUN: opt -S -passes=dxil-data-scalarization,scalarizer<load-store>,dxil-flatten-arrays
@table = internal addrspace(3) global [2 x <2 x i32>] [<2 x i32> <i32 1, i32 2>, <2 x i32> zeroinitializer]

define i64 @lookup(i32 %row, i32 %column) {
entry:
  %first = getelementptr [2 x <2 x i32>], ptr addrspace(3) @table, i32 0, i32 0
  %start = load <2 x i32>, ptr addrspace(3) %first
  br label %loop
loop:
  %sum = phi <2 x i32> [ %start, %entry ], [ %swapped, %loop ]
  %p = getelementptr [2 x <2 x i32>], ptr addrspace(3) @table, i32 0, i32 %row
  store <2 x i32> %sum, ptr addrspace(3) %p
  %swapped = shufflevector <2 x i32> %sum, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %picked = extractelement <2 x i32> %swapped, i32 %column
  %again = icmp eq i32 %picked, 0
  br i1 %again, label %loop, label %done
done:
  %bits = bitcast <2 x i32> %sum to i64
  ret i64 %bits
}
