//! Intrinsics that have no DXIL operation are rewritten with those that have one.

mod float_class;
mod float_parts;
mod integers;
mod maths;
mod overflow;
mod rounding;
mod signatures;
mod vectors;
mod wide_buffers;

use diagnostics::Diagnostics;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use dxil::target::Target;
use ir::{BinaryOp, Builder, Inst, Module, Pass, Type, Value, View};
use smallvec::SmallVec;

use crate::calls::{Declarations, erase_unused_declarations};

pub static PASS: Pass = Pass {
    name: "dxil-intrinsic-expansion",
    summary: "Rewrites the intrinsics that DXIL has no operation for: pow becomes log2, a multiply and exp2, clamp \
              becomes max and min, and 64-bit buffer accesses become pairs of 32-bit ones where DXIL needs that.",
    run: |module, diagnostics| expand(module, has_rule, diagnostics),
};

/// LLVM leaves `llvm.uadd.with.overflow` to be refused in the widths that DXIL's `UAddc` lacks.
pub static AS_IN_LLVM: shader::Pass = shader::Pass {
    name: PASS.name,
    summary: PASS.summary,
    run: |shader, diagnostics| {
        expand(
            &mut shader.module,
            |intrinsic| has_rule(intrinsic) && intrinsic != Intrinsic::UAddWithOverflow,
            diagnostics,
        )
    },
};

/// One call that is being replaced. What is built has its fast-math flags.
struct Expansion<'a, 'm> {
    b: &'a mut Builder<'m>,
    declarations: &'a mut Declarations,
    call: Inst,
    intrinsic: Intrinsic,
    args: SmallVec<[Value; 4]>,
    /// The type of the result.
    ty: Type,
    target: Target,
}

/// Gives what replaces the call, or none where the call can stay.
type Rule = fn(&mut Expansion) -> Option<Value>;

