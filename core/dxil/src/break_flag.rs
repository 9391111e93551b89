//! `dx.break.cond`, the variable that keeps a wave operation before a `break` inside its loop.

use diagnostics::Span;
use ir::{Builder, Global, GlobalProps, IntPredicate, Linkage, Module, Type, Value};

/// Drivers know the variable by DXC's name and type.
const NAME: &str = "dx.break.cond";

/// A condition that holds, but that no optimiser may assume to.
pub fn always_true(b: &mut Builder) -> Value {
    let flag = b.find_global(NAME).unwrap_or_else(|| add_flag(b));
    let value = b.load(Type::I32, flag.into());
    let zero = b.const_i32(0);
    b.named("break").icmp(IntPredicate::Eq, value, zero)
}

fn add_flag(module: &mut Module) -> Global {
    let ty = module.array_type(Type::I32, 1);
    let flag = module.add_variable(NAME, ty, 0, Span::NONE);
    let zero = module.zero(ty);
    let linkage = Linkage::Internal;
    module.set_props(flag, GlobalProps { linkage, constant: true, externally_initialized: true, ..module.props(flag) });
    module.set_initializer(flag, Some(zero));
    flag
}
