//! Libraries: several entries, and functions that other libraries can call.

use diagnostics::Diagnostic;
use dxil::shader::Interface;
use hlsl_sema::hir::{Function, FunctionId};
use hlsl_sema::types::Type as Hlsl;
use ir::{Attr, AttrSlot, Func, Type, Value};

use super::exports::Exports;
use super::{attributes, mangle};
use crate::generator::Generator;

impl Generator<'_> {
    pub(super) fn library(&mut self, interface: &mut Interface) {
        let mut exports = Exports::parse(&self.options.interface.exports, self.diagnostics);
        let defined =
            self.program.functions.iter().zip((0..).map(FunctionId)).filter(|(declared, _)| declared.body.is_some());
        for (declared, id) in defined {
            let stage = declared.attributes.as_ref().and_then(|each| attributes::library_stage(each, self.diagnostics));
            if stage.is_none() && !self.is_exported(declared, !exports.is_empty()) {
                continue;
            }
            let decorated = mangle::function_name(self.program, id, None);
            for name in exports.names_of(self.program.name(declared.name), &decorated) {
                let decorated = mangle::function_name(self.program, id, Some(name));
                match stage {
                    Some(stage) => interface.entries.extend(self.entry(
                        id,
                        if stage.is_ray_tracing() { &decorated } else { name },
                        stage,
                    )),
                    None => self.export(id, &decorated),
                }
            }
        }
        exports.report_unmatched(self.diagnostics);
        interface.subobjects = self.subobjects();
        interface.payloads = self.payload_qualifiers();
    }

    fn is_exported(&self, declared: &Function, is_listed: bool) -> bool {
        let options = &self.options.interface;
        let takes_patch = declared
            .params
            .iter()
            .any(|&param| self.types.object(self.program[param].ty).is_some_and(|it| it.kind.is_patch()));
        let is_external =
            (options.exports_by_default || is_listed) && !declared.is_static && !declared.is_inline && !takes_patch;
        (declared.is_export || is_external) && !options.exports_only_shaders
    }

    fn export(&mut self, id: FunctionId, name: &str) {
        if self.check_linkable(id) {
            self.forwarder(id, name, false);
        }
    }

    /// A visible function that hands its arguments on to `id`. Only an entry initialises static variables.
    pub(super) fn forwarder(&mut self, id: FunctionId, name: &str, is_entry: bool) -> Func {
        let (declared, inner) = (&self.program[id], self.function(id));
        let (result, params) = (self.module.result_type(inner), self.module.param_types(inner).to_vec());
        let function = self.visible_function(name, result, &params, declared.span);
        self.name_pointees(id, function);
        self.define(function, |this| {
            if is_entry {
                this.call_constructors();
            } else {
                this.create_buffer_handles();
            }
            let args: Vec<Value> = this.module.args(function).map(Value::from).collect();
            for (&arg, &param) in args.iter().rev().zip(declared.params.iter().rev()) {
                this.module.set_name(arg, this.program.name(this.program[param].name));
            }
            let value = this.b().call(inner, &args);
            this.b().ret((result != Type::VOID).then_some(value));
        });
        function
    }

    /// DXIL's pointers are typed, and nothing in the module need show what a parameter points to.
    fn name_pointees(&mut self, id: FunctionId, function: Func) {
        let declared = &self.program[id];
        let result = self.is_aggregate(declared.result).then_some(("sret", declared.result));
        let hidden = result.into_iter().chain(declared.this.map(|ty| ("elementtype", ty)));
        let params = declared.params.iter().map(|&param| ("elementtype", self.program[param].ty));
        for (position, (key, ty)) in hidden.chain(params).enumerate().collect::<Vec<_>>() {
            if self.module.param_types(function)[position] == Type::PTR {
                let attribute = Attr::Typed(self.module.symbol(key), self.memory_type(ty));
                self.module.add_attrs(function, AttrSlot::Param(position), &[attribute]);
            }
        }
    }

    /// DXIL has no way to pass a resource from one library to another.
    fn check_linkable(&mut self, id: FunctionId) -> bool {
        let declared = &self.program[id];
        let mut types =
            declared.params.iter().map(|&param| self.program[param].ty).chain(declared.this).chain([declared.result]);
        let has_object = types.any(|ty| self.types.any_leaf(ty, &|leaf| matches!(leaf, Hlsl::Object(_))));
        if has_object {
            let name = self.program.name(declared.name);
            let message = format!("exported function '{name}' must not contain a resource in parameter or return type");
            self.report(Diagnostic::error("exported-resource", declared.span, message));
        }
        !has_object
    }

    /// Gives the functions that another library must define the names that it exports them under.
    pub(super) fn name_external_functions(&mut self) {
        for id in (0..self.program.functions.len() as u32).map(FunctionId) {
            if let Some(function) =
                self.functions[id.index()].filter(|_| self.program[id].body.is_none() && self.is_library())
                && self.check_linkable(id)
            {
                self.name_pointees(id, function);
                self.module.set_name(function, &mangle::function_name(self.program, id, None));
            }
        }
    }
}
