//! `dxil-typed-pointers`: turns LLVM 22's IR into LLVM 3.7's, so that the writer has only to serialise it.

mod addresses;
mod downgrade;
mod linked_types;
mod parameters;
mod retype;
mod symbols;

use std::borrow::Cow;

use diagnostics::Diagnostics;
use ir::Dialect;
use shader::{Pass, Shader};

pub static PASS: Pass = Pass {
    name: "dxil-typed-pointers",
    summary: "Moves the module to LLVM 3.7, on which DXIL is based. Each pointer gets a pointee type, with a cast only where \
              its uses disagree. Newer flags and attributes, lifetime markers and debug information are dropped, and whatever \
              else 3.7 cannot express is reported. The matrices that a library shares with others get DXC's types.",
    run,
};

const TRIPLE: &str = "dxil-ms-dx";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
/// Without native 16-bit types, the narrow types take 32 bits.
const MIN_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";

/// What goes into the DXIL part. DXIL that was read, and not made by the pass, may hold more: debug information, a
/// root signature or subobjects.
pub fn program_of(shader: &Shader) -> Cow<'_, Shader> {
    let mut program = Cow::Borrowed(shader);
    if downgrade::has_extra_metadata(&shader.module) {
        // What the pass would report, the validator does too.
        run(program.to_mut(), &mut Diagnostics::default());
    }
    program
}

fn run(shader: &mut Shader, diagnostics: &mut Diagnostics) {
    let module = &mut shader.module;
    let to_retype = downgrade::instructions(module, diagnostics);
    downgrade::named_metadata(module);
    downgrade::erase_unused_globals(module);
    if module.dialect() == Dialect::Llvm22 {
        let is_native = shader.settings.has_native_16_bit_types();
        module.set_dialect(Dialect::Dxil37);
        let symbols = symbols::Symbols::of(module, shader.settings.target);
        retype::module(module, &to_retype, diagnostics);
        symbols.rewrite_records(module);
        // Last, since byte offsets in the input mean what they do in its own layout.
        module.set_data_layout(if is_native { NATIVE_LAYOUT } else { MIN_PRECISION_LAYOUT });
        module.triple = TRIPLE.into();
        module.source_filename.clear();
        if shader.settings.target.is_library() {
            linked_types::apply(module, &shader.function_annotations, &std::mem::take(&mut shader.linked_structs));
        }
    }
    downgrade::globals(module);
}
