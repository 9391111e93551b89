//! `printf`, and the watched expression, which the front end sees as one.

use diagnostics::limits;
use dxil::eval::Scalar;
use ir::Inst;

use super::calls::Call;
use super::{Lane, Machine};
use crate::Printed;
use crate::format::{Argument, format};

/// The format of the `printf` whose arguments are drawn, and not printed.
pub const WATCH_FORMAT: &str = "%watch";

const PRINT_STEPS: u64 = 200;

impl<'a> Machine<'a> {
    fn format_of(&self, call: Inst) -> Option<&'a str> {
        self.module.fn_attr(self.module.callee(call)?, shader::PRINTF_FORMAT)
    }

    /// Whether the call is to `printf`.
    pub(super) fn print(&mut self, call: &Call, lanes: &[Lane]) -> bool {
        let Some(format) = self.format_of(call.inst) else { return false };
        for &lane in lanes {
            if format == WATCH_FORMAT {
                let values: Vec<f32> = self.arguments(call.inst, lane).map(|value| value.float() as f32).collect();
                self.stage.watch(lane, &values);
            } else if !self.threads[lane].helper && self.printed.len() < limits::RUN_PRINTED {
                self.environment.steps += PRINT_STEPS;
                let text = self.printed_text(call.inst, lane).unwrap_or_default();
                self.printed.push(Printed { thread: self.threads[lane].global, text });
            }
        }
        true
    }

    pub(super) fn printed_text(&self, call: Inst, lane: Lane) -> Option<String> {
        let text = self.format_of(call).filter(|&text| text != WATCH_FORMAT)?;
        Some(format(text, &mut self.arguments(call, lane)))
    }

    /// The front end widens each integer to 64 bits by its sign, and follows it with the width that it had.
    fn arguments(&self, call: Inst, lane: Lane) -> impl Iterator<Item = Argument> {
        let mut args = self
            .module
            .call_args(call)
            .iter()
            .map(move |&arg| (self.scalar_of(arg), self.get(self.register(arg), 0, lane)));
        std::iter::from_fn(move || match args.next()? {
            (Scalar::Int(_), bits) => {
                Some(Argument::Integer { value: bits as i64, width: args.next()?.1.clamp(1, 64) as u32 })
            }
            (ty, bits) => Some(Argument::Float(ty.float(bits))),
        })
    }
}
