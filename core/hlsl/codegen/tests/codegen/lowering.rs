//! Expressions, statements and calls.

use expect_test::expect;

use crate::{body, try_generate};

#[test]
fn only_assigned_variables_get_memory() {
    expect![[r#"
          %b1 = alloca float, align 4
          store float %b, ptr %b1, align 4
          %0 = load float, ptr %b1, align 4
          %add = fadd fast float %a, %0
          %1 = load float, ptr %b1, align 4
          %mul = fmul fast float %1, %add
          store float %mul, ptr %b1, align 4
          %2 = load float, ptr %b1, align 4
          ret float %2
    "#]]
    .assert_eq(&body("export float f(float a, float b) { float sum = a + b; b *= sum; return b; }"));
}

#[test]
fn bools_are_words_in_memory() {
    expect![[r#"
          %odd = alloca i32, align 4
          %and = and i32 %n, 1
          %tobool = icmp ne i32 %and, 0
          %conv = zext i1 %tobool to i32
          store i32 %conv, ptr %odd, align 4
          %0 = load i32, ptr %odd, align 4
          %tobool1 = icmp ne i32 %0, 0
          ret i1 %tobool1
    "#]]
    .assert_eq(&body("export bool f(uint n) { bool odd; odd = n & 1; return odd; }"));
}

#[test]
fn a_shift_uses_only_the_low_bits_of_its_count() {
    expect![[r#"
          %shl = shl i32 %a, 1
          %shl.mask = and i32 %n, 31
          %shr = ashr i32 %shl, %shl.mask
          ret i32 %shr
    "#]]
    .assert_eq(&body("export int f(int a, int n) { return (a << 33) >> n; }"));
}

#[test]
fn a_product_takes_one_step_for_each_inner_index() {
    expect![[r#"
          %0 = shufflevector <2 x float> %v, <2 x float> poison, <3 x i32> zeroinitializer
          %1 = shufflevector <6 x float> %m, <6 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
          %mul = fmul fast <3 x float> %0, %1
          %2 = shufflevector <2 x float> %v, <2 x float> poison, <3 x i32> <i32 1, i32 1, i32 1>
          %3 = shufflevector <6 x float> %m, <6 x float> poison, <3 x i32> <i32 3, i32 4, i32 5>
          %4 = call fast <3 x float> @llvm.fmuladd.v3f32(<3 x float> %2, <3 x float> %3, <3 x float> %mul)
          ret <3 x float> %4
    "#]]
    .assert_eq(&body("export float3 f(float2 v, float2x3 m) { return mul(v, m); }"));
}

#[test]
fn a_swizzle_of_groupshared_memory_writes_only_its_elements() {
    expect![[r#"
          %0 = getelementptr inbounds <4 x float>, ptr addrspace(3) @g, i32 0, i32 3
          %1 = getelementptr inbounds <4 x float>, ptr addrspace(3) @g, i32 0, i32 1
          %2 = extractelement <2 x float> %v, i32 0
          store float %2, ptr addrspace(3) %0, align 4
          %3 = extractelement <2 x float> %v, i32 1
          store float %3, ptr addrspace(3) %1, align 4
          ret void
    "#]]
    .assert_eq(&body("groupshared float4 g; export void f(float2 v) { g.wy = v; }"));
}

#[test]
fn arguments_are_copied_only_where_they_could_overlap() {
    expect![[r#"
          %x = alloca i32, align 4
          %y = alloca i32, align 4
          %tmp = alloca i32, align 4
          %tmp1 = alloca i32, align 4
          store i32 1, ptr %x, align 4
          store i32 2, ptr %y, align 4
          call void @g.fn(ptr %x, ptr %y)
          %0 = load i32, ptr %x, align 4
          store i32 %0, ptr %tmp, align 4
          %1 = load i32, ptr %x, align 4
          store i32 %1, ptr %tmp1, align 4
          call void @g.fn(ptr %tmp, ptr %tmp1)
          %2 = load i32, ptr %tmp, align 4
          store i32 %2, ptr %x, align 4
          %3 = load i32, ptr %tmp1, align 4
          store i32 %3, ptr %x, align 4
          %4 = load i32, ptr %x, align 4
          ret i32 %4
    "#]]
    .assert_eq(&body(
        "void g(inout int a, inout int b) { a = b; }
         export int f() { int x = 1, y = 2; g(x, y); g(x, x); return x; }",
    ));
}

#[test]
fn a_method_of_a_groupshared_object_is_expanded_in_place() {
    expect![[r#"
        call void @"Counter::add.fn"()
        ret void
    "#]]
    .assert_eq(&body(
        "struct Counter { uint n; void add() { InterlockedAdd(n, 1); } };
         groupshared Counter counter;
         export void f() { counter.add(); }",
    ));
}

#[test]
fn bit_fields_share_a_word() {
    expect![[r#"
          %b = getelementptr inbounds %struct.S, ptr %s, i32 0, i32 0
          %0 = load i32, ptr %b, align 4
          %1 = shl i32 -1, 3
          %2 = and i32 %1, 248
          %3 = and i32 %0, -249
          %4 = or i32 %3, %2
          store i32 %4, ptr %b, align 4
          %b1 = getelementptr inbounds %struct.S, ptr %s, i32 0, i32 0
          %5 = load i32, ptr %b1, align 4
          %6 = shl i32 %5, 24
          %7 = ashr i32 %6, 27
          ret i32 %7
    "#]]
    .assert_eq(&body("struct S { uint a : 3; int b : 5; }; export int f(inout S s) { s.b = -1; return s.b; }"));
}

#[test]
fn a_cast_sees_whole_words_of_bit_fields() {
    expect![[r#"
          %tmp = alloca %struct.S, align 4
          %0 = getelementptr inbounds %struct.S, ptr %tmp, i32 0, i32 0
          store i32 0, ptr %0, align 4
          %1 = getelementptr inbounds %struct.S, ptr %tmp, i32 0, i32 0
          store i32 %key, ptr %1, align 4
          %2 = getelementptr inbounds %struct.S, ptr %tmp, i32 0, i32 0
          %3 = load i32, ptr %2, align 4
          ret i32 %3
    "#]]
    .assert_eq(&body("struct S { uint a : 3, b : 5; }; export uint f(uint key) { return (uint)(S)key; }"));
}

#[test]
fn cases_fall_through_and_dead_code_is_left_out() {
    expect![[r#"
        %n1 = alloca i32, align 4
        store i32 %n, ptr %n1, align 4
        %0 = load i32, ptr %n1, align 4
        switch i32 %0, label %sw.default [
        i32 1, label %sw.bb
        i32 2, label %sw.bb
        ]
        sw.bb:
        store i32 5, ptr %n1, align 4
        br label %sw.default
        sw.default:
        %1 = load i32, ptr %n1, align 4
        ret i32 %1
    "#]]
    .assert_eq(&body(
        "export int f(int n) { switch (n) { case 1: case 2: n = 5; default: return n; n++; } return 0; }",
    ));
}

#[test]
fn hints_are_on_their_branches() {
    expect![[r#"
        br label %do.body
        do.body:
        br i1 %b, label %if.then, label %if.end, !hlsl.controlflow.hint !0
        if.then:
        br label %do.end
        if.end:
        br label %do.cond
        do.cond:
        br i1 %b, label %do.body, label %do.end, !llvm.loop !1
        do.end:
        ret void
    "#]]
    .assert_eq(&body("export void f(bool b) { [loop] do { [flatten] if (b) break; } while (b); }"));
}

#[test]
fn a_static_local_is_initialised_once() {
    expect![[r#"
        %0 = load i32, ptr @"f::first.guard", align 4
        %tobool = icmp ne i32 %0, 0
        br i1 %tobool, label %init.end, label %init
        init:
        store i32 %n, ptr @"f::first", align 4
        store i32 1, ptr @"f::first.guard", align 4
        br label %init.end
        init.end:
        %1 = load i32, ptr @"f::first", align 4
        ret i32 %1
    "#]]
    .assert_eq(&body("export int f(int n) { static int first = n; return first; }"));
}

#[test]
fn a_power_of_constants_may_have_a_negative_base() {
    assert_eq!(body("export float f() { return pow(-2.0f, 3.0f); }").trim(), "ret float -8.000000e+00");
}

#[test]
fn a_precise_value_is_fenced() {
    expect![[r#"
          %mul = fmul fast float %a, %a
          %0 = call fast float @llvm.arithmetic.fence.f32(float %mul)
          ret float %0
    "#]]
    .assert_eq(&body("export float f(float a) { precise float square = a * a; return square; }"));
}

#[test]
fn a_cast_on_the_left_writes_the_leading_scalars() {
    expect![[r#"
          %0 = getelementptr inbounds [1 x float], ptr %one, i32 0, i32 0
          %1 = load float, ptr %0, align 4
          %2 = getelementptr inbounds [3 x float], ptr %all, i32 0, i32 0
          store float %1, ptr %2, align 4
          %3 = getelementptr inbounds [3 x float], ptr %all, i32 0, i32 1
          %4 = getelementptr inbounds [3 x float], ptr %all, i32 0, i32 2
          ret void
    "#]]
    .assert_eq(&body("export void f(inout float all[3], float one[1]) { (float[1])all = one; }"));
}

#[test]
fn mistakes_that_only_lowering_finds() {
    let errors = |source| try_generate(source, false).1.join("\n");
    expect!["'b' overlaps 'a' at byte 4 of its buffer"].assert_eq(&errors(
        "cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0.y); } export float f() { return b; }",
    ));
    expect!["an atomic operation needs a whole scalar in groupshared memory, in a UAV or in a record"]
        .assert_eq(&errors("void g(inout uint n) { InterlockedAdd(n, 1); } export void f(uint n) { g(n); }"));
    expect!["this value is past the limit of 131072 elements"].assert_eq(&errors(
        "struct S { int a[1000][1000]; }; RWStructuredBuffer<S> b; export void f() { b[0] = b[1]; }",
    ));
}
