target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@"\01?shared@@3PAIA" = external addrspace(3) global [4 x i32], align 4

define void @main() {
  %1 = alloca [3 x float], align 4
  %2 = getelementptr inbounds [3 x float], [3 x float]* %1, i32 0, i32 1
  store float 1.234567e+06, float* %2
  %3 = atomicrmw add i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @"\01?shared@@3PAIA", i32 0, i32 1), i32 1 seq_cst
  br label %4

; <label>:4                                       ; preds = %0
  ret void
}

!dx.entryPoints = !{!0}

!0 = !{void ()* @main, !"main"}
