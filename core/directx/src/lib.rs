//! The passes and analyses of the DirectX back end.

pub mod attribute_evaluation;
mod calls;
pub mod canonicalize;
pub mod cbuffer_access;
pub mod combine_loads;
pub mod data_scalarization;
pub mod finalize_linkage;
pub mod flatten_arrays;
pub mod forward_handle_accesses;
mod handles;
pub mod implicit_binding;
pub mod intrinsic_expansion;
pub mod legalize;
pub mod mem_intrinsics;
mod memory;
pub mod merge_handles;
mod op_builder;
pub mod op_lower;
pub mod payload_access;
pub mod post_optimization_validation;
pub mod pre_isel_lowering;
pub mod prepare;
mod printers;
pub mod resource_access;
pub mod signature_access;
pub mod split_aggregates;
pub mod split_memory;
pub mod strip_reflection;
pub mod translate_metadata;
pub mod typed_pointers;
pub mod unused_resources;
pub mod unwritten_outputs;
pub mod view_id;
pub mod wave_sensitivity;
pub mod widen_integers;
pub mod word_access;

pub use printers::{PRINTERS, Printer};

/// Whose output a pass follows, where LLVM's tests pin a form that the validator or a driver refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flavor {
    /// Wherever a container is made.
    Dxc,
    /// In `opt`, and in `llc` when it prints text.
    Llvm,
}

/// The variants of passes that do just as LLVM's do.
pub static AS_IN_LLVM: [&shader::Pass; 5] = [
    &intrinsic_expansion::AS_IN_LLVM,
    &pre_isel_lowering::STRIP_CONVERGENCE,
    &op_lower::AS_IN_LLVM,
    &prepare::AS_IN_LLVM,
    &translate_metadata::AS_IN_LLVM,
];
