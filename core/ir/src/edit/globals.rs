//! Making, changing, replacing and erasing global variables and functions.

use std::cell::Cell;

use diagnostics::Span;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::module::{ArgData, GlobalData};
use crate::*;

impl Module {
    /// A new external variable with no initialiser. A name that is taken gets a number appended.
    pub fn add_variable(&mut self, name: &str, ty: Type, space: u32, span: Span) -> Global {
        let global = Global::from_index(self.globals.len());
        let pointer_type = self.pointer_to(ty, space);
        self.globals.push(GlobalData {
            name: None,
            span,
            erased: false,
            value_type: ty,
            pointer_type,
            props: GlobalProps::default(),
            attrs: AttrList::EMPTY,
            attachments: List::EMPTY,
            first_use: None,
            initializer: None,
            expressions: Vec::new(),
            args: 0..0,
            first_block: None,
            last_block: None,
            name_counter: 0,
            effects: Effects::READS | Effects::WRITES,
            class: Cell::new(None),
        });
        self.global_order.push(global);
        self.edits += 1;
        self.set_name(global, name);
        global
    }

    /// A new external function of a function type. It is a declaration until it gets a block.
    pub fn add_function(&mut self, name: &str, ty: Type, span: Span) -> Func {
        let func = self.add_variable(name, ty, 0, span);
        let start = self.args.len();
        if let TypeData::Function { params, .. } = self[ty] {
            let params = self.type_lists.get(params).iter();
            self.args.extend(params.map(|&ty| ArgData { func, ty, name: None, first_use: None }));
        }
        self.globals[func.index()].args = start..self.args.len();
        func
    }

    pub fn set_props(&mut self, global: Global, props: GlobalProps) {
        self.edits += u64::from(std::mem::replace(&mut self.globals[global.index()].props, props) != props);
    }

    pub fn set_linkage(&mut self, global: Global, linkage: Linkage) {
        let visibility = if linkage.is_local() { Visibility::Default } else { self.props(global).visibility };
        self.set_props(global, GlobalProps { linkage, visibility, ..self.props(global) });
    }

    pub fn set_initializer(&mut self, global: Global, initializer: Option<Value>) {
        let old = std::mem::replace(&mut self.globals[global.index()].initializer, initializer);
        self.edits += u64::from(old != initializer);
    }

    pub fn set_global_span(&mut self, global: Global, span: Span) {
        self.globals[global.index()].span = span;
    }

    /// Retypes a global in place, and its address as the dialect has it. A function keeps the number of its
    /// parameters. The caller mends the initialiser and the users.
    pub fn set_value_type(&mut self, global: Global, ty: Type) {
        let pointer_type = self.pointer_to(ty, self.address_space_of(global));
        let data = &mut self.globals[global.index()];
        (data.value_type, data.pointer_type) = (ty, pointer_type);
        for (index, arg) in self.args(global).enumerate() {
            self.args[arg.index()].ty = self.param_types(global)[index];
        }
        self.edits += 1;
    }

    /// Costs the number of globals.
    pub fn move_global_before(&mut self, global: Global, before: Global) {
        self.global_order.retain(|&other| other != global);
        let at = self.global_order.iter().position(|&other| other == before).unwrap_or(self.global_order.len());
        self.global_order.insert(at, global);
        self.edits += 1;
    }

    /// Makes a function a declaration.
    pub fn erase_body(&mut self, func: Func) {
        self.erase_blocks(&self.blocks(func).collect::<SmallVec<[Block; 16]>>());
    }

    /// Erases a global that no code uses, with its body. Metadata that names it reads as `null` from here on.
    pub fn erase_global(&mut self, global: Global) {
        self.erase_body(global);
        debug_assert!(!self.is_used_by_code(global), "erasing @{} while it has uses", self.name(global));
        self.release_name(global.into());
        self.globals[global.index()].erased = true;
        self.edits += 1;
    }

    /// Replaces globals by other constants everywhere: in instructions, constant expressions, initialisers and
    /// metadata. It sweeps the last two, so give it all the pairs at once.
    pub fn replace_globals(&mut self, pairs: &[(Global, Value)]) {
        let mut replacements: FxHashMap<Value, Value> = pairs.iter().map(|&(old, new)| (old.into(), new)).collect();
        for &(old, new) in pairs {
            self.replace_all_uses(old, new);
            for expr in self.expressions_on(old).to_vec() {
                let rebuilt = self.substitute(expr.into(), &mut replacements);
                self.replace_all_uses(expr, rebuilt);
            }
        }
        for global in self.variables().collect::<Vec<_>>() {
            let initializer = self.initializer(global).map(|value| self.substitute(value, &mut replacements));
            self.set_initializer(global, initializer);
        }
        for index in 0..self.md_ids() {
            if let Metadata::Value(old) = self.metadata.items[index] {
                let new = self.substitute(old, &mut replacements);
                if new != old {
                    self.metadata.overwrite(index, Metadata::Value(new));
                }
            }
        }
    }

    fn substitute(&mut self, value: Value, replacements: &mut FxHashMap<Value, Value>) -> Value {
        if let Some(&known) = replacements.get(&value) {
            return known;
        }
        let mut operands = SmallVec::<[Value; 8]>::from_slice(self.const_operands(value));
        operands.iter_mut().for_each(|operand| *operand = self.substitute(*operand, replacements));
        let rebuilt = match self.constant(value) {
            _ if operands[..] == *self.const_operands(value) => return value,
            Some(Constant::Expr { opcode: Opcode::Gep { source }, flags, .. }) => {
                self.const_gep(source, operands[0], &operands[1..], flags)
            }
            Some(Constant::Expr { opcode, flags, .. }) => {
                self.const_expr(opcode, flags, self.type_of(value), &operands)
            }
            _ => self.const_aggregate(self.type_of(value), &operands),
        };
        replacements.insert(value, rebuilt);
        rebuilt
    }

    /// Turns each use of a constant expression on a global into instructions of its own, so that the global's users
    /// are all there is to know. For a phi they go at the end of the incoming block.
    pub fn expand_expressions_on(&mut self, global: Global) {
        for expr in self.expressions_on(global).to_vec().into_iter().rev() {
            let Constant::Expr { opcode, flags, operands } = self[expr] else { continue };
            let (ty, operands) = (self.type_of(expr), SmallVec::<[Value; 8]>::from_slice(&self[operands]));
            while let Some(slot) = self.first_use(expr.into()) {
                let inst = self.build_for_use(slot).with_flags(flags).inst(opcode, ty, &operands);
                self.set_use_on_all_edges(slot, inst.into());
            }
        }
    }

    /// Like [`Module::set_use`], but in a phi sets every entry from the same block, since those must agree.
    pub fn set_use_on_all_edges(&mut self, slot: Use, value: Value) {
        let (user, block) = (self.user(slot), self.block_of_use(slot));
        let twins = self.incoming(user).enumerate().filter(|(_, (_, from))| *from == block);
        for index in twins.map(|(index, _)| index).collect::<SmallVec<[usize; 2]>>() {
            self.set_operand(user, index, value);
        }
        self.set_use(slot, value);
    }
}
