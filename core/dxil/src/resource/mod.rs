//! Buffers, textures and samplers: what they are and where they are bound.

mod allocate;
mod analysis;
mod annotation;
mod binding_call;
mod handle_type;
mod kinds;
mod members;
mod record;
mod table_row;

pub use analysis::{CounterUpdate, Resources, handle_sources};
pub use binding_call::BindingCall;
pub use handle_type::{HandleType, is_handle_type, is_padding_type};
pub use kinds::{ComponentType, FeedbackKind, ResourceClass, ResourceKind, SamplerKind};
pub use members::BufferMember;
pub use record::{Binding, Properties, Resource};
