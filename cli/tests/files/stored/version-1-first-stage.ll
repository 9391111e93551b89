; RUN: -start-after codegen
; A stage as version 1 of links and drafts holds it, with signatures in metadata of its own.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.0-unknown-shadermodel6.0-geometry"

%struct.Vertex = type { <4 x float> }

@points.stage = external constant [1 x %struct.Vertex]

; Function Attrs: convergent noinline norecurse
define void @main() #0 {
entry:
  %stream = alloca <2 x i32>, align 8
  store <2 x i32> zeroinitializer, ptr %stream, align 8
  call void @main.fn(ptr @points.stage, ptr %stream)
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define internal void @main.fn(ptr %points, ptr %stream) #1 {
entry:
  %0 = load <2 x i32>, ptr %stream, align 8
  %1 = getelementptr inbounds [1 x %struct.Vertex], ptr %points, i32 0, i32 0
  %2 = extractelement <2 x i32> %0, i32 1
  %3 = getelementptr inbounds %struct.Vertex, ptr %1, i32 0, i32 0
  %4 = add i32 %2, 0
  %5 = load <4 x float>, ptr %3, align 16
  %6 = extractelement <4 x float> %5, i32 0
  call void @llvm.dx.store.output.f32(i32 0, i32 %4, i32 0, i8 0, i32 0, float %6)
  %7 = extractelement <4 x float> %5, i32 1
  call void @llvm.dx.store.output.f32(i32 0, i32 %4, i32 0, i8 1, i32 0, float %7)
  %8 = extractelement <4 x float> %5, i32 2
  call void @llvm.dx.store.output.f32(i32 0, i32 %4, i32 0, i8 2, i32 0, float %8)
  %9 = extractelement <4 x float> %5, i32 3
  call void @llvm.dx.store.output.f32(i32 0, i32 %4, i32 0, i8 3, i32 0, float %9)
  %10 = extractelement <2 x i32> %0, i32 0
  %11 = trunc i32 %10 to i8
  call void @llvm.dx.emit.stream(i8 %11)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.dx.store.output.f32(i32, i32, i32, i8, i32, float) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.dx.emit.stream(i8) #2

attributes #0 = { convergent noinline norecurse "hlsl.shader"="geometry" }
attributes #1 = { alwaysinline convergent norecurse nounwind }
attributes #2 = { nocallback nofree nosync nounwind willreturn }

!dx.valver = !{!0}
!dx.rootsignatures = !{!1}
!hlsl.stagearrays = !{!4}
!hlsl.entries = !{!7}

!0 = !{i32 1, i32 8}
!1 = !{ptr @main, !2, i32 2}
!2 = !{!3}
!3 = !{!"RootFlags", i32 64}
!4 = !{ptr @points.stage, i32 4, !5}
!5 = !{!6}
!6 = !{i32 0, i32 1, i32 4, i1 false}
!7 = !{ptr @main, !"main", !8, null, !12}
!8 = !{!9, !9, null}
!9 = !{!10}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !11, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!11 = !{i32 0}
!12 = !{i32 8, i32 2, i32 1, !13}
!13 = !{i32 1, i32 1, i32 1, i32 1, i32 1}
