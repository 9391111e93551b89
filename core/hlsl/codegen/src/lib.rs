//! LLVM IR from checked HLSL, in the forms that Clang uses.
//!
//! Only what an entry point or an export reaches is lowered. Every value is reached through a [`place::Place`], which
//! says where it is without making code, so that a variable that is never assigned needs no memory and a read of one
//! field of a buffer loads only that field.

mod access;
mod assigned;
mod binding;
mod budget;
mod buffer;
mod builtins;
mod call;
mod cbuffer;
mod convert;
mod debug_info;
mod emit;
mod entry;
mod expr;
mod function;
mod generator;
mod globals;
mod handle;
mod helper_lanes;
mod loop_exits;
mod operators;
mod place;
mod stmt;
mod texel;
mod types;

use diagnostics::Diagnostics;
use dxil::flags::ShaderFlags;
use hlsl_interface::packing::Layouts;
use hlsl_sema::hir::Program;
use shader::Shader;

#[derive(Clone, Debug)]
pub struct Options {
    pub interface: hlsl_interface::Options,
    /// The shader flags that come from options and not from code.
    pub flags: ShaderFlags,
    /// `-Gis`: no fast-math anywhere.
    pub ieee_strict: bool,
    /// `-Zi`: the module gets scopes and variable records.
    pub debug_info: bool,
    /// Whether scopes and subscripts are described even without `debug_info`.
    pub keeps_scopes: bool,
    pub stepping: Stepping,
    /// Before HLSL 2021, the variable of a `for` outlives it.
    pub leaks_loop_variables: bool,
    /// As Clang's `-fdiscard-value-names`: names cost time, and a container has none.
    pub discards_value_names: bool,
}

/// What a debugger needs beyond `debug_info`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stepping {
    #[default]
    Off,
    /// Records for statements and static variables. The code is unchanged.
    Statements,
    /// Also memory for each variable, so that none is folded into its uses.
    AsWritten,
}

/// Lowers a program that has no errors. The shader is of use only if this reports none either.
pub fn generate(program: &Program, options: &Options, diagnostics: &mut Diagnostics) -> Shader {
    let layouts = Layouts::new(&program.types);
    generator::Generator::new(program, &layouts, options, diagnostics).generate()
}
