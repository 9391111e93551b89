; RUN: opt -S -passes=dxil-remove-unused-resources,dxil-resource-implicit-binding
@Unused = global target("dx.RawBuffer", i8, 0, 0) poison
@Unused.str = private constant [7 x i8] c"Unused\00"

; The register that Unused names goes to the other buffer.
define i32 @main() {
  %unused = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @Unused.str)
  store target("dx.RawBuffer", i8, 0, 0) %unused, ptr @Unused
  %used = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 7, i32 0, i32 1, i32 0, ptr null)
  %length = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i8, 0, 0) %used)
  ret i32 %length
}
