//! The pointer in each record of `!dx.resources`, whose type is the resource's.
//!
//! While pointers are opaque, a variable carries that type. Drivers expect a variable only in a library.

use dxil::target::Target;
use ir::{CastOp, Global, Md, Module, Type};
use shader_metadata::layout;

const SYMBOL_OPERAND: usize = 1;

pub struct Symbols {
    /// Each record with its variable, and the resource's type where the variable now holds handles.
    records: Vec<(Md, Global, Option<Type>)>,
    is_library: bool,
}

impl Symbols {
    /// Also gives a library's variables the type of handles from shader model 6.6, which is how its code loads them.
    pub fn of(module: &mut Module, target: Target) -> Symbols {
        let handle =
            module.find_struct("dx.types.Handle").filter(|_| target.is_library() && target.dxil.at_least(1, 6));
        let children = |md: &Md| module.md_operands(*md).unwrap_or_default().iter().flatten();
        let nodes = module.named_metadata(layout::RESOURCES.name).unwrap_or_default().iter();
        let with_variable = |&record: &Md| {
            Some((record, module.md_as_value(module.md_operand(record, SYMBOL_OPERAND)?)?.as_global()?, None))
        };
        let mut records: Vec<_> = nodes.flat_map(children).flat_map(children).filter_map(with_variable).collect();
        for (_, variable, resource) in &mut records {
            let Some(handle) = handle else { break };
            let ty = module.value_type(*variable);
            let handles = if module.is_array(ty) { module.array_type(handle, module.member_count(ty)) } else { handle };
            module.set_value_type(*variable, handles);
            *resource = Some(ty);
        }
        Symbols { records, is_library: target.is_library() }
    }

    pub fn rewrite_records(self, module: &mut Module) {
        for (record, variable, resource) in self.records {
            let pointer = match resource {
                Some(resource) => {
                    let ty = module.pointer_to(resource, 0);
                    module.const_cast(CastOp::Bitcast, variable.into(), ty)
                }
                None if self.is_library || module.is_erased(variable) || module.is_used_by_code(variable) => continue,
                None => {
                    module.erase_global(variable);
                    module.undef(module.type_of(variable))
                }
            };
            let mut operands = module.md_operands(record).unwrap_or_default().to_vec();
            operands[SYMBOL_OPERAND] = Some(module.md_value(pointer));
            module.define_node(record, &operands, false);
        }
    }
}
