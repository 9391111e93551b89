//! How each kind of instruction is taken apart.

use dxil::intrinsics::Intrinsic;
use ir::{Align, AttrList, Builder, CastOp, Flags, Func, Inst, IntPredicate, Opcode, Type, Value, View};
use smallvec::SmallVec;

use super::bitcast::regroup;
use super::{Lanes, Scalarizer, Source};

impl Scalarizer<'_> {
    pub(super) fn visit(&mut self, inst: Inst) {
        let opcode = self.module.opcode(inst);
        let ty = self.module.type_of(inst);
        let width = self.width(ty);
        match opcode {
            Opcode::ExtractElement => self.extract(inst),
            Opcode::Store(align) if self.splits_memory => self.store(inst, align),
            Opcode::Cast(CastOp::Bitcast) if width != self.width(self.operand_type(inst)) => self.bitcast(inst),
            _ if width == 0 => {}
            Opcode::Call(_) => self.call(inst),
            _ if !self.module.is_vector(ty) => {}
            Opcode::ExtractValue(_) if !self.is_split_call(self.module.operand(inst, 0)) => {}
            Opcode::Load(align) if self.splits_memory => self.load(inst, align),
            Opcode::Load(_) | Opcode::Gep { .. } => {}
            Opcode::InsertElement => self.insert(inst),
            Opcode::ShuffleVector => self.shuffle(inst),
            _ => self.each_lane(inst, self.module.scalar_type(ty), None),
        }
    }

    fn operand_type(&self, inst: Inst) -> Type {
        self.module.type_of(self.module.operand(inst, 0))
    }

    fn is_split_call(&self, value: Value) -> bool {
        value.as_inst().is_some_and(|call| self.module.callee(call).is_some() && self.inst_runs[call.index()].is_some())
    }

    /// A copy of `inst` for each lane, on that lane of each vector operand. Phis get their operands later.
    fn each_lane(&mut self, inst: Inst, ty: Type, callee: Option<Func>) {
        let count = if self.module.is_phi(inst) { 0 } else { self.module.operands(inst).len() };
        let mut sources: SmallVec<[Source; 4]> =
            (0..count).map(|index| self.source(self.module.operand(inst, index), inst)).collect();
        if let (Some(callee), Some(last)) = (callee, sources.last_mut()) {
            last.value = callee.into();
        }
        let mut lanes = Lanes::new();
        for lane in 0..self.width(self.module.type_of(inst)) {
            let operands: SmallVec<[Value; 4]> = sources.iter().map(|&source| self.lane(source, lane, inst)).collect();
            let copy = self.module.build_before(inst).copy(inst, ty, &operands);
            if callee.is_some() {
                self.module.set_opcode(copy, Opcode::Call(AttrList::EMPTY));
                self.module.set_flags(copy, self.module.flags(inst) & Flags::FAST);
            }
            match self.module.view(copy) {
                View::ExtractValue { indices: &[field], .. } => {
                    self.module.derive_name(copy.into(), inst.into(), format_args!(".elem{field}"))
                }
                _ => self.module.derive_name(copy.into(), inst.into(), format_args!(".i{lane}")),
            }
            lanes.push(copy.into());
        }
        self.define(inst, &lanes);
    }

    fn call(&mut self, call: Inst) {
        let module = &mut *self.module;
        let Some((callee, intrinsic)) = module.callee(call).zip(Intrinsic::of(module, call)) else { return };
        let ty = module.type_of(call);
        if !intrinsic.is_elementwise() {
            return;
        }
        let scalar_callee = *self.scalar_callees[callee.index()].get_or_insert_with(|| {
            let scalars =
                |types: &[Type]| types.iter().map(|&ty| module.scalar_type(ty)).collect::<SmallVec<[Type; 8]>>();
            let params = scalars(module.param_types(callee));
            let fields = scalars(module.fields(ty));
            let result = if fields.is_empty() { module.scalar_type(ty) } else { module.struct_type(&fields, false) };
            intrinsic.declare(module, result, &params)
        });
        self.each_lane(call, self.module.result_type(scalar_callee), Some(scalar_callee));
    }

    fn extract(&mut self, inst: Inst) {
        let vector = self.module.operand(inst, 0);
        let index = self.module.operand(inst, 1);
        let ty = self.module.type_of(inst);
        let element = match self.module.int_value(index) {
            Some(lane) if lane < self.width(self.module.type_of(vector)).into() => {
                let source = self.source(vector, inst);
                self.lane(source, lane as u32, inst)
            }
            Some(_) => self.module.poison(ty),
            None => {
                let lanes = self.all_lanes(vector, inst);
                let b = &mut self.module.build_before(inst);
                (1..lanes.len()).fold(lanes[0], |others, lane| select_if_lane(b, index, lane, lanes[lane], others))
            }
        };
        self.module.replace_and_erase(inst, element);
    }

    fn insert(&mut self, inst: Inst) {
        let [vector, element, index] = [0, 1, 2].map(|operand| self.module.operand(inst, operand));
        let source = self.source(vector, inst);
        let known_lane = self.module.int_value(index);
        let mut lanes = Lanes::new();
        for lane in 0..self.width(self.module.type_of(inst)) {
            let kept = if known_lane == Some(lane.into()) { element } else { self.lane(source, lane, inst) };
            lanes.push(match known_lane {
                Some(_) => kept,
                None => select_if_lane(&mut self.module.build_before(inst), index, lane as usize, element, kept),
            });
        }
        self.define(inst, &lanes);
    }

    fn shuffle(&mut self, inst: Inst) {
        let [left, right, mask] = [0, 1, 2].map(|operand| self.module.operand(inst, operand));
        let ty = self.module.type_of(inst);
        let left_width = self.width(self.module.type_of(left));
        let left = self.source(left, inst);
        let right = self.source(right, inst);
        let lanes: Lanes = (0..self.width(ty))
            .map(|lane| match self.module.mask_lane(mask, lane) {
                Some(from) if from < left_width => self.lane(left, from, inst),
                Some(from) => self.lane(right, from - left_width, inst),
                None => self.module.poison(self.module.scalar_type(ty)),
            })
            .collect();
        self.define(inst, &lanes);
    }

    /// A bitcast that changes the number of elements.
    fn bitcast(&mut self, inst: Inst) {
        let ty = self.module.type_of(inst);
        let from = self.all_lanes(self.module.operand(inst, 0), inst);
        let element = self.module.scalar_type(ty);
        let Some(lanes) = regroup(&mut self.module.build_before(inst), &from, element) else { return };
        if self.module.is_vector(ty) {
            self.define(inst, &lanes)
        } else {
            self.module.replace_and_erase(inst, lanes[0])
        }
    }

    fn load(&mut self, inst: Inst, align: Align) {
        let ty = self.module.type_of(inst);
        let pointer = self.module.operand(inst, 0);
        let element = self.module.scalar_type(ty);
        let width = self.width(ty);
        let b = &mut self.module.build_before(inst);
        let lanes = match packed_type(b, ty) {
            Some(packed) => {
                let bits = b.copy(inst, packed, &[pointer]);
                regroup(b, &[bits.into()], element)
            }
            None => Some(Lanes::from_iter((0..width).map(|lane| {
                let (pointer, align) = lane_pointer(b, pointer, align, element, lane);
                let load = b.copy(inst, element, &[pointer]);
                b.set_opcode(load, Opcode::Load(align));
                b.derive_name(load.into(), inst.into(), format_args!(".i{lane}"));
                load.into()
            }))),
        };
        lanes.into_iter().for_each(|lanes| self.define(inst, &lanes));
    }

    fn store(&mut self, inst: Inst, align: Align) {
        let vector = self.module.operand(inst, 0);
        let pointer = self.module.operand(inst, 1);
        let ty = self.module.type_of(vector);
        let Some(width) = self.module.vector_len(ty) else { return };
        if let Some(packed) = packed_type(&mut self.module.build_before(inst), ty) {
            let lanes = self.all_lanes(vector, inst);
            let bits = regroup(&mut self.module.build_before(inst), &lanes, packed);
            return self.module.set_operand(inst, 0, bits.map_or(vector, |bits| bits[0]));
        }
        let source = self.source(vector, inst);
        let element = self.module.scalar_type(ty);
        for lane in 0..width {
            let value = self.lane(source, lane, inst);
            let b = &mut self.module.build_before(inst);
            let (pointer, align) = lane_pointer(b, pointer, align, element, lane);
            let store = b.copy(inst, Type::VOID, &[value, pointer]);
            b.set_opcode(store, Opcode::Store(align));
        }
        self.module.erase(inst);
    }
}

