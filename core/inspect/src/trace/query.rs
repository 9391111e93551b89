//! Every question that a trace answers, as data, so that a worker can pass them on without knowing them.

use serde::{Deserialize, Serialize};

use super::{Inputs, Trace};
use crate::json::*;

macro_rules! queries {
    ($($variant:ident { $($field:ident: $ty:ty),* } => $answer:ty, |$trace:ident| $call:expr;)*) => {
        /// A question to a trace, such as `{"kind": "diff", "stage": 3, "base": 2}`. `stage` and `base` index
        /// `Summary.stages`, and lines count from 1.
        #[derive(Clone, Debug, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(tag = "kind", rename_all = "camelCase")]
        #[non_exhaustive]
        pub enum Query {
            $($variant { $($field: $ty),* },)*
        }

        /// The answer to the [`Query`] of the same name. It serialises as its content, and `Nothing` as null.
        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Answer {
            $($variant(Box<$answer>),)*
            Nothing,
        }

        /// The type of the answer to each kind of query.
        #[cfg(feature = "typescript")]
        #[derive(ts_rs::TS)]
        #[ts(rename_all = "camelCase")]
        #[allow(non_snake_case, dead_code)]
        pub struct Answers {
            $($variant: $answer,)*
        }

        impl Trace {
            pub fn answer(&mut self, query: &Query) -> Answer {
                match query.clone() {
                    $(Query::$variant { $($field),* } => {
                        let $trace = self;
                        $call.map_or(Answer::Nothing, |answer| Answer::$variant(Box::new(answer)))
                    })*
                }
            }
        }
    };
}

queries! {
    Find { id: String } => StageMatch, |trace| Some(trace.find(&id));
    Stage { stage: usize } => Stage, |trace| trace.stage(stage);
    Listing { stage: usize } => Listing, |trace| trace.listing(stage);
    Diff { stage: usize, base: usize } => Diff, |trace| trace.diff(stage, base);
    Decode { stage: usize, line: u32 } => Decoded, |trace| trace.decode(stage, line);
    History { instruction: u32 } => History, |trace| trace.history(instruction);
    Pictures { stage: usize } => Pictures, |trace| trace.pictures(stage);
    Flow { stage: usize } => Vec<FlowGraph>, |trace| trace.flow(stage);
    Readable { stage: usize, base: Option<usize> } => Readable, |trace| trace.readable(stage, base);
    Cost {} => Cost, |trace| trace.cost();
    Debug { stage: Option<usize>, inputs: Box<Inputs>, thread: [u32; 3] } => Recording, |trace| Some(trace.debug(stage, &inputs, thread));
    Wave { stage: Option<usize>, inputs: Box<Inputs>, thread: [u32; 3], step: u32 } => Wave, |trace| Some(trace.wave(stage, &inputs, thread, step));
    Hazards {} => Vec<Hazard>, |trace| trace.hazards();
    Uniformity { stage: usize, instruction: u32 } => Uniformity, |trace| trace.uniformity(stage, instruction);
    UniformityAt { file: String, line: u32, column: u32 } => Uniformity, |trace| trace.uniformity_at(&file, line, column);
    Reflection {} => Reflection, |trace| trace.reflection();
    Container {} => Container, |trace| trace.container().and_then(super::pictures::describe_container);
}
