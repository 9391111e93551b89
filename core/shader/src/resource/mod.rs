//! Finds the resources that a shader binds, and what each handle leads to.

mod allocate;
mod analysis;
mod binding_call;
mod members;

pub use analysis::{CounterUpdate, Resources, handle_sources};
pub use binding_call::BindingCall;
pub use members::{BufferMember, ConstantBuffer};
