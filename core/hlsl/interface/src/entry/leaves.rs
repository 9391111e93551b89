//! Takes a parameter apart into leaves: the scalars, vectors and matrices that each become a signature element.
//!
//! An array of structs has one leaf for each field, with an instance for each element of the array. A run of
//! bit-fields is one leaf, which is declared by the first of them.

use diagnostics::{Diagnostic, Span};
use dxil::semantic::split_index;
use dxil::signature::{ROWS, STREAMS};
use hlsl_sema::hir::{Function, Local, Modifiers, Semantic};
use hlsl_sema::types::{Numeric, Shape, Type, TypeId, Types};
use shader::Footprint;
use smallvec::SmallVec;

use crate::packing::Layouts;

/// More leaves than this fit in no signature, even with the values that take no place in it.
const MAX_LEAVES: usize = (ROWS * 4 * STREAMS) as usize;

const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE);

/// A parameter, a result or a field.
#[derive(Clone, Copy)]
pub struct Declaration {
    pub ty: TypeId,
    pub span: Span,
    pub semantic: Option<Semantic>,
    pub modifiers: Modifiers,
}

impl Declaration {
    pub fn result_of(function: &Function) -> Declaration {
        let Function { result: ty, span, result_semantic: semantic, result_modifiers: modifiers, .. } = *function;
        Declaration { ty, span, semantic, modifiers }
    }
}

impl From<&Local> for Declaration {
    fn from(&Local { ty, span, semantic, modifiers, .. }: &Local) -> Declaration {
        Declaration { ty, span, semantic, modifiers }
    }
}

pub struct Leaf {
    pub span: Span,
    pub numeric: Numeric,
    /// That of the outermost declaration that has one.
    pub semantic: Option<Semantic>,
    /// That of the innermost field whose own is not used.
    pub overridden: Option<Semantic>,
    /// Those of the innermost declaration that names an interpolation mode.
    pub modifiers: Modifiers,
    /// The semantic index of each row of each instance.
    pub indices: SmallVec<[u32; 4]>,
    /// The first leaf under the same semantic. Those count their indices together.
    group: usize,
}

pub fn footprint(types: &Types, numeric: Numeric) -> Footprint {
    let (rows, columns, transposed) = match numeric.shape {
        Shape::Matrix(rows, columns) if types.is_row_major(numeric) => (rows.into(), columns.into(), false),
        Shape::Matrix(rows, columns) => (columns.into(), rows.into(), true),
        shape => (1, shape.count(), false),
    };
    Footprint { rows, columns, transposed }
}

/// One scalar, vector or matrix in a value.
#[derive(Clone, Copy)]
pub struct Instance {
    pub leaf: u32,
    /// How many instances of the same leaf come before it.
    pub number: u32,
}

/// The instances in the order of memory. The type must be one that [`flatten`] accepts.
pub fn instances(layouts: &Layouts, ty: TypeId) -> Vec<Instance> {
    let mut found = Vec::new();
    walk(layouts, ty, Instance { leaf: 0, number: 0 }, &mut found);
    found
}

/// Returns the leaf after those of `ty`.
fn walk(layouts: &Layouts, ty: TypeId, first: Instance, found: &mut Vec<Instance>) -> u32 {
    match layouts.types[ty] {
        Type::Numeric(_) | Type::Enum(_) => {
            found.push(first);
            first.leaf + 1
        }
        Type::Array(element, Some(length)) => {
            let mut walk_element = |index| {
                let number = first.number.wrapping_mul(length).wrapping_add(index);
                walk(layouts, element, Instance { number, ..first }, found)
            };
            (0..length).map(&mut walk_element).take_while(|&next| next != first.leaf).last().unwrap_or(first.leaf)
        }
        Type::Struct(_) => {
            let slots = layouts.record(ty).slots.iter();
            slots.fold(first.leaf, |leaf, slot| walk(layouts, slot.ty, Instance { leaf, ..first }, found))
        }
        _ => first.leaf,
    }
}

/// The leaves of a declaration. `text` gives the spelling of a semantic.
pub fn flatten<'a>(
    layouts: &Layouts,
    root: Declaration,
    text: &dyn Fn(Semantic) -> &'a str,
) -> Result<Vec<Leaf>, Diagnostic> {
    let mut leaves = Vec::new();
    collect(layouts, root, 0, 1, &mut leaves)?;
    let first_index = |leaf: &Leaf| leaf.semantic.map_or(0, |semantic| split_index(text(semantic)).1);
    let mut next_indices: Vec<u32> = leaves.iter().map(first_index).collect();
    for instance in instances(layouts, root.ty) {
        let leaf = &mut leaves[instance.leaf as usize];
        let next = &mut next_indices[leaf.group];
        for _ in 0..footprint(layouts.types, leaf.numeric).rows {
            leaf.indices.push(std::mem::replace(next, next.saturating_add(1)));
        }
    }
    Ok(leaves)
}

fn collect(
    layouts: &Layouts,
    outer: Declaration,
    group: usize,
    instances: u32,
    leaves: &mut Vec<Leaf>,
) -> Result<(), Diagnostic> {
    let types = layouts.types;
    let Declaration { ty, span, semantic, modifiers } = outer;
    let error = |message: String| Err(Diagnostic::error("entry-parameter", span, message));
    if let Some(numeric) = types.numeric(ty) {
        if instances.saturating_mul(footprint(types, numeric).rows) > ROWS || leaves.len() == MAX_LEAVES {
            return error(format!("this does not fit in a signature, which has {ROWS} rows"));
        }
        leaves.push(Leaf { span, numeric, semantic, overridden: None, modifiers, indices: SmallVec::new(), group });
        return Ok(());
    }
    match types[ty] {
        Type::Void => Ok(()),
        Type::Array(ty, Some(length)) => {
            collect(layouts, Declaration { ty, ..outer }, group, instances.saturating_mul(length), leaves)
        }
        Type::Struct(id) => {
            if let Some(ty) = types[id].base {
                collect(layouts, Declaration { ty, ..outer }, group, instances, leaves)?;
            }
            let record = layouts.record(ty);
            let mut fields = types[id].fields.iter().zip(&record.parts[usize::from(types[id].base.is_some())..]);
            fields.try_for_each(|(field, part)| {
                if field.bit_width == Some(0) || part.shift > 0 {
                    return Ok(());
                }
                let ty = record.slots[part.slot as usize].ty;
                let modifiers = if field.modifiers.intersects(INTERPOLATION) { field.modifiers } else { modifiers };
                let inner = Declaration { ty, span: field.span, semantic: semantic.or(field.semantic), modifiers };
                let first = leaves.len();
                collect(layouts, inner, if semantic.is_some() { group } else { first }, instances, leaves)?;
                if let Some(leaf) = leaves.get_mut(first) {
                    leaf.overridden = leaf.overridden.or(semantic.and(field.semantic));
                }
                Ok(())
            })
        }
        _ => error(format!("a value of type '{}' cannot pass between shader stages", types.name(ty))),
    }
}
