//! The sizes of arrays and structs.

use super::{Contents, StructId, Type, TypeId, Types};

/// What is known of a struct once it is complete, so that nothing has to walk it.
#[derive(Clone, Debug)]
pub(crate) struct Measures {
    /// How many scalars there are up to the end of the base, and of each field.
    pub ends: Vec<u64>,
    /// How many types a walk of the struct visits, and how deep it goes.
    pub nodes: u32,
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

    pub fn scalars(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }
}

impl Types {
    /// Fills in the measures of a struct whose fields are complete.
    pub(crate) fn measure(&mut self, id: StructId) {
        let mut scalars = 0;
        let mut nodes = 1;
        let mut height = 0;
        let mut contents = Contents::empty();
        let mut end = 0u64;
        let mut alignment = 1;
        // The size of the last unit of bit-fields, and how many of its bits are free.
        let mut unit = (0, 0);
        let definition = &self[id];
        let mut ends = Vec::with_capacity(definition.fields.len() + 1);
        let fields = definition.fields.iter().map(|field| (field.ty, field.bit_width));
        for (part, bit_width) in definition.base.map(|base| (base, None)).into_iter().chain(fields) {
            scalars += self.scalar_count(part);
            ends.push(scalars);
            nodes += self.as_struct(self.innermost(part)).map_or(1, |record| u64::from(record.measures.nodes));
            height = height.max(self.height(part) + 1);
            contents |= self.contents(part) | bit_width.map_or(Contents::empty(), |_| Contents::BIT_FIELD);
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
        self[id].measures = Measures { ends, nodes, height, layout };
        self[id].contents = contents;
    }

    pub(crate) fn height(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Array(element, _) => self.height(element) + 1,
            Type::Struct(id) => self[id].measures.height,
            _ => 0,
        }
    }

    /// How many scalars and objects a value has when it is flattened.
    pub(crate) fn scalar_count(&self, ty: TypeId) -> u64 {
        match self[ty] {
            Type::Numeric(numeric) => numeric.shape.count().into(),
            Type::Array(element, length) => self.scalar_count(element) * u64::from(length.unwrap_or(1)),
            Type::Struct(id) => self[id].measures.scalars(),
            Type::Void => 0,
            _ => 1,
        }
    }

    /// What `sizeof` gives, for a type that holds only numbers.
    pub(crate) fn size_of(&self, ty: TypeId) -> Option<u64> {
        (!self.contains_object(ty)).then(|| self.layout(ty).0)
    }

    fn layout(&self, ty: TypeId) -> (u64, u64) {
        match (self[ty], self.numeric(ty)) {
            (_, Some(numeric)) => {
                let bytes = u64::from(self.storage_bytes(numeric.scalar));
                (bytes * u64::from(numeric.shape.count()), bytes)
            }
            (Type::Array(element, length), _) => {
                let (size, alignment) = self.layout(element);
                (size * u64::from(length.unwrap_or(0)), alignment)
            }
            (Type::Struct(id), _) => self[id].measures.layout,
            _ => (4, 4),
        }
    }
}
