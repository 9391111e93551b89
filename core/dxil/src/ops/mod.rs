//! DXIL's operations: the `dx.op.*` functions, told apart by their first operand.

mod call;
mod classes;
mod row;
mod table;
mod types;

pub use call::{OpCall, element_or_vector};
pub use row::{Class, Effect, OpInfo, Overloads, Param, Traits, Ty};
pub use table::Op;

impl Op {
    /// The length of a side table indexed by opcode.
    pub const OPCODES: usize = {
        let mut count = 0;
        let mut index = 0;
        while index < Op::ALL.len() {
            if Op::ALL[index].opcode() >= count {
                count = Op::ALL[index].opcode() + 1;
            }
            index += 1;
        }
        count as usize
    };

    pub const fn opcode(self) -> u32 {
        self as u32
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::Version;

    #[test]
    fn only_the_reserved_opcodes_are_missing() {
        let missing: Vec<u32> = (0..=257).filter(|&opcode| Op::from_opcode(opcode).is_none()).collect();
        assert_eq!(missing, (226..=237).collect::<Vec<_>>());
    }

    #[test]
    fn overloads_and_signatures_agree() {
        for &op in Op::ALL {
            let info = op.info();
            let has_overload_type = info.class.result.is_overloaded() || info.class.overloaded_param().is_some();
            assert_eq!(info.is_overloaded(), has_overload_type, "{}", op.name());
            assert!(info.stages(info.since()).is_some_and(|stages| !stages.is_empty()), "{}", op.name());
            assert!(info.overloads(Version::new(1, 8)).is_some(), "{}", op.name());
        }
    }
}
