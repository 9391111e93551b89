//! The only maker of instructions. It cannot be had without an origin, so the link to the source survives every pass.

use std::ops::{Deref, DerefMut};

use diagnostics::Span;
use smallvec::SmallVec;

use crate::debug::Location;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Inst),
    End(Block),
}

/// Builds exactly what it is asked to, with no folding. It dereferences to the module, for types and constants.
pub struct Builder<'m> {
    module: &'m mut Module,
    position: Position,
    location: Location,
    from: Option<Inst>,
    fast_math: Flags,
    next_flags: Flags,
    next_name: Option<Symbol>,
}

impl Module {
    /// Builds new code for a span of the source.
    #[inline]
    pub fn build_at(&mut self, position: Position, span: Span) -> Builder<'_> {
        let none = Flags::empty();
        let location = Location { span, scope: self.debug_info().and_then(|debug| debug.current_scope) };
        Builder { module: self, position, location, from: None, fast_math: none, next_flags: none, next_name: None }
    }

    #[inline]
    pub fn build_at_end(&mut self, block: Block, span: Span) -> Builder<'_> {
        self.build_at(Position::End(block), span)
    }

    /// Builds at any position, with the span and ancestry of `origin`.
    #[inline]
    pub fn build_from(&mut self, position: Position, origin: Inst) -> Builder<'_> {
        let location = self.location(origin);
        Builder { from: Some(origin), location, ..self.build_at(position, location.span) }
    }

    #[inline]
    pub fn build_before(&mut self, inst: Inst) -> Builder<'_> {
        self.build_from(Position::Before(inst), inst)
    }

    /// Builds just after `inst`, or for a phi after all the phis of its block.
    pub fn build_after(&mut self, inst: Inst) -> Builder<'_> {
        let next =
            std::iter::successors(self.next_inst(inst), |&next| self.next_inst(next)).find(|&next| !self.is_phi(next));
        self.build_from(next.map_or(Position::End(self.block_of(inst)), Position::Before), inst)
    }

    /// Builds where a use needs its value: before the user, or for a phi at the end of the incoming block.
    pub fn build_for_use(&mut self, slot: Use) -> Builder<'_> {
        let user = self.user(slot);
        let before = if self.is_phi(user) { self.terminator(self.block_of_use(slot)) } else { Some(user) };
        self.build_from(before.map_or(Position::End(self.block_of_use(slot)), Position::Before), user)
    }

    /// The position before everything in a block, which is where phis and allocas go.
    pub fn start_of(&self, block: Block) -> Position {
        self.first_inst(block).map_or(Position::End(block), Position::Before)
    }
}

impl Deref for Builder<'_> {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        self.module
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Module {
        self.module
    }
}

macro_rules! binary_builders {
    ($($method:ident $op:ident,)*) => {$(
        #[inline]
        pub fn $method(&mut self, left: Value, right: Value) -> Value {
            self.binary(BinaryOp::$op, left, right)
        }
    )*};
}

