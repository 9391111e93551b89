//! What a value is in each thread of a group, as far as it is known.

use std::rc::Rc;

use dxil::eval::Scalar;
use ir::{BinaryOp, CastOp, IntPredicate, Opcode};
use smallvec::SmallVec;

use crate::analysis::numbering::hash;
use crate::analysis::operations::Calculation;

/// Threads by their index in the group, in rising order.
pub type Threads = Rc<[u16]>;

/// A number: an unknown part plus a known one.
///
/// Each unknown has a random odd symbol, and symbols are added and multiplied as their numbers are. So equal sums have
/// equal symbols however they were computed, and an unknown that is subtracted again is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub symbol: u64,
    pub bits: u64,
}

impl Term {
    pub fn known(bits: u64) -> Term {
        Term { symbol: 0, bits }
    }

    pub fn unknown(identity: u64) -> Term {
        Term { symbol: identity | 1, bits: 0 }
    }

    pub fn value(self) -> Option<u64> {
        (self.symbol == 0).then_some(self.bits)
    }
}

#[derive(Clone, Debug)]
pub enum Lanes {
    Same(Term),
    Each(Rc<[Term]>),
    /// Each thread has an unknown of its own, and this known part.
    Opaque(Term),
}

bitflags::bitflags! {
    /// What a value is calculated from. Nothing passes through memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Roots: u8 {
        /// The thread's place in its group or its wave.
        const THREAD = 1;
        /// The group's id, which is taken to be 0.
        const GROUP = 1 << 1;
        /// The size of a wave, for which one likely value is taken.
        const WAVE_SIZE = 1 << 2;
        const ITERATION = 1 << 3;
        /// The thread's place in the whole dispatch: its id there, or a sum of the group's id and its own.
        const DISPATCH = 1 << 4;
    }
}

#[derive(Clone, Debug)]
pub struct Register {
    pub lanes: Lanes,
    /// Equal for registers that were computed in the same way from the same values.
    pub identity: u64,
    pub roots: Roots,
    /// The most that the unknown part can be. None if it may be negative.
    pub spread: Option<u64>,
}

impl Register {
    pub fn same(term: Term) -> Register {
        let spread = Some(if term.symbol == 0 { 0 } else { u64::MAX });
        Register { lanes: Lanes::Same(term), identity: hash(term), roots: Roots::empty(), spread }
    }

    pub fn known(bits: u64) -> Register {
        Register::same(Term::known(bits))
    }

    pub fn unknown(identity: u64, is_uniform: bool) -> Register {
        let same = Register::same(Term::unknown(identity));
        if is_uniform { same } else { Register { lanes: Lanes::Opaque(Term::unknown(identity)), identity, ..same } }
    }

    pub fn each(count: usize, identity: u64, roots: Roots, bits_of: &dyn Fn(u32) -> u32) -> Register {
        let terms: Rc<[Term]> = (0..count as u32).map(|thread| Term::known(bits_of(thread).into())).collect();
        Register { lanes: Lanes::of(terms), identity, roots, spread: Some(0) }
    }

    pub fn with_roots(self, roots: Roots) -> Register {
        Register { roots: self.roots | roots, ..self }
    }

    /// As one of several conditions. One that is known in every thread leaves no doubt about threads or iterations.
    pub fn into_condition(self) -> Register {
        let settled =
            if self.spread == Some(0) { Roots::THREAD | Roots::ITERATION | Roots::DISPATCH } else { Roots::empty() };
        Register { roots: self.roots - settled, ..self }
    }

    pub fn term(&self, thread: u16) -> Term {
        match &self.lanes {
            Lanes::Same(term) => *term,
            Lanes::Each(terms) => terms[usize::from(thread)],
            Lanes::Opaque(term) => Term { symbol: term.symbol.wrapping_mul(hash(thread + 1) | 1), ..*term },
        }
    }

    pub fn is_same(&self) -> bool {
        matches!(self.lanes, Lanes::Same(_))
    }

    pub fn is_each(&self) -> bool {
        matches!(self.lanes, Lanes::Each(_))
    }

    fn constant(&self) -> Option<u64> {
        if let Lanes::Same(term) = self.lanes { term.value() } else { None }
    }

