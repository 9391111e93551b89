//! Reads a constant buffer in place of a local array that was filled from it.
//!
//! After `Settings own = settings; own.scale = 2;` one index into `own.lights` that is not constant would keep the copy
//! of that whole array. Once no load needs the copy, `adce` removes it.

use dxil::target::CONSTANT_SPACE;
use ir::cfg::Dominators;
use ir::{Func, Inst, Module, Type, Value, View};
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::pointers::{Access, Accesses, Action, locals, members_around};
use crate::simplify::{Operands, trace_lane};

/// An index that is not constant can choose only among whole rows of a constant buffer.
const ROW: i64 = 16;

/// A pointer into a constant buffer, and a number of bytes past it.
type Source = (Value, i64);

/// An index that is not constant, with the stride and the length of its array.
type Dimension = (Value, i64, i64);

pub fn read_in_place(module: &mut Module, func: Func, dominators: &Dominators<'_>, budget: &mut Budget) {
    let mut accesses = Accesses::default();
    let mut reads = Vec::new();
    for (alloca, ty) in locals(module, func).collect::<Vec<_>>() {
        let list = accesses.collect(module, alloca.into()).unwrap_or_default();
        let mut local = Local { ty, dominators, scalars: FxHashMap::default(), last_unknown_write: None };
        if list.iter().any(|access| source_of(module, access, 0).is_some())
            && list.iter().filter(|access| access.action.writes()).all(|write| local.record(module, write).is_some())
        {
            let loads = list.iter().filter(|access| matches!(access.action, Action::Load(_)));
            reads.extend(loads.filter_map(|load| local.trace(module, load.inst, budget)));
        }
    }
    // Each new instruction makes the next question of order cost a whole block, and one load may be another's index.
    let values: Vec<Value> = reads.iter().map(|read| read.build(module)).collect();
    reads.iter().zip(values).for_each(|(read, value)| module.replace_and_erase(read.load, value));
}

/// A load from a local, as loads from a constant buffer.
struct Read {
    load: Inst,
    dimensions: Vec<Dimension>,
    /// For each lane: its source when the indices are 0, and its stride in each dimension.
    lanes: Vec<(Source, Vec<i64>)>,
}

impl Read {
    fn build(&self, module: &mut Module) -> Value {
        let ty = module.type_of(self.load);
        let b = &mut module.build_before(self.load);
        let mut scalars = Operands::new();
        for &((mut pointer, offset), ref strides) in &self.lanes {
            for (&(index, ..), &stride) in self.dimensions.iter().zip(strides) {
                let element = b.array_type(Type::I8, stride as u32);
                pointer = b.gep(element, pointer, &[index]);
            }
            let offset = b.const_int(Type::I32, offset);
            let scalar = b.scalar_type(ty);
            pointer = b.gep(Type::I8, pointer, &[offset]);
            scalars.push(b.load(scalar, pointer));
        }
        if b.is_vector(ty) { b.vector(&scalars) } else { scalars[0] }
    }
}

/// Where one lane of what a store writes was loaded from, if that is a constant buffer.
fn source_of(module: &mut Module, store: &Access, lane: u32) -> Option<Source> {
    let Action::Store(ty) = store.action else { return None };
    let mut origin = (module.operand(store.inst, 0), 0);
    if module.is_vector(ty) {
        origin = trace_lane(module, origin.0, lane).map_or_else(|of_vector| of_vector, |scalar| (scalar, 0));
    }
    if let View::ExtractElement { vector, index } = module.definition(origin.0)? {
        origin = (vector, module.int_value(index)? as u32);
    }
    let View::Load { mut pointer, .. } = module.definition(origin.0)? else { return None };
    (module.address_space_of(pointer) == CONSTANT_SPACE).then_some(())?;
    let mut offset = i64::from(origin.1) * module.size_of(module.scalar_type(ty)) as i64;
    while let Some(View::Gep { source, pointer: base, indices }) = module.definition(pointer)
        && indices.iter().all(|&index| module.int_value(index).is_some())
    {
        pointer = base;
        offset = offset.wrapping_add(module.gep_offset(source, indices, |_, _| {}));
    }
    Some((pointer, offset))
}

struct Local<'a> {
    ty: Type,
    dominators: &'a Dominators<'a>,
    /// By offset: the store that all others to that scalar dominate, and its source.
    scalars: FxHashMap<i64, (Inst, Option<Source>)>,
    /// The same among the writes that are not of whole scalars, which may have changed anything.
    last_unknown_write: Option<Inst>,
}

