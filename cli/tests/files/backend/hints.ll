; RUN: llc --filetype=obj -start-after=dxil-canonicalize -stop-after=dxil-prepare
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main(i1 %c, ptr noundef %p) mustprogress nounwind "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  br label %loop
loop:
  store i32 0, ptr %p, !nontemporal !5
  store float 0.0, ptr %p
  br i1 %c, label %loop, label %exit, !llvm.loop !0, !hlsl.controlflow.hint !3
exit:
  ret void
}
!llvm.module.flags = !{!4}
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{!"hlsl.controlflow.hint", i32 1}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{i32 1}
