//! What each name means, by where it is spelled. A name in a macro or a template may have a meaning for each use.

use diagnostics::Span;
use hlsl_sema::attributes::AttributeKind;
use hlsl_sema::index::Target;
use hlsl_sema::types::TypeId;
use hlsl_syntax::ast::{AnnotationKind, Attribute, ExprKind, Name};
use hlsl_syntax::{Symbol, TokenFlags, TokenKind};
use rustc_hash::FxHashSet;

use super::{Analysis, DeclarationId, FileRange, Kind, builtins, macro_parameters, token_range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// With the place of the parameter in the macro's head.
    MacroParameter(FileRange),
    Declaration(DeclarationId),
    /// An intrinsic, or a built-in type, constant or heap.
    Builtin,
    /// A swizzle, a method or a field of this built-in type.
    BuiltinMember(TypeId),
    Semantic,
    /// A word in `register`, `packoffset`, or the qualifiers of a payload.
    Annotation,
    Attribute,
    /// The operand of `#ifdef` or the like.
    UndefinedMacro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub range: FileRange,
    /// Whether the name is made by `##`, so that `range` holds only its start.
    pub is_pasted: bool,
    pub meaning: Meaning,
    pub is_declaration: bool,
}

impl Analysis {
    /// In the order of their ranges.
    pub fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| {
            let mut found = Collector { analysis: self, all: Vec::new() };
            found.declarations();
            found.references();
            found.macros();
            found.annotations();
            found.all.sort_unstable();
            found.all.dedup();
            found.all
        })
    }

    pub fn occurrences_at(&self, range: FileRange) -> &[Occurrence] {
        let all = self.occurrences();
        let rest = &all[all.partition_point(|each| each.range < range)..];
        &rest[..rest.partition_point(|each| each.range == range)]
    }

    /// The name that a cursor is in or just after.
    pub fn name_at(&self, file: usize, offset: usize) -> Option<FileRange> {
        let cursor = FileRange { file, start: offset, end: offset };
        let tokens = self.files[file].tokens();
        let before = &tokens[..tokens.partition_point(|token| token.span.start as usize <= offset)];
        before.iter().rev().take(2).find_map(|token| {
            let range = token_range(file, token);
            match token.kind {
                TokenKind::Word => Some(range),
                TokenKind::String => Some(contents(range)).filter(|&name| !self.occurrences_at(name).is_empty()),
                _ => None,
            }
            .filter(|name| name.contains(cursor))
        })
    }

    /// What the front end has found a name to mean.
    pub fn resolved_meanings(&self, name: FileRange) -> Vec<Meaning> {
        let mut meanings: Vec<Meaning> = self.occurrences_at(name).iter().map(|each| each.meaning).collect();
        meanings.dedup();
        if meanings.is_empty() && builtins::is_type(self.slice(name)) {
            meanings.push(Meaning::Builtin);
        }
        meanings
    }

    /// The same, with a guess for a name that the front end has not seen: one in inactive code or in an unused macro.
    pub fn meanings(&self, name: FileRange) -> Vec<Meaning> {
        let meanings = self.resolved_meanings(name);
        match meanings[..] {
            [] if self.is_in_condition(name) => {
                let mut macros = self.macros_at(None);
                let found = macros.find(|&id| self.name(self.declarations[id].name.symbol) == self.slice(name));
                vec![found.map_or(Meaning::UndefinedMacro, Meaning::Declaration)]
            }
            [] if self.unseen_code(name.file).iter().any(|part| part.contains(name)) => self.guess(name),
            _ => meanings,
        }
    }

    /// Whether a word is an operand in `#if` or `#elif`, where it can only be a macro.
    fn is_in_condition(&self, word: FileRange) -> bool {
        let tokens = self.files[word.file].tokens();
        let through = &tokens[..tokens.partition_point(|token| token.span.start as usize <= word.start)];
        let line = through.iter().rposition(|token| token.flags.contains(TokenFlags::LINE_START));
        let [hash, directive, .., last] = &through[line.unwrap_or(0)..] else { return false };
        hash.kind == TokenKind::Directive
            && matches!(directive.symbol, Symbol::IF | Symbol::ELIF)
            && last.symbol != Symbol::DEFINED
    }

    /// The inactive parts of a file, and its macros.
    fn unseen_code(&self, file: usize) -> Vec<FileRange> {
        let macros = self.unit.record.macros.iter().filter_map(|definition| self.written(definition.span));
        macros.filter(|range| range.file == file).chain(self.inactive(file)).collect()
    }

    /// The last local of that name earlier in the function, or else everything that has it.
    fn guess(&self, name: FileRange) -> Vec<Meaning> {
        let text = self.slice(name);
        let is_member = self.files[name.file].source[..name.start].trim_end().ends_with('.');
        let symbol = self.unit.program.names.get(text);
        let named = self.declarations.iter().filter(|(_, each)| Some(each.name.symbol) == symbol);
        let function = self.enclosing_function(name).filter(|_| !is_member);
        let mut local = None;
        let mut others = Vec::new();
        for (id, declaration) in named {
            let range = self.written(declaration.name.span).filter(|range| range.start < name.start);
            if !declaration.is_local && is_member == matches!(declaration.kind, Kind::Field | Kind::Method) {
                others.push(Meaning::Declaration(id));
            } else if function.zip(range).is_some_and(|(function, range)| function.contains(range)) {
                local = local.max(Some((range, id)));
            }
        }
        if others.is_empty() && !is_member && builtins::describe(text).is_some() {
            others.push(Meaning::Builtin);
        }
        local.map_or(others, |(_, id)| vec![Meaning::Declaration(id)])
    }

    pub fn enclosing_function(&self, range: FileRange) -> Option<FileRange> {
        let functions = self.declarations.iter().filter(|(_, each)| matches!(each.kind, Kind::Function | Kind::Method));
        functions.filter_map(|(_, function)| self.written(function.span)).find(|function| function.contains(range))
    }

    /// The functions that a call may mean, by the place of its name.
    pub fn overloads_at(&self, callee: FileRange) -> Vec<DeclarationId> {
        let found = self.unit.index.references.iter().find_map(|&(name, target)| match target {
            Target::Overloads(set) if self.spelled(name.span) == Some(callee) => Some(self.overloads(name, set)),
            _ => None,
        });
        found.into_iter().flatten().collect()
    }

    fn overloads(&self, name: Name, set: u32) -> impl Iterator<Item = DeclarationId> {
        let spans = &self.unit.index.overload_sets[set as usize];
        spans.iter().filter_map(move |&span| self.declarations.find(Name { span, ..name }))
    }
}

