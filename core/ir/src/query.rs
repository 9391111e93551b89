//! Reading a module: its globals, blocks, instructions and uses.

use std::iter::successors;

use diagnostics::limits::INSTRUCTIONS;
use diagnostics::{Diagnostic, Span};

use crate::*;

/// Globals.
impl Module {
    /// Variables and functions, in order.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = Global> {
        self.global_order.iter().copied().filter(|global| !self.globals[global.index()].erased)
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = Global> {
        self.globals().filter(|&global| !self.is_function(global))
    }

    /// Declared and defined functions, in order.
    pub fn functions(&self) -> impl DoubleEndedIterator<Item = Func> {
        self.globals().filter(|&global| self.is_function(global))
    }

    /// The functions that have a body, as a list that stays valid while they are edited.
    pub fn defined_functions(&self) -> Vec<Func> {
        self.globals().filter(|&global| self.entry_block(global).is_some()).collect()
    }

    #[inline]
    pub fn is_function(&self, global: Global) -> bool {
        self.globals[global.index()].is_function
    }

    /// Whether a function has no body, or a variable no initialiser.
    #[inline]
    pub fn is_declaration(&self, global: Global) -> bool {
        self.entry_block(global).is_none() && self.initializer(global).is_none()
    }

    /// What a variable holds, or a function's type.
    #[inline]
    pub fn value_type(&self, global: Global) -> Type {
        self.globals[global.index()].value_type
    }

    pub fn address_space_of(&self, pointer: impl Into<Value>) -> u32 {
        self.address_space(self.type_of(pointer)).unwrap_or(0)
    }

    #[inline]
    pub fn props(&self, global: Global) -> GlobalProps {
        self.globals[global.index()].props
    }

    #[inline]
    pub fn initializer(&self, global: Global) -> Option<Value> {
        self.globals[global.index()].initializer
    }

    pub fn global_span(&self, global: Global) -> Span {
        self.globals[global.index()].span
    }

    /// The constant expressions built on a global's address, inner before outer. Each has its own uses, or none.
    pub fn expressions_on(&self, global: Global) -> &[Const] {
        &self.globals[global.index()].expressions
    }

    /// Whether an instruction uses the global, directly or through a constant expression.
    pub fn is_used_by_code(&self, global: Global) -> bool {
        self.has_uses(global) || self.expressions_on(global).iter().any(|&expr| self.has_uses(expr))
    }

    /// The number that `classify` gives to the function's name. It is worked out once, so that passes can ask which
    /// intrinsic or operation a call is without comparing names. A program must use only one classifier.
    #[inline]
    pub fn cached_class(&self, func: Func, classify: impl FnOnce(&str) -> u32) -> u32 {
        self.globals[func.index()].class.get().unwrap_or_else(|| self.classify(func, classify))
    }

    #[cold]
    fn classify(&self, func: Func, classify: impl FnOnce(&str) -> u32) -> u32 {
        let class = classify(self.name(func));
        self.globals[func.index()].class.set(Some(class));
        class
    }

    pub fn result_type(&self, func: Func) -> Type {
        if let TypeData::Function { result, .. } = self[self.value_type(func)] { result } else { Type::VOID }
    }

    pub fn param_types(&self, func: Func) -> &[Type] {
        if let TypeData::Function { params, .. } = self[self.value_type(func)] { &self[params] } else { &[] }
    }

    pub fn args(&self, func: Func) -> impl ExactSizeIterator<Item = Arg> + Clone + use<> {
        self.globals[func.index()].args.clone().map(Arg::from_index)
    }

    pub fn arg(&self, func: Func, index: usize) -> Value {
        self.args(func).nth(index).expect("the function has that parameter").into()
    }

    pub fn function_of_arg(&self, arg: Arg) -> Func {
        self.args[arg.index()].func
    }

    /// Which of its function's parameters this is.
    pub fn arg_number(&self, arg: Arg) -> usize {
        arg.index() - self.globals[self.function_of_arg(arg).index()].args.start
    }
}

/// Blocks.
impl Module {
    #[inline]
    pub fn entry_block(&self, func: Func) -> Option<Block> {
        self.globals[func.index()].first_block
    }

