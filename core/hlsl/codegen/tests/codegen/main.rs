//! Tests of code generation, from source text to the first module.

mod layouts;
mod lowering;
mod resources;

use diagnostics::{Diagnostics, SourceMap};
use dxil::flags::ShaderFlags;
use dxil::target::Profile;
use shader::Shader;

/// The module for a library, and the messages of its errors. A module without errors is verified.
fn try_generate(source: &str, native_16bit: bool) -> (Shader, Vec<String>) {
    let profile = Profile::parse("lib_6_6").unwrap();
    let mut diagnostics = Diagnostics::default();
    let (ast, names) = hlsl_syntax::parse_text(source, &mut SourceMap::default(), &mut diagnostics);
    let settings = hlsl_sema::Options {
        profile,
        entry: "",
        version: 2021,
        native_16bit,
        default_row_major: false,
        writable_uniforms: false,
        exports_by_default: false,
        payload_qualifiers: false,
        is_for_editor: false,
    };
    let program = hlsl_sema::check(&ast, names, &settings, &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{diagnostics:?}\n{source}");
    let options = hlsl_codegen::Options {
        interface: hlsl_interface::Options { auto_binding_space: Some(0), ..hlsl_interface::Options::new(profile) },
        flags: ShaderFlags::empty(),
        debug_info: false,
        keeps_scopes: false,
        leaks_loop_variables: false,
        stepping: Default::default(),
        ieee_strict: false,
        discards_value_names: false,
    };
    let shader = hlsl_codegen::generate(&program, &options, &mut diagnostics);
    let errors: Vec<String> =
        diagnostics.iter().filter(|found| found.is_error()).map(|error| error.message.clone()).collect();
    assert!(!errors.is_empty() || ir::verify(&shader.module).is_empty(), "{:?}\n{source}", ir::verify(&shader.module));
    (shader, errors)
}

fn generate(source: &str) -> Shader {
    let (shader, errors) = try_generate(source, false);
    assert_eq!(errors, [""; 0]);
    shader
}

/// The code of the function `f`, without the overload types in the names of intrinsics on handles.
fn body(source: &str) -> String {
    let text = ir::text::print(&generate(source).module);
    let lines = text.lines().skip_while(|line| !(line.starts_with("define") && line.contains("@f.fn("))).skip(2);
    let tidy = |line: &str| {
        let code = line.split("  ; preds").next().unwrap().trim();
        match code.split_once(".tdx.") {
            Some((start, rest)) => format!("{start}({}\n", rest.split_once('(').unwrap().1),
            None => format!("{code}\n"),
        }
    };
    lines.take_while(|&line| line != "}").filter(|line| !line.is_empty()).map(tidy).collect()
}
