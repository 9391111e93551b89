; RUN: -Fo /dev/null
; In DXIL text a function of a library cannot take a resource (Decl.ResourceInFnSig).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.RWByteAddressBuffer = type { i32 }

define void @clear(%struct.RWByteAddressBuffer* %target) {
  ret void
}

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.version = !{!2}
!dx.entryPoints = !{!3}

!0 = !{i32 1, i32 8}
!1 = !{!"lib", i32 6, i32 3}
!2 = !{i32 1, i32 3}
!3 = !{null, !"", null, null, null}