    /// `self + index * stride`, in 32 bits.
    pub fn advanced(&self, index: &Register, stride: u64, count: usize) -> Register {
        let step = |terms: &[Term]| sum(Scalar::I32, terms[0], scaled(Scalar::I32, terms[1], stride));
        let spread = self.spread.zip(index.spread).map(|(own, other)| own.saturating_add(other.saturating_mul(stride)));
        Register { spread, ..combine(hash(stride), &[self, index], count, Mode::Linear, &step) }
    }

    /// What a phi is after `threads` have come with `self`, and `others` with `other`. A thread may have come both ways.
    pub fn blend(&self, threads: &[u16], other: &Register, others: &[u16], count: usize, is_uniform: bool) -> Register {
        let roots = self.roots | other.roots;
        if self.identity == other.identity {
            return self.clone().with_roots(roots);
        }
        let identity = hash((self.identity, other.identity, hash(others)));
        let unknown = Register::unknown(identity, is_uniform).with_roots(roots);
        let is_opaque = |register: &Register| matches!(register.lanes, Lanes::Opaque(_));
        if is_opaque(self) && is_opaque(other) || threads == others && !self.is_each() && !other.is_each() {
            return unknown;
        }
        let mut terms: Vec<Term> = (0..count as u16).map(|thread| self.term(thread)).collect();
        let mut spread = self.spread.zip(other.spread).map(|(own, other)| own.max(other));
        for &thread in others {
            let term = &mut terms[usize::from(thread)];
            if *term != other.term(thread) && threads.binary_search(&thread).is_ok() {
                *term = unknown.term(thread);
                spread = unknown.spread;
            } else {
                *term = other.term(thread);
            }
        }
        Register { lanes: Lanes::of(terms.into()), spread, ..unknown }
    }
}

impl Lanes {
    fn of(terms: Rc<[Term]>) -> Lanes {
        if terms.iter().all(|&term| term == terms[0]) { Lanes::Same(terms[0]) } else { Lanes::Each(terms) }
    }
}

/// How an operation treats an unknown operand.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The result is wholly unknown.
    Strict,
    /// The result has a known part.
    Linear,
    /// The other operands may still decide the result.
    Lazy,
}

/// The result of a calculation in each of `count` threads.
pub fn calculate(calculation: &Calculation, operands: &[&Register], count: usize) -> Register {
    use BinaryOp::*;
    let ty = calculation.types.result;
    let operation = hash((calculation.op.map_or(hash(calculation.opcode), hash), ty.width()));
    let strict = |terms: &[Term]| {
        let known: Option<SmallVec<[u64; 4]>> = terms.iter().map(|term| term.value()).collect();
        let result = known.and_then(|known| calculation.result(&known));
        result.map_or_else(|| Term::unknown(hash((operation, terms))), Term::known)
    };
    let run = |mode, step: &dyn Fn(&[Term]) -> Term| combine(operation, operands, count, mode, step);
    let [left, right] = [0, 1].map(|index| operands[index.min(operands.len() - 1)]);
    let multiple = |register: &Register, factor: u64| {
        let spread = register.spread.filter(|_| ty.signed(factor) >= 0).map(|spread| spread.saturating_mul(factor));
        let product = combine(hash(factor), &[register], count, Mode::Linear, &|terms| scaled(ty, terms[0], factor));
        Register { spread, ..product.with_roots(left.roots | right.roots) }
    };
    match (calculation.opcode, left.constant(), right.constant()) {
        (Opcode::Freeze, ..) => left.clone(),
        (Opcode::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc), ..)
            if calculation.types.operand.width().min(ty.width()) > 1 =>
        {
            let cast = |terms: &[Term]| Term { bits: strict(&[Term::known(terms[0].bits)]).bits, ..terms[0] };
            Register { spread: left.spread, ..run(Mode::Linear, &cast) }
        }
        (Opcode::Binary(Add), ..) => {
            let spread = left.spread.zip(right.spread).map(|(left, right)| left.saturating_add(right));
            let mut total = Register { spread, ..run(Mode::Linear, &|terms| sum(ty, terms[0], terms[1])) };
            if total.roots.contains(Roots::THREAD | Roots::GROUP) {
                total.roots = (total.roots - Roots::THREAD) | Roots::DISPATCH;
            }
            total
        }
        (Opcode::Binary(Sub), ..) => {
            let spread = left.spread.filter(|_| right.spread == Some(0));
            Register { spread, ..run(Mode::Linear, &|terms| sum(ty, terms[0], scaled(ty, terms[1], ty.all_ones()))) }
        }
        (Opcode::Binary(Mul), _, Some(factor)) => multiple(left, factor),
        (Opcode::Binary(Mul), Some(factor), _) => multiple(right, factor),
        (Opcode::Binary(Shl), _, Some(bits)) => multiple(left, 1 << (bits % u64::from(ty.width()))),
        (Opcode::Binary(op @ (And | Or)), ..) if ty.width() == 1 => {
            let decisive = Term::known((op == Or).into());
            let roots = left.clone().into_condition().roots | right.clone().into_condition().roots;
            Register {
                roots,
                ..run(Mode::Lazy, &|terms| if terms.contains(&decisive) { decisive } else { strict(terms) })
            }
        }
        (Opcode::Binary(And | URem), _, Some(most)) => {
            let result = run(Mode::Strict, &strict);
            let most = most.saturating_sub((calculation.opcode == Opcode::Binary(URem)).into());
            Register { spread: result.spread.map(|spread| spread.min(most)), ..result }
        }
        (Opcode::Select, Some(holds), _) => operands[if holds != 0 { 1 } else { 2 }].clone().with_roots(left.roots),
        (Opcode::Select, ..) => run(Mode::Lazy, &|terms| match terms[0].value() {
            Some(holds) => terms[if holds != 0 { 1 } else { 2 }],
            None => strict(terms),
        }),
        (Opcode::ICmp(predicate @ (IntPredicate::Eq | IntPredicate::Ne)), ..) if left.is_each() && right.is_same() => {
            // An unknown that is the same in all threads equals only one of their values, so let it be the first.
            let differs = Term::known((predicate == IntPredicate::Ne).into());
            let is_other = |terms: &[Term]| terms[1].symbol != 0 && terms[0].symbol == 0 && terms[0] != left.term(0);
            run(Mode::Lazy, &|terms| if is_other(terms) { differs } else { strict(terms) })
        }
        _ => run(Mode::Strict, &strict),
    }
}

