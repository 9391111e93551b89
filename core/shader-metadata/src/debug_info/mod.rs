//! Writes locations, scopes and variable records as LLVM 3.7's debug information, in the shapes that DXC gives it.
//! [`import`] makes them of the debug information in Clang's IR.

pub mod fields;
pub mod import;
mod import_types;
mod nodes;
mod scopes;
mod types;
mod variables;

use diagnostics::{Diagnostic, SourceMap, Span, limits};
use ir::Module;
use ir::debug::DebugInfo;

use self::nodes::{Nodes, Operand::*};
use self::scopes::Scopes;

/// What a compile was given, which a debugger shows and can compile again.
pub struct Invocation<'a> {
    pub main_file: &'a str,
    /// The name and the text of each file, the main one first.
    pub files: Vec<(&'a str, &'a str)>,
    /// The flags, without the main file.
    pub arguments: &'a [String],
    pub defines: &'a [String],
    pub is_optimized: bool,
}

/// A copy of a module of finished DXIL, with `debug` as metadata and as calls to `llvm.dbg.*`.
pub fn with_debug_info(
    original: &Module,
    debug: &DebugInfo,
    sources: &SourceMap,
    invocation: &Invocation,
) -> Result<Module, Diagnostic> {
    if debug.is_past_limit() {
        let message = format!("debug information is past the limit of {} variable records", limits::VARIABLE_RECORDS);
        return Err(Diagnostic::limit(Span::NONE, message));
    }
    let mut module = original.clone();
    let mut nodes = Nodes::new(&mut module, debug, sources);
    let mut scopes = Scopes::new(&mut nodes, invocation.is_optimized);
    let mut variables = variables::Variables::new(debug);
    for func in original.defined_functions() {
        for inst in original.function_insts(func) {
            let location = scopes.location(&mut nodes, original.location(inst), func);
            nodes.module.set_attachment(inst, "dbg", location);
        }
        variables.describe(&mut nodes, &mut scopes, original, func);
    }
    compile_unit(&mut nodes, &scopes, invocation);
    embed_sources(&mut module, invocation);
    Ok(module)
}

fn compile_unit(nodes: &mut Nodes, scopes: &Scopes, invocation: &Invocation) {
    const WARN_ON_CONFLICT: u32 = 2;
    let unit = nodes.module.reserve_node();
    let globals = variables::globals(nodes, scopes, unit);
    let fields = [
        ("language", Keyword("DW_LANG_C_plus_plus")),
        ("file", Node(nodes.file(invocation.main_file))),
        ("producer", Text("dxilc")),
        ("isOptimized", Bool(invocation.is_optimized)),
        ("runtimeVersion", Number(0)),
        ("emissionKind", Number(1)),
        ("enums", Node(nodes.list(&[]))),
        ("subprograms", Node(nodes.list(&scopes.subprograms))),
        ("globals", if globals.is_empty() { Absent } else { Node(nodes.list(&globals)) }),
    ];
    nodes.define(unit, "DICompileUnit", &fields, true);
    let module = &mut *nodes.module;
    module.set_named_metadata("llvm.dbg.cu", &[unit]);
    for (key, value) in [("Dwarf Version", 4), ("Debug Info Version", 3)] {
        let operands = [module.md_i32(WARN_ON_CONFLICT), module.md_string(key), module.md_i32(value)];
        let flag = module.md_node(&operands.map(Some));
        module.push_named_metadata("llvm.module.flags", flag);
    }
}

fn embed_sources(module: &mut Module, invocation: &Invocation) {
    let mut add = |name: &str, texts: &mut dyn Iterator<Item = &str>| {
        let operands: Vec<_> = texts.map(|text| Some(module.md_string(text))).collect();
        let node = module.md_node(&operands);
        module.push_named_metadata(name, node);
    };
    for &(name, text) in &invocation.files {
        add("dx.source.contents", &mut [name, text].into_iter());
    }
    let with_value = |define: &String| if define.contains('=') { define.clone() } else { format!("{define}=1") };
    let defines: Vec<String> = invocation.defines.iter().map(with_value).collect();
    add("dx.source.defines", &mut defines.iter().map(String::as_str));
    add("dx.source.mainFileName", &mut [invocation.main_file].into_iter());
    add("dx.source.args", &mut invocation.arguments.iter().map(String::as_str));
}
