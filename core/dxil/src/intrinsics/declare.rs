//! Declaring and calling intrinsics, with LLVM's names and attributes.

use diagnostics::Span;
use ir::{AttrList, AttrSlot, Builder, Func, Module, Type, Value};
use smallvec::SmallVec;

use super::{Intrinsic, Memory, Source, mangle_type};
use crate::ops::{Op, Traits};

impl Intrinsic {
    /// The module's declaration of this intrinsic with this type, which is added if it is missing.
    pub fn declare(self, module: &mut Module, result: Type, params: &[Type]) -> Func {
        debug_assert!(self.accepts(module, result, params), "wrong types for {}", self.mangled(module, result, params));
        let name = self.mangled(module, result, params);
        let fits = |func: Func| module.result_type(func) == result && module.param_types(func) == params;
        // The name can be taken by the other LLVM version's form, or by a struct of the same name.
        let existing = module.find_global(&name).and_then(|named| {
            let mut candidates = std::iter::once(named).chain(module.functions());
            candidates.find(|&func| fits(func) && Intrinsic::of_function(module, func) == Some(self))
        });
        existing.unwrap_or_else(|| {
            let ty = module.function_type(result, params);
            let model = self.model_for_attributes(module);
            let func = module.add_function(&name, ty, Span::NONE);
            self.remember(module, func);
            match model {
                Some(attrs) => module.set_attrs(func, attrs),
                None => self.set_attributes(module, func),
            }
            func
        })
    }

    /// The attributes of a declaration that has the same ones. Copying them is ten times quicker than making them.
    fn model_for_attributes(self, module: &Module) -> Option<AttrList> {
        let key = |it: Intrinsic| (it.memory(), it.is_convergent(), it.traits().contains(Traits::NO_RETURN));
        let wanted = key(self);
        let is_alike = |&func: &Func| Intrinsic::of_function(module, func).is_some_and(|other| key(other) == wanted);
        let mut lists = module.functions().rev().filter(is_alike).map(|func| module.attrs(func));
        lists.find(|&list| module.attr_sets(list).len() == 1)
    }

    pub fn call(self, builder: &mut Builder, result: Type, args: &[Value]) -> Value {
        let params: SmallVec<[Type; 20]> = args.iter().map(|&arg| builder.type_of(arg)).collect();
        let callee = self.declare(builder, result, &params);
        builder.call(callee, args)
    }

    pub(super) fn mangled(self, module: &Module, result: Type, params: &[Type]) -> String {
        let mut name = self.base_name();
        for ty in self.overload_types(module, result, params) {
            name.push('.');
            mangle_type(&mut name, module, ty);
        }
        name
    }

    pub(super) fn set_attributes(self, module: &mut Module, func: Func) {
        let memory: &[&str] = match self.memory() {
            Memory::Speculatable => &["speculatable", "memory(none)"],
            Memory::None => &["memory(none)"],
            Memory::Read => &["memory(read)"],
            Memory::Write => &["memory(write)"],
            Memory::Arguments => &["memory(argmem: readwrite)"],
            Memory::Hidden => &["memory(inaccessiblemem: readwrite)"],
            Memory::Any => &[],
        };
        let returns = if self.traits().contains(Traits::NO_RETURN) { "noreturn" } else { "willreturn" };
        let common = ["nocallback", "nofree", "nosync", "nounwind", returns];
        let names = self.is_convergent().then_some(&"convergent").into_iter().chain(&common).chain(memory);
        let attrs: SmallVec<[_; 8]> = names.map(|name| module.attr(name)).collect();
        let list = module.with_attrs_at(module.attrs(func), AttrSlot::Function, &attrs);
        module.set_attrs(func, list);
    }
}

/// Calls the intrinsic that stands for an operation. `args` are the operation's operands, without the opcode.
pub fn call_op(builder: &mut Builder, op: Op, result: Type, args: &[Value]) -> Value {
    let intrinsic = Intrinsic::from(op);
    if intrinsic.same_op().is_some() {
        return intrinsic.call(builder, result, args);
    }
    let unused = builder.const_i32(0);
    let mut placed = SmallVec::<[Value; 8]>::new();
    for (index, &arg) in args.iter().enumerate() {
        if let Source::Arg(position) = intrinsic.source(index) {
            placed.resize(position.into(), unused);
            placed.push(arg);
        }
    }
    intrinsic.call(builder, result, &placed)
}
