//! What is worked out from a shader for its author. Nothing here changes the code, or knows of stages.

pub mod cost;
mod flow;
mod liveness;
pub mod readable;
pub mod sites;
