; RUN: opt -S -passes=simplifycfg
; Both sides of @same do the same, so its branch goes. A wave operation stays with the lanes that reach it.
define float @same(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load float, ptr %p
  %b = fmul float %a, %a
  br label %end
right:
  %x = load float, ptr %p
  %y = fmul float %x, %x
  br label %end
end:
  %r = phi float [ %b, %left ], [ %y, %right ]
  ret float %r
}

define i1 @wave(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i1 @llvm.dx.wave.is.first.lane()
  ret i1 %a
right:
  %x = call i1 @llvm.dx.wave.is.first.lane()
  ret i1 %x
}

declare i1 @llvm.dx.wave.is.first.lane()
