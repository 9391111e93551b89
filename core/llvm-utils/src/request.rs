//! What the page asks of this crate, as JSON.

use driver::pass_list::{self, Variant};
use driver::{Input, MemoryFiles, Options, Report, split_flags, steps};
use inspect::{Inputs, Trace};
use ir::{Dialect, Module};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json::{PassInfo, Reduction};
use crate::{Goal, reduce, run_test, test_for_next_pass, update_checks};

/// An input with its flags, and the files that it can read.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Job {
    name: String,
    text: String,
    files: Vec<(String, String)>,
    flags: String,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    Passes,
    /// The passes that the job would run, whether or not one fails.
    Plan {
        job: Job,
    },
    RunTest {
        job: Job,
    },
    UpdateChecks {
        job: Job,
    },
    TestForNextPass {
        job: Job,
        stage: String,
    },
    ReduceError {
        job: Job,
        text: String,
    },
    ReduceChange {
        job: Job,
        stage: String,
        #[cfg_attr(feature = "typescript", ts(type = "object"))]
        inputs: Box<Inputs>,
    },
}

/// Answers a [`Request`]. A reduction tells `progress` of each [`Reduction`] on the way. All three are JSON.
pub fn answer(request: &str, progress: &mut dyn FnMut(&str)) -> Result<String, String> {
    let mut shrink = |job: &Job, goal: Goal| {
        let mut report = |best: &Reduction| progress(&json!(best).to_string());
        let reduced = reduce(job.input(), &job.options()?, &mut job.files(), &goal, &mut report);
        reduced
            .map(|best| json!(best))
            .map_err(|report| report.findings().pop().map(|it| it.message).unwrap_or_default())
    };
    let answer: Value = match serde_json::from_str(request).map_err(|error| error.to_string())? {
        Request::Passes => json!(passes()),
        Request::Plan { job } => json!(plan(&job.options()?)),
        Request::RunTest { job } => json!(run_test(job.input(), &mut job.files())),
        Request::UpdateChecks { job } => update_checks(job.input(), &mut job.files())?.into(),
        Request::TestForNextPass { job, stage } => {
            let mut trace = Trace::new(job.input(), &job.options()?, &mut job.files(), &|| 0.0);
            let index = trace.find(&stage).index as usize;
            test_for_next_pass(&mut trace, index)?.into()
        }
        Request::ReduceError { job, text } => shrink(&job, Goal::Error(&text))?,
        Request::ReduceChange { job, stage, inputs } => {
            shrink(&job, Goal::ChangedResults { stage: &stage, inputs: &inputs })?
        }
    };
    Ok(answer.to_string())
}

fn plan(options: &Options) -> Vec<&'static str> {
    let steps = steps::plan(&Module::new(Dialect::Llvm22), options, &mut Report::default());
    steps.iter().map(|step| step.pass.name()).collect()
}

fn passes() -> Vec<PassInfo> {
    let describe = pass_list::all(Variant::Compile).map(|pass| (pass.name(), pass.summary()));
    let by_name: std::collections::BTreeMap<&str, &str> = describe.collect();
    by_name.into_iter().map(|(name, summary)| PassInfo { name: name.into(), summary: summary.into() }).collect()
}

impl Job {
    fn input(&self) -> Input<'_> {
        Input { name: &self.name, bytes: self.text.as_bytes() }
    }

    fn files(&self) -> MemoryFiles {
        MemoryFiles(self.files.clone())
    }

    fn options(&self) -> Result<Options, String> {
        Options::parse(&split_flags(&self.flags)).map_err(|error| error.message)
    }
}
