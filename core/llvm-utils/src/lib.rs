//! Stand-ins for the utilities that people who work on LLVM test it with: `lit`, `FileCheck`, `update_test_checks.py`
//! and `llvm-reduce`. A compile needs none of them, so the page loads this crate only on demand.

mod filecheck;
pub mod json;
mod lit;
mod reduce;
mod request;
mod update_checks;

pub use lit::run_test;
pub use reduce::{Goal, reduce};
pub use request::{Job, Request, answer};
pub use update_checks::{test_for_next_pass, update_checks};