impl Local<'_> {
    /// None if it cannot be told which write comes last.
    fn record(&mut self, module: &mut Module, write: &Access) -> Option<()> {
        let dominators = self.dominators;
        let is_later = |module: &Module, other: Option<Inst>| match other {
            Some(other) if dominators.inst_dominates(module, write.inst, other) => Some(false),
            _ => other.is_none_or(|other| dominators.inst_dominates(module, other, write.inst)).then_some(true),
        };
        let stored = if let Action::Store(ty) = write.action { ty } else { Type::VOID };
        match write.offset.filter(|&start| self.has_member(module, start, stored)) {
            Some(start) => {
                for (lane, offset) in lanes(module, stored, start) {
                    if is_later(module, self.scalars.get(&offset).map(|scalar| scalar.0))? {
                        self.scalars.insert(offset, (write.inst, source_of(module, write, lane)));
                    }
                }
            }
            None if is_later(module, self.last_unknown_write)? => self.last_unknown_write = Some(write.inst),
            None => {}
        }
        Some(())
    }

    /// Whether the local has a number or a vector of this type at an offset.
    fn has_member(&self, module: &Module, offset: i64, ty: Type) -> bool {
        let mut members = members_around(module, self.ty, offset as u64);
        module.bit_width(module.scalar_type(ty)).is_some_and(|width| width >= 16)
            && members.any(|member| (member.offset, member.ty) == (offset as u64, ty))
    }

    fn trace(&self, module: &Module, load: Inst, budget: &mut Budget) -> Option<Read> {
        let ty = module.type_of(load);
        let (start, dimensions) = self.locate(module, module.operand(load, 0))?;
        self.has_member(module, start, ty).then_some(())?;
        let plans = lanes(module, ty, start).map(|(_, offset)| self.plan(module, load, offset, &dimensions, budget));
        Some(Read { load, lanes: plans.collect::<Option<_>>()?, dimensions })
    }

    /// The offset of a pointer into the local when its indices are 0, and those indices.
    fn locate(&self, module: &Module, mut pointer: Value) -> Option<(i64, Vec<Dimension>)> {
        let mut start = 0i64;
        let mut dimensions = Vec::new();
        while let Some(View::Gep { source, pointer: base, indices }) = module.definition(pointer) {
            let fixed = module.gep_offset(source, indices, |index, stride| dimensions.push((index, stride as i64, 0)));
            pointer = base;
            start = start.wrapping_add(fixed);
        }
        for (_, stride, length) in &mut dimensions {
            let element_size = |array| module.member_type(array, 0).map(|element| module.size_of(element) as i64);
            let array = members_around(module, self.ty, start as u64)
                .find(|outer| module.is_array(outer.ty) && element_size(outer.ty) == Some(*stride))?;
            (start - (array.offset as i64) < *stride).then_some(())?;
            *length = module.member_count(array.ty).into();
        }
        Some((start, dimensions))
    }

    /// The source of a scalar and its stride in each dimension, if those lead to the source of every element.
    fn plan(
        &self,
        module: &Module,
        load: Inst,
        first: i64,
        dimensions: &[Dimension],
        budget: &mut Budget,
    ) -> Option<(Source, Vec<i64>)> {
        let source_at = |offset: i64| {
            let &(store, source) = self.scalars.get(&offset)?;
            let precedes = |earlier, later| self.dominators.inst_dominates(module, earlier, later);
            source.filter(|_| precedes(store, load) && self.last_unknown_write.is_none_or(|last| precedes(last, store)))
        };
        let (base, start) = source_at(first)?;
        let mut strides = Vec::new();
        let mut elements = 1i64;
        for &(_, own, length) in dimensions {
            let stride = if length > 1 { source_at(first + own)?.1.checked_sub(start)? } else { ROW };
            strides.push(Some(stride).filter(|stride| (ROW..1 << 16).contains(stride) && stride % ROW == 0)?);
            elements = elements.checked_mul(length)?;
        }
        for mut element in 0..elements {
            let mut offset = first;
            let mut expected = start;
            for (&(_, own, length), stride) in dimensions.iter().zip(&strides) {
                offset += element % length * own;
                expected = expected.wrapping_add(element % length * stride);
                element /= length;
            }
            (budget.spend(2) && source_at(offset)? == (base, expected)).then_some(())?;
        }
        Some(((base, start), strides))
    }
}

/// The number and the offset of each scalar in a number or a vector that lies at `start`.
fn lanes(module: &Module, ty: Type, start: i64) -> impl Iterator<Item = (u32, i64)> + use<> {
    let size = module.size_of(module.scalar_type(ty)) as i64;
    (0..module.vector_len(ty).unwrap_or(1)).map(move |lane| (lane, start + i64::from(lane) * size))
}
