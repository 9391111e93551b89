//! The sizes of arrays and structs, and the scalars that they flatten to.

use std::ops::Range;

use super::*;

/// What is known of a struct once it is complete, so that nothing has to walk it.
pub struct Measures {
    /// How many scalars there are up to the end of the base, and of each field.
    ends: Vec<u64>,
    /// How many types a walk of the struct visits, and how deep it goes.
    nodes: u32,
    height: u32,
    /// Size and alignment in a structured buffer.
    layout: (u64, u64),
}

impl Default for Measures {
    fn default() -> Measures {
        Measures { ends: vec![], nodes: 1, height: 0, layout: (0, 1) }
    }
}

impl Measures {
    /// How many scalars come before the base or field at this position among [`Struct::parts`].
    pub fn start_of(&self, part: usize) -> Option<u64> {
        part.checked_sub(1).map_or(Some(0), |before| self.ends.get(before).copied())
    }

    fn scalars(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }
}

impl Checker<'_> {
    pub(super) fn complete_record(&mut self, id: StructId) {
        let (mut scalars, mut nodes, mut height, mut holds) = (0, 1, 0, Holds::empty());
        let (mut end, mut alignment) = (0u64, 1);
        // The size of the last unit of bit-fields, and how many of its bits are free.
        let mut unit = (0, 0);
        let definition = &self.types()[id];
        let mut ends = Vec::with_capacity(definition.fields.len() + 1);
        let fields = definition.fields.iter().map(|field| (field.ty, field.bit_width));
        for (part, bit_width) in definition.base.map(|base| (base, None)).into_iter().chain(fields) {
            scalars += self.scalar_count(part);
            ends.push(scalars);
            nodes += self.record(self.types().innermost(part)).map_or(1, |record| u64::from(record.measures.nodes));
            height = height.max(self.height(part) + 1);
            holds |= self.types().holds(part) | bit_width.map_or(Holds::empty(), |_| Holds::BIT_FIELD);
            let (size, part_alignment) = self.layout(part);
            unit = match bit_width.map(u64::from) {
                Some(0) => (0, 0),
                Some(width) if unit.0 == size && width <= unit.1 => (size, unit.1 - width),
                width => {
                    end = end.next_multiple_of(part_alignment) + size;
                    width.map_or((0, 0), |width| (size, size * 8 - width))
                }
            };
            alignment = alignment.max(part_alignment);
        }
        let layout = (end.next_multiple_of(alignment), alignment);
        let nodes = nodes.min(u32::MAX.into()) as u32;
        let record = &mut self.records[id.index()];
        (record.measures, record.is_complete) = (Measures { ends, nodes, height, layout }, true);
        self.program.types[id].holds = holds;
        let ty = self.program.types.intern(Type::Struct(id));
        if !self.is_within_limits(ty, self.types()[id].span) {
            // What is built on it would be past the limit too, and slow to walk.
            self.program.types[id].fields.iter_mut().for_each(|field| field.ty = TypeId::ERROR);
            self.program.types[id].base = None;
            self.records[id.index()].measures = Measures::default();
        }
    }

    pub(super) fn is_within_limits(&mut self, ty: TypeId, span: Span) -> bool {
        let (what, limit) = if self.height(ty) > limits::NESTING {
            ("levels of nesting", u64::from(limits::NESTING))
        } else if self.record(ty).is_some_and(|record| record.measures.nodes > limits::STRUCT_FIELDS) {
            ("fields, with those of its fields", u64::from(limits::STRUCT_FIELDS))
        } else if self.scalar_count(ty) > limits::TYPE_SCALARS && !self.contains_object(ty) {
            ("scalars", limits::TYPE_SCALARS)
        } else if self.scalar_count(ty) > u32::MAX.into() {
            ("resources", u32::MAX.into())
        } else {
            return true;
        };
        self.report(Diagnostic::limit(span, format!("this type is past the limit of {limit} {what}")));
        false
    }

    fn height(&self, ty: TypeId) -> u32 {
        match self.types()[ty] {
            Type::Array(element, _) => self.height(element) + 1,
            Type::Struct(id) => self.records[id.index()].measures.height,
            _ => 0,
        }
    }

    /// How many scalars and objects a value has when it is flattened.
    pub(super) fn scalar_count(&self, ty: TypeId) -> u64 {
        match self.types()[ty] {
            Type::Numeric(numeric) => numeric.shape.count().into(),
            Type::Array(element, length) => self.scalar_count(element) * u64::from(length.unwrap_or(1)),
            Type::Struct(id) => self.records[id.index()].measures.scalars(),
            Type::Void => 0,
            _ => 1,
        }
    }

    /// The type of one scalar or object of a flattened value.
    pub(super) fn leaf(&self, mut ty: TypeId, mut at: u64) -> TypeId {
        loop {
            ty = match self.types()[ty] {
                Type::Numeric(numeric) => return TypeId::scalar(numeric.scalar),
                Type::Array(element, _) if self.spend(1) => element,
                Type::Struct(id)
                    if self.spend(2)
                        && let measures = &self.records[id.index()].measures
                        && measures.scalars() > 0 =>
                {
                    at %= measures.scalars();
                    let part = measures.ends.partition_point(|&end| end <= at);
                    at -= measures.start_of(part).unwrap_or(0);
                    match self.types()[id].base {
                        Some(base) if part == 0 => base,
                        base => self.types()[id].fields[part - usize::from(base.is_some())].ty,
                    }
                }
                _ => return ty,
            };
        }
    }

    /// Whether the scalars in a range of `to` agree, pair by pair, with the first ones of `from`.
    pub(super) fn leaves_agree(
        &self,
        from: TypeId,
        to: TypeId,
        range: Range<u64>,
        agree: fn(&Self, TypeId, TypeId) -> bool,
    ) -> bool {
        let start = range.start;
        range.into_iter().all(|at| self.spend(1) && agree(self, self.leaf(from, at - start), self.leaf(to, at)))
    }

    pub(super) fn contains_object(&self, ty: TypeId) -> bool {
        self.types().contains_object(ty)
    }

    /// What `sizeof` gives, for a type that holds only numbers.
    pub(super) fn size_of(&self, ty: TypeId) -> Option<u64> {
        (!self.contains_object(ty)).then(|| self.layout(ty).0)
    }

    fn layout(&self, ty: TypeId) -> (u64, u64) {
        match (self.types()[ty], self.types().numeric(ty)) {
            (_, Some(numeric)) => {
                let bytes = u64::from(self.types().storage_bytes(numeric.scalar));
                (bytes * u64::from(numeric.shape.count()), bytes)
            }
            (Type::Array(element, length), _) => {
                let (size, alignment) = self.layout(element);
                (size * u64::from(length.unwrap_or(0)), alignment)
            }
            (Type::Struct(id), _) => self.records[id.index()].measures.layout,
            _ => (4, 4),
        }
    }
}
