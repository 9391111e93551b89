; RUN: -Fo /dev/null
; In DXIL text extractvalue takes only the struct types that operations define, whatever a struct is called (Instr.ExtractValue).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Pair = type { i32, i32 }

@total = internal addrspace(3) global i32 undef, align 4

define void @main() {
  %first = extractvalue %dx.types.Pair { i32 1, i32 2 }, 0
  store i32 %first, i32 addrspace(3)* @total, align 4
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
