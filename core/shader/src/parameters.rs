//! What the source says of a function's parameters and their structs, and LLVM's types do not.

use ir::Func;
use serde::{Deserialize, Serialize};

use crate::layout::Number;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionAnnotation {
    #[serde(with = "crate::global_ref")]
    pub function: Func,
    /// The result, and then each parameter of the IR function.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub direction: Direction,
    /// Its type, or that of its elements, unless that is a struct or `void`.
    pub number: Option<Number>,
}

/// A struct that a library shares with others, and in which DXC gives some field another type than the front end does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkedStruct {
    /// Its name in IR.
    pub name: String,
    /// For each field, as [`Parameter::number`].
    pub fields: Vec<Option<Number>>,
}

/// The numbers are those of `!dx.typeAnnotations`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Direction {
    In = 0,
    Out = 1,
    InOut = 2,
}
