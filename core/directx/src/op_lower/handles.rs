//! Handles: made by `createHandle`, from a binding, from a heap or from a library's variable, as the target requires.

use diagnostics::{Diagnostic, Diagnostics};
use dxil::ops::{Op, Ty};
use dxil::resource::{HandleType, Properties, is_handle_type};
use ir::{Flags, Global, Inst, Module, Opcode, Type, Value, View};
use rustc_hash::FxHashSet;
use shader::{BindingCall, CounterUpdate, Resources, Shader, handle_sources};
use smallvec::SmallVec;

use super::{Failure, Lowered, Lowerer};
use crate::handles::{ambiguous_resource, non_uniform_handles};
use crate::memory::{folded_gep, holds_handles};
use crate::op_builder::op_type;

/// What must be known of handles before any call is lowered.
pub(super) struct Handles {
    resources: Resources,
    /// The calls that make a handle from an index that differs between lanes.
    non_uniform: FxHashSet<Inst>,
    /// The calls that make a handle whose counter is stepped.
    counted: FxHashSet<Inst>,
    /// The calls that have been lowered.
    made: Vec<Value>,
    names: Vec<Global>,
}

impl Handles {
    pub fn of(shader: &Shader) -> Handles {
        let module = &shader.module;
        let updates = CounterUpdate::all(module);
        Handles {
            resources: Resources::of(shader),
            non_uniform: non_uniform_handles(module),
            counted: updates.iter().flat_map(|update| handle_sources(module, update.handle)).collect(),
            made: Vec::new(),
            names: Vec::new(),
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn lower_binding(&mut self, inst: Inst) -> Lowered {
        let (Some(call), Some(place)) = (BindingCall::of(self.module, inst), self.handles.resources.made_by(inst))
        else {
            return Err(Failure::Invalid("a binding must be constant, and must give a handle of a known type"));
        };
        let resource = &self.handles.resources.list[place];
        let id = resource.id;
        let binding = resource.binding;
        let properties = resource.properties;
        let is_marked = binding.size != 1 && self.handles.non_uniform.contains(&inst);
        let non_uniform = is_marked || call.non_uniform == Some(true);
        self.handles.names.extend(call.name.as_global());
        if let Some(symbol) = resource.symbol.filter(|_| self.settings.target.is_library()) {
            // From shader model 6.6 a library's variables hold handles, and annotations say what they lead to.
            let handle = self.ops.dxil.at_least(1, 6).then(|| op_type(self.module, Ty::Handle, Type::VOID));
            let loaded = load_resource(self.module, inst, symbol, handle, call.index, non_uniform);
            return self.make_handle(inst, Op::CreateHandleForLib, &[loaded], properties);
        }
        if !binding.is_assigned() {
            return Err(Failure::Invalid("the resource has no register"));
        }

        let module = &mut *self.module;
        let register = match module.int_value(call.index) {
            Some(index) => module.const_i32(binding.lower_bound.wrapping_add(index as u32)),
            None if binding.lower_bound == 0 => call.index,
            None => {
                let first = module.const_i32(binding.lower_bound);
                module.build_before(inst).add(call.index, first)
            }
        };
        let class = module.const_bits(Type::I8, properties.class.code().into());
        let non_uniform = module.const_bool(non_uniform);
        if self.ops.dxil.at_least(1, 6) {
            let [first, last, space] =
                [binding.lower_bound, binding.upper_bound(), binding.space].map(|it| module.const_i32(it));
            let ty = op_type(module, Ty::ResBind, Type::VOID);
            let range = module.const_aggregate(ty, &[first, last, space, class]);
            self.make_handle(inst, Op::CreateHandleFromBinding, &[range, register, non_uniform], properties)
        } else {
            let id = module.const_i32(id);
            self.make_handle(inst, Op::CreateHandle, &[class, id, register, non_uniform], properties)
        }
    }

    pub(super) fn lower_heap_handle(&mut self, inst: Inst) -> Lowered {
        let Some(HandleType { mut properties, .. }) = HandleType::of(self.module, self.module.type_of(inst)) else {
            return Err(Failure::Invalid("a descriptor heap must give a handle of a known type"));
        };
        properties.has_counter |= self.handles.counted.contains(&inst);
        let mut args = SmallVec::<[Value; 3]>::from_slice(self.module.call_args(inst));
        if self.handles.non_uniform.contains(&inst) {
            args[2] = self.module.const_bool(true);
        }
        self.make_handle(inst, Op::CreateHandleFromHeap, &args, properties)
    }

    /// An operation that gives a handle to a node or to records.
    pub(super) fn lower_node_handle(&mut self, inst: Inst, op: Op) -> Lowered {
        let mut args = SmallVec::<[Value; 3]>::from_slice(self.module.call_args(inst));
        for (arg, param) in args.iter_mut().zip(op.info().class.params) {
            if matches!(param.ty, Ty::NodeInfo | Ty::NodeRecordInfo) {
                let fields = [0, 1].map(|field| arg.as_const().and_then(|_| self.module.const_member(*arg, field)));
                let [Some(flags), Some(size)] = fields else {
                    return Err(Failure::Invalid("the annotation of a node's handle must be a constant"));
                };
                let ty = op_type(self.module, param.ty, Type::VOID);
                *arg = self.module.const_aggregate(ty, &[flags, size]);
            }
        }
        self.ops.rewrite(self.module, inst, op, &args, None)?;
        self.handles.made.push(inst.into());
        Ok(())
    }

    /// From DXIL 1.6 every handle is annotated before it is used.
    fn make_handle(&mut self, inst: Inst, op: Op, args: &[Value], properties: Properties) -> Lowered {
        if self.ops.dxil.at_least(1, 6) {
            let mut b = self.module.build_before(inst);
            let bare = self.ops.create(&mut b, op, args, None)?;
            let words = properties.to_words();
            let ty = op_type(&mut b, Ty::ResourceProperties, Type::VOID);
            let words = words.map(|word| b.const_i32(word));
            let annotation = b.const_aggregate(ty, &words);
            self.ops.rewrite(self.module, inst, Op::AnnotateHandle, &[bare, annotation], None)?;
            self.module.take_name(bare, inst);
            self.module.derive_name(inst.into(), bare, format_args!("_annot"));
        } else {
            self.ops.rewrite(self.module, inst, op, args, None)?;
        }
        self.handles.made.push(inst.into());
        Ok(())
    }

    /// Retypes what handles flow through, and removes the variables that held handles and names.
    pub(super) fn finish_handles(&mut self, diagnostics: &mut Diagnostics) {
        let module = &mut *self.module;
        let mut pending = std::mem::take(&mut self.handles.made);
        while let Some(handle) = pending.pop() {
            let ty = module.type_of(handle);
            for user in module.users(handle).collect::<SmallVec<[Inst; 16]>>() {
                match module.opcode(user) {
                    _ if module.is_erased(user) => {}
                    Opcode::Store(_) => module.erase(user),
                    Opcode::Phi | Opcode::Select if module.type_of(user) != ty => {
                        module.set_type(user, ty);
                        pending.push(user.into());
                    }
                    _ => {}
                }
            }
        }
        diagnostics.extend(untraced_handle_error(module));
        let holders = module.variables().filter(|&global| holds_handles(module, module.value_type(global)));
        for global in holders.chain(self.handles.names.iter().copied()).collect::<Vec<_>>() {
            if !module.is_erased(global) && !module.is_used_by_code(global) {
                module.erase_global(global);
            }
        }
    }
}

/// A library loads a resource from its variable, which the linker or the runtime binds.
fn load_resource(
    module: &mut Module,
    inst: Inst,
    symbol: Global,
    handle: Option<Type>,
    index: Value,
    non_uniform: bool,
) -> Value {
    let mut b = module.build_before(inst);
    let ty = match (b.value_type(symbol), handle) {
        (declared, Some(handle)) if b.is_array(declared) => {
            let count = b.member_count(declared);
            b.array_type(handle, count)
        }
        (declared, _) => handle.unwrap_or(declared),
    };
    let Some(element) = b.member_type(ty, 0).filter(|_| b.is_array(ty)) else { return b.load(ty, symbol.into()) };
    // The validator takes a constant index into an unbounded array only in a constant expression.
    let zero = b.const_i32(0);
    let pointer = folded_gep(&mut b, ty, symbol.into(), &[zero, index], Flags::INBOUNDS);
    if let Value::Inst(gep) = pointer
        && non_uniform
    {
        let mark = b.md_i32_node(&[1]);
        b.set_attachment(gep, "dx.nonuniform", Some(mark));
    }
    b.load(element, pointer)
}

/// An error at the first operation whose handle was made by nothing that could be lowered.
fn untraced_handle_error(module: &Module) -> Option<Diagnostic> {
    let is_handle = |&ty: &Type| module.struct_name(ty).is_some_and(|name| name.ends_with("Handle"));
    let takes_handles = |&func: &_| Op::is_function(module, func) && module.param_types(func).iter().any(is_handle);
    let stray = |call| module.call_args(call).iter().find(|&&arg| is_handle_type(module, module.type_of(arg)));
    let calls = module.functions().filter(takes_handles).flat_map(|func| module.users(func));
    let (call, handle) = calls.filter_map(|call| Some((call, *stray(call)?))).min()?;
    Some(match (handle, module.definition(handle)) {
        (Value::Arg(_), _) | (_, Some(View::Call { .. })) => {
            module.unsupported_at(call, "passing a resource to or from a function that is not inlined is not supported")
        }
        _ => ambiguous_resource(module, call),
    })
}
