//! `dxilc check`: compiles, and lists what may misbehave on some GPU.

use compiler::Status;
use compiler::json::{Hazard, Place};
use serde_json::json;

use crate::{Outcome, console, take_switch};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let as_json = take_switch(&mut args, "--json");
    let mut trace = crate::trace::open(&args)?;
    let status = console::show(trace.report());
    let hazards = trace.hazards().unwrap_or_default();
    let text = if as_json {
        format!("{}\n", json!({ "ok": trace.summary().ok, "hazards": hazards }))
    } else {
        hazards.iter().map(|hazard| to_text(&trace, hazard)).collect()
    };
    console::print(text.as_bytes())?;
    Ok(if status == Status::Success && !hazards.is_empty() { Status::Invalid } else { status })
}

fn to_text(trace: &compiler::Trace, hazard: &Hazard) -> String {
    let input = trace.summary().files.first().map_or("", String::as_str);
    let at = |place: &Option<Place>| match place {
        Some(place) => format!("{}:{}:{}", place.file, place.line, place.column),
        None => input.into(),
    };
    let mut text = format!("{}: hazard: {} [{}]\n", at(&hazard.place), hazard.message, hazard.code);
    text.extend(hazard.causes.iter().map(|cause| format!("  {}: {}\n", at(&cause.place), cause.message)));
    text + &format!("  fix: {}\n", hazard.advice)
}