    #[inline]
    pub fn last_block(&self, func: Func) -> Option<Block> {
        self.globals[func.index()].last_block
    }

    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block.index()].next
    }

    #[inline]
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.blocks[block.index()].prev
    }

    #[inline]
    pub fn blocks(&self, func: Func) -> impl Iterator<Item = Block> + Clone {
        successors(self.entry_block(func), |&block| self.next_block(block))
    }

    #[inline]
    pub fn function_of_block(&self, block: Block) -> Func {
        self.blocks[block.index()].func
    }

    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].first
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block.index()].last
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block).filter(|&last| self.opcode(last).is_terminator())
    }

    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block).take_while(|&inst| self.is_phi(inst))
    }

    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| !self.is_phi(inst))
    }

    /// Every instruction of a function, in layout order.
    #[inline]
    pub fn function_insts(&self, func: Func) -> impl Iterator<Item = Inst> + Clone {
        self.blocks(func).flat_map(|block| self.insts(block))
    }

    /// One for each edge, so a block can come twice.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let operands = self.terminator(block).map_or(&[][..], |terminator| self.operands(terminator));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// One for each edge, newest first, as in LLVM.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        self.users(block).map(|terminator| self.block_of(terminator))
    }
}

/// Instructions.
impl Module {
    #[inline]
    pub fn opcode(&self, inst: Inst) -> Opcode {
        self.insts[inst.index()].opcode
    }

    #[inline]
    pub fn is_phi(&self, inst: Inst) -> bool {
        matches!(self.insts[inst.index()].opcode, Opcode::Phi)
    }

    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst.index()].flags
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let data = &self.insts[inst.index()];
        &self.operands[data.start as usize..][..data.len as usize]
    }

    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.operands(inst)[index]
    }

    /// The function that `inst` calls, if it is a call.
    #[inline]
    pub fn callee(&self, inst: Inst) -> Option<Func> {
        let is_call = matches!(self.insts[inst.index()].opcode, Opcode::Call(_));
        if is_call { self.operands(inst).last()?.as_global() } else { None }
    }

    /// The arguments of a call.
    #[inline]
    pub fn call_args(&self, call: Inst) -> &[Value] {
        self.operands(call).split_last().map_or(&[], |(_, args)| args)
    }

    /// The token in a call's `"convergencectrl"` bundle.
    pub fn convergence_token(&self, call: Inst) -> Option<Value> {
        self.call_args(call).last().copied().filter(|&last| self.type_of(last) == Type::TOKEN)
    }

    /// The values of a phi, each with the block that it comes from.
    #[inline]
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + Clone {
        let slots = &self.uses[self.insts[phi.index()].start as usize..];
        self.operands(phi).iter().zip(slots).filter_map(|(&value, slot)| Some((value, slot.incoming?)))
    }

    pub fn incoming_from(&self, phi: Inst, block: Block) -> Option<Value> {
        self.incoming(phi).find(|&(_, from)| from == block).map(|(value, _)| value)
    }

    /// The block of an instruction that has not been erased.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst.index()].block.expect("the instruction is in a block")
    }

    #[inline]
    pub fn function_of(&self, inst: Inst) -> Func {
        self.function_of_block(self.block_of(inst))
    }

    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].next
    }

    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst.index()].prev
    }

    /// Whether `first` is before `second` in their block. Constant time, but for the first call after an insertion.
    pub fn comes_before(&self, first: Inst, second: Inst) -> bool {
        let block = self.block_of(first);
        if !self.blocks[block.index()].numbered.replace(true) {
            self.insts(block).zip(0..).for_each(|(inst, position)| self.insts[inst.index()].position.set(position));
        }
        self.insts[first.index()].position < self.insts[second.index()].position
    }

    #[inline]
    pub fn origin(&self, inst: Inst) -> Origin {
        self.origins[inst.index()]
    }

    #[inline]
    pub fn span(&self, inst: Inst) -> Span {
        self.origins[inst.index()].span
    }

    /// An error in the input, at an instruction.
    #[cold]
    pub fn error_at(&self, inst: Inst, code: &'static str, message: impl Into<String>) -> Diagnostic {
        self.blame(inst, Diagnostic::error(code, Span::NONE, message))
    }

    /// A valid instruction that we cannot compile.
    #[cold]
    pub fn unsupported_at(&self, inst: Inst, message: impl Into<String>) -> Diagnostic {
        self.blame(inst, Diagnostic::unsupported(Span::NONE, message))
    }

    /// The error for a pass that is about to expand `inst`, if the module, with `extra` more, has grown too large.
    #[inline]
    pub fn growth_error(&self, inst: Inst, extra: usize) -> Option<Diagnostic> {
        let message = || format!("lowering this makes more than the limit of {INSTRUCTIONS} instructions");
        (self.inst_count() + extra > INSTRUCTIONS).then(|| self.blame(inst, Diagnostic::limit(Span::NONE, message())))
    }

    /// Ties a diagnostic to an instruction. A diagnostic with no span gets the instruction's, or its function's.
    #[cold]
    pub fn blame(&self, inst: Inst, diagnostic: Diagnostic) -> Diagnostic {
        let function = self.insts[inst.index()].block.map(|block| self.global_span(self.function_of_block(block)));
        let span = diagnostic.span.or(self.span(inst)).or(function.unwrap_or_default());
        Diagnostic { span, inst: Some(inst.index() as u32), ..diagnostic }
    }

    /// A walk over a function's instructions that borrows nothing, so that they can be edited on the way.
    pub fn walk(&self, func: Func) -> Walk {
        let block = self.entry_block(func);
        Walk { block, next: block.and_then(|block| self.first_inst(block)) }
    }
}

