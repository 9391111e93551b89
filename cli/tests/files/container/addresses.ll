; RUN: opt -S -passes=dxil-typed-pointers
%record = type { [2 x i32], float }
@shared = addrspace(3) global [8 x float] undef

define float @first_element() {
  %value = load float, ptr addrspace(3) @shared
  ret float %value
}

define i32 @byte_offset_and_cast() {
  %value = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @shared, i32 12)
  ret i32 %value
}

define void @steps(i32 %row, i32 %column) {
  %line = getelementptr [4 x float], ptr addrspace(3) @shared, i32 %row
  %cell = getelementptr float, ptr addrspace(3) %line, i32 %column
  %same = bitcast ptr addrspace(3) %cell to ptr addrspace(3)
  store float 1.0, ptr addrspace(3) %same
  ret void
}

define void @past_an_array_into_a_field() {
  %local = alloca %record
  %field = getelementptr i32, ptr %local, i32 2
  store float 1.0, ptr %field
  ret void
}

define void @walk() {
entry:
  %local = alloca [4 x i32]
  br label %loop

loop:
  %at = phi ptr [ %local, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i32, ptr %at, i32 1
  %done = icmp eq ptr %next, %local
  br i1 %done, label %end, label %loop

end:
  ret void
}
