//! Buffers, textures and samplers: what they are and where they are bound.

mod kinds;
mod record;

pub use kinds::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
pub use record::{Binding, Properties, Resource};
