; RUN: opt -S -passes=dxil-cbuffer-access
; Padding is skipped, a block shares its pointers, and a phi gets them in its incoming blocks.
%Layout = type <{ float, target("dx.Padding", 12), [2 x <4 x float>] }>
@Scene.cb = global target("dx.CBuffer", %Layout) poison
@gain = external addrspace(2) global float
@tints = external addrspace(2) global [2 x <4 x float>]

define float @pick(i1 %first) {
entry:
  %a = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @tints, i32 20)
  %b = load float, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @tints, i32 20)
  br i1 %first, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr addrspace(2) [ @gain, %entry ], [ getelementptr (i8, ptr addrspace(2) @tints, i32 4), %other ]
  %c = load float, ptr addrspace(2) %p
  ret float %c
}

!hlsl.cbs = !{!0}
!0 = distinct !{ptr @Scene.cb, ptr addrspace(2) @gain, ptr addrspace(2) @tints}
