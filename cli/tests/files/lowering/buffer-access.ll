; RUN: opt -S -passes=dxil-resource-access
%Item = type <{ i32, [2 x <6 x float>] }>

define void @long_vector(target("dx.RawBuffer", %Item, 1, 0) %items, target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %i) {
  %item = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Item, 1, 0) %items, i32 7)
  %from = getelementptr %Item, ptr %item, i32 0, i32 1, i32 %i
  %matrix = load <6 x float>, ptr %from
  %to = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i8, 1, 0) %bytes, i32 %i)
  store <6 x float> %matrix, ptr %to
  store <2 x i32> <i32 poison, i32 1>, ptr %to
  ret void
}

define i1 @atomics(target("dx.RawBuffer", %Item, 1, 0) %items) {
  %count = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", %Item, 1, 0) %items, i32 7)
  %old = atomicrmw sub ptr %count, i32 3 seq_cst
  %pair = cmpxchg ptr %count, i32 %old, i32 0 seq_cst seq_cst
  %swapped = extractvalue { i32, i1 } %pair, 1
  ret i1 %swapped
}

define void @part_of_a_texel(target("dx.Texture", <3 x float>, 1, 0, 0, 1) %texture, i32 %bits) {
  %texel = call ptr @llvm.dx.resource.getpointer(target("dx.Texture", <3 x float>, 1, 0, 0, 1) %texture, i32 2)
  %z = getelementptr i8, ptr %texel, i32 8
  store i32 %bits, ptr %z
  ret void
}

define void @either_buffer(target("dx.RawBuffer", i32, 1, 0) %a, target("dx.RawBuffer", i32, 1, 0) %b, i1 %first) {
  %in.a = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %a, i32 1)
  %in.b = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %b, i32 2)
  %p = select i1 %first, ptr %in.a, ptr %in.b
  store i32 9, ptr %p
  ret void
}
