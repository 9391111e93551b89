; RUN: opt -S -passes=dxil-split-aggregates,dxil-mem-intrinsics
%Pair = type { i16, [1 x <2 x float>] }

define i16 @choose(i1 %first, ptr %from, i16 %n, i8 %byte) {
entry:
  %local = alloca %Pair
  call void @llvm.memset.p0.i32(ptr %local, i8 %byte, i32 2, i1 false)
  %loaded = load %Pair, ptr %from
  br i1 %first, label %change, label %join
change:
  %changed = insertvalue %Pair zeroinitializer, i16 %n, 0
  br label %join
join:
  %pair = phi %Pair [ %loaded, %entry ], [ %changed, %change ]
  store %Pair %pair, ptr %local
  call void @llvm.memcpy.p0.p0.i32(ptr %from, ptr %local, i32 12, i1 false)
  %result = extractvalue %Pair %pair, 0
  ret i16 %result
}
