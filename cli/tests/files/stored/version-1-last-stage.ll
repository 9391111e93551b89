; RUN: -start-after dxil-typed-pointers
; A stage as version 1 of links and drafts holds it, with its root signature in comments.
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

; Function Attrs: convergent noinline
define void @main() #0 {
entry:
  %0 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 0)
  %1 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 0)
  %2 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 0)
  %3 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 3, i32 0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %1)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %2)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %3)
  call void @dx.op.emitStream(i32 97, i8 0)
  ret void
}

; Function Attrs: nounwind readnone
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #1

; Function Attrs: nounwind
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #2

; Function Attrs: nounwind
declare void @dx.op.emitStream(i32, i8) #2

attributes #0 = { convergent noinline }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind }

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}
!dx.viewIdState = !{!11}

!0 = !{i32 1, i32 8}
!1 = !{!"gs", i32 6, i32 0}
!2 = !{i32 1, i32 0}
!3 = !{void ()* @main, !"main", !4, null, !9}
!4 = !{!5, !5, null}
!5 = !{!6}
!6 = !{i32 0, !"SV_Position", i8 9, i8 3, !7, i8 4, i32 1, i8 4, i32 0, i8 0, !8}
!7 = !{i32 0}
!8 = !{i32 3, i32 15}
!9 = !{i32 1, !10}
!10 = !{i32 1, i32 1, i32 1, i32 1, i32 1}
!11 = !{[9 x i32] [i32 4, i32 4, i32 1, i32 2, i32 4, i32 8, i32 0, i32 0, i32 0]}

; fact: !dx.rootsignatures = !{!12}

; fact: !12 = !{void ()* @main, !13, i32 2}
; fact: !13 = !{!14}
; fact: !14 = !{!"RootFlags", i32 64}
