//! Bindings, and accesses to buffers and textures.

use expect_test::expect;
use shader::Resources;

use crate::{body, generate};

fn bindings(source: &str) -> String {
    let resources = Resources::of(&generate(source));
    let line = |resource: &dxil::resource::Resource| {
        let binding = resource.binding;
        let letter = resource.properties.class.register_letter();
        format!(
            "{} {letter}{} space{} size {}\n",
            resource.name, binding.lower_bound, binding.space, binding.size as i32
        )
    };
    resources.list.iter().map(line).collect()
}

#[test]
fn registers_are_handed_out_in_dxc_order() {
    expect![[r#"
        grid t0 space0 size 6
        pair.b t6 space0 size 1
        pair.a t7 space0 size 1
        y t8 space0 size 1
        x t9 space0 size 1
        T t10 space0 size 1
        rest t0 space2 size -1
        $Globals b0 space0 size 1
        C b1 space0 size 1
    "#]]
    .assert_eq(&bindings(
        "tbuffer T { float t; }
         cbuffer C { Buffer<float> x; Buffer<float> y; float c; }
         struct Pair { Buffer<float> a, b; };
         Pair pair;
         Buffer<float> grid[2][3];
         Buffer<float> rest[] : register(space2);
         float loose;
         export float f() { return t + x[0] + y[0] + c + pair.b[0] + pair.a[0] + grid[1][0][0] + rest[9][0] + loose; }",
    ));
}

#[test]
fn resources_in_a_struct_count_up_from_its_register() {
    expect![[r#"
        materials.1.maps.1 t7 space0 size 1
        materials.1.filter s2 space0 size 1
    "#]]
    .assert_eq(&bindings(
        "struct Material { Texture2D maps[2]; SamplerState filter; };
         Material materials[2] : register(t4) : register(s1);
         export float4 f() { return materials[1].maps[1].SampleLevel(materials[1].filter, 0, 0); }",
    ));
}

#[test]
fn a_resource_in_a_cbuffer_keeps_its_register() {
    let source = "cbuffer C { Buffer<int> b : register(t3); } export int f() { return b[0]; }";
    assert_eq!(bindings(source), "b t3 space0 size 1\n");
}

#[test]
fn a_row_of_a_column_major_matrix_comes_from_each_column() {
    expect![[r#"
          %cbufferidx = getelementptr [32 x i8], ptr addrspace(2) @m, i32 %i
          %0 = getelementptr inbounds i8, ptr addrspace(2) %cbufferidx, i32 8
          %1 = load float, ptr addrspace(2) %0, align 4
          %2 = getelementptr inbounds i8, ptr addrspace(2) %cbufferidx, i32 24
          %3 = load float, ptr addrspace(2) %2, align 4
          %4 = insertelement <2 x float> poison, float %1, i32 0
          %5 = insertelement <2 x float> %4, float %3, i32 1
          ret <2 x float> %5
    "#]]
    .assert_eq(&body("cbuffer C { float3x2 m[4]; } export float2 f(uint i) { return m[i][2]; }"));
}

#[test]
fn a_store_to_scattered_elements_writes_runs() {
    expect![[r#"
          %b = call target("dx.RawBuffer", <4 x float>, 1, 0) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @b.str)
          %0 = shufflevector <3 x float> %v, <3 x float> poison, <2 x i32> <i32 1, i32 2>
          %1 = call ptr @llvm.dx.resource.getpointer.p0(target("dx.RawBuffer", <4 x float>, 1, 0) %b, i32 0)
          store <2 x float> %0, ptr %1, align 4
          %2 = extractelement <3 x float> %v, i32 0
          %3 = call ptr @llvm.dx.resource.getpointer.p0(target("dx.RawBuffer", <4 x float>, 1, 0) %b, i32 0)
          %4 = getelementptr inbounds i8, ptr %3, i32 12
          store float %2, ptr %4, align 4
          ret void
    "#]].assert_eq(&body("RWStructuredBuffer<float4> b; export void f(float3 v) { b[0].wxy = v; }"));
}

#[test]
fn a_store_to_one_channel_keeps_the_others() {
    expect![[r#"
          %b = call target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @b.str)
          %0 = call ptr @llvm.dx.resource.getpointer.p0(target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) %b, i32 3)
          %1 = load <2 x i32>, ptr %0, align 8
          %2 = insertelement <2 x i32> %1, i32 7, i32 1
          %3 = call ptr @llvm.dx.resource.getpointer.p0(target("dx.TypedBuffer", <2 x i32>, 1, 0, 1) %b, i32 3)
          store <2 x i32> %2, ptr %3, align 8
          ret void
    "#]].assert_eq(&body("RWBuffer<int2> b; export void f() { b[3].y = 7; }"));
}

#[test]
fn an_array_of_resources_is_passed_without_a_copy() {
    expect![[r#"
        %0 = call i32 @llvm.dx.resource.nonuniformindex(i32 %i)
        %1 = mul i32 %0, 2
        call void @touch.fn(i32 %1)
        ret void
    "#]]
    .assert_eq(&body(
        "ByteAddressBuffer all[4][2];
         void touch(ByteAddressBuffer pair[2]) { pair[1].Load(0); }
         export void f(uint i) { touch(all[NonUniformResourceIndex(i)]); }",
    ));
}

#[test]
fn a_coherent_handle_is_cast_where_a_plain_one_is_needed() {
    expect![[r#"
          %b = call target("dx.TypedBuffer", i32, 1, 0, 1, 8) @llvm.dx.resource.handlefromimplicitbinding(i32 1, i32 0, i32 1, i32 0, ptr @b.str)
          %0 = call target("dx.TypedBuffer", i32, 1, 0, 1) @llvm.dx.resource.casthandle(target("dx.TypedBuffer", i32, 1, 0, 1, 8) %b)
          ret target("dx.TypedBuffer", i32, 1, 0, 1) %0
    "#]].assert_eq(&body(
        "globallycoherent RWBuffer<int> b; RWBuffer<int> f() { return b; } export int g() { return f()[0]; }",
    ));
}
