//! The scalars that a run has written, and those that generated resources are made to hold, in small pages.

use dxil::eval::Scalar;
use rustc_hash::FxHashMap;

use crate::{Cell, Location, Slot};

/// A page holds 16 bits of a buffer in each of its units, or one channel of a texel.
const UNITS: usize = 32;
const PAGE_BYTES: u64 = 2 * UNITS as u64;
const PAGE_TEXELS: u32 = UNITS as u32 / 4;

/// Pages sort by resource, and then by offset or by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId {
    pub resource: u32,
    is_texels: bool,
    position: [u32; 4],
}

/// A page, and a place in it.
pub type Unit = (PageId, usize);

struct Page {
    id: PageId,
    bits: [u32; UNITS],
    /// Of each channel, or of the scalar that was written at each offset: its width, negated for a float.
    types: [i8; UNITS],
    /// A bit for each unit that has a value.
    held: u32,
    /// A bit for each unit at which a written scalar starts.
    written: u32,
}

#[derive(Default)]
pub struct Store {
    pages: Vec<Page>,
    index: FxHashMap<PageId, u32>,
    /// The page that was used last, since most accesses follow one another.
    recent: usize,
}

/// The pages that have been written to, in order.
pub struct Written<'a> {
    store: &'a Store,
    pages: &'a [u32],
}

pub fn half(resource: u32, offset: u64) -> Unit {
    let page = offset / PAGE_BYTES;
    let position = [(page >> 32) as u32, page as u32, offset as u32 % 2, 0];
    (PageId { resource, is_texels: false, position }, (offset % PAGE_BYTES / 2) as usize)
}

pub fn channel(resource: u32, [x, y, z, level]: [u32; 4], channel: u32) -> Unit {
    let position = [level, z, y, x / PAGE_TEXELS];
    (PageId { resource, is_texels: true, position }, (x % PAGE_TEXELS * 4 + channel % 4) as usize)
}

/// The offset of each 16 bits of a scalar, and their place in it.
pub fn halves(offset: u64, ty: Scalar) -> impl Iterator<Item = (u64, u32)> {
    (0..ty.width()).step_by(16).map(move |shift| (offset.wrapping_add((shift / 8).into()), shift))
}

fn type_code(ty: Scalar) -> i8 {
    if ty.is_float() { -(ty.width() as i8) } else { ty.width() as i8 }
}

fn type_of(code: i8) -> Scalar {
    match code {
        -16 => Scalar::F16,
        -32 => Scalar::F32,
        -64 => Scalar::F64,
        width => Scalar::Int(width as u32),
    }
}

impl Store {
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    #[inline]
    fn find(&self, id: PageId) -> Option<usize> {
        match self.pages.get(self.recent) {
            Some(page) if page.id == id => Some(self.recent),
            _ => self.index.get(&id).map(|&index| index as usize),
        }
    }

    /// The type is that of a channel, and means nothing for a buffer.
    #[inline]
    pub fn get(&self, (id, unit): Unit) -> Option<(Scalar, u32)> {
        let page = &self.pages[self.find(id)?];
        (page.held >> unit & 1 == 1).then(|| (type_of(page.types[unit]), page.bits[unit]))
    }

    /// Gives a unit a value. A channel needs its type, and so does the first half of a scalar that is written.
    #[inline]
    pub fn set(&mut self, (id, unit): Unit, bits: u32, ty: Option<Scalar>, is_written: bool) {
        self.recent = self.find(id).unwrap_or_else(|| {
            self.index.insert(id, self.pages.len() as u32);
            self.pages.push(Page { id, bits: [0; UNITS], types: [0; UNITS], held: 0, written: 0 });
            self.pages.len() - 1
        });
        let page = &mut self.pages[self.recent];
        page.bits[unit] = bits;
        page.held |= 1 << unit;
        if let Some(ty) = ty {
            page.types[unit] = type_code(ty);
            page.written |= u32::from(is_written) << unit;
        }
    }

    /// Visits each resource that was written to.
    pub fn each_written(&self, visit: &mut dyn FnMut(u32, Written<'_>)) {
        let page = |index: &u32| &self.pages[*index as usize];
        let mut order: Vec<u32> = (0..self.pages.len() as u32).filter(|index| page(index).written != 0).collect();
        order.sort_unstable_by_key(|index| page(index).id);
        for pages in order.chunk_by(|a, b| page(a).id.resource == page(b).id.resource) {
            visit(page(&pages[0]).id.resource, Written { store: self, pages });
        }
    }
}

impl Written<'_> {
    pub fn count(&self) -> usize {
        self.pages.iter().map(|&index| self.store.pages[index as usize].written.count_ones() as usize).sum()
    }

    fn units(&self) -> impl Iterator<Item = (&Page, usize)> {
        let pages = self.pages.iter().map(|&index| &self.store.pages[index as usize]);
        pages.flat_map(|page| (0..UNITS).filter(|unit| page.written >> unit & 1 == 1).map(move |unit| (page, unit)))
    }

    /// The coordinates, the channel, the type and the bits of each scalar of a texel.
    pub fn channels(&self) -> impl Iterator<Item = ([u32; 4], u32, Scalar, u32)> {
        self.units().filter(|(page, _)| page.id.is_texels).map(|(page, unit)| {
            let [level, z, y, column] = page.id.position;
            let coordinates = [column * PAGE_TEXELS + unit as u32 / 4, y, z, level];
            (coordinates, unit as u32 % 4, type_of(page.types[unit]), page.bits[unit])
        })
    }

    pub fn cells(&self, slot: Slot) -> impl Iterator<Item = Cell> {
        let in_buffer = self.units().filter(|(page, _)| !page.id.is_texels).map(move |(page, unit)| {
            let [high, low, odd, _] = page.id.position.map(u64::from);
            let offset = (high << 32 | low) * PAGE_BYTES + 2 * unit as u64 + odd;
            let ty = type_of(page.types[unit]);
            let part =
                |(at, shift)| self.store.get(half(page.id.resource, at)).map_or(0, |it| u64::from(it.1) << shift);
            Cell { place: Location::Bytes { slot, offset }, ty, bits: ty.truncate(halves(offset, ty).map(part).sum()) }
        });
        in_buffer.chain(self.channels().map(move |(coordinates, channel, ty, bits)| Cell {
            place: Location::Texel { slot, coordinates, channel },
            ty,
            bits: bits.into(),
        }))
    }
}
