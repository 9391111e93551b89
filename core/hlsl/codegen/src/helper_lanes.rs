//! `IsHelperLane` before shader model 6.6, which has no operation for it.
//!
//! As in DXC, a variable says whether the pixel covers no sample or has been discarded.

use diagnostics::Span;
use dxil::intrinsics::{Intrinsic, call_op};
use dxil::ops::Op;
use hlsl_sema::types::TypeId;
use ir::{CastOp, IntPredicate, Type};

use crate::generator::Generator;

impl Generator<'_> {
    pub fn emulate_helper_lanes(&mut self) {
        let queries = Intrinsic::calls(&self.ir.module, |intrinsic| intrinsic.op() == Some(Op::IsHelperLane));
        if queries.is_empty() || self.options.interface.profile.model.at_least(6, 6) {
            return;
        }
        let zero = self.ir.int(0);
        let flag = self.add_variable("dx.ishelper", TypeId::BOOL, 0, zero, Span::NONE);
        let module = &mut self.ir.module;
        for entry in self.pixel_entries.iter().filter_map(|&func| module.entry_block(func)).collect::<Vec<_>>() {
            let b = &mut module.build_at(module.start_of(entry), Span::NONE);
            let coverage = call_op(b, Op::Coverage, Type::I32, &[]);
            let covers_nothing = b.icmp(IntPredicate::Eq, coverage, zero);
            let word = b.cast(CastOp::ZExt, covers_nothing, Type::I32);
            b.store(word, flag);
        }
        for discard in Intrinsic::calls(module, |intrinsic| intrinsic == Intrinsic::Discard) {
            let condition = module.operand(discard, 0);
            let b = &mut module.build_before(discard);
            let old = b.load(Type::I32, flag);
            let new = b.cast(CastOp::ZExt, condition, Type::I32);
            let either = b.or(old, new);
            b.store(either, flag);
        }
        for query in queries {
            let b = &mut module.build_before(query);
            let word = b.load(Type::I32, flag);
            let is_helper = b.icmp(IntPredicate::Ne, word, zero);
            module.replace_and_erase(query, is_helper);
        }
    }
}
