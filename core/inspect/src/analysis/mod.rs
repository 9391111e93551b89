//! What is worked out from a shader for its author. Nothing here changes the code, or knows of stages.

mod causes;
pub mod code_diff;
pub mod cost;
mod flow;
pub mod hazards;
pub mod interface;
mod liveness;
mod numbering;
mod operations;
mod path_cache;
mod paths;
pub mod readable;
mod simulation;
pub mod sites;
mod source_form;
pub mod uniformity;
