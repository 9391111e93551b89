; RUN: opt -S -passes=sroa
%S = type { i32, <2 x float>, [2 x float] }
@table = internal constant [2 x float] [float 1.0, float 2.0]

; Only the array that is indexed by %i stays in memory.
define float @split(ptr %in, i32 %i) {
  %s = alloca %S
  call void @llvm.memcpy.p0.p0.i32(ptr %s, ptr %in, i32 24, i1 false)
  %y = getelementptr i8, ptr %s, i32 12
  %lane = load float, ptr %y
  %element = getelementptr %S, ptr %s, i32 0, i32 2, i32 %i
  %value = load float, ptr %element
  %sum = fadd float %lane, %value
  ret float %sum
}

define float @forwarded(i32 %i) {
  %copy = alloca [2 x float]
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr @table, i32 8, i1 false)
  %element = getelementptr [2 x float], ptr %copy, i32 0, i32 %i
  %value = load float, ptr %element
  ret float %value
}

; The original changes before the copy is read.
define float @not_forwarded(i32 %i) {
  %original = alloca [2 x float]
  %copy = alloca [2 x float]
  call void @llvm.memset.p0.i32(ptr %original, i8 0, i32 8, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr %copy, ptr %original, i32 8, i1 false)
  store float 5.0, ptr %original
  %element = getelementptr [2 x float], ptr %copy, i32 0, i32 %i
  %value = load float, ptr %element
  ret float %value
}
