; RUN: opt -S -passes=instcombine
define i32 @fields(i32 %x) {
  %a.shifted = ashr i32 %x, 5
  %a.field = and i32 %a.shifted, 3
  %a = shl i32 %a.field, 28
  %b.shifted = lshr i32 %x, 9
  %b.field = and i32 %b.shifted, 1
  %b = shl i32 %b.field, 2
  ; This mask takes copies of the sign too.
  %c.shifted = ashr i32 %x, 30
  %c.field = and i32 %c.shifted, 7
  %c = shl i32 %c.field, 4
  %ab = or i32 %a, %b
  %abc = or i32 %ab, %c
  ret i32 %abc
}

define float @quotients(float %x) {
  %one = fdiv fast float %x, %x
  %exact = fdiv float %x, %x
  %sum = fadd float %exact, %one
  ret float %sum
}
