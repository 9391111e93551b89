; ModuleID = 'input.ll'
source_filename = "input.ll"
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
target triple = "dxilv1.6-pc-shadermodel6.6-compute"

%0 = type { i8 }
%"a struct" = type <{ <3 x float>, target("dx.Padding", 4), %Inner }>
%Inner = type { [2 x half], {} }

@0 = private unnamed_addr constant [5 x i8] c"a\22\\\FF\00", align 1
@shared = external hidden addrspace(3) global [4 x i32], align 4
@mixed = internal global { float, double, half, <2 x i32>, %0 } { float 0x3FB99999A0000000, double -2.500000e-01, half 0xH3C00, <2 x i32> splat (i32 7), %0 undef }
@"\01odd name" = dso_local local_unnamed_addr global %"a struct" zeroinitializer

; Function Attrs: convergent nounwind memory(argmem: read)
define noundef range(i32 0, 9) i32 @f(ptr noundef align 4 dereferenceable(8) %p, i32 %0, <2 x float> %v) #0 {
entry:
  %slot = alloca [2 x i64], align 8
  %1 = load volatile i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @shared, i32 4), align 4, !range !1
  switch i32 %1, label %done [
    i32 -1, label %2
    i32 3, label %done
  ]

2:                                                ; preds = %2, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %2 ]
  %next = add nuw nsw i32 %i, 1
  %3 = fcmp nnan ult <2 x float> %v, <float 1.000000e+00, float poison>
  %4 = shufflevector <2 x i1> %3, <2 x i1> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %5 = extractelement <3 x i1> %4, i64 0
  %6 = cmpxchg weak ptr %p, i32 %i, i32 %0 acq_rel monotonic, align 4
  %7 = extractvalue { i32, i1 } %6, 0
  %8 = atomicrmw umax ptr %p, i32 %7 seq_cst, align 4
  br i1 %5, label %2, label %done, !llvm.loop !2

done:                                             ; preds = %2, %entry, %entry
  %9 = tail call fast float @g(ptr byval(%Inner) %p, float 0x7FF4000000000000) #1
  %10 = fptoui float %9 to i32
  ret i32 %10
}

declare float @g(ptr, float)

attributes #0 = { convergent nounwind memory(argmem: read) "hlsl.export" "key"="value" }
attributes #1 = { nounwind }

!named = !{!0}

!0 = !{ptr @f, null, !"text", !1}
!1 = !{i32 0, i32 4}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.full"}
