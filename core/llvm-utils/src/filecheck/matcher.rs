//! Matches directives against the input, in the order and within the ranges that FileCheck does.

use std::ops::Range;

use super::directives::{Directive, Kind};
use super::{Flags, Variables};
use crate::json::{Check, CheckStatus};

pub struct Matcher<'a> {
    input: &'a str,
    /// The offset of each line's end.
    newlines: Vec<usize>,
    directives: &'a [Directive],
    /// The indices of the `--implicit-check-not` directives, which come after the others.
    implicit: Range<usize>,
    flags: &'a Flags,
    variables: Variables,
    /// By directive.
    checks: Vec<Check>,
}

impl<'a> Matcher<'a> {
    /// What became of each directive. The last `implicit` ones must not match between any two others.
    pub fn run(input: &'a str, directives: &'a [Directive], implicit: usize, flags: &'a Flags) -> Vec<Check> {
        let unreached = |directive: &Directive| Check {
            line: directive.line,
            directive: directive.name.clone(),
            status: CheckStatus::NotReached,
            output_line: None,
            message: None,
        };
        let mut matcher = Matcher {
            input,
            newlines: input.match_indices('\n').map(|(at, _)| at).collect(),
            directives,
            implicit: directives.len() - implicit..directives.len(),
            flags,
            variables: flags.variables.clone(),
            checks: directives.iter().map(unreached).collect(),
        };
        matcher.regions();
        matcher.checks
    }

    /// Labels divide the input. A failure ends its own region, and only a missing label ends them all.
    fn regions(&mut self) -> Option<()> {
        let mut first = 0;
        let mut start = 0;
        loop {
            let label = (first..self.implicit.start).find(|&index| self.directives[index].kind == Kind::Label);
            let end = match label {
                Some(label) => self.expect(label, start..self.input.len())?.end,
                None => self.input.len(),
            };
            if first > 0 && self.flags.enable_var_scope {
                self.variables.strings.retain(|name, _| name.starts_with('$'));
                self.variables.numbers.retain(|name, _| name.starts_with('$'));
            }
            self.region(first..label.map_or(self.implicit.start, |label| label + 1), start..end, label.is_none());
            first = label? + 1;
            start = end;
        }
    }

    fn region(&mut self, indices: Range<usize>, mut range: Range<usize>, is_last: bool) -> Option<()> {
        let mut excluded: Vec<usize> = self.implicit.clone().collect();
        let mut index = indices.start;
        while index < indices.end {
            let is_dag = |&index: &usize| self.directives[index].kind == Kind::Dag;
            let count = (index..indices.end).take_while(is_dag).count().max(1);
            let kind = self.directives[index].kind;
            let matched = match kind {
                Kind::Not => None,
                Kind::Dag => Some(self.dag_group(index..index + count, range.clone())?),
                _ => Some(self.in_sequence(index, range.clone())?),
            };
            match matched {
                None => excluded.push(index),
                Some(matched) => {
                    self.exclude(&std::mem::take(&mut excluded), range.start..matched.start)?;
                    excluded.extend(self.implicit.clone().filter(|_| kind != Kind::Dag));
                    range.start = matched.end;
                }
            }
            index += count;
        }
        if is_last { self.exclude(&excluded, range) } else { Some(()) }
    }

    /// A directive that matches after the previous match, which ended at the start of `range`.
    fn in_sequence(&mut self, index: usize, range: Range<usize>) -> Option<Range<usize>> {
        let kind = self.directives[index].kind;
        let mut matched = self.expect(index, range.clone())?;
        if let Kind::Plain(count) = kind {
            // Once a match is empty, all the others would be too.
            let mut last = matched.clone();
            for _ in (1..count).take(range.len() + 1) {
                last = self.expect(index, last.end..range.end)?;
            }
            matched.end = last.end;
        }
        matched.start += usize::from(kind == Kind::Empty);
        let line = self.line_at(matched.start);
        self.checks[index].output_line = Some(line);
        let problem = match (kind, line - self.line_at(range.start)) {
            (Kind::Next | Kind::Empty, 0) => "is on the same line as previous match",
            (Kind::Next | Kind::Empty, 2..) => "is not on the line after the previous match",
            (Kind::Same, 1..) => "is not on the same line as the previous match",
            _ => return Some(matched),
        };
        self.fail(index, matched.start, problem.into())
    }

    /// Consecutive `DAG` directives match in any order, but may not overlap. Gives the range that they span.
    fn dag_group(&mut self, indices: Range<usize>, range: Range<usize>) -> Option<Range<usize>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for index in indices {
            let mut matched = self.expect(index, range.clone())?;
            let overlaps =
                |matched: &Range<usize>, other: &Range<usize>| matched.start < other.end && other.start < matched.end;
            while !self.flags.allow_dag_overlap
                && let Some(other) =
                    taken.iter().filter(|other| overlaps(&matched, other)).min_by_key(|other| other.start)
            {
                matched = self.expect(index, other.end..range.end)?;
            }
            taken.push(matched);
        }
        Some(taken.iter().map(|it| it.start).min()?..taken.iter().map(|it| it.end).max()?)
    }

    /// Checks each `NOT` directive, even after one has failed.
    fn exclude(&mut self, indices: &[usize], range: Range<usize>) -> Option<()> {
        let mut outcome = Some(());
        for &index in indices {
            match self.directives[index].pattern.find(self.input, range.clone(), &mut self.variables, self.flags) {
                Ok(None) if self.checks[index].status == CheckStatus::Failed => {}
                Ok(None) => self.checks[index].status = CheckStatus::Matched,
                Ok(Some(found)) => outcome = self.fail(index, found.start, "excluded string found in input".into()),
                Err(problem) => outcome = self.fail(index, range.start, problem),
            }
        }
        outcome
    }

    fn expect(&mut self, index: usize, range: Range<usize>) -> Option<Range<usize>> {
        let Directive { pattern, kind, .. } = &self.directives[index];
        match pattern.find(self.input, range.clone(), &mut self.variables, self.flags) {
            Ok(Some(found)) => {
                self.checks[index].status = CheckStatus::Matched;
                self.checks[index].output_line = Some(self.line_at(found.start));
                Some(found)
            }
            Ok(None) => {
                let message = format!("expected string not found in input{}", pattern.describe_uses(&self.variables));
                // The search starts at the end of the previous match, which is mostly the end of a line.
                let rest = &self.input.as_bytes()[range.clone()];
                let skipped = if *kind == Kind::Same { 0 } else { rest.len() - rest.trim_ascii_start().len() };
                self.fail(index, range.start + skipped, message)
            }
            Err(problem) => self.fail(index, range.start, problem),
        }
    }

    fn fail<T>(&mut self, index: usize, at: usize, message: String) -> Option<T> {
        let output_line = Some(self.line_at(at));
        let check = &mut self.checks[index];
        check.status = CheckStatus::Failed;
        check.output_line = output_line;
        check.message = Some(format!("{}: {message}", check.directive));
        None
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.newlines.partition_point(|&newline| newline < offset) as u32 + 1
    }
}
