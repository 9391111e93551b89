//! Buffers, textures and samplers: what they are and where they are bound.

mod annotation;
mod handle_type;
mod kinds;
mod record;
mod table_row;

pub use handle_type::{HandleType, is_handle_type, is_padding_type};
pub use kinds::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
pub use record::{Binding, Properties, Resource};