fn select_if_lane(b: &mut Builder, index: Value, lane: usize, if_so: Value, otherwise: Value) -> Value {
    let index_type = b.type_of(index);
    let number = b.const_int(index_type, lane as i64);
    let is_lane = b.icmp(IntPredicate::Eq, index, number);
    b.derive_name(is_lane, index, format_args!(".is.{lane}"));
    b.select(is_lane, if_so, otherwise)
}

/// In memory, the elements of a vector of `i1` are the bits of one integer.
fn packed_type(b: &mut Builder, vector: Type) -> Option<Type> {
    let bits = b.vector_len(vector).filter(|&len| len <= 64 && b.scalar_type(vector) == Type::I1)?;
    Some(b.int_type(bits))
}

fn lane_pointer(b: &mut Builder, vector: Value, align: Align, element: Type, lane: u32) -> (Value, Align) {
    if lane == 0 {
        return (vector, align);
    }
    let index = b.const_i32(lane);
    let pointer = if vector.is_constant() {
        b.const_gep(element, vector, &[index], Flags::empty())
    } else {
        b.gep(element, vector, &[index])
    };
    b.derive_name(pointer, vector, format_args!(".i{lane}"));
    (pointer, align.min(Align::of_bytes(b.size_of(element) * u64::from(lane))))
}
