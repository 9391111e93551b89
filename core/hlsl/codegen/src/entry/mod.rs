//! The code of entry points and exports.
//!
//! Each entry gets a wrapper without parameters, as in Clang. It runs the constructors, reads the inputs, calls the
//! function that was written and writes the outputs.

mod library;
mod mesh;
mod transfer;
mod wrapper;

use diagnostics::{Diagnostic, Span};
use dxil::target::ShaderStage;
use hlsl_interface::entry::{PlannedEntry, mangle};
use hlsl_sema::hir::FunctionId;
use ir::{AttrSlot, Func, Type};
use shader::{Entry, State};

use crate::generator::Generator;

impl Generator<'_> {
    /// Makes the functions that can be called from outside, and through them all that they reach.
    pub fn generate_entries(&mut self) -> Vec<Entry> {
        let mut entries = match self.program.entry {
            Some(id) => Vec::from_iter(self.entry(
                id,
                self.program.name(self.program[id].name),
                self.options.interface.profile.stage,
            )),
            None => self.library(),
        };
        entries.sort_by_key(|entry| entry.function);
        self.define_pending_functions();
        if self.interface.is_library() {
            self.name_linked_functions();
        }
        entries
    }

    fn entry(&mut self, id: FunctionId, name: &str, stage: ShaderStage) -> Option<Entry> {
        let declared = &self.program[id];
        let errors = self.diagnostics.error_count();
        if !self.is_within_budget() {
            return None;
        }
        self.interface.check_entry_attributes(id, stage, self.diagnostics);
        if stage.is_ray_tracing() {
            let state = self.interface.ray_tracing_state(id, stage).map_err(|error| self.report(error)).ok()?;
            return Some(Entry { state, ..Entry::new(self.forwarder(id, name, true), name, stage) });
        }
        let function = self.visible_function(name, Type::VOID, &[], declared.span);
        let PlannedEntry { mut entry, plan, patch_plan, root_signature } =
            self.interface.plan_entry(id, function, name, stage, self.diagnostics);
        self.root_signatures.extend(root_signature.map(|signature| (function, signature)));
        if self.diagnostics.error_count() > errors {
            return None;
        }
        if declared.attributes.as_ref().is_some_and(|attributes| attributes.wave_ops_include_helper_lanes.is_some())
            && stage == ShaderStage::Pixel
        {
            let attribute = self.ir.module.quoted_attr("waveops-include-helper-lanes", "");
            self.ir.module.add_attrs(function, AttrSlot::Function, &[attribute]);
        }
        self.define_wrapper(function, &plan);
        self.pixel_entries.extend((stage == ShaderStage::Pixel).then_some(function));
        if let (State::Hull(hull), Some(plan)) = (&mut entry.state, patch_plan) {
            let name = mangle::function_name(self.program, plan.function, None);
            hull.patch_function = self.ir.module.find_global(&name).unwrap_or_else(|| {
                let function = self.visible_function(&name, Type::VOID, &[], self.program[plan.function].span);
                self.define_wrapper(function, &plan);
                function
            });
        }
        if let State::Amplification { payload_size } = &mut entry.state {
            *payload_size = self.dispatched_size(id);
        }
        if stage == ShaderStage::Mesh {
            self.check_mesh_outputs(id);
        }
        Some(entry)
    }

    /// A function that is called from outside the module, under exactly this name.
    fn visible_function(&mut self, name: &str, result: Type, params: &[Type], span: Span) -> Func {
        if let Some(other) = self.ir.module.find_global(name) {
            if self.ir.module.is_function(other) {
                let error =
                    Diagnostic::error("redefinition", span, format!("redefinition of '{}'", mangle::plain_name(name)));
                self.report(error.with_note(self.ir.module.global_span(other), "this is exported under the same name"));
            }
            self.ir.module.set_name(other, &format!("{name}.var"));
        }
        let ty = self.ir.module.function_type(result, params);
        let function = self.ir.module.add_function(name, ty, span);
        let attributes = ["convergent", "noinline", "norecurse"].map(|name| self.ir.module.attr(name));
        self.ir.module.add_attrs(function, AttrSlot::Function, &attributes);
        function
    }

    /// `roots`, and the functions that they call, directly or not.
    fn reached_from(&mut self, roots: &[FunctionId]) -> Vec<FunctionId> {
        self.define_pending_functions();
        let mut is_reached = vec![false; self.program.functions.len()];
        let mut stack = roots.to_vec();
        let mut reached = Vec::new();
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut is_reached[id.index()], true) {
                reached.push(id);
                stack.extend(&self.functions.callees[id.index()]);
                self.budget.steps += 1 + self.functions.callees[id.index()].len();
            }
        }
        reached
    }
}