/// Values and their uses.
impl Module {
    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        match value.into() {
            Value::Inst(inst) => self.insts[inst.index()].ty,
            Value::Arg(arg) => self.args[arg.index()].ty,
            Value::Const(constant) => self.constants.items[constant.index()].0,
            Value::Global(global) => self.globals[global.index()].pointer_type,
            Value::Block(_) => Type::LABEL,
            Value::Metadata(_) => Type::METADATA,
        }
    }

    #[inline]
    pub fn is_erased(&self, value: impl Into<Value>) -> bool {
        match value.into() {
            Value::Inst(inst) => self.insts[inst.index()].block.is_none(),
            Value::Block(block) => self.blocks[block.index()].erased,
            Value::Global(global) => self.globals[global.index()].erased,
            Value::Arg(_) | Value::Const(_) | Value::Metadata(_) => false,
        }
    }

    /// The operand slots that hold a value, newest first, as in LLVM. Of the constants, only expressions have uses.
    #[inline]
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> + Clone {
        successors(self.first_use(value.into()), |slot| self.uses[slot.index()].next)
    }

    /// The instruction of each use, so one can come twice.
    #[inline]
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> + Clone {
        self.uses(value).map(|slot| self.user(slot))
    }

    #[inline]
    pub fn has_uses(&self, value: impl Into<Value>) -> bool {
        self.first_use(value.into()).is_some()
    }

    /// The user of a value that has exactly one use.
    #[inline]
    pub fn only_user(&self, value: impl Into<Value>) -> Option<Inst> {
        let slot = self.uses[self.first_use(value.into())?.index()];
        slot.next.is_none().then_some(slot.user)
    }

    #[inline]
    pub fn user(&self, slot: Use) -> Inst {
        self.uses[slot.index()].user
    }

    /// Which operand of its user the slot is.
    #[inline]
    pub fn operand_number(&self, slot: Use) -> usize {
        slot.index() - self.insts[self.user(slot).index()].start as usize
    }

    /// The block in which the value is needed: the user's, or for a phi the incoming one.
    #[inline]
    pub fn block_of_use(&self, slot: Use) -> Block {
        self.uses[slot.index()].incoming.unwrap_or_else(|| self.block_of(self.user(slot)))
    }

    #[inline]
    pub(crate) fn first_use(&self, value: Value) -> Option<Use> {
        match value {
            Value::Inst(inst) => self.insts[inst.index()].first_use,
            Value::Arg(arg) => self.args[arg.index()].first_use,
            Value::Block(block) => self.blocks[block.index()].first_use,
            Value::Global(global) => self.globals[global.index()].first_use,
            Value::Const(constant) => *self.expression_uses.get(&constant)?,
            Value::Metadata(_) => None,
        }
    }
}

/// Visits instructions in layout order. It looks one ahead, so what is built around the current instruction is not
/// visited, and any instruction may be erased on the way. Blocks must stay.
pub struct Walk {
    block: Option<Block>,
    next: Option<Inst>,
}

impl Walk {
    #[inline]
    pub fn next(&mut self, module: &Module) -> Option<Inst> {
        loop {
            let Some(inst) = self.next else {
                self.block = module.next_block(self.block?);
                self.next = module.first_inst(self.block?);
                continue;
            };
            // An erased instruction still points at what followed it.
            self.next = module.next_inst(inst);
            if !module.is_erased(inst) {
                self.block = Some(module.block_of(inst));
                return Some(inst);
            }
        }
    }
}
