//! Making, changing, replacing and erasing global variables and functions.

use std::cell::Cell;

use diagnostics::Span;
use smallvec::SmallVec;

use crate::module::{ArgData, GlobalData};
use crate::*;

impl Module {
    /// A new external variable with no initialiser. A name that is taken gets a number appended.
    pub fn add_variable(&mut self, name: &str, ty: Type, space: u32, span: Span) -> Global {
        let global = Global::from_index(self.globals.len());
        let pointer_type = self.pointer_to(ty, space);
        let is_function = matches!(self[ty], TypeData::Function { .. });
        self.globals.push(GlobalData {
            name: None,
            span,
            erased: false,
            is_function,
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
        let is_function = matches!(self[ty], TypeData::Function { .. });
        let data = &mut self.globals[global.index()];
        data.is_function = is_function;
        data.value_type = ty;
        data.pointer_type = pointer_type;
        for (index, arg) in self.args(global).enumerate() {
            self.args[arg.index()].ty = self.param_types(global)[index];
        }
        self.edits += 1;
    }

    /// Puts some globals last, in the order given. Costs the number of all globals.
    pub fn move_globals_to_end(&mut self, moved: &[Global]) {
        let mut is_moved = vec![false; self.global_ids()];
        moved.iter().for_each(|global| is_moved[global.index()] = true);
        self.global_order.retain(|global| !is_moved[global.index()]);
        self.global_order.extend_from_slice(moved);
        self.edits += 1;
    }

    /// Makes a function a declaration.
    pub fn erase_body(&mut self, func: Func) {
        if self.entry_block(func).is_some() {
            self.erase_blocks(&self.blocks(func).collect::<SmallVec<[Block; 16]>>());
        }
    }

    /// Erases a global that no code uses, with its body. Metadata that names it reads as `null` from here on.
    pub fn erase_global(&mut self, global: Global) {
        self.erase_body(global);
        debug_assert!(!self.is_used_by_code(global), "erasing @{} while it has uses", self.name(global));
        self.release_name(global.into());
        self.globals[global.index()].erased = true;
        self.has_erased_globals = true;
        self.edits += 1;
    }

    /// Turns each use of a constant expression on a global into instructions of its own, so that the global's users
    /// are all there is to know. For a phi they go at the end of the incoming block.
    pub fn expand_expressions_on(&mut self, global: Global) {
        for expr in self.expressions_on(global).to_vec().into_iter().rev() {
            let Constant::Expr { opcode, flags, operands } = self[expr] else { continue };
            let ty = self.type_of(expr);
            let operands = SmallVec::<[Value; 8]>::from_slice(&self[operands]);
            while let Some(slot) = self.first_use(expr.into()) {
                let inst = self.build_for_use(slot).with_flags(flags).inst(opcode, ty, &operands);
                self.set_use_on_all_edges(slot, inst.into());
            }
        }
    }

    /// Like [`Module::set_use`], but in a phi sets every entry from the same block, since those must agree.
    pub fn set_use_on_all_edges(&mut self, slot: Use, value: Value) {
        let user = self.user(slot);
        let block = self.block_of_use(slot);
        let twins = self.incoming(user).enumerate().filter(|(_, (_, from))| *from == block);
        for index in twins.map(|(index, _)| index).collect::<SmallVec<[usize; 2]>>() {
            self.set_operand(user, index, value);
        }
        self.set_use(slot, value);
    }
}
