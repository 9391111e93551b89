//! How text is grouped, and what is said when it cannot be.

use expect_test::{Expect, expect};
use hlsl_syntax::Options;
use hlsl_syntax::ast::{Modifiers, TypeKind};

use crate::Run;
use crate::outline::Outline;

fn check(text: &str, expected: Expect) {
    let mut run = Run::new(text);
    let ast = run.parse();
    let outline = Outline { ast: &ast, interner: &run.preprocessed.interner }.decls(ast.root, "\n");
    expected.assert_eq(&format!("{outline}\n{}", run.messages()));
}

fn messages(text: &str) -> String {
    let mut run = Run::new(text);
    run.parse();
    run.messages()
}

pub const EXPRESSIONS: &str = r#"
typedef int T;
template <int N> int g(int);
void f(int a, int sample) {
    a = b += c ? d, e : f = 1;
    a * b + c * d - -e++ << 1 < 2 == 3 & 4 || !x && y;
    (T)-a; (a)-a; (float[2])a.b; (T(a)); (unsigned int)~a;
    g<(1 > 2)>(a); a < 1 > (a); b.Load<vector<T, 2>>(0); b.Load < 3;
    sizeof(T) + sizeof a; sample.x = 1.xx + 0.5.rr; p.Base::m(); "a\n" "b";
    { int T; (T)-a; int half; half * 2; }
}"#;

