//! `dxilc reflect`: what an application must know of a shader, as JSON.

use crate::{Outcome, console, take_switch};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    // The other commands need it to print JSON.
    take_switch(&mut args, "--json");
    let mut trace = crate::trace::open(&args)?;
    let status = console::show(trace.report());
    match trace.reflection() {
        Some(reflection) => console::print(format!("{:#}\n", serde_json::json!(reflection)).as_bytes()),
        None => Ok(status),
    }
}
