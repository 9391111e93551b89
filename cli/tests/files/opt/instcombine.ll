; RUN: opt -S -passes=instcombine
@table = internal constant [2 x <2 x i32>] [<2 x i32> <i32 1, i32 2>, <2 x i32> <i32 3, i32 4>]

define i32 @integers(i32 %x, i1 %c) {
  %cell = getelementptr [2 x <2 x i32>], ptr @table, i32 0, i32 1, i32 1
  %four = load i32, ptr %cell
  %eight = call i32 @llvm.umax.i32(i32 %four, i32 8)
  %scaled = mul i32 %eight, %x
  %up = add i32 %scaled, 5
  %down = sub i32 %up, 2
  %wide = zext i1 %c to i32
  %unset = icmp eq i32 %wide, 0
  %result = select i1 %unset, i32 %down, i32 %x
  ret i32 %result
}

define float @fast(float %x, <2 x float> %v) {
  %with = insertelement <2 x float> %v, float %x, i32 0
  %swapped = shufflevector <2 x float> %with, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %same = extractelement <2 x float> %swapped, i32 1
  %quarter = fdiv fast float %same, 4.0
  %half = fmul fast float %quarter, 2.0
  %result = fadd fast float %half, 0.0
  ret float %result
}

define float @exact(float %x) {
  %third = fdiv float %x, 3.0
  %result = fmul float %third, 0.0
  ret float %result
}

define i1 @opposites(i32 %x) {
  %above = icmp sgt i32 %x, 0
  %others = icmp sle i32 %x, 0
  %either = or i1 %above, %others
  ret i1 %either
}
