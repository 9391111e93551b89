//! Places elements in the grid of registers.
//!
//! Packing is prefix-stable: an element's place depends only on the elements before it. That is what lets a pixel
//! shader declare just the first few outputs of its vertex shader and still find them. Optimised
//! packing gives that up, and sorts the elements so that they take fewer rows.

use std::cmp::Reverse;

use super::{Element, GridPosition, Interpolation, ROWS, STREAMS, Signature};
use crate::resource::ComponentType;
use crate::semantic::{Interpretation, Point};

/// Clip and cull distances together get at most this many rows.
const CLIP_ROWS: u32 = 2;

/// Why an element cannot be at some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    OutOfRange,
    /// A system value would share a row with an array.
    Indexing,
    /// Tessellation factors would share rows with an array that reaches beyond them.
    TessFactorIndexing,
    Interpolation,
    /// 16-bit and 32-bit components would share a row.
    Width,
    Overlap,
    /// From left to right a row holds plain data, then system values, then generated ones.
    Order,
}

/// What the rules of packing see of an element.
#[derive(Clone, Copy)]
struct Shape {
    rows: u32,
    columns: u8,
    meaning: Interpretation,
    interpolation: Interpolation,
    narrow: bool,
}

impl Shape {
    /// Ranks never fall from left to right in a row.
    fn rank(self) -> u8 {
        match self.meaning {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    /// Whether the element goes on above (bit 0) and below (bit 1) one of its rows.
    fn links(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    fn shuns_arrays(self) -> bool {
        matches!(self.meaning, Interpretation::System | Interpretation::Generated)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    ranks: [Option<u8>; 4],
    /// The interpolation mode, and whether components are 16 bits wide.
    format: Option<(Interpolation, bool)>,
    /// The union of the links of the elements in the row.
    links: u8,
    /// A system value in the row forbids further links.
    sealed: bool,
}

impl Row {
    fn conflict(&self, shape: Shape, links: u8, column: u8) -> Option<Conflict> {
        if (shape.shuns_arrays() && self.links != 0) || (self.sealed && links & !self.links != 0) {
            return Some(Conflict::Indexing);
        }
        if shape.meaning == Interpretation::TessFactor && self.links & !links != 0 {
            return Some(Conflict::TessFactorIndexing);
        }
        match self.format {
            Some((mode, _)) if mode != shape.interpolation && mode != Interpolation::Undefined => {
                return Some(Conflict::Interpolation);
            }
            Some((_, narrow)) if narrow != shape.narrow => return Some(Conflict::Width),
            _ => {}
        }
        let (left, rest) = self.ranks.split_at(column.into());
        let (own, right) = rest.split_at(shape.columns.into());
        if own.iter().any(Option::is_some) {
            return Some(Conflict::Overlap);
        }
        let ordered = left.iter().flatten().all(|&rank| rank <= shape.rank())
            && right.iter().flatten().all(|&rank| rank >= shape.rank());
        (!ordered).then_some(Conflict::Order)
    }
}

/// The registers of one stream, with what has been placed in them.
#[derive(Clone)]
pub struct Grid {
    rows: [Row; ROWS as usize],
    native_16_bit: bool,
}

impl Grid {
    /// Without `native_16_bit`, 16-bit types are minimum precisions, which take as much room as 32-bit ones.
    pub fn new(native_16_bit: bool) -> Grid {
        Grid { rows: [Row::default(); ROWS as usize], native_16_bit }
    }

    /// Puts an element at a given place, if the rules allow it there.
    pub fn insert(&mut self, element: &Element, meaning: Interpretation, place: GridPosition) -> Result<(), Conflict> {
        let shape = self.shape(element, meaning);
        self.conflict(shape, place).map_or(Ok(()), Err)?;
        self.occupy(shape, place);
        Ok(())
    }

    fn shape(&self, element: &Element, meaning: Interpretation) -> Shape {
        use ComponentType::*;
        let narrow = self.native_16_bit && matches!(element.component, I16 | U16 | F16 | SNormF16 | UNormF16);
        Shape { rows: element.rows(), columns: element.columns, meaning, interpolation: element.interpolation, narrow }
    }

    fn conflict(&self, shape: Shape, place: GridPosition) -> Option<Conflict> {
        if place.row.saturating_add(shape.rows) > ROWS || place.column.saturating_add(shape.columns) > 4 {
            return Some(Conflict::OutOfRange);
        }
        let conflict = |row| self.rows[(place.row + row) as usize].conflict(shape, shape.links(row), place.column);
        (0..shape.rows).find_map(conflict)
    }

    fn occupy(&mut self, shape: Shape, place: GridPosition) {
        for offset in 0..shape.rows {
            let row = &mut self.rows[(place.row + offset) as usize];
            row.ranks[place.column.into()..][..shape.columns.into()].fill(Some(shape.rank()));
            row.format = Some((shape.interpolation, shape.narrow));
            row.links |= shape.links(offset);
            row.sealed |= shape.shuns_arrays() || shape.meaning == Interpretation::TessFactor;
        }
    }

    /// The first place, in reading order, that keeps the shape within `rows`.
    fn first_fit(&self, shape: Shape, rows: std::ops::Range<u32>) -> Option<GridPosition> {
        // Arrays of tessellation factors keep to the right, which leaves the most room for plain data.
        let first_column = if shape.meaning == Interpretation::TessFactor && shape.rows > 1 { 3 } else { 0 };
        (rows.start..=rows.end.checked_sub(shape.rows)?)
            .flat_map(|row| (first_column..4).map(move |column| GridPosition { row, column }))
            .find(|&place| self.conflict(shape, place).is_none())
    }

    fn allocate(&mut self, shape: Shape, rows: std::ops::Range<u32>) -> Option<GridPosition> {
        self.first_fit(shape, rows).inspect(|&place| self.occupy(shape, place))
    }
}

/// Clip and cull distances are packed among themselves, and each row that they need is taken whole from the grid.
struct ClipRows {
    packed: Grid,
    /// The rows of the real grid that stand for the rows of `packed`.
    taken: Vec<u32>,
}

impl ClipRows {
    fn allocate(&mut self, shape: Shape, grid: &mut Grid) -> Option<GridPosition> {
        let local = self.packed.first_fit(shape, 0..CLIP_ROWS)?;
        let missing = (local.row + shape.rows).saturating_sub(self.taken.len() as u32);
        if missing > 0 {
            let first = self.taken.first().filter(|_| shape.rows > 1).map_or(0, |row| row + 1);
            let row = grid.allocate(Shape { rows: missing, columns: 4, ..shape }, first..ROWS)?.row;
            self.taken.extend(row..row + missing);
        }
        if shape.rows > 1 && self.taken[0] + 1 != self.taken[1] {
            return None;
        }
        self.packed.occupy(shape, local);
        Some(GridPosition { row: self.taken[local.row as usize], column: local.column })
    }
}

impl Signature {
    /// Gives each element its place. Fails with the position of the first element for which there is no room.
    pub fn pack(&mut self, point: Point, native_16_bit: bool) -> Result<(), usize> {
        let streams = if point == Point::GeometryOut { STREAMS } else { 1 };
        (0..streams).try_for_each(|stream| self.pack_stream(point, stream, native_16_bit))
    }

    fn pack_stream(&mut self, point: Point, stream: u32, native_16_bit: bool) -> Result<(), usize> {
        let mut grid = Grid::new(native_16_bit);
        let mut clip_rows = ClipRows { packed: grid.clone(), taken: Vec::new() };
        let mut next_row = 0;
        for (position, element) in self.elements.iter_mut().enumerate().filter(|(_, each)| each.stream == stream) {
            let Some(meaning) = element.interpretation(point).filter(|meaning| meaning.is_packed()) else { continue };
            let shape = grid.shape(element, meaning);
            let place = match meaning {
                // The input assembler fills whole rows.
                _ if point == Point::VertexIn => {
                    let row = next_row;
                    next_row += shape.rows;
                    (next_row <= ROWS).then_some(GridPosition { row, column: 0 })
                }
                Interpretation::Target => element.indices.first().map(|&row| GridPosition { row, column: 0 }),
                Interpretation::ClipCull => clip_rows.allocate(shape, &mut grid),
                _ => grid.allocate(shape, 0..ROWS),
            };
            element.place = Some(place.ok_or(position)?);
        }
        Ok(())
    }
}

impl Signature {
    /// Like [`Signature::pack`], but with the places that DXC's `-pack-optimized` gives.
    pub fn pack_optimized(&mut self, point: Point, native_16_bit: bool) -> Result<(), usize> {
        if matches!(point, Point::VertexIn | Point::PixelOut) {
            return self.pack(point, native_16_bit);
        }
        let streams = if point == Point::GeometryOut { STREAMS } else { 1 };
        (0..streams).try_for_each(|stream| self.pack_stream_optimized(point, stream, Grid::new(native_16_bit)))
    }

    fn pack_stream_optimized(&mut self, point: Point, stream: u32, mut grid: Grid) -> Result<(), usize> {
        let mut shapes = Vec::new();
        for (position, element) in self.elements.iter().enumerate().filter(|(_, each)| each.stream == stream) {
            let meaning = element.interpretation(point).filter(|meaning| meaning.is_packed());
            shapes.extend(meaning.map(|meaning| (position, grid.shape(element, meaning))));
        }
        shapes.sort_by_key(|&(_, it)| (it.group(), it.interpolation.code(), Reverse(it.rows), Reverse(it.columns)));
        let mut first_row = 0;
        for group in shapes.chunk_by(|a, b| a.1.group() == b.1.group()) {
            let places = match group[0].1.group() {
                Group::Distances => grid.allocate_distances(group, first_row).ok_or(group[0].0)?,
                _ => grid.allocate_all(group, first_row..ROWS)?,
            };
            for (&(position, shape), place) in group.iter().zip(places) {
                self.elements[position].place = Some(place);
                if shape.group() == Group::WholeRows {
                    first_row = first_row.max(place.row + shape.rows);
                }
            }
        }
        Ok(())
    }
}

/// Optimised packing places these groups of elements in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    WholeRows,
    TessFactorArrays,
    Arbitrary,
    System,
    Distances,
    Generated,
}

impl Shape {
    fn group(self) -> Group {
        match self.meaning {
            Interpretation::Arbitrary | Interpretation::System if self.columns == 4 => Group::WholeRows,
            Interpretation::TessFactor if self.rows > 1 => Group::TessFactorArrays,
            Interpretation::Arbitrary => Group::Arbitrary,
            Interpretation::ClipCull => Group::Distances,
            Interpretation::Generated => Group::Generated,
            _ => Group::System,
        }
    }
}

impl Grid {
    /// Each shape comes with its element's position, which is the error if it does not fit.
    fn allocate_all(
        &mut self,
        shapes: &[(usize, Shape)],
        rows: std::ops::Range<u32>,
    ) -> Result<Vec<GridPosition>, usize> {
        shapes.iter().map(|&(position, shape)| self.allocate(shape, rows.clone()).ok_or(position)).collect()
    }

    /// Fits the clip and cull distances into the gaps of at most two rows, which are adjacent if one is an array.
    fn allocate_distances(&mut self, shapes: &[(usize, Shape)], first_row: u32) -> Option<Vec<GridPosition>> {
        if shapes.iter().any(|(_, shape)| shape.rows > 1) {
            let fits = |&row: &u32| self.clone().allocate_all(shapes, row..row + CLIP_ROWS).is_ok();
            let row = (first_row..ROWS - 1).find(fits)?;
            return self.allocate_all(shapes, row..row + CLIP_ROWS).ok();
        }
        // They are packed among themselves first, and each resulting row then moves as one element.
        let mut places = Grid::new(self.native_16_bit).allocate_all(shapes, 0..CLIP_ROWS).ok()?;
        let rows = [0, 1].map(|row| (0..shapes.len()).filter(|&index| places[index].row == row).collect::<Vec<_>>());
        for members in rows.iter().filter(|members| !members.is_empty()) {
            let columns = members.iter().map(|&index| shapes[index].1.columns).sum();
            let start = self.allocate(Shape { columns, ..shapes[members[0]].1 }, first_row..ROWS)?;
            for &index in members {
                places[index] = GridPosition { row: start.row, column: start.column + places[index].column };
            }
        }
        Some(places)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantic::Semantic;

    fn element(semantic: Semantic, rows: u32, columns: u8) -> Element {
        Element {
            name: semantic.name().into(),
            span: Default::default(),
            semantic,
            component: ComponentType::F32,
            indices: (0..rows).collect(),
            interpolation: Interpolation::Linear,
            columns,
            place: None,
            stream: 0,
            used: 0,
            dynamically_indexed: 0,
            spare_indices: Vec::new(),
        }
    }

    fn places(point: Point, elements: &[Element]) -> Result<Vec<(u32, u8)>, usize> {
        let mut signature = Signature { elements: elements.to_vec() };
        signature.pack(point, true)?;
        Ok(signature.elements.iter().flat_map(|element| element.place).map(|at| (at.row, at.column)).collect())
    }

    #[test]
    fn later_elements_fill_gaps_except_in_vertex_input() {
        let elements = [2, 3, 2, 1].map(|columns| element(Semantic::Arbitrary, 1, columns));
        assert_eq!(places(Point::VertexOut, &elements), Ok(vec![(0, 0), (1, 0), (0, 2), (1, 3)]));
        assert_eq!(places(Point::VertexIn, &elements), Ok(vec![(0, 0), (1, 0), (2, 0), (3, 0)]));
    }

    #[test]
    fn optimised_packing_places_wide_elements_first_and_distances_in_gaps() {
        let mut elements = [1, 3, 2, 4].map(|columns| element(Semantic::Arbitrary, 1, columns)).to_vec();
        elements.insert(0, element(Semantic::ClipDistance, 1, 2));
        let mut signature = Signature { elements };
        assert_eq!(signature.pack_optimized(Point::VertexOut, true), Ok(()));
        let places: Vec<_> = signature.elements.iter().flat_map(|it| it.place).map(|at| (at.row, at.column)).collect();
        assert_eq!(places, [(2, 2), (1, 3), (1, 0), (2, 0), (0, 0)]);
    }

    #[test]
    fn rows_do_not_mix_widths() {
        let wide = element(Semantic::Arbitrary, 1, 1);
        let narrow = Element { component: ComponentType::F16, ..wide.clone() };
        assert_eq!(places(Point::PixelIn, &[wide.clone(), narrow, wide]), Ok(vec![(0, 0), (1, 0), (0, 1)]));
    }

    #[test]
    fn clip_and_cull_distances_share_two_rows_with_nothing_else() {
        let clip = element(Semantic::ClipDistance, 1, 3);
        let data = element(Semantic::Arbitrary, 1, 1);
        let mut elements = vec![clip.clone(), data, clip.clone(), element(Semantic::CullDistance, 1, 1)];
        assert_eq!(places(Point::VertexOut, &elements), Ok(vec![(0, 0), (1, 0), (2, 0), (0, 3)]));
        elements.push(clip);
        assert_eq!(places(Point::VertexOut, &elements), Err(4));
    }

    #[test]
    fn arrays_of_tessellation_factors_take_the_last_column() {
        let elements = [
            element(Semantic::TessFactor, 3, 1),
            element(Semantic::InsideTessFactor, 1, 1),
            element(Semantic::Arbitrary, 1, 3),
        ];
        assert_eq!(places(Point::PatchOut, &elements), Ok(vec![(0, 3), (3, 0), (0, 0)]));
    }

    #[test]
    fn packing_is_legal_and_prefix_stable() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut any = || match random.u8(..6) {
                0 => element(Semantic::PrimitiveId, 1, 1),
                1 => element(Semantic::ViewportArrayIndex, 1, 1),
                _ => element(Semantic::Arbitrary, random.u32(1..=3), random.u8(1..=4)),
            };
            let elements: Vec<_> = (0..10).map(|_| any()).collect();
            let all = places(Point::PixelIn, &elements).unwrap();
            assert_eq!(places(Point::PixelIn, &elements[..5]).unwrap(), all[..5]);
            let mut grid = Grid::new(true);
            for (element, &(row, column)) in elements.iter().zip(&all).rev() {
                let meaning = element.interpretation(Point::PixelIn).unwrap();
                assert_eq!(grid.insert(element, meaning, GridPosition { row, column }), Ok(()));
            }
        }
    }
}
