//! What needs the whole file: the entry point, patch constant functions, recursion and missing definitions.

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

pub struct CallGraph<'a> {
    pub program: &'a mut Program,
    pub functions: &'a [FunctionInfo],
    pub options: &'a Options<'a>,
    pub reporter: &'a mut Reporter,
    pub budget: &'a Budget,
}

impl CallGraph<'_> {
    /// The functions outside structs that are called `name` and have a body.
    fn definitions(&self, name: &str) -> Vec<FunctionId> {
        let (qualifier, name) = name.split_at(name.rfind("::").map_or(0, |at| at + 2));
        let symbol = self.program.names.get(name);
        let ids = (0..self.functions.len() as u32).map(FunctionId).take_while(|_| self.budget.spend(1));
        let mut found: Vec<_> = ids
            .filter(|&id| Some(self.program[id].name) == symbol && self.program[id].this.is_none())
            .filter(|&id| self.program[id].body.is_some() && !self.functions[id.index()].is_instantiated)
            .collect();
        let is_exact = |&id: &FunctionId| self.program.name(self.program[id].qualifier) == qualifier;
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found
    }

    pub fn find_entry(&mut self) {
        if self.options.is_library() {
            return;
        }
        let name = self.options.entry;
        match self.definitions(name)[..] {
            [entry] => self.program.entry = Some(entry),
            [] if self.reporter.diagnostics.has_errors() => {}
            [] => {
                let mut names = self.program.functions.iter().map(|function| self.program.name(function.name));
                let message =
                    format!("the entry point '{name}' is not defined{}", self.reporter.suggestion(name, &mut names));
                // The last function is the likeliest to be meant.
                let last =
                    self.program.functions.iter().rfind(|function| function.body.is_some() && !function.is_inline);
                self.reporter.error("missing-entry", last.map_or(Span::NONE, |function| function.span), message);
            }
            [first, second, ..] => {
                let message = format!("the entry point '{name}' is ambiguous, as it is overloaded");
                let error = Diagnostic::error("ambiguous-entry", self.program[first].span, message);
                self.reporter.report(error.with_note(self.program[second].span, "another definition is here"));
            }
        }
    }

    pub fn resolve_patch_constant_functions(&mut self, names: &[(FunctionId, Symbol, Span)]) {
        for &(hull, name, span) in names {
            let found = self.definitions(self.program.name(name));
            let chosen = found.iter().rfind(|&&id| self.writes_semantic(id, "tessfactor")).or(found.last());
            let is_entry =
                self.options.is_library() || self.program.name(self.program[hull].name) == self.options.entry;
            // DXC counts only the overloads that it emits, and that give `SV_TessFactor`.
            let is_counted = |&&id: &&FunctionId| {
                !self.program[id].is_static && !self.program[id].is_inline && self.writes_semantic(id, "sv_tessfactor")
            };
            if let Some(&chosen) =
                chosen.filter(|_| is_entry && found.len() > 1 && found.iter().filter(is_counted).count() > 1)
            {
                let message = format!("Multiple overloads of patchconstantfunc {}.", self.program.name(name));
                let warning = Diagnostic::warning("patch-constant-overload", span, message);
                self.reporter.report(warning.with_note(self.program[chosen].span, "This overload was selected."));
            }
            match (chosen, &mut self.program.functions[hull.index()].attributes) {
                (Some(&chosen), Some(attributes)) => attributes.patch_constant_function = Some((chosen, span)),
                _ if is_entry && !self.reporter.diagnostics.has_errors() => {
                    let message = format!("the patch constant function '{}' is not defined", self.program.name(name));
                    self.reporter.error("undefined-function", span, message);
                }
                _ => {}
            }
        }
    }

    /// Whether an output has a semantic that contains `part`, in any letter case.
    fn writes_semantic(&self, id: FunctionId, part: &str) -> bool {
        let function = &self.program[id];
        let outputs = function.params.iter().map(|&param| &self.program[param]);
        let mut outputs = outputs.filter(|param| param.modifiers.contains(Modifiers::OUT));
        self.has_semantic(function.result, function.result_semantic, part)
            || outputs.any(|param| self.has_semantic(param.ty, param.semantic, part))
    }

    fn has_semantic(&self, ty: TypeId, semantic: Option<Semantic>, part: &str) -> bool {
        semantic.is_some_and(|semantic| self.program.name(semantic.name).to_ascii_lowercase().contains(part))
            || self.program.types.as_struct(ty).is_some_and(|record| {
                self.budget.spend(8 * record.fields.len())
                    && record.fields.iter().any(|field| self.has_semantic(field.ty, field.semantic, part))
            })
    }

    /// `initializer_calls` are the calls outside any function.
    pub fn check_calls(&mut self, initializer_calls: &[(FunctionId, Span)]) {
        let mut visits = vec![Visit::New; self.functions.len()];
        for &(id, span) in initializer_calls {
            if self.functions[id.index()].definition.is_none() {
                self.undefined_function(id, span);
            }
            self.walk_calls(id, &mut visits);
        }
        for id in (0..self.functions.len() as u32).map(FunctionId) {
            let function = &self.program[id];
            let is_shader = function.attributes.as_ref().is_some_and(|attributes| attributes.shader.is_some());
            let is_exported =
                function.is_export || self.options.exports_by_default && !function.is_static && !function.is_inline;
            if Some(id) != self.program.entry && !(self.options.is_library() && (is_shader || is_exported)) {
                continue;
            }
            let patch = function.attributes.as_ref().and_then(|attributes| attributes.patch_constant_function);
            self.walk_calls(id, &mut visits);
            if let Some((patch, _)) = patch {
                self.walk_calls(patch, &mut visits);
                self.check_hull_phases(id, patch, id);
                self.check_hull_phases(patch, id, id);
            }
        }
    }

    fn walk_calls(&mut self, root: FunctionId, visits: &mut [Visit]) {
        let mut stack = vec![(root, 0)];
        while let Some((caller, next)) = stack.pop().filter(|_| self.budget.spend(1)) {
            let Some(&(callee, span)) = self.functions[caller.index()].calls.get(next) else {
                visits[caller.index()] = Visit::Done;
                continue;
            };
            visits[caller.index()] = Visit::Open;
            stack.push((caller, next + 1));
            match visits[callee.index()] {
                Visit::Done => {}
                Visit::Open => {
                    let root = self.program.function_name(root);
                    let name = self.program.function_name(callee);
                    let message = format!("recursion is not allowed: '{root}' calls the recursive function '{name}'");
                    let error = Diagnostic::error("recursion", self.program[callee].span, message);
                    self.reporter.report(error.with_note(span, "this call closes the cycle"));
                }
                Visit::New if self.functions[callee.index()].definition.is_none() && !self.options.is_library() => {
                    self.undefined_function(callee, span);
                }
                Visit::New => stack.push((callee, 0)),
            }
        }
    }

    fn undefined_function(&mut self, id: FunctionId, call: Span) {
        let message = format!("'{}' is called but never defined", self.program.function_name(id));
        let error = Diagnostic::error("undefined-function", call, message);
        self.reporter.report(error.with_note(self.program[id].span, "it is declared here"));
    }

    /// The two phases of a hull shader may not call each other.
    fn check_hull_phases(&mut self, from: FunctionId, to: FunctionId, hull: FunctionId) {
        if !self.budget.spend(self.functions.len() / budget::COMPARISONS) {
            return;
        }
        let mut visits = vec![Visit::New; self.functions.len()];
        self.walk_calls(from, &mut visits);
        if visits[to.index()] != Visit::New {
            let message = format!(
                "'{}' cannot be called from '{}', as they are the two phases of a hull shader",
                self.program.function_name(to),
                self.program.function_name(from)
            );
            self.reporter.error("hull-phase-call", self.program[hull].span, message);
        }
    }
}
