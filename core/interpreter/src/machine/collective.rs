//! Operations across a wave or a quad.

use dxil::eval::{self, Scalar};
use dxil::ops::{Op, Ty};
use ir::{BinaryOp, RmwOp};
use smallvec::SmallVec;

use super::calls::Call;
use super::memory::combine;
use super::{Lane, Machine};

/// How the values of lanes are put together.
#[derive(Clone, Copy)]
enum Reduction {
    Product,
    Like(RmwOp),
}

impl Machine<'_> {
    /// Runs the operation if it is a wave, quad or derivative operation, and tells whether it did.
    pub(super) fn collective_op(&mut self, op: Op, call: &Call, lanes: &[Lane]) -> bool {
        let is_sample = op.info().class.params.first().is_some_and(|param| param.ty == Ty::Handle);
        if is_sample || !op.info().is_convergent() && !matches!(op, Op::WaveGetLaneIndex | Op::WaveGetLaneCount) {
            return false;
        }
        let size = self.grid.wave_size as usize;
        use Op::{QuadVote, WaveMatch, WaveMultiPrefixBitCount, WaveMultiPrefixOp, WavePrefixBitCount, WavePrefixOp};
        if matches!(
            op,
            WavePrefixOp | WaveMultiPrefixOp | WavePrefixBitCount | WaveMultiPrefixBitCount | WaveMatch | QuadVote
        ) {
            // Each lane looks at the others.
            self.environment.steps += (lanes.len() * lanes.len() / 2) as u64 * u64::from(call.operand(0).len);
        }
        let voters: SmallVec<[Lane; 32]> =
            lanes.iter().copied().filter(|&lane| self.waves_count_helpers || !self.threads[lane].helper).collect();
        let value = call.operand(0);
        let ty = call.operand_type(0);
        let result = call.result;
        let first = voters.first().or(lanes.first()).copied().unwrap_or(0);
        let mode = |index: usize| self.arg(call, index, first);
        let is_set = |m: &Self, lane: Lane| m.get(value, 0, lane) != 0;
        let before = |lane: Lane| voters.iter().copied().take_while(move |&other| other < lane);
        let in_mask = |m: &Self, lane: Lane, other: Lane| {
            m.arg(call, 1 + other % size / 32, lane) >> (other % size % 32) & 1 != 0
        };
        let word_of = |index: u32, chosen: &dyn Fn(Lane) -> bool| {
            let members = voters.iter().filter(|&&other| (other % size / 32) as u32 == index && chosen(other));
            members.fold(0, |word, other| word | 1 << (other % size % 32))
        };
        match op {
            Op::WaveGetLaneIndex => self.fill(result, lanes, |_, _, lane| (lane % size) as u64),
            Op::WaveGetLaneCount => self.broadcast(call, lanes, &|_, _| size as u64),
            Op::WaveIsFirstLane => self.fill(result, lanes, |_, _, lane| (lane == first).into()),
            Op::WaveAnyTrue => self.broadcast(call, lanes, &|m, _| voters.iter().any(|&lane| is_set(m, lane)).into()),
            Op::WaveAllTrue => self.broadcast(call, lanes, &|m, _| voters.iter().all(|&lane| is_set(m, lane)).into()),
            Op::WaveAllBitCount => {
                self.broadcast(call, lanes, &|m, _| voters.iter().filter(|&&lane| is_set(m, lane)).count() as u64)
            }
            Op::WaveActiveBallot => self.broadcast(call, lanes, &|m, index| word_of(index, &|lane| is_set(m, lane))),
            Op::WaveActiveAllEqual => self.broadcast(call, lanes, &|m, index| {
                voters.iter().all(|&lane| are_equal(ty, m.get(value, index, lane), m.get(value, index, first))).into()
            }),
            Op::WaveMatch => self.fill(result, lanes, |m, index, lane| {
                word_of(index, &|other| {
                    (0..value.len).all(|element| m.get(value, element, other) == m.get(value, element, lane))
                })
            }),
            Op::WaveReadLaneFirst => self.broadcast(call, lanes, &|m, index| m.get(value, index, first)),
            Op::WaveReadLaneAt => {
                self.read_lanes(call, lanes, &|m, lane| lane - lane % size + m.arg(call, 1, lane) as usize % size)
            }
            Op::QuadReadLaneAt => {
                self.read_lanes(call, lanes, &|m, lane| lane & !3 | m.arg(call, 1, lane) as usize & 3)
            }
            Op::QuadOp => self.read_lanes(call, lanes, &|m, lane| lane ^ (m.arg(call, 1, lane) as usize % 3 + 1)),
            Op::QuadVote => self.fill(result, lanes, |m, _, lane| {
                let mut quad = lanes.iter().filter(|&&other| other / 4 == lane / 4).map(|&other| is_set(m, other));
                (if m.arg(call, 1, lane) == 0 { quad.any(|vote| vote) } else { quad.all(|vote| vote) }).into()
            }),
            Op::WaveActiveOp | Op::WaveActiveBit => {
                let reduction = if op == Op::WaveActiveBit {
                    Reduction::bitwise(mode(1))
                } else {
                    Reduction::arithmetic(mode(1), ty, mode(2) != 0)
                };
                self.broadcast(call, lanes, &|m, index| {
                    reduction.apply(ty, &mut voters.iter().map(|&lane| m.get(value, index, lane)))
                });
            }
            Op::WavePrefixOp => {
                let reduction = Reduction::arithmetic(mode(1), ty, false);
                self.fill(result, lanes, |m, index, lane| {
                    reduction.apply(ty, &mut before(lane).map(|other| m.get(value, index, other)))
                });
            }
            Op::WaveMultiPrefixOp => {
                let bitwise = |code| {
                    Some(Reduction::Like(*[RmwOp::And, RmwOp::Or, RmwOp::Xor].get((code as usize).checked_sub(1)?)?))
                };
                let reduction = bitwise(mode(5)).unwrap_or(Reduction::arithmetic(mode(5).min(1), ty, false));
                self.fill(result, lanes, |m, index, lane| {
                    reduction.apply(
                        ty,
                        &mut before(lane)
                            .filter(|&other| in_mask(m, lane, other))
                            .map(|other| m.get(value, index, other)),
                    )
                });
            }
            Op::WavePrefixBitCount | Op::WaveMultiPrefixBitCount => self.fill(result, lanes, |m, _, lane| {
                before(lane)
                    .filter(|&other| is_set(m, other) && (op == Op::WavePrefixBitCount || in_mask(m, lane, other)))
                    .count() as u64
            }),
            Op::DerivCoarseX | Op::DerivCoarseY | Op::DerivFineX | Op::DerivFineY => {
                self.fill(result, lanes, |m, index, lane| {
                    let step = if matches!(op, Op::DerivCoarseX | Op::DerivFineX) { 1 } else { 2 };
                    let from = lane & if matches!(op, Op::DerivFineX | Op::DerivFineY) { !step } else { !3 };
                    let at = |lane: Lane| m.get(value, index, lane.min(m.threads.len() - 1));
                    eval::binary(BinaryOp::FSub, ty, at(from + step), at(from))
                })
            }
            _ => return false,
        }
        true
    }

    /// Gives every lane the same result.
    fn broadcast(&mut self, call: &Call, lanes: &[Lane], compute: &dyn Fn(&Self, u32) -> u64) {
        for index in 0..call.result.len {
            let bits = compute(self, index);
            lanes.iter().for_each(|&lane| self.set(call.result, index, lane, bits));
        }
    }

    /// Gives each lane the operand of another. What an inactive lane holds is undefined, and reads 0.
    fn read_lanes(&mut self, call: &Call, lanes: &[Lane], source: &dyn Fn(&Self, Lane) -> Lane) {
        self.fill(call.result, lanes, |m, index, lane| match source(m, lane) {
            other if m.active.contains(other) => m.get(call.operand(0), index, other),
            _ => 0,
        });
    }
}

