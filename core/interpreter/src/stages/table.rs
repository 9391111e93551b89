//! The values of one signature, for each vertex, primitive or pixel of a group.

use std::rc::Rc;

use dxil::eval::Scalar;
use dxil::signature::{Element, Signature};

use crate::{Location, Part};

/// One scalar of a signature.
pub struct Component<'a> {
    pub element: &'a Element,
    /// In capitals.
    pub semantic: Rc<str>,
    pub index: u32,
    pub column: u32,
    pub ty: Scalar,
}

pub struct Table<'a> {
    pub components: Vec<Component<'a>>,
    /// By element: its first component, its rows and its columns.
    elements: Vec<[u32; 3]>,
    values: Vec<u64>,
}

impl Component<'_> {
    pub fn place(&self, output: bool, invocation: u32, part: Part) -> Location {
        let Component { index, column, .. } = *self;
        Location::Signature { output, invocation, part, semantic: self.semantic.clone(), index, column }
    }
}

impl<'a> Table<'a> {
    pub fn new(signature: &'a Signature) -> Table<'a> {
        let mut table = Table { components: Vec::new(), elements: Vec::new(), values: Vec::new() };
        for element in &signature.elements {
            let semantic: Rc<str> = element.name.to_ascii_uppercase().into();
            let ty = match (element.component.is_float(), element.component.bits()) {
                (true, 16) => Scalar::F16,
                (true, _) => Scalar::F32,
                (false, 16) => Scalar::Int(16),
                (false, _) => Scalar::I32,
            };
            table.elements.push([table.components.len() as u32, element.rows(), element.columns.into()]);
            for &index in &element.indices {
                let component = |column| Component { element, semantic: semantic.clone(), index, column, ty };
                table.components.extend((0..element.columns.into()).map(component));
            }
        }
        table
    }

    /// The number of the component at an element's row and column.
    #[inline]
    pub fn find(&self, [element, row, column]: [u32; 3]) -> Option<usize> {
        let &[first, rows, columns] = self.elements.get(element as usize)?;
        (row < rows && column < columns).then(|| (first + row * columns + column) as usize)
    }

    /// Makes room for `count` vertices or the like. Each value is 0, since compilers differ in whether they store an
    /// undefined one.
    pub fn reset(&mut self, count: usize) {
        self.values.clear();
        self.values.resize(count * self.components.len(), 0);
    }

    /// Empty if there is no room for it.
    #[inline]
    pub fn values(&self, number: usize) -> &[u64] {
        let width = self.components.len();
        self.values.get(number.saturating_mul(width)..).and_then(|rest| rest.get(..width)).unwrap_or_default()
    }

    #[inline]
    pub fn values_mut(&mut self, number: usize) -> &mut [u64] {
        let width = self.components.len();
        self.values.get_mut(number.saturating_mul(width)..).and_then(|rest| rest.get_mut(..width)).unwrap_or_default()
    }
}
