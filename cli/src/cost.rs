//! `dxilc cost`: what a shader and each of its lines cost.

use compiler::json::{Cost, Counts, Place};
use compiler::{Status, UsageError};

use crate::{Outcome, console, take_switch};

pub fn run(args: &[String]) -> Outcome {
    let mut args = args.to_vec();
    let as_json = take_switch(&mut args, "--json");
    let mut trace = crate::trace::open(&args)?;
    match (console::show(trace.report()), trace.cost()) {
        (_, Some(cost)) if as_json => console::print(format!("{}\n", serde_json::json!(cost)).as_bytes()),
        (_, Some(cost)) => console::print(to_text(&cost).as_bytes()),
        (Status::Success, None) => Err(UsageError::new("these flags make no shader, so there is nothing to count")),
        (failure, None) => Ok(failure),
    }
}

fn to_text(cost: &Cost) -> String {
    // A kind of which the shader has none gets no column.
    let is_shown = cost.total.named().map(|(_, count)| count > 0);
    let cells = |counts: &Counts| counts.named().into_iter().zip(is_shown).filter(|cell| cell.1).map(|cell| cell.0);
    let row = |counts: &Counts| -> String {
        let cell = |(name, count): (&str, u32)| {
            format!("{:>1$}  ", if count == 0 { ".".into() } else { count.to_string() }, name.len())
        };
        cells(counts).map(cell).collect()
    };
    let mut text: String = cells(&cost.total).map(|(name, _)| format!("{name}  ")).collect();
    text += "line\n";
    for line in &cost.lines {
        let calls = if line.counts == line.own { "" } else { ", with its calls" };
        let depth = if line.loop_depth == 0 { String::new() } else { format!(", loop depth {}", line.loop_depth) };
        text += &format!("{}{}:{}{calls}{depth}\n", row(&line.counts), line.file, line.line);
    }
    text += &format!("{}total\n\n", row(&cost.total));
    text += &format!("Peak of live values: {}{}\n", cost.peak_live, at(cost.peak_live_at.as_ref()));
    text += &format!("Loop depth: {}\nGroupshared bytes: {}\n", cost.loop_depth, cost.groupshared_bytes);
    for array in &cost.indexed_arrays {
        text += &format!("Indexed array: {}, {} bytes{}\n", array.name, array.bytes, at(array.place.as_ref()));
    }
    text + &cost.note + "\n"
}

fn at(place: Option<&Place>) -> String {
    place.map(|place| format!(", at {}:{}", place.file, place.line)).unwrap_or_default()
}
