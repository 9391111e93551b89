//! The passes and analyses of the DirectX back end.

pub mod attribute_evaluation;
mod calls;
pub mod cbuffer_access;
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
pub mod prepare;
mod printers;
pub mod resource_access;
pub mod signature_access;
pub mod split_aggregates;
pub mod split_memory;
pub mod translate_metadata;
pub mod unused_resources;
pub mod unwritten_outputs;
pub mod validator_fixups;
pub mod widen_integers;
pub mod word_access;

pub use printers::{PRINTERS, Printer};

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[
    &attribute_evaluation::PASS,
    &cbuffer_access::PASS,
    &data_scalarization::PASS,
    &finalize_linkage::PASS,
    &flatten_arrays::PASS,
    &forward_handle_accesses::PASS,
    &implicit_binding::PASS,
    &intrinsic_expansion::PASS,
    &legalize::PASS,
    &mem_intrinsics::PASS,
    &merge_handles::ARRAYS,
    &merge_handles::PASS,
    &op_lower::PASS,
    &post_optimization_validation::PASS,
    &prepare::PASS,
    &resource_access::PASS,
    &payload_access::PASS,
    &signature_access::PASS,
    &unwritten_outputs::PASS,
    &split_aggregates::PASS,
    &split_memory::PASS,
    &translate_metadata::PASS,
    &unused_resources::PASS,
    &validator_fixups::PASS,
    &widen_integers::PASS,
    &word_access::PASS,
];