fn sum(ty: Scalar, left: Term, right: Term) -> Term {
    Term { symbol: left.symbol.wrapping_add(right.symbol), bits: ty.truncate(left.bits.wrapping_add(right.bits)) }
}

fn scaled(ty: Scalar, term: Term, factor: u64) -> Term {
    Term {
        symbol: term.symbol.wrapping_mul(ty.signed(factor) as u64),
        bits: ty.truncate(term.bits.wrapping_mul(factor)),
    }
}

/// Applies `step` to each thread's operands, or once where that tells as much.
fn combine(
    operation: u64,
    operands: &[&Register],
    count: usize,
    mode: Mode,
    step: &dyn Fn(&[Term]) -> Term,
) -> Register {
    let roots = operands.iter().fold(Roots::empty(), |roots, operand| roots | operand.roots);
    let identity = operands.iter().fold(operation, |identity, operand| hash((identity, operand.identity)));
    let single = |operand: &&Register| match operand.lanes {
        Lanes::Same(term) | Lanes::Opaque(term) => Some(term),
        Lanes::Each(_) => None,
    };
    let is_unknown = |operand: &&Register| single(operand).is_some_and(|term| term.symbol != 0);
    let singles: Option<SmallVec<[Term; 4]>> = operands.iter().map(single).collect();
    let has_uniform_unknown = operands.iter().any(|operand| operand.is_same() && is_unknown(operand));
    let opaque = Register::unknown(identity, false).with_roots(roots);
    match singles.map(|terms| step(&terms)) {
        Some(term) if term.symbol == 0 || operands.iter().all(|it| it.is_same()) => {
            Register::same(term).with_roots(roots)
        }
        Some(term) if mode == Mode::Linear && !has_uniform_unknown => Register { lanes: Lanes::Opaque(term), ..opaque },
        Some(_) if mode != Mode::Linear => opaque,
        None if mode == Mode::Strict && operands.iter().any(is_unknown) => opaque,
        _ => {
            let mut terms: SmallVec<[Term; 4]> = operands.iter().map(|operand| operand.term(0)).collect();
            let result_in = |thread: u16| {
                terms.iter_mut().zip(operands).for_each(|(term, operand)| *term = operand.term(thread));
                step(&terms)
            };
            let results: Rc<[Term]> = (0..count as u16).map(result_in).collect();
            let spread = Some(if results.iter().all(|term| term.symbol == 0) { 0 } else { u64::MAX });
            Register { lanes: Lanes::of(results), spread, ..opaque }
        }
    }
}
