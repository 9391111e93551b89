//! Which members of its constant and texture buffers a finished shader reads.

use dxil::ops::{Op, OpCall};
use dxil::resource::ResourceKind;
use ir::{Module, Value, View};
use rustc_hash::FxHashSet;

use crate::layout::{Form, Member, ROW_BYTES};
use crate::{Resources, Shader};

/// What is read of one buffer.
#[derive(Clone, Default)]
struct Reads {
    /// The first byte and the size of each read at a known place.
    known: Vec<(u32, u32)>,
    has_indexed: bool,
}

/// For each of [`Shader::resources`] that is a block, whether each of its members is read.
pub fn used_members(shader: &Shader) -> Vec<Vec<bool>> {
    let module = &shader.module;
    let resources = Resources::of(shader);
    let mut reads = vec![Reads::default(); shader.resources.len()];
    let has_tbuffer = shader.resources.iter().any(|resource| resource.properties.kind == ResourceKind::TBuffer);
    let loads: &[Op] = if has_tbuffer { &[Op::CBufferLoadLegacy, Op::BufferLoad] } else { &[Op::CBufferLoadLegacy] };
    for load in OpCall::all(module, loads) {
        for index in load.arg(module, 0).map(|handle| resources.behind(module, handle)).unwrap_or_default() {
            match load.const_arg(module, 1) {
                Some(row) => note_row(module, load, row as u32, &mut reads[index].known),
                None => reads[index].has_indexed = true,
            }
        }
    }
    let indexed: FxHashSet<&str> = shader.indexed_members.iter().map(String::as_str).collect();
    let of_buffer = |(declaration, mut reads): (Option<&crate::layout::Declaration>, Reads)| {
        let contents = declaration.filter(|declaration| declaration.is_block()).and_then(|it| it.contents.as_ref());
        reads.known.sort_unstable();
        let is_used = |member: &Member| {
            let later = reads.known.partition_point(|&(start, size)| start.saturating_add(size) <= member.offset);
            let end = member.offset.saturating_add(stored_size(member));
            let is_read = end > member.offset && reads.known.get(later).is_some_and(|&(start, _)| start < end);
            // Where it is not known which members are indexed, any that can be may be.
            let may_be_indexed =
                if indexed.is_empty() { member.ty.size > ROW_BYTES } else { indexed.contains(&*member.name) };
            is_read || reads.has_indexed && may_be_indexed
        };
        contents.map_or(Vec::new(), |contents| contents.members().iter().map(is_used).collect())
    };
    shader.resource_declarations().into_iter().zip(reads).map(of_buffer).collect()
}

/// The bytes up to the end of a member's data. A matrix of 16-bit numbers takes more room than that.
fn stored_size(member: &Member) -> u32 {
    match member.ty.form {
        Form::Number(number) => number.offset(number.rows - 1, number.columns - 1) + number.component.bits() / 8,
        _ => member.ty.size,
    }
}

fn note_row(module: &Module, load: OpCall, row: u32, known: &mut Vec<(u32, u32)>) {
    let start = row.saturating_mul(ROW_BYTES);
    let columns = if load.op == Op::BufferLoad { 4 } else { module.member_count(module.type_of(load.inst)).max(1) };
    let size = ROW_BYTES / columns;
    for user in module.users(Value::from(load.inst)) {
        match module.view(user) {
            View::ExtractValue { indices: &[column], .. } if column < columns => {
                known.push((start.saturating_add(column * size), size));
            }
            View::ExtractValue { .. } => {}
            _ => known.extend((0..columns).map(|column| (start.saturating_add(column * size), size))),
        }
    }
}
