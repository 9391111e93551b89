//! Where the members of buffers and structs lie.

use hlsl_interface::Interface;
use hlsl_interface::packing::{Layouts, Packing};
use hlsl_sema::hir::{BufferId, Program};
use hlsl_sema::objects::TemplateParameters;
use hlsl_sema::types::TypeId;
use hlsl_syntax::ast::Name;
use rustc_hash::FxHashSet;

use super::Analysis;

/// A member under one packing. A whole struct or buffer has one too, with no offset.
#[derive(Clone, Copy)]
pub struct Placement {
    pub name: Name,
    pub packing: Packing,
    pub offset: Option<u32>,
    pub size: u32,
    /// The unused bytes between it and the next member.
    pub padding: u32,
    /// The lowest bit and the width of a bit-field.
    pub bits: Option<(u8, u8)>,
    /// Whether some buffer holds it with this packing.
    pub is_in_buffer: bool,
}

impl Analysis {
    pub fn placements(&self) -> &[Placement] {
        self.placements.get_or_init(|| {
            let program = &self.unit.program;
            let layouts = Layouts::new(&program.types);
            let options = hlsl_interface::Options::new(self.unit.profile);
            let interface = Interface::new(program, &layouts, &options);
            let mut placements = Vec::new();
            for id in (0..program.buffers.len() as u32).map(BufferId) {
                let layout = interface.lay_out_buffer(id);
                let members = layout.members.iter().map(|member| {
                    let global = &program[member.global];
                    let name = Name { symbol: global.name, span: global.span };
                    Placement::new(name, Packing::Rows, Some(member.offset), layouts.size(global.ty, Packing::Rows))
                });
                placements.extend(with_padding(members.collect(), layout.size));
                let name = Name { symbol: program[id].name, span: program[id].span };
                placements.push(Placement::new(name, Packing::Rows, None, layout.size));
            }
            let held = held_by_buffers(program);
            for ty in (0..program.types.count() as u32).map(TypeId) {
                for packing in [Packing::Rows, Packing::Natural] {
                    let is_in_buffer = held.contains(&(ty, packing));
                    let fields = place_struct(program, &layouts, ty, packing);
                    placements.extend(fields.into_iter().map(|field| Placement { is_in_buffer, ..field }));
                }
            }
            placements
        })
    }
}

impl Placement {
    fn new(name: Name, packing: Packing, offset: Option<u32>, size: u32) -> Placement {
        Placement { name, packing, offset, size, padding: 0, bits: None, is_in_buffer: true }
    }
}

fn place_struct(program: &Program, layouts: &Layouts, ty: TypeId, packing: Packing) -> Vec<Placement> {
    let Some(declared) = program.types.as_struct(ty) else { return Vec::new() };
    let record = layouts.record(ty);
    let parts = &record.parts[usize::from(declared.base.is_some())..];
    let fields = declared.fields.iter().zip(parts).filter_map(|(field, part)| {
        let slot = record.slots.get(part.slot as usize)?;
        let name = Name { symbol: field.name, span: field.span };
        let placement = Placement::new(name, packing, Some(slot.offset(packing)), layouts.size(slot.ty, packing));
        (placement.size > 0)
            .then_some(Placement { bits: field.bit_width.map(|width| (part.shift, width)), ..placement })
    });
    let size = layouts.size(ty, packing);
    let mut placements = with_padding(fields.collect(), size);
    let own_name = declared.name.rsplit("::").next().and_then(|name| program.names.get(name));
    placements.extend(own_name.map(|symbol| Placement::new(Name { symbol, span: declared.span }, packing, None, size)));
    placements
}

/// `members` are by ascending offset.
fn with_padding(mut members: Vec<Placement>, size: u32) -> Vec<Placement> {
    let mut next = size;
    for member in members.iter_mut().rev() {
        let offset = member.offset.unwrap_or(0);
        member.padding = next.saturating_sub(offset).saturating_sub(member.size);
        next = offset;
    }
    members
}

/// The types that buffers hold, at any depth.
fn held_by_buffers(program: &Program) -> FxHashSet<(TypeId, Packing)> {
    let types = &program.types;
    let members = program.buffers.iter().flat_map(|buffer| &buffer.members);
    let mut pending: Vec<(TypeId, Packing)> = members.map(|&member| (program[member].ty, Packing::Rows)).collect();
    for object in (0..types.count() as u32).filter_map(|ty| types.object(TypeId(ty))) {
        if object.kind.is_resource() && object.kind.template_parameters() == TemplateParameters::Element {
            let packing = if object.kind.is_constant_buffer() { Packing::Rows } else { Packing::Natural };
            pending.push((object.element, packing));
        }
    }
    let mut held = FxHashSet::default();
    while let Some((ty, packing)) = pending.pop() {
        let ty = types.innermost(ty);
        if held.insert((ty, packing)) {
            pending
                .extend(types.as_struct(ty).into_iter().flat_map(|record| record.parts()).map(|part| (part, packing)));
        }
    }
    held
}
