//! Intrinsics that have no DXIL operation are rewritten with those that have one.

mod float_class;
mod maths;
mod vectors;
mod wide_buffers;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::target::Target;
use ir::{BinaryOp, Builder, Inst, Module, Pass, Type, Value};
use smallvec::SmallVec;

use crate::calls::{Declarations, erase_unused_declarations};

pub static PASS: Pass = Pass {
    name: "dxil-intrinsic-expansion",
    summary: "Rewrites the intrinsics that DXIL has no operation for: pow becomes log2, a multiply and exp2, clamp \
              becomes max and min, and 64-bit buffer accesses become pairs of 32-bit ones where DXIL needs that.",
    run,
};

/// One call that is being replaced. What is built has its fast-math flags.
struct Expansion<'a, 'm> {
    b: &'a mut Builder<'m>,
    declarations: &'a mut Declarations,
    call: Inst,
    args: SmallVec<[Value; 4]>,
    /// The type of the result.
    ty: Type,
    target: Target,
}

/// Gives what replaces the call, or none where the call can stay.
type Rule = fn(&mut Expansion) -> Option<Value>;

fn rule(intrinsic: Intrinsic) -> Option<Rule> {
    use std::f32::consts::{LN_2, LN_10};
    use std::f64::consts::PI;

    use Intrinsic::*;
    Some(match intrinsic {
        Abs => |e| Some(e.abs()),
        Sign => |e| Some(e.sign()),
        USubSat => |e| Some(e.saturating_difference()),
        SClamp => |e| Some(e.clamp(SMax, SMin)),
        UClamp => |e| Some(e.clamp(UMax, UMin)),
        NClamp => |e| Some(e.clamp(MaxNum, MinNum)),
        Atan2 => |e| Some(e.atan2()),
        Exp => |e| Some(e.exp()),
        Log => |e| Some(e.log(LN_2)),
        Log10 => |e| Some(e.log(LN_2 / LN_10)),
        Pow | PowI => |e| Some(e.pow()),
        Lerp => |e| Some(e.lerp()),
        Step => |e| Some(e.step()),
        Degrees => |e| Some(e.scale(180.0 / PI)),
        Radians => |e| Some(e.scale(PI / 180.0)),
        All => |e| Some(e.any_or_all(BinaryOp::And)),
        Any => |e| Some(e.any_or_all(BinaryOp::Or)),
        ReduceAdd => |e| Some(e.reduce(BinaryOp::Add, e.args[0], None)),
        ReduceFAdd => |e| Some(e.reduce(BinaryOp::FAdd, e.args[1], Some(e.args[0]))),
        FDot => |e| Some(e.float_dot()),
        SDot => |e| Some(e.chained_dot(e.args[0], e.args[1], IMad)),
        UDot => |e| Some(e.chained_dot(e.args[0], e.args[1], UMad)),
        Normalize => |e| Some(e.normalize()),
        Cross => |e| e.cross(),
        IsFpClass => |e| e.float_class(),
        IsInf => |e| e.half_class(self::Op::IsInf),
        IsNan => |e| e.half_class(self::Op::IsNaN),
        LoadTypedBuffer => |e| e.wide_load(LoadTypedBuffer),
        LoadRawBuffer => |e| e.wide_load(LoadRawBuffer),
        StoreTypedBuffer => |e| e.wide_store(StoreTypedBuffer),
        StoreRawBuffer => |e| e.wide_store(StoreRawBuffer),
        _ => return None,
    })
}

fn run(module: &mut Module, diagnostics: &mut Diagnostics) {
    let (target, declarations) = (Target::parse(&module.triple), &mut Declarations::default());
    let has_rule = |intrinsic| rule(intrinsic).is_some();
    for call in Intrinsic::calls(module, has_rule) {
        if let Some(error) = module.growth_error(call, 0) {
            return diagnostics.push(error);
        }
        let intrinsic = Intrinsic::of(module, call);
        let (args, ty, flags) =
            (SmallVec::from_slice(module.call_args(call)), module.type_of(call), module.flags(call));
        let first_new = module.inst_ids();
        let b = &mut module.build_before(call);
        b.set_fast_math(flags);
        match intrinsic.and_then(rule).and_then(|rule| rule(&mut Expansion { b, declarations, call, args, ty, target }))
        {
            Some(value) => {
                pass_on_precise(module, call, first_new);
                module.replace_and_erase(call, value);
            }
            None if intrinsic == Some(Intrinsic::Cross) => {
                diagnostics.push(module.error_at(
                    call,
                    "intrinsic-operand",
                    "return vector must have exactly 3 elements",
                ));
            }
            None => {}
        }
    }
    erase_unused_declarations(module, has_rule);
}

/// The calls that a precise call expands to are precise. They are those with ids from `first_new` on.
fn pass_on_precise(module: &mut Module, call: Inst, first_new: usize) {
    const PRECISE: &str = "dx.precise";
    let Some(tag) = module.attachment(call, PRECISE) else { return };
    for inst in (first_new..module.inst_ids()).map(Inst::from_index) {
        if !module.is_erased(inst)
            && module.callee(inst).is_some()
            && module.scalar_type(module.type_of(inst)).is_float()
        {
            module.set_attachment(inst, PRECISE, Some(tag));
        }
    }
}

impl Expansion<'_, '_> {
    /// Calls an intrinsic whose result has the type of its first argument.
    fn apply(&mut self, intrinsic: Intrinsic, name: &str, args: &[Value]) -> Value {
        let value = self.declarations.call(self.b, intrinsic, self.b.type_of(args[0]), args);
        self.name(value, name)
    }

    /// Gives a value LLVM's name for it, if the call has a name.
    fn name(&mut self, value: Value, name: &str) -> Value {
        if self.b.name_symbol(self.call.into()).is_some() {
            self.b.set_name(value, name);
        }
        value
    }

    /// A float constant, for each element of the first argument.
    fn number(&mut self, value: f64) -> Value {
        let ty = self.b.type_of(self.args[0]);
        self.b.const_float(ty, value)
    }

    fn len(&self, value: Value) -> u32 {
        self.b.vector_len(self.b.type_of(value)).unwrap_or(1)
    }

    /// An element of a vector, by an `i64` index as LLVM has it, or a scalar itself.
    fn lane(&mut self, value: Value, lane: u32) -> Value {
        let index = self.b.const_int(Type::I64, lane.into());
        if self.b.is_vector(self.b.type_of(value)) { self.b.extract_element(value, index) } else { value }
    }

    /// A scalar in each element of the result's type.
    fn splat(&mut self, scalar: Value) -> Value {
        let Some(len) = self.b.vector_len(self.ty) else { return scalar };
        let (empty, first) = (self.b.poison(self.ty), self.b.const_int(Type::I64, 0));
        let inserted = self.b.insert_element(empty, scalar, first);
        let splat = self.b.shuffle(inserted, empty, &SmallVec::<[_; 16]>::from_elem(Some(0), len as usize));
        self.name(inserted, ".splatinsert");
        self.name(splat, ".splat")
    }
}
