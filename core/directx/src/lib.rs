//! The passes and analyses of the DirectX back end.

pub mod attribute_evaluation;
mod calls;
pub mod cbuffer_access;
pub mod data_scalarization;
pub mod finalize_linkage;
pub mod flatten_arrays;
pub mod forward_handle_accesses;
pub mod intrinsic_expansion;
pub mod legalize;
pub mod mem_intrinsics;
mod memory;
pub mod post_optimization_validation;
pub mod resource_access;
pub mod signature_access;
pub mod split_aggregates;
pub mod split_memory;
pub mod widen_integers;

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[
    &attribute_evaluation::PASS,
    &cbuffer_access::PASS,
    &data_scalarization::PASS,
    &finalize_linkage::PASS,
    &flatten_arrays::PASS,
    &forward_handle_accesses::PASS,
    &intrinsic_expansion::PASS,
    &legalize::PASS,
    &mem_intrinsics::PASS,
    &post_optimization_validation::PASS,
    &resource_access::PASS,
    &signature_access::PASS,
    &split_aggregates::PASS,
    &split_memory::PASS,
    &widen_integers::PASS,
];

/// Prints an analysis.
pub type Printer = fn(&ir::Module, &mut diagnostics::Diagnostics) -> String;

/// The printers that `opt` can name.
pub static PRINTERS: &[(&str, Printer)] = &[("print<dxil-root-signature>", root_signature::print_analysis)];