impl Builder<'_> {
    pub fn position(&self) -> Position {
        self.position
    }

    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// Gives these fast-math flags to all later floating-point arithmetic, comparisons and calls.
    #[inline]
    pub fn set_fast_math(&mut self, flags: Flags) -> &mut Self {
        self.fast_math = flags & Flags::FAST;
        self
    }

    /// Adds flags to the next instruction.
    #[inline]
    pub fn with_flags(&mut self, flags: Flags) -> &mut Self {
        self.next_flags |= flags;
        self
    }

    /// Names the next instruction.
    #[inline]
    pub fn named(&mut self, name: &str) -> &mut Self {
        if !name.is_empty() && self.keeps_local_names() {
            self.next_name = Some(self.module.symbol(name));
        }
        self
    }

    /// Any instruction. The other methods work out the type.
    pub fn inst(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Inst {
        let mut flags = std::mem::take(&mut self.next_flags);
        if !self.fast_math.is_empty() {
            flags |= match opcode {
                Opcode::FCmp(_) | Opcode::FNeg => self.fast_math,
                Opcode::Binary(_) | Opcode::Call(_) if self.scalar_type(ty).is_float() => self.fast_math,
                _ => Flags::empty(),
            };
        }
        let inst = self.module.make_inst(opcode, flags, ty, operands, self.location, self.from);
        self.module.link_inst(inst, self.position);
        if let Some(name) = self.next_name.take().filter(|_| ty != Type::VOID) {
            self.module.claim_name(inst.into(), name);
        }
        inst
    }

    /// The opcode, flags and attachments of `original`, with another type and operands, and with `original` as its
    /// origin. It gets no name. A phi is copied with no operands, and filled by [`Module::add_incoming`].
    pub fn copy(&mut self, original: Inst, ty: Type, operands: &[Value]) -> Inst {
        let location = Some(self.module.location(original)).filter(|own| !own.span.is_none()).unwrap_or(self.location);
        let inst =
            self.module.make_inst(self.opcode(original), self.flags(original), ty, operands, location, Some(original));
        self.module.link_inst(inst, self.position);
        self.module.copy_attachments(original, inst);
        inst
    }

    #[inline]
    fn value(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.inst(opcode, ty, operands).into()
    }

    pub fn ret(&mut self, value: Option<Value>) -> Inst {
        self.inst(Opcode::Ret, Type::VOID, value.as_slice())
    }

    pub fn jump(&mut self, target: Block) -> Inst {
        self.inst(Opcode::Br, Type::VOID, &[target.into()])
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.inst(Opcode::Br, Type::VOID, &[condition, if_true.into(), if_false.into()])
    }

    /// A switch with no cases: see [`Module::add_case`].
    pub fn switch(&mut self, value: Value, default: Block) -> Inst {
        self.inst(Opcode::Switch, Type::VOID, &[value, default.into()])
    }

    pub fn unreachable(&mut self) -> Inst {
        self.inst(Opcode::Unreachable, Type::VOID, &[])
    }

    pub fn fneg(&mut self, operand: Value) -> Value {
        self.value(Opcode::FNeg, self.type_of(operand), &[operand])
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(Opcode::Binary(op), self.type_of(left), &[left, right])
    }

    binary_builders! {
        add Add, sub Sub, mul Mul, udiv UDiv, urem URem, shl Shl, lshr LShr, ashr AShr, and And, or Or, xor Xor,
        fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv,
    }

    pub fn not(&mut self, operand: Value) -> Value {
        let ones = self.module.const_int(self.module.type_of(operand), -1);
        self.xor(operand, ones)
    }

    /// A cast, or `operand` itself if it has the type already.
    pub fn cast(&mut self, op: CastOp, operand: Value, ty: Type) -> Value {
        if self.type_of(operand) == ty {
            self.next_name = None;
            self.next_flags = Flags::empty();
            return operand;
        }
        self.value(Opcode::Cast(op), ty, &[operand])
    }

    /// Truncates or extends an integer to `ty`, as needed.
    pub fn resize_int(&mut self, operand: Value, ty: Type, signed: bool) -> Value {
        let width = |ty| self.bit_width(self.scalar_type(ty));
        let widen = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if width(ty) < width(self.type_of(operand)) { CastOp::Trunc } else { widen }, operand, ty)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.compare(Opcode::ICmp(predicate), left, right)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.compare(Opcode::FCmp(predicate), left, right)
    }

    fn compare(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        let ty = self.module.with_scalar_type(self.module.type_of(left), Type::I1);
        self.value(opcode, ty, &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Opcode::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// A phi; [`Module::add_incoming`] can add more entries.
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let phi = self.inst(Opcode::Phi, ty, &[]);
        incoming.iter().for_each(|&(value, from)| self.module.add_incoming(phi, value, from));
        phi
    }

    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        self.value(Opcode::ExtractElement, self.scalar_type(self.type_of(vector)), &[vector, index])
    }

    /// `extractelement` with a constant `i32` index.
    pub fn extract_lane(&mut self, vector: Value, lane: u32) -> Value {
        let index = self.const_i32(lane);
        self.extract_element(vector, index)
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.value(Opcode::InsertElement, self.type_of(vector), &[vector, element, index])
    }

    /// `insertelement` with a constant `i32` index.
    pub fn insert_lane(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let index = self.const_i32(lane);
        self.insert_element(vector, element, index)
    }

    /// A vector of the elements, by a chain of `insertelement` on poison.
    pub fn vector(&mut self, elements: &[Value]) -> Value {
        let ty = self.module.vector_type(self.module.type_of(elements[0]), elements.len() as u32);
        let empty = self.poison(ty);
        elements.iter().zip(0..).fold(empty, |vector, (&element, lane)| self.insert_lane(vector, element, lane))
    }

    /// A lane that is `None` is poison.
    pub fn shuffle(&mut self, left: Value, right: Value, lanes: &[Option<u32>]) -> Value {
        let lane = |lane: &Option<u32>| match *lane {
            Some(lane) => self.module.const_i32(lane),
            None => self.module.poison(Type::I32),
        };
        let lanes: SmallVec<[Value; 16]> = lanes.iter().map(lane).collect();
        let mask = self.const_vector(&lanes);
        let ty = self.module.vector_type(self.module.scalar_type(self.module.type_of(left)), lanes.len() as u32);
        self.value(Opcode::ShuffleVector, ty, &[left, right, mask])
    }

    pub fn extract_value(&mut self, aggregate: Value, indices: &[u32]) -> Value {
        let ty = indices.iter().try_fold(self.type_of(aggregate), |ty, &index| self.member_type(ty, index));
        let indices = self.number_list(indices);
        self.value(Opcode::ExtractValue(indices), ty.expect("the indices fit the aggregate"), &[aggregate])
    }

    pub fn insert_value(&mut self, aggregate: Value, element: Value, indices: &[u32]) -> Value {
        let indices = self.number_list(indices);
        self.value(Opcode::InsertValue(indices), self.type_of(aggregate), &[aggregate, element])
    }

    /// With the type's own alignment, as are loads and stores. Use [`Builder::inst`] for another.
    pub fn alloca(&mut self, allocated: Type) -> Value {
        let ty = self.pointer_to(allocated, 0);
        self.value(Opcode::Alloca { allocated, align: self.align_of(allocated) }, ty, &[])
    }

    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.value(Opcode::Load(self.align_of(ty)), ty, &[pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value) -> Inst {
        self.inst(Opcode::Store(self.align_of(self.type_of(value))), Type::VOID, &[value, pointer])
    }

    pub fn gep(&mut self, source: Type, pointer: Value, indices: &[Value]) -> Value {
        let ty = self.gep_type(source, pointer, indices);
        let operands: SmallVec<[Value; 6]> = std::iter::once(pointer).chain(indices.iter().copied()).collect();
        self.value(Opcode::Gep { source }, ty, &operands)
    }

    /// `getelementptr inbounds source, pointer, i32 0, index`
    pub fn member_pointer(&mut self, source: Type, pointer: Value, index: Value) -> Value {
        let zero = self.const_i32(0);
        self.with_flags(Flags::INBOUNDS).gep(source, pointer, &[zero, index])
    }

    /// Sequentially consistent, as is `cmpxchg`: DXIL has no other ordering.
    pub fn atomic_rmw(&mut self, op: RmwOp, pointer: Value, value: Value) -> Value {
        let ty = self.type_of(value);
        let opcode = Opcode::AtomicRmw { op, ordering: Ordering::SeqCst, align: self.align_of(ty) };
        self.value(opcode, ty, &[pointer, value])
    }

    /// Gives `{ old value, i1 }`.
    pub fn cmpxchg(&mut self, pointer: Value, expected: Value, replacement: Value) -> Value {
        let ty = self.type_of(expected);
        let opcode = Opcode::CmpXchg { success: Ordering::SeqCst, failure: Ordering::SeqCst, align: self.align_of(ty) };
        let pair = self.struct_type(&[ty, Type::I1], false);
        self.value(opcode, pair, &[pointer, expected, replacement])
    }

    /// A call. The value of one that returns `void` is only a name for the instruction.
    pub fn call(&mut self, callee: Func, args: &[Value]) -> Value {
        let mut operands = SmallVec::<[Value; 16]>::from_slice(args);
        operands.push(callee.into());
        self.value(Opcode::Call(AttrList::EMPTY), self.result_type(callee), &operands)
    }
}
