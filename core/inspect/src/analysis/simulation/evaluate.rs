//! The value of one instruction in each thread.

use dxil::ops::{Op, OpCall};
use ir::{Inst, Module, Value};
use smallvec::SmallVec;

use super::Simulation;
use super::plan::{Action, Address};
use super::values::{Lanes, Register, Roots, Term, calculate};
use crate::analysis::numbering::hash;

/// The size of a wave, unless the shader asks for another.
const LIKELY_WAVE_SIZE: u32 = 32;

impl Simulation<'_> {
    pub(super) fn evaluate(&mut self, inst: Inst, action: &Action, active: &[u16]) -> Register {
        let known = match action {
            Action::Calculate(calculation) => {
                let operands: SmallVec<[Register; 3]> =
                    calculation.operands.iter().map(|&it| self.register(it)).collect();
                Some(calculate(calculation, &operands.iter().collect::<SmallVec<[_; 3]>>(), self.count))
            }
            Action::Query(call) => self.query(*call, active),
            Action::LookUp(address) => self.look_up(address),
            _ => None,
        };
        known.unwrap_or_else(|| {
            let number = self.numbering.of(inst.into());
            let iteration = number.varies_in.map(|index| self.iterations[index]);
            Register::unknown(hash((number.id, iteration)), self.is_uniform(inst))
        })
    }

    /// The byte that each thread addresses.
    pub(super) fn offset(&mut self, address: &Address) -> Register {
        let mut offset = Register::known(u64::from(address.offset as u32));
        for &(index, stride) in &address.indices {
            offset = offset.advanced(&self.register(index), stride, self.count);
            self.spend(&offset);
        }
        offset
    }

    pub(super) fn wave_size(&self) -> u32 {
        let (fewest, most) = self.group.wave_sizes();
        LIKELY_WAVE_SIZE.min(most).max(fewest).max(1)
    }

    fn query(&self, call: OpCall, active: &[u16]) -> Option<Register> {
        let axis = call.const_arg(self.module, 0).unwrap_or(0).min(2) as usize;
        let each = |roots, bits_of: &dyn Fn(u32) -> u32| {
            Some(Register::each(self.count, hash((call.op, axis)), roots, bits_of))
        };
        if matches!(call.op, Op::OutputControlPointID | Op::GSInstanceID) {
            return each(Roots::THREAD, &|thread| thread).filter(|_| self.group.0.is_some());
        }
        let size = self.group.group_size().filter(|_| self.group.count() == Some(self.count as u32))?;
        let coordinate = |thread: u32| thread / size[..axis].iter().product::<u32>() % size[axis];
        let lanes = self.wave_size();
        let (fewest, most) = self.group.wave_sizes();
        let of_waves = if fewest == most { Roots::empty() } else { Roots::WAVE_SIZE };
        let first_in_wave = |thread: u32| {
            let first = active.get(active.partition_point(|&other| u32::from(other) < thread - thread % lanes));
            first.copied().unwrap_or(0)
        };
        match call.op {
            Op::GroupId => Some(Register::known(0).with_roots(Roots::GROUP)),
            Op::ThreadId => each(Roots::GROUP | Roots::DISPATCH, &coordinate),
            Op::ThreadIdInGroup => each(Roots::THREAD, &coordinate),
            Op::FlattenedThreadIdInGroup => each(Roots::THREAD, &|thread| thread),
            Op::WaveGetLaneCount => Some(Register::known(lanes.into()).with_roots(of_waves)),
            Op::WaveGetLaneIndex => each(Roots::THREAD | of_waves, &|thread| thread % lanes),
            Op::WaveIsFirstLane => {
                let is_first = |thread: u32| (u32::from(first_in_wave(thread)) == thread).into();
                Some(Register::each(self.count, hash(active), Roots::THREAD | of_waves, &is_first))
            }
            _ => {
                let value = self.register(call.arg(self.module, 0)?);
                let terms = (0..self.count as u32).map(|thread| value.term(first_in_wave(thread)));
                let lanes = if value.is_same() { value.lanes.clone() } else { Lanes::Each(terms.collect()) };
                Some(Register { lanes, identity: hash((value.identity, active)), ..value.with_roots(of_waves) })
            }
        }
    }

    fn look_up(&mut self, address: &Address) -> Option<Register> {
        let module = self.module;
        let table = module.initializer(address.variable.as_global()?)?;
        let offset = self.offset(address);
        let read = |term: Term| constant_at(module, table, term.value()?).map(Term::known);
        let lanes = match &offset.lanes {
            Lanes::Same(term) => return Some(Register::same(read(*term)?).with_roots(offset.roots)),
            // Threads that do not run the load may have any index.
            Lanes::Each(terms) => terms.iter().map(|&term| read(term).unwrap_or(Term::unknown(hash(term)))).collect(),
            Lanes::Opaque(_) => return None,
        };
        Some(Register { lanes: Lanes::Each(lanes), identity: hash((table, offset.identity)), ..offset })
    }
}

/// The scalar that starts at a byte of a constant.
fn constant_at(module: &Module, mut constant: Value, mut offset: u64) -> Option<u64> {
    (offset < module.size_of(module.type_of(constant))).then_some(())?;
    while let members @ [first, ..] = module.const_operands(constant) {
        let ty = module.type_of(constant);
        let index = match module.is_struct(ty) {
            true => module.field_at(ty, offset)?,
            false => offset.checked_div(module.size_of(module.type_of(*first)))? as u32,
        };
        constant = *members.get(index as usize)?;
        offset -= module.member_offset(ty, index);
    }
    module.is_zero(constant).then_some(0).or(module.bits_value(constant).filter(|_| offset == 0))
}
