//! Libraries: several entries, and functions that other libraries can call.

use diagnostics::{Diagnostic, Span};
use hlsl_interface::entry::{Exports, mangle};
use hlsl_sema::hir::{FunctionId, Modifiers};
use hlsl_sema::types::{Type as Hlsl, TypeId};
use ir::{Attr, AttrSlot, Func, Linkage, Module, Opcode, Type, Value};
use rustc_hash::FxHashSet;
use shader::{Entry, FunctionAnnotation};

use crate::generator::Generator;

impl Generator<'_> {
    pub(super) fn library(&mut self) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut exports = Exports::parse(&self.options.interface.exports, self.diagnostics);
        let mut exported = Vec::new();
        let defined =
            self.program.functions.iter().zip((0..).map(FunctionId)).filter(|(declared, _)| declared.body.is_some());
        for (declared, id) in defined {
            let stage = self.interface.library_stage(declared, self.diagnostics);
            let is_listed = !exports.is_empty() && stage.is_none_or(|stage| !stage.is_ray_tracing());
            let is_function = if stage.is_some() {
                is_listed && !self.passes_objects(id)
            } else {
                self.interface.is_exported(declared, is_listed)
            };
            if stage.is_none() && !is_function {
                continue;
            }
            // To decorate a qualified name, all types are searched for its scope.
            self.budget.steps +=
                if self.program.name(declared.qualifier).is_empty() { 0 } else { self.types.count() / 8 };
            if !self.is_within_budget() {
                return entries;
            }
            let plain = self.program.name(declared.name);
            let decorated = mangle::function_name(self.program, id, None);
            let program = self.program;
            let decorate = |name| mangle::function_name(program, id, Some(name));
            if let Some(stage) = stage {
                for name in exports.names_of(plain, if stage.is_ray_tracing() { &decorated } else { plain }) {
                    let name = if stage.is_ray_tracing() { decorate(name) } else { name.into() };
                    entries.extend(self.entry(id, &name, stage));
                }
            }
            // `-exports` finds an entry's function too, under its decorated name.
            if is_function {
                for name in exports.names_of(plain, &decorated) {
                    self.export(id, &decorate(name));
                    exported.push(id);
                }
            }
        }
        self.register_constructor(&exported);
        exports.report_unmatched(self.diagnostics);
        entries
    }

    fn export(&mut self, id: FunctionId, name: &str) {
        if self.is_never_inlined(id) && name == mangle::function_name(self.program, id, None) {
            let function = self.function(id);
            self.ir.module.set_linkage(function, Linkage::External);
        } else if self.check_linkable(id) {
            self.forwarder(id, name, false);
        }
    }

    /// A visible function that hands its arguments on to `id`. Only an entry initialises static variables.
    pub(super) fn forwarder(&mut self, id: FunctionId, name: &str, is_entry: bool) -> Func {
        let declared = &self.program[id];
        let inner = self.function(id);
        let result = self.ir.module.result_type(inner);
        let params = self.ir.module.param_types(inner).to_vec();
        let function = self.visible_function(name, result, &params, declared.span);
        self.describe_parameters(id, function);
        self.define(function, |this| {
            this.enter_function_scope(id);
            if is_entry {
                this.call_constructors();
            } else {
                this.create_own_handles();
            }
            let args: Vec<Value> = this.ir.module.args(function).map(Value::from).collect();
            for (&arg, &param) in args.iter().rev().zip(declared.params.iter().rev()) {
                this.ir.module.set_name(arg, this.program.name(this.program[param].name));
            }
            let value = this.ir.b().call(inner, &args);
            this.ir.b().ret((result != Type::VOID).then_some(value));
        });
        function
    }

    /// Says what IR's types do not: the shapes of numbers, and what each pointer points at.
    fn describe_parameters(&mut self, id: FunctionId, function: Func) {
        self.function_annotations.push(FunctionAnnotation { function, parameters: self.interface.parameters(id) });
        let declared = &self.program[id];
        let result = self.is_aggregate(declared.result).then_some(("sret", declared.result));
        let hidden = result.into_iter().chain(declared.this.map(|ty| ("elementtype", ty)));
        let params = declared.params.iter().map(|&param| ("elementtype", self.program[param].ty));
        for (position, (key, ty)) in hidden.chain(params).enumerate().collect::<Vec<_>>() {
            if self.ir.module.param_types(function)[position] == Type::PTR {
                let attribute = Attr::Typed(self.ir.module.symbol(key), self.memory_type(ty));
                self.ir.module.add_attrs(function, AttrSlot::Param(position), &[attribute]);
                self.linked_types.push(ty);
            }
        }
    }

    /// DXIL has no way to pass a resource from one library to another.
    fn check_linkable(&mut self, id: FunctionId) -> bool {
        let declared = &self.program[id];
        let has_object = self.passes_objects(id);
        if has_object {
            let name = self.program.name(declared.name);
            let message = format!("exported function '{name}' must not contain a resource in parameter or return type");
            self.report(Diagnostic::error("exported-resource", declared.span, message));
        }
        !has_object
    }

    /// Gives DXC's names to the functions that stay apart: `noinline` ones, and those that another library defines.
    pub(super) fn name_linked_functions(&mut self) {
        for id in (0..self.program.functions.len() as u32).map(FunctionId) {
            let Some(function) = self.functions.declared[id.index()] else { continue };
            if self.is_never_inlined(id) || (self.program[id].body.is_none() && self.check_linkable(id)) {
                self.describe_parameters(id, function);
                self.ir.module.set_name(function, &mangle::function_name(self.program, id, None));
            }
        }
    }

    /// Whether `[noinline]` is obeyed. Only libraries have functions with more than scalars in their signatures.
    pub fn is_never_inlined(&self, id: FunctionId) -> bool {
        let declared = &self.program[id];
        let is_scalar =
            |ty| ty == TypeId::VOID || self.types.numeric(ty).is_some_and(|numeric| numeric.shape.count() == 1);
        let is_plain = || {
            self.signature_types(id).all(is_scalar) && !declared.params.iter().any(|&param| self.is_by_pointer(param))
        };
        let is_entry = declared.attributes.is_some() || self.program.entry == Some(id);
        declared.is_noinline
            && !is_entry
            && if self.interface.is_library() { !self.passes_objects(id) } else { is_plain() }
    }

    fn signature_types(&self, id: FunctionId) -> impl Iterator<Item = TypeId> {
        let declared = &self.program[id];
        declared.params.iter().map(|&param| self.program[param].ty).chain(declared.this).chain([declared.result])
    }

    fn passes_objects(&self, id: FunctionId) -> bool {
        let is_object = |leaf| matches!(leaf, Hlsl::Object(object) if object.kind.is_resource() || object.kind.is_stream() || object.kind.is_node());
        self.signature_types(id).any(|ty| self.types.any_leaf(ty, &is_object))
    }

    /// Says on a call what one of its pointers points at.
    pub fn state_pointee(&mut self, call: Value, slot: AttrSlot, ty: TypeId) -> Value {
        if let Value::Inst(inst) = call
            && let Opcode::Call(list) = self.ir.module.opcode(inst)
        {
            let attribute = Attr::Typed(self.ir.module.symbol("elementtype"), self.memory_type(ty));
            let list = self.ir.module.with_attrs_at(list, slot, &[attribute]);
            self.ir.module.set_opcode(inst, Opcode::Call(list));
        }
        call
    }

    /// An entry initialises the statics itself. For an exported function, whoever links it must call a constructor.
    fn register_constructor(&mut self, exported: &[FunctionId]) {
        let functions: FxHashSet<Func> =
            self.reached_from(exported).iter().filter_map(|id| self.functions.declared[id.index()]).collect();
        let mut is_needed = false;
        for (id, variable) in self.computed_statics() {
            let declared = &self.program[id];
            let addresses =
                self.ir.module.expressions_on(variable).iter().map(|&part| Value::from(part)).chain([variable.into()]);
            if !addresses
                .flat_map(|address| self.ir.module.users(address))
                .any(|user| functions.contains(&self.ir.module.function_of(user)))
            {
                continue;
            }
            is_needed |= !self.types.contains_object(declared.ty);
            if self.types.contains_object(declared.ty) && !declared.modifiers.contains(Modifiers::CONST) {
                let message = "an exported function cannot use a static resource that is not const";
                self.report(Diagnostic::error("exported-resource", declared.span, message));
            }
        }
        if is_needed {
            let name = format!("_GLOBAL__sub_I_{}", self.options.interface.file_name);
            let constructor = self.visible_function(&name, Type::VOID, &[], Span::NONE);
            self.ir.module.set_linkage(constructor, Linkage::Internal);
            self.define(constructor, |this| {
                this.call_constructors();
                this.ir.b().ret(None);
            });
            list_constructor(&mut self.ir.module, constructor);
        }
    }
}

fn list_constructor(module: &mut Module, constructor: Func) {
    const LAST_PRIORITY: u32 = 65535;
    let record = module.struct_type(&[Type::I32, Type::PTR, Type::PTR], false);
    let list = module.array_type(record, 1);
    let fields = [module.const_i32(LAST_PRIORITY), constructor.into(), module.zero(Type::PTR)];
    let record = module.const_aggregate(record, &fields);
    let variable = module.add_variable("llvm.global_ctors", list, 0, Span::NONE);
    let contents = module.const_aggregate(list, &[record]);
    module.set_initializer(variable, Some(contents));
    module.set_linkage(variable, Linkage::Appending);
}
