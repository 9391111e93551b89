//! How two compiles differ.

use driver::Report;

use super::Trace;
use super::run::{Agreement, Inputs};
use crate::analysis::code_diff::{self, Side};
use crate::analysis::interface::{self, Differences, Interface};
use crate::json::{Comparison, Language, Verdict};

impl Trace {
    /// How `other`, called B, differs from this compile, called A. With `inputs`, both are run on them.
    pub fn compare(&mut self, other: &mut Trace, inputs: Option<&Inputs>) -> Comparison {
        let failed = [("A", &*self), ("B", &*other)].into_iter().find(|(_, trace)| !trace.summary.ok).map(|it| it.0);
        let Agreement { verdict, detail, difference } = match (failed, inputs) {
            (Some(side), _) => Agreement::without_value(Verdict::NotRun, format!("{side} does not compile")),
            (None, None) => Agreement::without_value(Verdict::NotRun, "no inputs were given"),
            (None, Some(inputs)) => self.agreement(other, inputs),
        };
        let cost = [self.cost(), other.cost()];
        let mut differences = Differences::default();
        let mut code = Vec::new();
        if let Some((a, b)) = self.snapshot(self.last()).zip(other.snapshot(other.last())).filter(|_| failed.is_none())
        {
            let interfaces = [Interface::of(&a.shader, &self.report), Interface::of(&b.shader, &other.report)];
            differences = interface::compare(&interfaces[0], &interfaces[1]);
            code = code_diff::compare([self.side(&a.shader), other.side(&b.shader)]);
        }
        Comparison {
            interface: differences.changed,
            renamed: differences.renamed,
            results: verdict,
            results_detail: detail,
            first_difference: difference,
            cost,
            code,
        }
    }

    fn side<'a>(&'a self, shader: &'a shader::Shader) -> Side<'a> {
        let read = |report: &Report| {
            report.sources.files().iter().map(|file| (file.name.clone(), file.text.to_string())).collect()
        };
        let files = match (self.summary.language, self.container()) {
            (Language::Container, Some(bytes)) => {
                driver::embedded_sources(bytes).map(|it| it.files).unwrap_or_default()
            }
            _ => read(&self.report),
        };
        Side { shader, report: &self.report, files, language: self.summary.language }
    }
}
