; RUN: -Fo /dev/null
; DXIL text must be a valid LLVM 3.7 module, in which cmpxchg is ordered at least as strongly on success as on failure (Bitcode.Valid).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

@lock = internal addrspace(3) global i32 undef, align 4

define void @main() {
  %old = cmpxchg i32 addrspace(3)* @lock, i32 0, i32 1 monotonic seq_cst
  ret void
}

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{i32 1, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !5}
!5 = !{i32 4, i32 1, i32 1}