#[test]
fn expressions() {
    check(
        EXPRESSIONS,
        expect![[r#"
        T is alias Int
        template<N> g is fn( is var Int) Int
        f is fn(a is var Int, sample is var Int) void {
        (a = (b += (c ? (d , e) : (f = 1))))
        (a * b + (c * d) - (Minus (PostIncrement e)) << 1 < 2 == 3 & 4 || ((Not x) && y))
        (cast T (Minus a))
        (a - a)
        (cast [2]Float a.b)
        (make T a)
        (cast Uint (BitNot a))
        g<(1 > 2)>(a)
        (a < 1 > a)
        b.Load<type vector<type T, 2>>(0)
        (b.Load < 3)
        ((sizeof type T) + (sizeof a))
        (sample.x = (1.xx + Float { value: 0.5, suffix: None }.rr))
        p.Base::m()
        "a\nb"
        {
        T is var Int
        (T - a)
        half is var Int
        (half * 2)
        }
        }
    "#]],
    );
}

#[test]
fn literals() {
    check(
        "int a = { 0x1Fu, 017, 0b11, 1ull, 1.5h, .1f, 1e3, 2.l, 1.#INF, 0x1.8p1, '\\n', 1f, 09, 1e+, 1.0q };",
        expect![[r#"
            a is var Int = {Int { value: 31, suffix: U, decimal: false }, 15, 3, Int { value: 1, suffix: Ull, decimal: true }, Float { value: 1.5, suffix: H }, Float { value: 0.10000000149011612, suffix: F }, Float { value: 1000.0, suffix: None }, Float { value: 2.0, suffix: L }, Float { value: inf, suffix: None }, Float { value: 3.0, suffix: None }, Char(10), Error, Error, Error, Error}
            src/main.hlsl:1:79: error: invalid digit 'f' in decimal constant; did you mean '1.0f'?
            src/main.hlsl:1:83: error: invalid digit '9' in octal constant
            src/main.hlsl:1:87: error: exponent has no digits
            src/main.hlsl:1:92: error: invalid suffix 'q' on floating constant
        "#]],
    );
}

pub const STATEMENTS: &str = "
void f() {
    [branch] if (a) b; else if (int c = 1) d; else [flatten] if (e) discard;
    [unroll(2)] for (uint i = 0, j; i < 2; ++i) continue;
    for (;;) do break; while (a);
    switch (a) { case 1: case E::b: return; default: ; }
    switch (a) case 1: return a;
    float (p) = 1; float2(p).x;
    struct { int a; } s = { 1, { 2 }, };
}";

#[test]
fn statements() {
    check(
        STATEMENTS,
        expect![[r#"
            f is fn() void {
            [branch()] if a b | if c d | else [flatten()] if e Discard
            [unroll(2)] for i is var Uint = 0, j is var Uint; (i < 2); (PreIncrement i) Continue
            for ; ;  do Break while a
            switch a {
            case 1
            case E::b
            return
            Default
            Empty
            }
            switch a {
            case 1
            return a
            }
            p is var Float = 1
            (make Float.Vector(2) p).x
             is Struct() { a is var Int }, s is var defined  = {1, {2}}
            }
        "#]],
    );
}

pub const DECLARATIONS: &str = "
[[vk::binding(0)]] globallycoherent RWTexture2D<unorm float4> t[2][] : register(ps, U3, space1), u : register(space2);
cbuffer C : register(b0) { row_major float2x3 m : packoffset(c1.z); }
struct [raypayload] P { uint a : 3; uint : 1; float b : read(caller, miss) : write(); };
struct payload : P { static const int n = 1; int get() const { return (Later)n; } struct Later {}; int operator[](int); };
enum class E : uint { a, b = 2, };
namespace n { typedef float3 V[2]; using W = V; }
using namespace n;
_Static_assert(sizeof(W) == 24, \"size\");
[numthreads(1, 1, 1)] void main(in payload payload p, out vertices V v[3], sample float s : S = 1, payload q) {}";

#[test]
fn declarations() {
    check(
        DECLARATIONS,
        expect![[r#"
        [binding(0)] globally_coherent t : register u3 space1 is var [2][]RWTexture2D<type Float.Vector(4)>
        [binding(0)] globally_coherent u : register space2 is var RWTexture2D<type Float.Vector(4)>
        C : register b0 is buffer { row_major m : packoffset 1.2 is var Float.Matrix(2, 3) }
        [raypayload()] P is Struct() { a is var Uint bits 3;  is var Uint bits 1; b : write=false x2 : write=true x0 is var Float }
        payload is Struct(P) { const static n is var Int = 1; get is fn() Int {
        return (cast Later n)
        }; Later is Struct() {  }; operator[] is fn( is var Int) Int }
        E is enum x2
        n is namespace { V is alias [2]Float.Vector(3); W is alias V }
         is using n
         is assert ((sizeof type W) == 24)
        [numthreads(1, 1, 1)] main is fn(in payload p is var payload, out vertices v is var [3]V, sample s : S is var Float = 1, q is var payload) void {

        }
    "#]],
    );
}

pub const TEMPLATES: &str = "
template <typename T, int N = 2> struct A { template <class U> U m(); using Inner = T; };
template <typename T> struct A<T, 0> {};
template <typename T, int N> template <class U> U A<T, N>::m() { typename T::template B<U> b; return b.template m<U>(); }
template <typename T> T id(T a) { A<A<T>>::Inner b; return T(a) * T::n; }
template <> int id<int>(int a);
template float id<float>(float);
template <typename T> using B = A<T, (4 >> 1)>;";

#[test]
fn templates() {
    check(
        TEMPLATES,
        expect![[r#"
        template<T, N> A is Struct() { template<U> m is fn() U; Inner is alias T }
        template<T> A<type T, 0> is Struct() {  }
        owner template<T, N> template<U> A<type T, N>::m is fn() U {
        b is var T::B<type U>
        return b.m<type U>()
        }
        template<T> id is fn(a is var T) T {
        b is var A<type A<type T>>::Inner
        return ((make T a) * T::n)
        }
        template<> id<type Int> is fn(a is var Int) Int
        explicit_instantiation id<type Float> is fn( is var Float) Float
        template<T> B is alias A<type T, (4 >> 1)>
    "#]],
    );
}

pub const EFFECTS: &str = "
texture t <string name = \"a\";>;
float a : A <int min = 0;> = 1;
sampler s = sampler_state { Texture = <t>; };
SamplerState p { Filter = POINT; };
technique11 T { pass P { SetPixelShader(NULL); } }";

#[test]
fn effects_syntax_is_skipped() {
    check(
        EFFECTS,
        expect![[r#"
            a : A is var Float = 1
            s is var sampler
            p is var SamplerState
            src/main.hlsl:2:9: warning: effect object ignored - effect syntax is deprecated
            src/main.hlsl:3:13: warning: effect annotation ignored - effect syntax is deprecated
            src/main.hlsl:4:13: warning: effect sampler_state assignment ignored - effect syntax is deprecated
            src/main.hlsl:5:16: warning: effect state block ignored - effect syntax is deprecated
            src/main.hlsl:6:1: warning: effect technique ignored - effect syntax is deprecated
        "#]],
    );
}

#[test]
fn parsing_goes_on_after_errors() {
    let text = "struct S { int a }
float b = 1 +;
void f(int &r) {
    int c = g(1, 2;
    Flaot d = 1
    if (c == ) { c = { ; }
    for (int i = 0; i < ; ++i) { c; }
    int e[] = { 1, ), 2 };
    float point; long g; Texture2d<float> h;
    return c;
}}
template <typename T> struct U { typename T::B<1> b; typedef T V; void m() { switch (1) { default: } } };
void unfinished() { if (a) {";
    check(
        text,
        expect![[r#"
            S is Struct() { a is var Int }
            b is var Float = Error
            f is fn(r is var Int) void {
            c is var Int = g(1, 2)
            d is var Flaot = 1
            if Error {
            Error
            Error
            e is var []Int = Error

            Error
            h is var Texture2d<type Float>
            return c
            }
            }
            template<T> U is Struct() { b is var T::B<1>; V is alias T; m is fn() void {
            switch 1 {
            Default
            }
            } }
            unfinished is fn() void {
            if a {

            }
            }
            src/main.hlsl:1:17: error: expected ';' at end of declaration
            src/main.hlsl:1:19: error: expected ';' after the definition of a type
            src/main.hlsl:2:14: error: expected expression
            src/main.hlsl:3:12: error: references are unsupported in HLSL; a parameter can be 'inout'
            src/main.hlsl:4:19: error: expected ')'
            src/main.hlsl:4:14: note: to match this '('
            src/main.hlsl:5:16: error: expected ';' at end of declaration
            src/main.hlsl:6:14: error: expected expression
            src/main.hlsl:6:22: error: expected expression
            src/main.hlsl:7:25: error: expected expression
            src/main.hlsl:8:20: error: expected expression
            src/main.hlsl:9:11: error: expected a name, but 'point' is a keyword
            src/main.hlsl:9:18: error: 'long' is a reserved keyword in HLSL
            src/main.hlsl:12:46: error: use 'template' keyword to treat 'B' as a dependent template name
            src/main.hlsl:12:54: error: nested typedefs are not supported in HLSL; write 'using Name = Type;'
            src/main.hlsl:12:91: error: label at end of compound statement: expected statement
            src/main.hlsl:13:29: error: expected '}'
            src/main.hlsl:13:28: note: to match this '{'
        "#]],
    );
}

#[test]
fn hlsl_2018_refuses_the_features_of_2021() {
    let text = "template <class T> void f();\nstruct S { int a : 1;\nint operator+(int); };";
    let mut run = Run::with(text, &Options { language_version: 2018, ..Options::default() }, &[]);
    run.parse();
    expect![[r#"
        src/main.hlsl:1:1: error: 'template' is a reserved keyword in HLSL before 2021; templates need -HV 2021
        src/main.hlsl:2:16: error: bit-fields need HLSL 2021 (-HV 2021)
        src/main.hlsl:3:5: error: overloaded operators need HLSL 2021 (-HV 2021)
    "#]]
    .assert_eq(&run.messages());
}

#[test]
fn pack_matrix_holds_from_where_it_stands() {
    let text = "float2x2 a;\nstruct S { void f() {\n#pragma pack_matrix(row_major)\nfloat2x2 b; } };
        _Pragma(\"pack_matrix(column_major)\") float2x2 c;";
    let ast = Run::new(text).parse();
    let matrices = ast.types.iter().filter(|ty| matches!(ty.kind, TypeKind::Numeric(_)));
    let expected = [Modifiers::empty(), Modifiers::PRAGMA_ROW_MAJOR, Modifiers::PRAGMA_COLUMN_MAJOR];
    assert_eq!(matrices.map(|ty| ty.modifiers).collect::<Vec<_>>(), expected);
}

#[test]
fn pasted_text_works_or_gets_one_message() {
    let texts = [
        "\u{feff}float\u{a0}a\u{200b}b = 1;\u{200b}\r// x\rint c;\0",
        "float a = −1, b = 2 – 1;",
        "[shader(“pixel”)] void f(); [shader(“pixel”)] void g();",
        "1 float4 main() : SV_Target {\n2   return 0;\n3 }",
        "1\n2\n3\nvoid main() {}",
        "#version 450\nlayout(location = 0) out vec4 c;",
        "layout(local_size_x = 1) in;",
        "Shader \"Unlit/A\" {\n SubShader { Pass {\nCGPROGRAM\n#include \"UnityCG.cginc\"\nENDCG } } }",
        "#include \"UnityCG.cginc\"",
    ];
    expect![[r#"
        src/main.hlsl:1:11: error: this is a typographic dash, as pasted from a web page; write - in its place
        src/main.hlsl:1:9: error: this is a typographic quote, as pasted from a web page; write " in its place
        src/main.hlsl:1:1: error: this looks like a listing with line numbers; remove the number from the start of each line
        src/main.hlsl:1:1: error: this looks like a listing with line numbers; remove the number from the start of each line
        src/main.hlsl:1:2: error: this looks like GLSL; only HLSL can be compiled
        src/main.hlsl:1:1: error: this looks like GLSL; only HLSL can be compiled
        src/main.hlsl:4:10: error: this looks like a Unity ShaderLab file; compile only the code inside HLSLPROGRAM or CGPROGRAM
        src/main.hlsl:1:10: error: this shader needs Unity's own include files, which are not among the files given
    "#]].assert_eq(&texts.map(messages).concat());
}
