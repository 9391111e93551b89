//! The `llvm.*` intrinsics: those that Clang emits, and one derived from each DXIL operation that LLVM has none for.
//!
//! A derived intrinsic is named after its operation (`SampleLevel` gives `llvm.dx.sample.level`) and has its operands
//! without the opcode. Its handles are `target("dx.*")` values, and its struct results are literal structs.

mod declare;
mod families;
mod mangle;
mod name;
mod row;
mod signature;
mod table;
mod upgrade;

pub use declare::call_op;
pub use families::{CheckedArithmetic, Combiner};
pub use mangle::mangle_type;
pub use row::{Memory, Pattern, Source};
pub use table::Intrinsic;
pub use upgrade::upgrade;

use crate::ops::{Effect, Op, Traits};
use row::Row;
use table::ROWS;

impl Intrinsic {
    /// LLVM's own intrinsics, then the derived ones.
    pub fn all() -> impl Iterator<Item = Intrinsic> {
        let derived = Op::ALL.iter().map(|&op| Intrinsic::from(op)).filter(|found| matches!(found, Intrinsic::Op(_)));
        ROWS.iter().map(|row| row.0).chain(derived)
    }

    /// A dense number, for the cache on declarations.
    pub(crate) fn number(self) -> u32 {
        self.index().map_or_else(|op| ROWS.len() as u32 + op.opcode(), |index| index as u32)
    }

    #[inline]
    pub(crate) fn from_number(number: u32) -> Option<Intrinsic> {
        match ROWS.get(number as usize) {
            Some(row) => Some(row.0),
            None => Op::from_opcode(number - ROWS.len() as u32).map(Intrinsic::Op),
        }
    }

    #[inline]
    fn row(self) -> Result<&'static Row, Op> {
        self.index().map(|index| &ROWS[index].1)
    }

    /// The DXIL operation that the intrinsic lowers to. [`Intrinsic::source`] gives the operands.
    pub fn op(self) -> Option<Op> {
        self.row().map_or_else(Some, |row| row.op)
    }

    /// The operation that the intrinsic lowers to, if its operands are exactly the intrinsic's arguments.
    pub fn same_op(self) -> Option<Op> {
        self.op().filter(|_| self.sources().is_empty())
    }

    /// Where operand `index` of its operation comes from.
    pub fn source(self, index: usize) -> Source {
        self.sources().get(index).copied().unwrap_or(Source::Arg(index as u8))
    }

    /// Whether its operation takes the elements of its vector arguments, and gives its result as a struct.
    pub fn spreads_vectors(self) -> bool {
        self.sources().iter().any(|source| matches!(source, Source::Lane(..)))
    }

    /// LLVM's intrinsic for an operation on textures that has this many parameters. A clamp is one more.
    pub fn on_vectors(op: Op, parameters: usize) -> Option<Intrinsic> {
        rows_of(op).find(|(it, row)| it.spreads_vectors() && row.params.len() == parameters).map(|&(it, _)| it)
    }

    fn sources(self) -> &'static [Source] {
        self.row().map_or(&[], |row| row.sources)
    }

    pub fn memory(self) -> Memory {
        self.row().map_or_else(|op| op.info().effect.into(), |row| row.memory)
    }

    pub fn effect(self) -> Effect {
        match self.memory() {
            Memory::Speculatable | Memory::Total | Memory::None | Memory::ThreadConstant => Effect::Pure,
            Memory::Read => Effect::Reads,
            _ => Effect::Writes,
        }
    }

    pub fn traits(self) -> Traits {
        let own = self.row().map_or(Traits::empty(), |row| row.traits);
        self.op().map_or(own, |op| own | op.info().traits)
    }

    /// Whether a call on vectors means one call for each element. Operands that are scalars in such a call go to
    /// every element.
    pub fn is_elementwise(self) -> bool {
        self.traits().contains(Traits::ELEMENTWISE)
    }

    /// Whether the set of threads that reach a call matters, so that its control dependence must be kept.
    pub fn is_convergent(self) -> bool {
        self.traits().intersects(Traits::CONVERGENT)
    }

    pub fn help(self) -> &'static str {
        self.op().map_or_else(|| self.row().map_or("", |row| row.help), |op| op.info().help)
    }
}

/// The intrinsic that takes all of an operation's operands: LLVM's if there is one, and otherwise the derived one.
impl From<Op> for Intrinsic {
    fn from(op: Op) -> Intrinsic {
        let takes_all = |row: &Row| row.sources.iter().all(|source| matches!(source, Source::Arg(_)));
        let mut candidates = rows_of(op).filter(|(_, row)| takes_all(row));
        match (candidates.next(), candidates.next()) {
            (Some(&(only, _)), None) => only,
            _ => Intrinsic::Op(op),
        }
    }
}

/// The rows of the intrinsics that become `op`.
fn rows_of(op: Op) -> impl Iterator<Item = &'static (Intrinsic, Row)> {
    /// By opcode: the range of `ROWS` that holds them.
    static RANGES: [(u16, u16); Op::OPCODES] = {
        let mut ranges = [(0, 0); Op::OPCODES];
        let mut index = ROWS.len();
        while index > 0 {
            index -= 1;
            if let Some(op) = ROWS[index].1.op {
                let range = &mut ranges[op.opcode() as usize];
                *range = (index as u16, if range.1 == 0 { index as u16 + 1 } else { range.1 });
            }
        }
        ranges
    };
    let (start, end) = RANGES[op.opcode() as usize];
    ROWS[start.into()..end.into()].iter().filter(move |(_, row)| row.op == Some(op))
}
