//! Buffers, textures and samplers: what they are and where they are bound.

mod annotation;
mod handle_type;
mod kinds;
mod record;

pub use handle_type::{HandleType, is_handle_type};
pub use kinds::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
pub use record::{Binding, Properties, Resource};
