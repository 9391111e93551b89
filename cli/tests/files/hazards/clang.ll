; RUN: check
; An element past the end, a race, and a value that one edge leaves undefined.
target triple = "dxil-pc-shadermodel6.6-compute"

@line = internal addrspace(3) global [32 x i32] undef
@result = internal addrspace(3) global [64 x i32] undef

define void @main() #0 {
entry:
  %id = call i32 @llvm.dx.flattened.thread.id.in.group()
  %own = getelementptr [32 x i32], ptr addrspace(3) @line, i32 0, i32 %id
  store i32 %id, ptr addrspace(3) %own
  %is.late = icmp ugt i32 %id, 3
  br i1 %is.late, label %read, label %join
read:
  %first = load i32, ptr addrspace(3) @line
  br label %join
join:
  %value = phi i32 [ %first, %read ], [ poison, %entry ]
  %out = getelementptr [64 x i32], ptr addrspace(3) @result, i32 0, i32 %id
  store i32 %value, ptr addrspace(3) %out
  ret void
}

attributes #0 = { "hlsl.numthreads"="64,1,1" "hlsl.shader"="compute" }
