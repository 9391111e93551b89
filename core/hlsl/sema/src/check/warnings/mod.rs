//! Warnings about code that is valid and probably wrong.
//!
//! They are DXC's default warnings, and their codes are its groups. Studios build with `-WX`, so where DXC's rule is
//! hard to follow exactly, ours warns in fewer cases and never in more.

mod conversions;
mod out_parameters;
mod precedence;
mod statements;
mod unsequenced;
mod unused;

use hlsl_syntax::ast::Ast;

use super::evaluator::Evaluator;
use super::reporter::Reporter;
use crate::hir::Program;

pub struct Warnings<'a> {
    pub ast: &'a Ast,
    pub program: &'a Program,
    pub evaluator: Evaluator<'a>,
    pub reporter: &'a mut Reporter,
}
