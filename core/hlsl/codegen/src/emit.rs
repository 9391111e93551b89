//! Making instructions at the cursor: blocks, calls of intrinsics, and vector shuffling that folds as it goes.
//!
//! A value of one lane is always a scalar.

use diagnostics::Span;
use dxil::intrinsics::Intrinsic;
use dxil::ops::Op;
use hlsl_sema::hir::Swizzle;
use ir::{Block, Builder, Flags, Func, Inst, Module, Position, Type, Value, View};
use smallvec::SmallVec;

pub type Values = SmallVec<[Value; 16]>;

/// How many instructions are looked through to find a lane.
const LANE_SEARCH: usize = 24;

/// Writes IR. It knows nothing of the program, so whatever needs only values is a method of this.
pub struct Emitter {
    pub module: Module,
    /// Where the instructions that are made next are from.
    pub span: Span,
    pub cursor: Cursor,
    /// `-Gis`: no fast-math anywhere.
    ieee_strict: bool,
}

/// Where the next instruction goes.
pub struct Cursor {
    pub func: Func,
    pub block: Block,
    /// Whether `block` still lacks its terminator.
    pub is_reachable: bool,
    /// The last `alloca` and the last handle at the top of the entry block.
    pub prologue: [Option<Inst>; 2],
}

impl Cursor {
    pub fn new(func: Func, block: Block) -> Cursor {
        Cursor { func, block, is_reachable: true, prologue: [None; 2] }
    }
}

impl Emitter {
    pub fn new(module: Module, ieee_strict: bool) -> Emitter {
        // Nothing is built before a function's definition has set a real cursor.
        let cursor = Cursor::new(Func::from_index(0), Block::from_index(0));
        Emitter { module, span: Span::NONE, cursor, ieee_strict }
    }