fn are_equal(ty: Scalar, a: u64, b: u64) -> bool {
    if ty.is_float() { ty.float(a) == ty.float(b) } else { a == b }
}

impl Reduction {
    /// By DXIL's numbers: sum, product, minimum, maximum.
    fn arithmetic(code: u64, ty: Scalar, unsigned: bool) -> Reduction {
        let by_type = |[float, signed, unsigned_op]: [RmwOp; 3]| {
            Reduction::Like(if ty.is_float() {
                float
            } else if unsigned {
                unsigned_op
            } else {
                signed
            })
        };
        match code {
            0 => by_type([RmwOp::FAdd, RmwOp::Add, RmwOp::Add]),
            1 => Reduction::Product,
            2 => by_type([RmwOp::FMin, RmwOp::Min, RmwOp::UMin]),
            _ => by_type([RmwOp::FMax, RmwOp::Max, RmwOp::UMax]),
        }
    }

    fn bitwise(code: u64) -> Reduction {
        Reduction::Like([RmwOp::And, RmwOp::Or, RmwOp::Xor][code as usize % 3])
    }

    fn apply(self, ty: Scalar, values: &mut dyn Iterator<Item = u64>) -> u64 {
        match self {
            Reduction::Product if ty.is_float() => {
                values.fold(ty.round(1.0), |a, b| eval::binary(BinaryOp::FMul, ty, a, b))
            }
            Reduction::Product => values.fold(1, |a, b| eval::binary(BinaryOp::Mul, ty, a, b)),
            Reduction::Like(op) => {
                values.reduce(|a, b| combine(op, ty, a, b)).unwrap_or(if op == RmwOp::And { ty.all_ones() } else { 0 })
            }
        }
    }
}
