//! Declaring and calling intrinsics, with LLVM's names and attributes.

use diagnostics::Span;
use ir::{AttrSlot, Builder, Func, Module, Type, Value};
use smallvec::SmallVec;

use super::{Intrinsic, Source, mangle_type, rows_of};
use crate::ops::{Op, Traits};

const RECENT_GLOBALS: usize = 32;

impl Intrinsic {
    /// The module's declaration of this intrinsic with this type, which is added if it is missing.
    pub fn declare(self, module: &mut Module, result: Type, params: &[Type]) -> Func {
        debug_assert!(self.accepts(module, result, params), "wrong types for {}", self.mangled(module, result, params));
        let fits = |func: Func| {
            Intrinsic::of_function(module, func) == Some(self)
                && module.result_type(func) == result
                && module.param_types(func) == params
        };
        // A shader has few declarations, and looking at them is quicker than spelling a name.
        if let Some(recent) = module.globals().rev().take(RECENT_GLOBALS).find(|&it| module.is_function(it) && fits(it))
        {
            return recent;
        }
        let name = self.mangled(module, result, params);
        // The name can be taken by the other LLVM version's form, or by a struct of the same name.
        let existing = module.find_global(&name).and_then(|named| {
            let mut candidates = std::iter::once(named).chain(module.functions());
            candidates.find(|&func| fits(func))
        });
        existing.unwrap_or_else(|| {
            let ty = module.function_type(result, params);
            let model = self.model_for_attributes(module);
            let func = module.add_function(&name, ty, Span::NONE);
            self.remember(module, func);
            match model {
                Some(model) => module.copy_attrs(model, func),
                None => self.set_attributes(module, func),
            }
            func
        })
    }

    /// A declaration that has the same attributes. Copying them is ten times quicker than making them.
    fn model_for_attributes(self, module: &Module) -> Option<Func> {
        let key = |it: Intrinsic| (it.memory(), it.is_convergent(), it.traits().contains(Traits::NO_RETURN));
        let wanted = self.parameter_attributes().is_empty().then(|| key(self))?;
        let is_alike = |other: Intrinsic| other.memory() == wanted.0 && key(other) == wanted;
        let mut alike =
            module.functions().rev().filter(|&func| Intrinsic::of_function(module, func).is_some_and(is_alike));
        alike.find(|&func| module.attr_sets(module.attrs(func)).len() == 1)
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
        let returns = if self.traits().contains(Traits::NO_RETURN) { "noreturn" } else { "willreturn" };
        let names = self.memory().attributes().chain([returns]).chain(self.is_convergent().then_some("convergent"));
        let attrs: SmallVec<[_; 8]> = names.map(|name| module.attr(name)).collect();
        let mut list = module.with_attrs_at(module.attrs(func), AttrSlot::Function, &attrs);
        // LLVM 21's lifetime markers have a size first, so these count from the last parameter.
        let params = (0..module.param_types(func).len()).rev();
        for (index, names) in params.zip(self.parameter_attributes().iter().rev()) {
            let attrs: SmallVec<[_; 4]> = names.split_whitespace().map(|name| module.attr(name)).collect();
            list = module.with_attrs_at(list, AttrSlot::Param(index), &attrs);
        }
        module.set_attrs(func, list);
    }

    /// LLVM's attributes for the last parameters.
    fn parameter_attributes(self) -> &'static [&'static str] {
        use Intrinsic::*;
        match self {
            Abs | Ctlz | Cttz | IsFpClass => &["immarg"],
            MatrixTranspose => &["immarg"; 2],
            MatrixMultiply => &["immarg"; 3],
            MemCpy => &["noalias writeonly captures(none)", "noalias readonly captures(none)", "", "immarg"],
            MemMove => &["writeonly captures(none)", "readonly captures(none)", "", "immarg"],
            MemSet => &["writeonly captures(none)", "", "", "immarg"],
            LifetimeStart | LifetimeEnd => &["captures(none)"],
            Assume => &["noundef"],
            _ => &[],
        }
    }
}

impl Intrinsic {
    /// The intrinsic for an operation on these operands, which exclude the opcode, and that intrinsic's arguments. Where
    /// LLVM has an intrinsic for one mode of the operation, such as `llvm.dx.wave.product`, it is that one.
    pub fn for_op(module: &mut Module, op: Op, result: Type, operands: &[Value]) -> (Intrinsic, SmallVec<[Value; 20]>) {
        let is_mode = |sources: &[Source]| {
            let fits = |(source, &operand): (&Source, &Value)| match *source {
                Source::Arg(_) => true,
                Source::Const(mode) => module.int_value(operand) == Some(mode.into()),
                Source::Lane(..) | Source::Undef => false,
            };
            sources.iter().any(|source| matches!(source, Source::Const(_))) && sources.iter().zip(operands).all(fits)
        };
        let specialized = rows_of(op).find(|(_, row)| is_mode(row.sources)).map(|&(intrinsic, _)| intrinsic);
        if let Some(intrinsic) = specialized {
            let args = intrinsic.arguments_from(module, operands);
            let params: SmallVec<[Type; 8]> = args.iter().map(|&arg| module.type_of(arg)).collect();
            if intrinsic.accepts(module, result, &params) {
                return (intrinsic, args);
            }
        }
        let general = Intrinsic::from(op);
        (general, general.arguments_from(module, operands))
    }

    /// The intrinsic's arguments for these operands. An argument that no operand gives is 0.
    fn arguments_from(self, module: &mut Module, operands: &[Value]) -> SmallVec<[Value; 20]> {
        if self.same_op().is_some() {
            return SmallVec::from_slice(operands);
        }
        let unused = module.const_i32(0);
        let mut args = SmallVec::new();
        for (index, &operand) in operands.iter().enumerate() {
            if let Source::Arg(position) = self.source(index) {
                args.resize(position.into(), unused);
                args.push(operand);
            }
        }
        args
    }
}

/// Calls the intrinsic that stands for an operation. `operands` are the operation's, without the opcode.
pub fn call_op(builder: &mut Builder, op: Op, result: Type, operands: &[Value]) -> Value {
    let (intrinsic, args) = Intrinsic::for_op(builder, op, result, operands);
    intrinsic.call(builder, result, &args)
}
