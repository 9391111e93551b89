//! Migrates the stage texts in links and drafts of version 1, which hold facts as metadata of their own.

use std::borrow::Cow;

use diagnostics::Diagnostic;
use ir::{Dialect, Module};
use shader::{ArrayLeaf, Footprint, Shader, StageArray};

use crate::facts::{PREFIX, starts_line};
use crate::schema::{Field, Kind, Node, field, list, record};
use crate::{Datum, ROOT_SIGNATURES, decode, layout};

static ENTRIES: Field = field("hlsl.entries", layout::ENTRY, "");

static LEAF: Node = list(&[field("number", Kind::Int(32), "")]);
static LEAVES: Node = list(&[field("leaf", Kind::Node(&LEAF), "")]);
static ARRAY: Node = record(&[
    field("variable", Kind::Symbol, ""),
    field("operation", Kind::Int(32), ""),
    field("leaves", Kind::Node(&LEAVES), ""),
]);
static STAGE_ARRAYS: Field = field("hlsl.stagearrays", Kind::Node(&ARRAY), "");

/// Turns the metadata that such a text has in comments into code, and keeps every column where it is.
pub fn uncomment_metadata(text: &str) -> Cow<'_, str> {
    let needed = [ENTRIES.name, STAGE_ARRAYS.name, ROOT_SIGNATURES, layout::SUBOBJECTS.name];
    let mut upgraded = Cow::Borrowed(text);
    for (start, _) in text.match_indices(PREFIX).filter(|&(start, _)| starts_line(text, start)) {
        let end = start + PREFIX.len();
        let is_needed = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_digit()) || needed.iter().any(|list| name.starts_with(list))
        };
        if text[end..].starts_with('%') || text[end..].strip_prefix('!').is_some_and(is_needed) {
            upgraded.to_mut().replace_range(start..end, &" ".repeat(PREFIX.len()));
        }
    }
    upgraded
}

pub(crate) fn import_private_metadata(shader: &mut Shader) -> Result<(), Diagnostic> {
    let module = &shader.module;
    let nodes = ENTRIES.read(module)?;
    shader.entries.extend(decode::entries(module, &ENTRIES, &nodes, None)?);
    shader.auto_binding_space = shader.auto_binding_space.or(decode::auto_binding_space(&nodes));
    shader.stage_arrays.extend(STAGE_ARRAYS.read(module)?.iter().filter_map(|node| stage_array(module, node)));
    Ok(())
}

fn stage_array(module: &Module, node: &Datum) -> Option<StageArray> {
    let leaf = |node: &Datum| {
        let [rows, columns] = [1, 2].map(|at| node[at].as_u32().clamp(1, 4));
        let footprint = Footprint { rows, columns, transposed: node[3].as_u32() != 0 };
        ArrayLeaf { element: node[0].as_u32(), footprint }
    };
    Some(StageArray {
        variable: node[0].as_global(module).filter(|&global| !module.is_function(global))?,
        op: StageArray::op_of(node[1].as_u32())?,
        leaves: node[2].operands().iter().map(leaf).collect(),
    })
}

pub(crate) fn remove_private_metadata(module: &mut Module) {
    module.remove_named_metadata(ENTRIES.name);
    module.remove_named_metadata(STAGE_ARRAYS.name);
    if module.dialect() == Dialect::Dxil37 {
        module.remove_named_metadata(ROOT_SIGNATURES);
    }
}
