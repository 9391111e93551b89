//! Integers of a width that DXIL lacks are computed in the next width that it has.

use diagnostics::Diagnostics;
use dxil::eval::{self, Scalar};
use dxil::intrinsics::Intrinsic;
use ir::cfg::Cfg;
use ir::{BinaryOp, Builder, CastOp, Flags, Func, Inst, Module, Opcode, Pass, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::memory::{Address, Object};

pub static PASS: Pass = Pass {
    name: "dxil-widen-integers",
    summary: "DXIL has integers of 1, 16, 32 and 64 bits. Others are computed in a wider type, and masked or \
              sign-extended wherever the extra bits would show. LLVM leaves this to dxil-legalize, which assumes that \
              an i8 never overflows.",
    run: |module, _: &mut Diagnostics| {
        module.defined_functions().into_iter().for_each(|func| widen(module, func, false))
    },
};

pub fn is_illegal_int(module: &Module, ty: Type) -> bool {
    !matches!(ty, Type::I1 | Type::I16 | Type::I32 | Type::I64) && module.is_int(ty)
}

/// Whether an instruction makes an integer of illegal width, or is of a kind that consumes one.
fn is_affected(module: &Module, inst: Inst) -> bool {
    let consumes = matches!(module.opcode(inst), Opcode::Cast(_) | Opcode::ICmp(_) | Opcode::Switch | Opcode::Store(_));
    is_illegal_int(module, module.type_of(inst))
        || (consumes && is_illegal_int(module, module.type_of(module.operand(inst, 0))))
}

/// What an operation needs in the bits above an operand's own.
#[derive(Clone, Copy, PartialEq)]
enum HighBits {
    Anything,
    Zeros,
    Sign,
}

struct Widener {
    assumes_fit: bool,
    /// For each value of illegal width, a wider one with the same low bits.
    wide: FxHashMap<Value, Value>,
    replaced: Vec<Inst>,
}

/// With `assumes_fit`, no value is taken to overflow its own width, signed or unsigned, so nothing is masked.
pub fn widen(module: &mut Module, func: Func, assumes_fit: bool) {
    if !module.function_insts(func).any(|inst| is_affected(module, inst)) {
        return;
    }
    let cfg = Cfg::new(module, func);
    let insts = cfg.blocks().iter().flat_map(|&block| module.insts(block));
    let mut widener = Widener { assumes_fit, wide: FxHashMap::default(), replaced: Vec::new() };
    for inst in insts.filter(|&inst| is_affected(module, inst)).collect::<Vec<_>>() {
        let Some(value) = widener.visit(&mut module.build_before(inst), inst) else { continue };
        if is_illegal_int(module, module.type_of(inst)) {
            widener.wide.insert(inst.into(), value);
            widener.replaced.push(inst);
        } else {
            module.replace_and_erase(inst, value);
        }
    }
    widener.finish(module);
}

impl Widener {
    /// The value that stands for `inst`; none if it stays.
    fn visit(&self, b: &mut Builder, inst: Inst) -> Option<Value> {
        let operands = SmallVec::<[Value; 4]>::from_slice(b.operands(inst));
        Some(match b.opcode(inst) {
            Opcode::Binary(op) => self.binary(b, inst, op),
            Opcode::Cast(op) => return self.cast(b, op, operands[0], b.type_of(inst)),
            Opcode::ICmp(predicate) => {
                let high = if predicate.is_signed() { HighBits::Sign } else { HighBits::Zeros };
                let [left, right] = self.pair(b, [operands[0], operands[1]], [high; 2]);
                b.icmp(predicate, left, right)
            }
            Opcode::Select => {
                let [if_true, if_false] = self.pair(b, [operands[1], operands[2]], [HighBits::Anything; 2]);
                b.select(operands[0], if_true, if_false)
            }
            Opcode::Freeze => self.operand(b, operands[0], self.working_type(b, &operands), HighBits::Anything),
            Opcode::Phi => {
                let ty = self.working_type(b, &[inst.into()]);
                b.phi(ty, &[]).into()
            }
            Opcode::Switch => {
                let ty = self.working_type(b, &operands[..1]);
                for index in (0..operands.len()).step_by(2) {
                    let value = self.operand(b, operands[index], ty, HighBits::Zeros);
                    b.set_operand(inst, index, value);
                }
                return None;
            }
            Opcode::Load(_) => {
                let element = wider_element(b, operands[0], b.type_of(inst))?;
                b.load(element, operands[0])
            }
            Opcode::Store(_) if self.assumes_fit => {
                let element = wider_element(b, operands[1], b.type_of(operands[0]))?;
                let ty = self.wide.get(&operands[0]).map_or(element, |&wide| b.type_of(wide));
                let value = self.operand(b, operands[0], ty, HighBits::Anything);
                b.store(value, operands[1]).into()
            }
            _ => {
                let intrinsic = Intrinsic::of(b, inst)?;
                let high = match intrinsic {
                    Intrinsic::SMax | Intrinsic::SMin => HighBits::Sign,
                    Intrinsic::UMax | Intrinsic::UMin => HighBits::Zeros,
                    _ => return None,
                };
                let pair = self.pair(b, [operands[0], operands[1]], [high; 2]);
                intrinsic.call(b, b.type_of(pair[0]), &pair)
            }
        })
    }

    fn binary(&self, b: &mut Builder, inst: Inst, op: BinaryOp) -> Value {
        let high = match op {
            BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr => [HighBits::Zeros; 2],
            BinaryOp::SDiv | BinaryOp::SRem => [HighBits::Sign; 2],
            BinaryOp::AShr => [HighBits::Sign, HighBits::Zeros],
            BinaryOp::Shl => [HighBits::Anything, HighBits::Zeros],
            _ => [HighBits::Anything; 2],
        };
        let [left, right] = self.pair(b, [b.operand(inst, 0), b.operand(inst, 1)], high);
        let flags = if self.assumes_fit { b.flags(inst) } else { Flags::empty() };
        let ty = b.type_of(left);
        match (Scalar::of(b, ty), b.int_value(left), b.int_value(right)) {
            (Some(scalar), Some(left), Some(right)) => b.const_bits(ty, eval::binary(op, scalar, left, right)),
            _ => b.with_flags(flags).binary(op, left, right),
        }
    }

    fn cast(&self, b: &mut Builder, op: CastOp, operand: Value, ty: Type) -> Option<Value> {
        let high = match op {
            CastOp::SExt | CastOp::SiToFp => HighBits::Sign,
            CastOp::ZExt | CastOp::UiToFp => HighBits::Zeros,
            CastOp::Trunc => HighBits::Anything,
            CastOp::Bitcast if b.type_of(operand) == ty => HighBits::Anything,
            CastOp::FpToSi | CastOp::FpToUi => return Some(b.cast(op, operand, next_width(b, ty))),
            _ => return None,
        };
        let result = match is_illegal_int(b, ty) {
            true if op == CastOp::Trunc && !is_illegal_int(b, b.type_of(operand)) => return Some(operand),
            true => next_width(b, ty),
            false if ty.is_float() => self.working_type(b, &[operand]),
            false => ty,
        };
        let value = self.operand(b, operand, result, high);
        Some(if ty.is_float() { b.cast(op, value, ty) } else { value })
    }

    /// The widest type that stands for one of these values, which have one type, or else the next width up.
    fn working_type(&self, module: &Module, values: &[Value]) -> Type {
        let types = values.iter().filter_map(|value| self.wide.get(value)).map(|&wide| module.type_of(wide));
        types.max_by_key(|&ty| module.bit_width(ty)).unwrap_or_else(|| next_width(module, module.type_of(values[0])))
    }

    fn pair(&self, b: &mut Builder, values: [Value; 2], high: [HighBits; 2]) -> [Value; 2] {
        let ty = self.working_type(b, &values);
        [0, 1].map(|index| self.operand(b, values[index], ty, high[index]))
    }

    fn operand(&self, b: &mut Builder, value: Value, ty: Type, high: HighBits) -> Value {
        let own = b.type_of(value);
        let mut wide = *self.wide.get(&value).unwrap_or(&value);
        if wide.is_constant() {
            let bits = b.int_value(wide).unwrap_or(0);
            let narrow = b.const_bits(own, bits);
            let extended =
                if high == HighBits::Zeros { b.int_value(narrow) } else { b.signed_value(narrow).map(|n| n as u64) };
            return b.const_bits(ty, extended.unwrap_or(0));
        }
        let wide_type = b.type_of(wide);
        let extra = b.bit_width(wide_type).zip(b.bit_width(own)).map_or(0, |(wide, own)| wide - own);
        if extra != 0 && !self.assumes_fit && high != HighBits::Anything {
            let shift = b.const_int(wide_type, extra.into());
            wide = b.shl(wide, shift);
            wide = if high == HighBits::Sign { b.ashr(wide, shift) } else { b.lshr(wide, shift) };
        }
        b.resize_int(wide, ty, high == HighBits::Sign)
    }

    fn finish(self, module: &mut Module) {
        for &phi in &self.replaced {
            let Some(wide) = self.wide[&phi.into()].as_inst().filter(|_| module.is_phi(phi)) else { continue };
            let mut by_block = FxHashMap::default();
            for (value, from) in module.incoming(phi).collect::<Vec<_>>() {
                let ty = module.type_of(wide);
                let end = module.terminator(from).unwrap_or(phi);
                let widened = || self.operand(&mut module.build_before(end), value, ty, HighBits::Anything);
                let value = *by_block.entry(from).or_insert_with(widened);
                module.add_incoming(wide, value, from);
            }
        }
        self.replaced.iter().for_each(|&inst| module.drop_operands(inst));
        for &inst in &self.replaced {
            // Calls and returns keep their types.
            if module.has_uses(inst) {
                let ty = module.type_of(inst);
                let narrow = self.operand(&mut module.build_after(inst), inst.into(), ty, HighBits::Anything);
                module.replace_all_uses(inst, narrow);
            }
            module.erase(inst);
        }
    }
}

fn next_width(module: &Module, narrow: Type) -> Type {
    if module.bit_width(narrow) < Some(32) { Type::I32 } else { Type::I64 }
}

/// The element type of the variable of integers wider than `narrow` at whose element `pointer` points.
fn wider_element(module: &Module, pointer: Value, narrow: Type) -> Option<Type> {
    let Address { base, mut offset, .. } = Address::of(module, pointer);
    let (element, _) = Object::at(module, base)?.array_shape(module);
    offset.take_units(module.size_of(element));
    let is_wider = module.bit_width(element) > module.bit_width(narrow);
    (matches!(element, Type::I16 | Type::I32 | Type::I64) && is_wider && offset.is_zero()).then_some(element)
}
