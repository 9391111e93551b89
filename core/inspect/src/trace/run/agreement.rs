//! Whether two shaders compute the same from the same inputs.

use diagnostics::Diagnostic;
use interpreter::Cell;

use super::compare::{Difference, first_different_cell, first_different_pixel};
use super::tables::{Names, Values};
use super::{Inputs, Trace};
use crate::json::{ValueDifference, Verdict};

/// One set of generated constants takes one side of each branch on them, so a small run is tried with several seeds.
const SEEDS: u64 = 8;
const SMALL_RUN_SCALARS: usize = 16_384;

pub struct Agreement {
    pub verdict: Verdict,
    pub detail: String,
    pub difference: Option<ValueDifference>,
}

impl Agreement {
    pub fn without_value(verdict: Verdict, detail: impl Into<String>) -> Agreement {
        Agreement { verdict, detail: detail.into(), difference: None }
    }
}

impl Trace {
    /// Runs the last stage of both. `self` is called A, and `other` B.
    pub(in crate::trace) fn agreement(&mut self, other: &mut Trace, inputs: &Inputs) -> Agreement {
        let names = [self.names(), other.names()];
        let mut compared = 0;
        let mut runs = 0;
        for round in 0..if inputs.0.seed.is_some() { SEEDS } else { 1 } {
            let seed = inputs.0.seed.map(|seed| seed.wrapping_add(round));
            let inputs = seed.into_iter().fold(inputs.clone(), Inputs::with_seed);
            let failure = |side: &str, error: Diagnostic| format!("{side}: {}", error.message);
            let first = self.interpret(self.last(), &inputs, &names[0], &[], &mut |_, _| {});
            let outcomes = first.map_err(|error| failure("A", error)).and_then(|a| {
                let second = other.interpret(other.last(), &inputs, &names[1], &a.read, &mut |_, _| {});
                Ok((a, second.map_err(|error| failure("B", error))?))
            });
            let (a, b) = match outcomes {
                Ok(outcomes) => outcomes,
                Err(message) if round == 0 => return Agreement::without_value(Verdict::NotRun, message),
                Err(_) => break,
            };
            if let Some(difference) = first_different_cell(&a, &b) {
                return describe(&names, &difference, seed);
            }
            if let Some(pixel) = first_different_pixel(&a, &b) {
                return Agreement::without_value(Verdict::Different, pixel);
            }
            runs += 1;
            compared += a.written.len();
            compared +=
                a.pictures.iter().map(|it| it.pixels.iter().flatten().count() * it.channels as usize).sum::<usize>();
            if a.read.len() + a.written.len() > SMALL_RUN_SCALARS || !a.pictures.is_empty() {
                break;
            }
        }
        let sets = if runs == 1 { "one set".into() } else { format!("{runs} sets") };
        let detail = match compared {
            0 => format!("neither wrote anything with {sets} of inputs, so there was nothing to compare"),
            _ => format!("{compared} values from {sets} of inputs agree, but for the rounding that fast math allows"),
        };
        Agreement::without_value(Verdict::Same, detail)
    }
}

fn describe(names: &[Names; 2], difference: &Difference, seed: Option<u64>) -> Agreement {
    let row = |names: &Names, cell: &Option<Cell>| {
        let mut table = names.tables(std::slice::from_ref(cell.as_ref()?), &Values::new()).pop()?;
        let row = table.rows.pop()?;
        let separator = if row.name.starts_with('[') { "" } else { " " };
        Some((row.label, format!("{}{separator}{}", table.name, row.name), row.value))
    };
    let rows = [row(&names[0], &difference.before), row(&names[1], &difference.after)];
    let (label, name, _) = rows.iter().flatten().next().cloned().unwrap_or_default();
    let [a, b] = rows.map(|row| row.map_or("not written".into(), |row| row.2));
    let with_seed = seed.map(|seed| format!(", with seed {seed}")).unwrap_or_default();
    let detail = format!("{name} is {a} in A and {b} in B{with_seed}");
    let seed = seed.and_then(|seed| seed.try_into().ok());
    Agreement { verdict: Verdict::Different, detail, difference: Some(ValueDifference { label, name, a, b, seed }) }
}