/// A string literal without its quotes.
fn contents(literal: FileRange) -> FileRange {
    FileRange { start: literal.start + 1, end: literal.end.saturating_sub(1).max(literal.start + 1), ..literal }
}

struct Collector<'a> {
    analysis: &'a Analysis,
    all: Vec<Occurrence>,
}

impl Collector<'_> {
    fn add(&mut self, name: Name, meaning: Meaning, is_declaration: bool) {
        let Some(range) = self.analysis.spelled(name.span).filter(|_| name.symbol != Symbol::EMPTY) else { return };
        let text = self.analysis.name(name.symbol);
        // An overloaded operator is called where only its sign is written.
        if text.chars().all(crate::text::is_word_character) {
            self.all.push(Occurrence { range, is_pasted: self.analysis.slice(range) != text, meaning, is_declaration });
        }
    }

    fn add_reference(&mut self, name: Name, declaration: Span) {
        if let Some(id) = self.analysis.declarations.find(Name { span: declaration, ..name }) {
            self.add(name, Meaning::Declaration(id), false);
        }
    }

    fn declarations(&mut self) {
        for (id, declaration) in self.analysis.declarations.iter() {
            self.add(declaration.name, Meaning::Declaration(id), true);
        }
    }

    fn references(&mut self) {
        let references = &self.analysis.unit.index.references;
        let resolved = references.iter().filter(|(_, target)| matches!(target, Target::Declaration(_)));
        let resolved: FxHashSet<Name> = resolved.map(|&(name, _)| name).collect();
        for &(name, target) in references {
            match target {
                Target::Declaration(span) => self.add_reference(name, span),
                Target::Overloads(_) if resolved.contains(&name) => {}
                Target::Overloads(set) => {
                    self.analysis.overloads(name, set).for_each(|id| self.add(name, Meaning::Declaration(id), false));
                }
                Target::Builtin => self.add(name, Meaning::Builtin, false),
                Target::BuiltinMember(ty) => self.add(name, Meaning::BuiltinMember(ty), false),
            }
        }
    }

    fn macros(&mut self) {
        let analysis = self.analysis;
        for reference in &analysis.unit.record.references {
            if reference.definition.is_none() {
                self.add(reference.name, Meaning::UndefinedMacro, false);
            } else {
                self.add_reference(reference.name, reference.definition);
            }
        }
        for definition in analysis.unit.record.macros.iter().filter_map(|each| analysis.written(each.span)) {
            let Some(parameters) = macro_parameters(analysis.slice(definition)) else { continue };
            let tokens = analysis.files[definition.file].tokens();
            let tokens = tokens[tokens.partition_point(|token| token.span.start as usize <= definition.start)..].iter();
            let mut declared = vec![None; parameters.len()];
            for range in
                tokens.map(|token| token_range(definition.file, token)).take_while(|&range| definition.contains(range))
            {
                if let Some(index) = parameters.iter().position(|&name| name == analysis.slice(range)) {
                    let first = *declared[index].get_or_insert(range);
                    let meaning = Meaning::MacroParameter(first);
                    self.all.push(Occurrence { range, is_pasted: false, meaning, is_declaration: first == range });
                }
            }
        }
    }

    fn annotations(&mut self) {
        let ast = &self.analysis.unit.ast;
        for annotation in ast.decls.iter().flat_map(|decl| &ast[decl.annotations]) {
            if let AnnotationKind::Semantic(symbol) = annotation.kind {
                self.add(Name { symbol, span: annotation.span }, Meaning::Semantic, false);
                continue;
            }
            // What follows a `[` is an expression.
            let tokens = self.analysis.tokens_of(annotation.span).iter();
            for word in tokens.take_while(|token| token.kind != TokenKind::LBracket) {
                if word.kind == TokenKind::Word && !word.symbol.is_keyword() {
                    self.add(Name { symbol: word.symbol, span: word.span }, Meaning::Annotation, false);
                }
            }
        }
        let lists = ast.decls.iter().map(|decl| decl.attributes).chain(ast.stmts.iter().map(|stmt| stmt.attributes));
        for attribute in lists.flat_map(|list| &ast[list]) {
            self.add(attribute.name, Meaning::Attribute, false);
            if let Some(namespace) =
                self.analysis.tokens_of(attribute.span).first().filter(|_| attribute.namespace.is_some())
            {
                self.add(Name { symbol: namespace.symbol, span: namespace.span }, Meaning::Attribute, false);
            }
            self.patch_constant_function(attribute);
        }
    }

    /// The one place where a string names a function.
    fn patch_constant_function(&mut self, attribute: &Attribute) -> Option<()> {
        let analysis = self.analysis;
        let ast = &analysis.unit.ast;
        AttributeKind::from_name(analysis.name(attribute.name.symbol))
            .filter(|&kind| kind == AttributeKind::PatchConstantFunc)?;
        let argument = ast[*ast[attribute.args].first()?];
        let ExprKind::String(symbol) = argument.kind else { return None };
        let literal = analysis.spelled(argument.span)?;
        (analysis.slice(literal) == format!("\"{}\"", analysis.name(symbol))).then_some(())?;
        let (id, _) = analysis
            .declarations
            .iter()
            .rfind(|(_, each)| each.kind == Kind::Function && each.name.symbol == symbol)?;
        let meaning = Meaning::Declaration(id);
        self.all.push(Occurrence { range: contents(literal), is_pasted: false, meaning, is_declaration: false });
        Some(())
    }
}
