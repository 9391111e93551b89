//! A compile that keeps nothing but its result.

use crate::steps::{self, Detail};
use crate::{Files, Input, Options, Report, binary};

/// What [`compile()`] gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    pub report: Report,
    /// The signed container, unless there are errors or `-P` is given.
    pub container: Option<Vec<u8>>,
    /// The text that `-P` asks for.
    pub preprocessed: Option<String>,
}

/// Compiles HLSL or LLVM IR to a container. DXIL, as text or in a container, is validated and written again.
pub fn compile(input: Input<'_>, options: &Options, files: &mut dyn Files) -> Compiled {
    let mut report = Report::default();
    let start = steps::start(input, options, files, Detail::ContainerOnly, &mut report);
    let container = start.shader.and_then(|mut shader| {
        shader.module.discard_local_names();
        let steps = steps::plan(&shader.module, options, &mut report);
        steps::run_steps(&steps, &mut shader, &mut report);
        binary::strip(&mut shader, options);
        report.is_ok().then(|| binary::write(&shader, &mut report))?
    });
    steps::apply_warning_flags(options, 0, &mut report);
    let container = container.or(start.container).filter(|_| report.is_ok());
    Compiled { container, preprocessed: start.preprocessed.map(|preprocessed| preprocessed.text), report }
}
