//! Puts instructions and the calls that lead to them into words.

use diagnostics::Span;
use driver::Report;
use ir::{Inst, Module};
use shader::Shader;

use super::sites::Sites;
use crate::json::{Cause, Place};

/// A longer expression is pointed at, and not quoted.
const LONGEST_QUOTE: usize = 48;
const MOST_CALLS: usize = 8;

pub struct Narrator<'a> {
    pub shader: &'a Shader,
    pub module: &'a Module,
    pub report: &'a Report,
    pub sites: Sites<'a>,
}

impl<'a> Narrator<'a> {
    /// Costs a walk over the module.
    pub fn new(shader: &'a Shader, report: &'a Report) -> Narrator<'a> {
        Narrator { shader, module: &shader.module, report, sites: Sites::new(&shader.module, report) }
    }

    /// Whether spans lead to HLSL, and not to IR or nowhere.
    pub fn has_hlsl(&self) -> bool {
        self.module.debug_info().is_some()
    }

    pub fn place(&self, inst: Inst) -> Option<Place> {
        self.sites.place(inst)
    }

    /// The HLSL of a span in quotes, if it is short; and otherwise `fallback`.
    pub fn quote(&self, span: Span, fallback: &str) -> String {
        let text = self.report.sources.text(span);
        let is_quotable = self.has_hlsl() && (1..=LONGEST_QUOTE).contains(&text.len()) && !text.contains(['\n', ';']);
        if is_quotable { format!("'{text}'") } else { fallback.into() }
    }

    pub fn cause(&self, inst: Inst, message: impl Into<String>) -> Cause {
        Cause { message: message.into(), place: self.place(inst) }
    }

    /// The calls that an instruction was inlined through, innermost first.
    pub fn calls(&self, inst: Inst) -> Vec<Cause> {
        let mut callee = self.sites.of(inst).frame;
        let describe = |call: super::sites::Call| {
            let name = self.sites.function_name(std::mem::replace(&mut callee, call.frame));
            Cause { message: format!("'{name}' is called here"), place: self.sites.call_place(call) }
        };
        self.sites.calls(self.sites.of(inst).frame).take(MOST_CALLS).map(describe).collect()
    }
}