fn rule(intrinsic: Intrinsic) -> Option<Rule> {
    use std::f32::consts::{LN_2, LN_10};
    use std::f64::consts::{LOG2_10, LOG2_E, PI};

    use Intrinsic::*;
    Some(match intrinsic {
        Abs => |e| Some(e.abs()),
        Sign => |e| Some(e.sign()),
        SClamp => |e| Some(e.clamp(SMax, SMin)),
        UClamp => |e| Some(e.clamp(UMax, UMin)),
        NClamp => |e| Some(e.clamp(MaxNum, MinNum)),
        Atan2 => |e| Some(e.atan2()),
        Exp => |e| Some(e.exp(LOG2_E)),
        Exp10 => |e| Some(e.exp(LOG2_10)),
        Log => |e| Some(e.log(LN_2)),
        Log10 => |e| Some(e.log(LN_2 / LN_10)),
        Pow | PowI => |e| Some(e.pow()),
        Lerp => |e| Some(e.lerp()),
        Step => |e| Some(e.step()),
        Degrees => |e| Some(e.scale(180.0 / PI)),
        Radians => |e| Some(e.scale(PI / 180.0)),
        All => |e| Some(e.any_or_all(BinaryOp::And)),
        Any => |e| Some(e.any_or_all(BinaryOp::Or)),
        _ if intrinsic.reduction().is_some() => |e| e.vector_reduction(),
        MatrixTranspose => |e| e.transpose(),
        MatrixMultiply => |e| e.matrix_product(),
        LoadInput => |e| e.load_input(),
        StoreOutput => |e| e.store_output(),
        _ if intrinsic.checked_arithmetic().is_some() => |e| e.checked_arithmetic(),
        SMax | SMin | UMax | UMin => |e| e.extreme_of_booleans(),
        CtPop | BitReverse => |e| e.in_odd_width(),
        Ctlz | Cttz => |e| Some(e.count_zeros()),
        BSwap => |e| Some(e.swap_bytes()),
        FShl | FShr => |e| Some(e.funnel_shift()),
        SCmp | UCmp => |e| Some(e.compare_three_ways()),
        FpToSiSat | FpToUiSat => |e| Some(e.saturating_conversion()),
        Rint | NearbyInt | Round => |e| Some(e.rounded_float()),
        LRint | LLRint | LRound | LLRound => |e| Some(e.rounded_integer()),
        RoundEven | Floor | Ceil | Trunc => |e| e.rounded_double(),
        Modf => |e| Some(e.modf()),
        Maximum | Minimum | MaximumNum | MinimumNum => |e| Some(e.ordered_extreme(e.intrinsic, e.args[0], e.args[1])),
        CopySign => |e| Some(e.copy_sign(e.args[0], e.args[1])),
        Ldexp => |e| Some(e.ldexp()),
        Frexp => |e| Some(e.frexp()),
        SinCos => |e| Some(e.sin_and_cos()),
        Canonicalize => |e| Some(e.scale(1.0)),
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

fn has_rule(intrinsic: Intrinsic) -> bool {
    rule(intrinsic).is_some()
}

fn expand(module: &mut Module, is_expanded: fn(Intrinsic) -> bool, diagnostics: &mut Diagnostics) {
    let target = Target::parse(&module.triple);
    let declarations = &mut Declarations::default();
    for call in Intrinsic::calls(module, is_expanded) {
        if let Some(error) = module.growth_error(call, 0) {
            return diagnostics.push(error);
        }
        let Some(intrinsic) = Intrinsic::of(module, call) else { continue };
        let args = SmallVec::from_slice(module.call_args(call));
        let ty = module.type_of(call);
        let flags = module.flags(call);
        let first_new = module.inst_ids();
        let b = &mut module.build_before(call);
        b.set_fast_math(flags);
        let mut expansion = Expansion { b, declarations, call, intrinsic, args, ty, target };
        let problem = match (rule(intrinsic).and_then(|rule| rule(&mut expansion)), intrinsic) {
            (Some(value), _) => {
                pass_on_precise(module, call, first_new);
                module.replace_and_erase(call, value);
                continue;
            }
            (None, Intrinsic::Cross) => "return vector must have exactly 3 elements",
            (None, Intrinsic::MatrixTranspose | Intrinsic::MatrixMultiply) => {
                "the rows and columns must be constants that fit the matrices"
            }
            (None, _) => continue,
        };
        diagnostics.push(module.error_at(call, "intrinsic-operand", problem));
    }
    erase_unused_declarations(module, is_expanded);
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

    /// The bits of a constant, for each element of `like`.
    fn bits_like(&mut self, like: Value, bits: u64) -> Value {
        let ty = self.b.type_of(like);
        self.b.const_bits(ty, bits)
    }

    /// The width of a number, or of each element of a vector.
    fn width(&self, value: Value) -> u32 {
        self.b.bit_width(self.b.scalar_type(self.b.type_of(value))).unwrap_or(0)
    }

    /// The type that has as many elements of `scalar` as `like` has elements.
    fn shaped_like(&mut self, like: Value, scalar: Type) -> Type {
        let ty = self.b.type_of(like);
        self.b.with_scalar_type(ty, scalar)
    }

    /// What replaces a call that gives a struct. DXIL cannot build one, so `extractvalue`s get their fields here.
    fn struct_of(&mut self, fields: [Value; 2]) -> Value {
        for user in self.b.users(self.call).collect::<Vec<_>>() {
            if let View::ExtractValue { indices: &[field], .. } = self.b.view(user) {
                self.b.replace_and_erase(user, fields[field as usize]);
            }
        }
        let empty = self.b.poison(self.ty);
        if !self.b.has_uses(self.call) {
            return empty;
        }
        fields.into_iter().zip(0..).fold(empty, |pair, (field, index)| self.b.insert_value(pair, field, &[index]))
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
        let empty = self.b.poison(self.ty);
        let first = self.b.const_int(Type::I64, 0);
        let inserted = self.b.insert_element(empty, scalar, first);
        let splat = self.b.shuffle(inserted, empty, &SmallVec::<[_; 16]>::from_elem(Some(0), len as usize));
        self.name(inserted, ".splatinsert");
        self.name(splat, ".splat")
    }
}
