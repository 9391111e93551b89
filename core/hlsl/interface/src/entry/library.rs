//! Which functions of a library are entries, and which are exported.

use diagnostics::Diagnostics;
use dxil::semantic::{Semantic, split_index};
use dxil::target::ShaderStage;
use hlsl_sema::hir::{self, Function, Modifiers};

use super::attributes;
use super::leaves::{Declaration, Leaf, flatten};
use crate::Interface;

impl Interface<'_> {
    /// The stage of a function, if it is an entry.
    pub fn library_stage(&self, declared: &Function, diagnostics: &mut Diagnostics) -> Option<ShaderStage> {
        attributes::library_stage(declared.attributes.as_ref()?, diagnostics)
    }

    /// `is_listed` says whether `-exports` is given, and so decides.
    pub fn is_exported(&self, declared: &Function, is_listed: bool) -> bool {
        let options = self.options;
        let is_external = (options.exports_by_default || is_listed) && !declared.is_static && !declared.is_inline;
        (declared.is_export || is_external) && !options.exports_only_shaders && !self.is_patch_function(declared)
    }

    /// A function that gives tessellation factors is exported only as a part of a hull shader.
    fn is_patch_function(&self, declared: &Function) -> bool {
        let text = |semantic: hir::Semantic| self.program.name(semantic.name);
        let is_factor = |leaf: &Leaf| {
            leaf.semantic.is_some_and(|it| Semantic::from_name(split_index(text(it)).0) == Some(Semantic::TessFactor))
        };
        let outputs = declared
            .params
            .iter()
            .map(|&param| &self.program[param])
            .filter(|param| param.modifiers.contains(Modifiers::OUT));
        let mut outputs = outputs.map(Declaration::from).chain([Declaration::result_of(declared)]);
        outputs.any(|output| flatten(self.layouts, output, &text).is_ok_and(|leaves| leaves.iter().any(is_factor)))
    }
}
