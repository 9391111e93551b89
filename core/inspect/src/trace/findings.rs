//! What is wrong at each stage, and the first stage at which it shows.

use diagnostics::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::Trace;
use crate::json::Finding;

/// What makes a finding the same one at another stage. Its wording may change, as resources lose their names.
fn identity(diagnostic: &Diagnostic) -> (&'static str, Span, Option<&str>) {
    (diagnostic.code, diagnostic.span, diagnostic.span.is_none().then_some(&diagnostic.message))
}

impl Trace {
    /// Fills in the final verdict, and each stage's first error.
    pub(super) fn conclude(&mut self) {
        for (index, stage) in self.first_stages().into_iter().enumerate() {
            let diagnostic = &self.report.diagnostics[index];
            let mut finding = self.report.finding(diagnostic);
            finding.first_stage = Some(self.stage_name(stage));
            if diagnostic.is_error() {
                self.summary.stages[stage].first_error.get_or_insert_with(|| diagnostic.message.clone());
            }
            self.summary.diagnostics.push(finding);
        }
    }

    /// The stage that reported each diagnostic, or an earlier one on which its rule already fails.
    fn first_stages(&mut self) -> Vec<usize> {
        let last = self.last();
        let reporter = |index| self.records.iter().position(|record| record.diagnostics > index).unwrap_or(last);
        let mut firsts: Vec<usize> = (0..self.report.diagnostics.len()).map(reporter).collect();
        let start = self.first_module_stage();
        let is_rule =
            |index: &usize| firsts[*index] > start && validation::rule(self.report.diagnostics[*index].code).is_some();
        let mut unplaced: Vec<usize> = (0..firsts.len()).filter(is_rule).collect();
        if unplaced.is_empty() {
            return firsts;
        }
        self.walk(start, &mut |trace, stage, shader| {
            let found = validation::check(shader);
            let found: FxHashSet<_> = found.iter().map(identity).collect();
            for index in unplaced.extract_if(.., |index| found.contains(&identity(&trace.report.diagnostics[*index]))) {
                firsts[index] = firsts[index].min(stage);
            }
            !unplaced.is_empty()
        });
        firsts
    }

    /// The findings of the verdict that show by this stage, and then those that show here and go away later.
    pub(super) fn findings_at(&mut self, index: usize) -> Vec<Finding> {
        let shows = |finding: &&Finding| {
            self.summary.stages[..=index].iter().any(|stage| finding.first_stage.as_ref() == Some(&stage.name))
        };
        let mut findings: Vec<Finding> = self.summary.diagnostics.iter().filter(shows).cloned().collect();
        // At the last stage the verdict is all there is to say.
        if let Some(snapshot) = self.snapshot(index).filter(|_| self.state_of(index) < self.state_of(self.last())) {
            let verdict: FxHashSet<_> = self.report.diagnostics.iter().map(identity).collect();
            let all = snapshot.findings.get_or_init(|| validation::check(&snapshot.shader));
            for found in all.iter().filter(|found| !verdict.contains(&identity(found))) {
                let mut finding = self.report.finding(found);
                finding.provisional = true;
                findings.push(finding);
            }
        }
        findings
    }
}
