//! The optimiser: passes that work on intrinsics and on `dx.op.*` calls alike, before and between the DirectX passes.
//!
//! Each pass takes time in proportion to its input or output, or else counts its steps against a limit, and keeps
//! to the rule in `convergence` for what may move. The `driver` crate decides the order of the passes.

mod bounds;
mod budget;
mod calls;
mod cloner;
mod convergence;
pub mod dce;
pub mod dse;
pub mod flow;
pub mod globaldce;
pub mod globalopt;
pub mod gvn;
pub mod indvars;
pub mod inline;
pub mod instcombine;
mod known_bits;
pub mod licm;
pub mod loop_rotate;
pub mod mad_combine;
pub mod mem2reg;
mod pointers;
pub mod precise;
mod range;
pub mod reassociate;
pub mod scalarizer;
mod simplify;
pub mod simplifycfg;
pub mod sroa;
pub mod unroll;

/// The passes that `opt` can name.
pub static PASSES: &[&ir::Pass] = &[
    &mad_combine::PASS,
    &dce::AGGRESSIVE,
    &dce::SIMPLE,
    &dse::PASS,
    &globaldce::PASS,
    &globalopt::PASS,
    &gvn::PASS,
    &indvars::PASS,
    &inline::PASS,
    &instcombine::PASS,
    &licm::PASS,
    &mem2reg::PASS,
    &scalarizer::PASS,
    &scalarizer::WITH_MEMORY,
    &precise::PASS,
    &reassociate::PASS,
    &simplifycfg::PASS,
    &sroa::PASS,
    &unroll::FULL,
    &unroll::MARKED,
];
