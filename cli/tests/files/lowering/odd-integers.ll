; RUN: opt -S -passes=dxil-widen-integers
define i32 @wraps(i32 %x) {
entry:
  %byte = trunc nsw i32 %x to i8
  %sum = add i8 %byte, 100
  %half = sdiv i8 %sum, 2
  switch i8 %half, label %other [ i8 -1, label %done ]
other:
  br label %done
done:
  %chosen = phi i8 [ %half, %entry ], [ -3, %other ]
  %long = sext i8 %chosen to i33
  %top = lshr i33 %long, 1
  %result = trunc i33 %top to i32
  ret i32 %result
}
