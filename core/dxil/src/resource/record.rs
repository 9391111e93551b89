//! A resource's properties and binding.

use diagnostics::Span;
use ir::Global;

use super::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};

/// A range of registers in one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Binding {
    pub space: u32,
    /// The first register, or [`Binding::UNASSIGNED`].
    pub lower_bound: u32,
    /// The number of registers, or [`Binding::UNBOUNDED`].
    pub size: u32,
}

impl Binding {
    pub const UNBOUNDED: u32 = u32::MAX;
    /// The register, and perhaps the space, of a resource that has not been given one.
    pub const UNASSIGNED: u32 = u32::MAX;

    pub const fn is_unbounded(self) -> bool {
        self.size == Binding::UNBOUNDED
    }

    pub const fn is_assigned(self) -> bool {
        self.lower_bound != Binding::UNASSIGNED
    }

    /// The last register.
    pub const fn upper_bound(self) -> u32 {
        if self.is_unbounded() { u32::MAX } else { self.lower_bound.saturating_add(self.size.saturating_sub(1)) }
    }

    pub const fn overlaps(self, other: Binding) -> bool {
        self.space == other.space && self.lower_bound <= other.upper_bound() && other.lower_bound <= self.upper_bound()
    }
}

/// What kind of thing a resource is, wherever it is bound. Fields that do not apply to the kind are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Properties {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    /// The component type of a texture or typed buffer, as declared.
    pub component: ComponentType,
    /// The number of components in an element of a texture or typed buffer.
    pub components: u32,
    pub sample_count: u32,
    /// The bytes in an element of a structured buffer.
    pub stride: u32,
    /// The base-2 logarithm of the alignment of a structured buffer's element.
    pub align_log2: u32,
    /// The bytes in a constant or texture buffer.
    pub size: u32,
    pub sampler: SamplerKind,
    pub feedback: FeedbackKind,
    pub rasterizer_ordered: bool,
    pub globally_coherent: bool,
    pub has_counter: bool,
}

impl Properties {
    pub const fn new(class: ResourceClass, kind: ResourceKind) -> Properties {
        Properties {
            class,
            kind,
            component: ComponentType::Invalid,
            components: 0,
            sample_count: 0,
            stride: 0,
            align_log2: 0,
            size: 0,
            sampler: SamplerKind::Default,
            feedback: FeedbackKind::MinMip,
            rasterizer_ordered: false,
            globally_coherent: false,
            has_counter: false,
        }
    }

    pub fn is_uav(&self) -> bool {
        self.class == ResourceClass::Uav
    }
}

/// A bound resource, or an array of them: one record of `!dx.resources`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    /// The index among the resources of its class.
    pub id: u32,
    pub name: String,
    pub span: Span,
    pub binding: Binding,
    pub properties: Properties,
    /// Whether some 64-bit atomic operation reaches it.
    pub atomic64: bool,
    /// The variable that stands for it in its record. A library loads the resource from there.
    pub symbol: Option<Global>,
}
