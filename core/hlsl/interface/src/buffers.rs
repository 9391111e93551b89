//! Where the members of a `cbuffer`, a `tbuffer` or `$Globals` lie.

use std::cmp::Reverse;

use diagnostics::{Diagnostic, Diagnostics};
use hlsl_sema::hir::{BufferId, GlobalId};
use hlsl_sema::types::{Numeric, Scalar, Shape, TypeId};

use crate::Interface;
use crate::packing::{Packing, ROW, align_up};

/// The buffer of the variables that are declared in none.
pub const GLOBALS: &str = "$Globals";

pub struct BufferLayout {
    /// The members that take room, by ascending offset.
    pub members: Vec<Member>,
    pub size: u32,
}

impl BufferLayout {
    /// Members with the same `packoffset` are views of the same bytes. This gives each such group, largest member first.
    pub fn views(&self) -> impl Iterator<Item = &[Member]> + Clone {
        self.members.chunk_by(|first, second| first.offset == second.offset)
    }
}

pub struct Member {
    pub global: GlobalId,
    pub offset: u32,
}

impl Interface<'_> {
    /// Members with a `packoffset` lie there, and the others follow the last of those.
    pub fn lay_out_buffer(&self, id: BufferId) -> BufferLayout {
        let size_of = |global: GlobalId| self.layouts.size(self.program[global].ty, Packing::Rows);
        let declared = self.program[id].members.iter().copied().filter(|&global| size_of(global) > 0);
        let ends =
            declared.clone().filter_map(|global| Some(self.program[global].offset?.saturating_add(size_of(global))));
        let mut size = ends.max().unwrap_or(0);
        let mut row_is_min_precision = false;
        let mut members = Vec::with_capacity(self.program[id].members.len());
        for global in declared {
            let offset = self.program[global].offset.unwrap_or_else(|| {
                let ty = self.program[global].ty;
                // Minimum-precision values do not share a row with others.
                if let Some(is_min_precision) = self.ends_in_min_precision(ty)
                    && std::mem::replace(&mut row_is_min_precision, is_min_precision) != is_min_precision
                {
                    size = align_up(size, ROW);
                }
                let offset = self.layouts.place_in_rows(ty, size);
                size = offset.saturating_add(size_of(global));
                offset
            });
            members.push(Member { global, offset });
        }
        members.sort_by_key(|member| (member.offset, Reverse(size_of(member.global))));
        BufferLayout { members, size }
    }

    /// None for an array, which DXC exempts from the rule. It treats a matrix of `bool`s as minimum-precision.
    fn ends_in_min_precision(&self, ty: TypeId) -> Option<bool> {
        let is_narrow = |Numeric { scalar, shape, .. }| {
            scalar.is_min_precision() || (scalar == Scalar::Bool && matches!(shape, Shape::Matrix(..)))
        };
        let counts = self.layouts.array_parts(ty).is_none() && !self.types.native_16bit;
        counts.then(|| self.types.numeric(ty).is_some_and(is_narrow))
    }

    pub fn check_for_overlap(&self, buffer: &BufferLayout, diagnostics: &mut Diagnostics) {
        let largest = buffer.views().map(|views| &views[0]);
        for (earlier, later) in largest.clone().zip(largest.skip(1)) {
            let [first, second] = [earlier, later].map(|member| &self.program[member.global]);
            if earlier.offset.saturating_add(self.layouts.size(first.ty, Packing::Rows)) > later.offset {
                let [first_name, second_name] = [first, second].map(|member| self.program.name(member.name));
                let message = format!("'{second_name}' overlaps '{first_name}' at byte {} of its buffer", later.offset);
                let note = format!("'{first_name}' starts at byte {}", earlier.offset);
                diagnostics
                    .push(Diagnostic::error("packoffset-overlap", second.span, message).with_note(first.span, note));
            }
        }
    }
}