    /// A builder at the cursor.
    pub fn b(&mut self) -> Builder<'_> {
        let mut builder = self.module.build_at_end(self.cursor.block, self.span);
        if !self.ieee_strict {
            builder.set_fast_math(Flags::FAST);
        }
        builder
    }

    pub fn int(&mut self, value: u32) -> Value {
        self.module.const_i32(value)
    }

    pub fn byte(&mut self, value: u8) -> Value {
        self.module.const_bits(Type::I8, value.into())
    }

    /// A floating-point constant with the type of `like`.
    pub fn float_like(&mut self, like: Value, value: f64) -> Value {
        self.module.const_float(self.module.type_of(like), value)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: Type, args: &[Value]) -> Value {
        let call = intrinsic.call(&mut self.b(), result, args);
        // Under -Gis everything is precise, and a call says so only through its fence.
        let gives_floats = self.module.scalar_type(result).is_float();
        if self.ieee_strict && gives_floats && intrinsic != Intrinsic::ArithmeticFence {
            self.make_precise(call)
        } else {
            call
        }
    }

    /// Calls an intrinsic whose result has the type of its first argument.
    pub fn apply(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.intrinsic(intrinsic, self.module.type_of(args[0]), args)
    }

    /// Calls the intrinsic for a DXIL operation on scalars. `overload` matters only to one that has overloads.
    pub fn op(&mut self, op: Op, overload: Type, args: &[Value]) -> Value {
        let result = op.intrinsic_result(&mut self.module, overload);
        let (intrinsic, args) = Intrinsic::for_op(&mut self.module, op, result, args);
        self.intrinsic(intrinsic, result, &args)
    }

    /// The first `count` fields of a struct, as a vector.
    pub fn fields_as_vector(&mut self, record: Value, count: u32) -> Value {
        let lanes: Values = (0..count).map(|field| self.b().extract_value(record, &[field])).collect();
        self.vector(&lanes)
    }

    pub fn block(&mut self, name: &str) -> Block {
        self.module.add_block(self.cursor.func, name)
    }

    /// Goes on in `block`, falling into it from the code so far.
    pub fn begin(&mut self, block: Block) {
        self.jump(block);
        self.module.move_block_to_end(block);
        self.cursor.block = block;
        self.cursor.is_reachable = true;
    }

    /// Like [`Emitter::begin`], but drops a block that nothing leads to.
    pub fn begin_if_reached(&mut self, block: Block) {
        if self.cursor.is_reachable || self.module.has_uses(block) {
            self.begin(block);
        } else {
            self.module.erase_blocks(&[block]);
        }
    }

    /// Gives code that follows a terminator a block to stand in.
    pub fn begin_unreachable(&mut self) {
        let block = self.block("unreachable");
        self.cursor.is_reachable = false;
        self.begin(block);
    }

    pub fn jump(&mut self, target: Block) {
        if std::mem::take(&mut self.cursor.is_reachable) {
            self.b().jump(target);
        }
    }

    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.cursor.is_reachable = false;
        self.b().branch(condition, if_true, if_false)
    }

    pub fn branch_or_jump(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        let Some(holds) = self.module.int_value(condition) else { return self.branch(condition, if_true, if_false) };
        self.cursor.is_reachable = false;
        self.b().jump(if holds != 0 { if_true } else { if_false })
    }

    pub fn alloca(&mut self, ty: Type, name: &str) -> Value {
        let pointer = self.after(self.cursor.prologue[0]).named(name).alloca(ty);
        self.cursor.prologue[0] = pointer.as_inst();
        pointer
    }

    /// A builder in the entry block, after `last` or else at the top.
    pub fn after(&mut self, last: Option<Inst>) -> Builder<'_> {
        let entry = self.module.entry_block(self.cursor.func).expect("the function is being defined");
        let next = last.map_or(self.module.first_inst(entry), |last| self.module.next_inst(last));
        self.module.build_at(next.map_or(Position::End(entry), Position::Before), self.span)
    }

    pub fn lane_count(&self, value: Value) -> u32 {
        self.module.vector_len(self.module.type_of(value)).unwrap_or(1)
    }

    pub fn lane(&mut self, mut vector: Value, mut lane: u32) -> Value {
        if !self.module.is_vector(self.module.type_of(vector)) {
            return vector;
        }
        for _ in 0..LANE_SEARCH {
            match self.module.definition(vector) {
                Some(View::InsertElement { vector: rest, element, index }) => match self.module.int_value(index) {
                    Some(index) if index == u64::from(lane) => return element,
                    Some(_) => vector = rest,
                    None => break,
                },
                Some(View::ShuffleVector { left, right, mask }) => {
                    let (Some(source), count) = (self.module.mask_lane(mask, lane), self.lane_count(left)) else {
                        break;
                    };
                    (vector, lane) = if source < count { (left, source) } else { (right, source - count) };
                }
                _ => break,
            }
        }
        let constant = vector.as_const().and_then(|_| self.module.const_member(vector, lane));
        constant.unwrap_or_else(|| self.b().extract_lane(vector, lane))
    }

    pub fn lanes(&mut self, value: Value) -> Values {
        (0..self.lane_count(value)).map(|lane| self.lane(value, lane)).collect()
    }

    /// The lanes of `value`, followed by undefined ones up to `count`.
    pub fn padded_lanes(&mut self, value: Value, count: usize) -> Values {
        let mut lanes = self.lanes(value);
        lanes.resize(count, self.module.undef(self.module.type_of(lanes[0])));
        lanes
    }

    /// Applies `each` to every lane.
    pub fn map_lanes(&mut self, value: Value, each: &mut dyn FnMut(&mut Self, Value) -> Value) -> Value {
        let lanes: Values = self.lanes(value).into_iter().map(|lane| each(self, lane)).collect();
        self.vector(&lanes)
    }

    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        if let [only] = *lanes {
            return only;
        }
        let poison = self.module.poison(self.module.type_of(lanes[0]));
        let constants: Values = lanes.iter().map(|&lane| if lane.is_constant() { lane } else { poison }).collect();
        let start = self.module.const_vector(&constants);
        let b = &mut self.b();
        let others = lanes.iter().zip(0..).filter(|(lane, _)| !lane.is_constant());
        others.fold(start, |vector, (&element, lane)| b.insert_lane(vector, element, lane))
    }

    pub fn splat(&mut self, scalar: Value, count: u32) -> Value {
        if count == 1 {
            return scalar;
        }
        if scalar.is_constant() {
            return self.module.const_splat(scalar, count);
        }
        let ty = self.module.vector_type(self.module.type_of(scalar), count);
        let poison = self.module.poison(ty);
        let first = self.b().named("splat.insert").insert_lane(poison, scalar, 0);
        self.b().named("splat").shuffle(first, poison, &[Some(0); 16][..count as usize])
    }

    pub fn swizzle(&mut self, value: Value, numbers: Swizzle) -> Value {
        let count = self.lane_count(value);
        let mask: SmallVec<[Option<u32>; 16]> = numbers.elements().map(|number| Some(number.into())).collect();
        if mask.iter().copied().eq((0..count).map(Some)) {
            value
        } else if count == 1 {
            self.splat(value, mask.len() as u32)
        } else if mask.len() == 1 || value.is_constant() {
            let lanes: Values = numbers.elements().map(|number| self.lane(value, number.into())).collect();
            self.vector(&lanes)
        } else {
            let poison = self.module.poison(self.module.type_of(value));
            self.b().shuffle(value, poison, &mask)
        }
    }

    /// Some lanes of up to four values of one type, numbered as if those were joined.
    pub fn swizzle_joined(&mut self, parts: &[Value], numbers: Swizzle) -> Value {
        let length = self.lane_count(parts[0]);
        if let [only] = *parts {
            return self.swizzle(only, numbers);
        }
        if length == 1 || numbers.count() == 1 {
            let lane = |number: u8| self.lane(parts[usize::from(number) / length as usize], u32::from(number) % length);
            let lanes: Values = numbers.elements().map(lane).collect();
            return self.vector(&lanes);
        }
        let mut halves = [parts[0], parts[1]];
        if let Some(&third) = parts.get(2) {
            let both: SmallVec<[Option<u32>; 8]> = (0..2 * length).map(Some).collect();
            let pairs = [halves, [third, parts[parts.len() - 1]]];
            halves = pairs.map(|[left, right]| self.b().shuffle(left, right, &both));
        }
        let mask: SmallVec<[Option<u32>; 16]> = numbers.elements().map(|number| Some(number.into())).collect();
        self.b().shuffle(halves[0], halves[1], &mask)
    }

    /// The lanes with these indices, which need not be constants.
    pub fn lanes_at(&mut self, value: Value, indices: &[Value]) -> Value {
        let lane = |&index: &Value| match self.module.int_value(index) {
            _ if self.lane_count(value) == 1 => value,
            Some(index) => self.lane(value, index as u32),
            None => self.b().extract_element(value, index),
        };
        let lanes: Values = indices.iter().map(lane).collect();
        self.vector(&lanes)
    }

    /// `old` with the lanes of `new` at these indices.
    pub fn replace_lanes(&mut self, mut old: Value, indices: &[Value], new: Value) -> Value {
        if self.lane_count(old) == 1 {
            return self.lane(new, 0);
        }
        for (&index, lane) in indices.iter().zip(0..) {
            let element = self.lane(new, lane);
            old = self.b().insert_element(old, element, index);
        }
        old
    }

    /// Marks a value so that nothing that feeds it is computed with fast-math.
    pub fn make_precise(&mut self, value: Value) -> Value {
        let ty = self.module.type_of(value);
        match self.module.scalar_type(ty) {
            _ if value.is_constant() => value,
            scalar if scalar.is_float() => self.intrinsic(Intrinsic::ArithmeticFence, ty, &[value]),
            scalar if self.module.is_int(scalar) => self.intrinsic(Intrinsic::PreciseInt, ty, &[value]),
            _ => value,
        }
    }

    /// HLSL lets a resource pass for one that differs in `unorm` or `globallycoherent`, which handle types tell apart.
    pub fn retype_handle(&mut self, value: Value, ty: Type) -> Value {
        if self.module.type_of(value) == ty { value } else { self.intrinsic(Intrinsic::CastHandle, ty, &[value]) }
    }
}
