//! The two words of properties that `annotateHandle` carries.

use super::{ComponentType, FeedbackKind, Properties, ResourceClass, ResourceKind, SamplerKind};

const UAV: u32 = 1 << 12;
const RASTERIZER_ORDERED: u32 = 1 << 13;
const GLOBALLY_COHERENT: u32 = 1 << 14;
/// A sampler compares, or a buffer has a counter.
const COMPARISON_OR_COUNTER: u32 = 1 << 15;

impl Properties {
    /// The component type that metadata records. A 64-bit value is stored as a pair of words, and DXC gives a type to
    /// two kinds of resource that have no format.
    pub fn stored_component(&self) -> ComponentType {
        match self.kind {
            ResourceKind::TBuffer => ComponentType::U32,
            ResourceKind::AccelerationStructure => ComponentType::I32,
            _ if matches!(self.component.bits(), 1 | 64) => ComponentType::U32,
            _ => self.component,
        }
    }

    pub fn to_words(&self) -> [u32; 2] {
        let bit = |set: bool, mask: u32| if set { mask } else { 0 };
        let first = self.kind.code()
            | (self.align_log2 & 0xf) << 8
            | bit(self.is_uav(), UAV)
            | bit(self.rasterizer_ordered, RASTERIZER_ORDERED)
            | bit(self.globally_coherent, GLOBALLY_COHERENT)
            | bit(self.has_counter || self.sampler == SamplerKind::Comparison, COMPARISON_OR_COUNTER);
        let second = match self.kind {
            ResourceKind::StructuredBuffer => self.stride,
            ResourceKind::CBuffer | ResourceKind::TBuffer => self.size,
            kind if kind.is_feedback() => self.feedback.code(),
            kind if kind.is_typed() => {
                self.stored_component().code() | (self.components & 0xff) << 8 | (self.sample_count & 0xff) << 16
            }
            _ => 0,
        };
        [first, second]
    }

    pub fn from_words([first, second]: [u32; 2]) -> Option<Properties> {
        let kind = ResourceKind::from_code(first & 0xff)?;
        let class = match kind {
            ResourceKind::CBuffer => ResourceClass::Cbv,
            ResourceKind::Sampler => ResourceClass::Sampler,
            _ if first & UAV != 0 => ResourceClass::Uav,
            _ => ResourceClass::Srv,
        };
        let mut properties = Properties {
            align_log2: first >> 8 & 0xf,
            rasterizer_ordered: first & RASTERIZER_ORDERED != 0,
            globally_coherent: first & GLOBALLY_COHERENT != 0,
            has_counter: first & COMPARISON_OR_COUNTER != 0 && class == ResourceClass::Uav,
            ..Properties::new(class, kind)
        };
        match kind {
            ResourceKind::StructuredBuffer => properties.stride = second,
            ResourceKind::CBuffer | ResourceKind::TBuffer => properties.size = second,
            ResourceKind::Sampler if first & COMPARISON_OR_COUNTER != 0 => properties.sampler = SamplerKind::Comparison,
            _ if kind.is_feedback() => properties.feedback = FeedbackKind::from_code(second)?,
            _ if kind.is_typed() => {
                properties.component = ComponentType::from_code(second & 0xff)?;
                properties.components = second >> 8 & 0xff;
                properties.sample_count = second >> 16 & 0xff;
            }
            _ => {}
        }
        Some(properties)
    }
}
