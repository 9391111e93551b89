; RUN: -Fo /dev/null
target triple = "dxil-ms-dx"

@shared = addrspace(3) global i32 undef

define void @main() {
  %sound = load i32, i32 addrspace(3)* @shared, align 4, !tbaa !{!"int", !{!"root"}}, !range !{i32 0, i32 4}
  %untagged = load i32, i32 addrspace(3)* @shared, align 4, !tbaa !{i32 1}
  %empty = load i32, i32 addrspace(3)* @shared, align 4, !range !{i32 4, i32 4}
  %sum = add i32 %sound, %empty, !dx.precise !{i32 2}
  store i32 %sum, i32 addrspace(3)* @shared, align 4, !dx.nonuniform !{i32 1}
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
