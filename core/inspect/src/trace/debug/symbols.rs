//! What the debugger knows of the source, whether from our own debug information or from a container's.

use diagnostics::{SourceMap, Span};
use ir::cfg::{Cfg, Dominators};
use ir::debug::{Anchor, DebugInfo, Element, Location, ScopeData};
use ir::{Func, Inst, Module, Scope, Value, Variable, View};
use rustc_hash::{FxHashMap, FxHashSet};

use super::statements::attributes_len;

/// A variable in one copy of its function: the IR function that it is in, and the call that was inlined there.
/// A global variable has no such place.
pub type Instance = (Variable, Option<(Func, Option<Location>)>);

/// What happens between two instructions.
#[derive(Clone, Copy)]
pub enum Mark {
    Statement(Location),
    /// The next instruction belongs to this statement, which may have begun already. With no span, it is in none.
    Within(Location),
    /// From here on some bytes of a variable hold a value, or one that is no longer computed.
    Value {
        instance: Instance,
        offset: u64,
        element: Option<Element>,
    },
}

/// Some bytes of a variable that live in memory.
#[derive(Clone, Copy)]
pub struct Memory {
    /// The first of them, and how many they are.
    pub offset: u64,
    pub bytes: u64,
    pub pointer: Value,
    /// How far past the pointer they lie.
    pub distance: u64,
}

#[derive(Default)]
pub struct Symbols {
    pub sources: SourceMap,
    /// Only its scopes, variables and types are used.
    pub info: DebugInfo,
    pub marks: FxHashMap<Anchor, Vec<Mark>>,
    /// In the order of their offsets.
    pub memory: FxHashMap<Instance, Vec<Memory>>,
    /// The variables of each function and block, in the order of their declarations.
    pub locals: FxHashMap<Scope, Vec<Variable>>,
    /// Static and groupshared variables, each with the function to which it is local.
    pub globals: Vec<(Variable, Option<Scope>)>,
    /// Where an instruction comes from, if its origin does not say.
    pub spans: FxHashMap<Inst, Span>,
    known: FxHashSet<Variable>,
}

impl Symbols {
    pub fn new(module: &Module, sources: &SourceMap) -> Symbols {
        let mut symbols = Symbols { sources: sources.clone(), ..Symbols::default() };
        match module.debug_info().filter(|_| module.tracks_variables()) {
            Some(info) => symbols.add_own(module, info),
            None if module.named_metadata("llvm.dbg.cu").is_some() => super::dwarf::import(module, &mut symbols),
            None => symbols.add_lines(module),
        }
        let Symbols { info, sources, locals, memory, .. } = &mut symbols;
        for variables in locals.values_mut() {
            variables.sort_by_key(|&it| (info[it].parameter.unwrap_or(u32::MAX), position(sources, info[it].span)));
        }
        memory.values_mut().for_each(|parts| parts.sort_by_key(|part| part.offset));
        symbols
    }

    pub fn span(&self, module: &Module, inst: Inst) -> Span {
        self.spans.get(&inst).copied().unwrap_or(module.span(inst))
    }

    /// The function or block that a scope is or is a copy of, and the call that made the copy.
    pub fn original(&self, scope: Option<Scope>) -> (Option<Scope>, Option<Location>) {
        match scope.map(|scope| &self.info[scope]) {
            Some(&ScopeData::Inlined { scope, call }) => (Some(scope), Some(call)),
            _ => (scope, None),
        }
    }

    /// A function or a block, and those around it.
    pub fn enclosing(&self, scope: Option<Scope>) -> impl Iterator<Item = Scope> {
        std::iter::successors(scope, |&scope| match self.info[scope] {
            ScopeData::Block { parent, .. } => Some(parent),
            _ => None,
        })
    }

    /// The variables that a statement can name if they are declared before `end`, with the innermost last.
    pub fn visible(&self, func: Func, location: Location, end: Span) -> Vec<Instance> {
        let (scope, call) = self.original(location.scope);
        let scopes: Vec<Scope> = self.enclosing(scope).collect();
        let file = self.sources.line(end).map(|(file, _)| file);
        let is_declared = |variable: Variable| {
            let declared = &self.info[variable];
            declared.parameter.is_some()
                || position(&self.sources, declared.span) < position(&self.sources, end)
                || self.sources.line(declared.span).map(|(file, _)| file) != file
        };
        let globals = self.globals.iter().filter(|(_, function)| function.is_none_or(|it| scopes.last() == Some(&it)));
        let locals = scopes.iter().rev().filter_map(|scope| self.locals.get(scope)).flatten();
        let all = globals.map(|&(it, _)| (it, None)).chain(locals.map(|&it| (it, Some((func, call)))));
        let mut visible: Vec<Instance> = all.filter(|instance| is_declared(instance.0)).collect();
        let mut names = FxHashSet::default();
        visible.reverse();
        visible.retain(|instance| names.insert(&self.info[instance.0].name));
        visible.reverse();
        visible
    }

    /// Notes that a local variable exists.
    pub fn instance(&mut self, variable: Variable, func: Func, location: Location) -> Instance {
        if self.known.insert(variable) {
            self.locals.entry(self.info[variable].scope).or_default().push(variable);
        }
        (variable, Some((func, self.original(location.scope).1)))
    }

    pub fn mark(&mut self, anchor: Anchor, mark: Mark) {
        self.marks.entry(anchor).or_default().push(mark);
    }

    /// IR without debug information is its own source, with a step for each instruction.
    fn add_lines(&mut self, module: &Module) {
        for inst in module.functions().flat_map(|func| module.function_insts(func)) {
            if !module.span(inst).is_none() && !module.is_phi(inst) {
                self.mark(before(module, inst), Mark::Statement(module.location(inst)));
            }
        }
    }

    fn add_own(&mut self, module: &Module, info: &DebugInfo) {
        self.info = info.clone();
        for &(variable, global, is_local) in &info.globals {
            let bytes = info[info[variable].ty].bytes;
            self.globals.push((variable, is_local.then_some(info[variable].scope)));
            if !module.is_erased(global) && module.size_of(module.value_type(global)) == bytes {
                self.memory
                    .insert((variable, None), vec![Memory { offset: 0, bytes, pointer: global.into(), distance: 0 }]);
            }
        }
        for func in module.defined_functions() {
            let insts = module.function_insts(func).map(Value::from);
            module
                .args(func)
                .map(Value::from)
                .chain(insts)
                .for_each(|memory| self.add_declarations(module, info, func, memory));
            self.add_records(module, info, func);
        }
    }

    fn add_declarations(&mut self, module: &Module, info: &DebugInfo, func: Func, pointer: Value) {
        for declaration in info.declarations(pointer) {
            let instance = self.instance(declaration.variable, func, declaration.location);
            let is_laid_out_anew = matches!(module.definition(pointer), Some(View::Alloca { allocated, .. }) if module.size_of(allocated) != declaration.bytes);
            if !is_laid_out_anew {
                let distance = declaration.offset.min(0).unsigned_abs();
                let offset = declaration.offset.max(0) as u64;
                let bytes = declaration.bytes.saturating_sub(distance);
                self.memory.entry(instance).or_default().push(Memory { offset, bytes, pointer, distance });
            }
        }
    }

    fn add_records(&mut self, module: &Module, info: &DebugInfo, func: Func) {
        let cfg = Cfg::new(module, func);
        let dominators = Dominators::new(&cfg);
        // A pass may have moved a value past the place where a variable gets it.
        let is_ready = |value: Value, next: Inst| match value {
            Value::Inst(inst) if module.function_of(inst) != func => false,
            Value::Inst(inst) if module.is_phi(inst) => {
                dominators.block_dominates(module.block_of(inst), module.block_of(next))
            }
            Value::Inst(inst) => inst != next && dominators.inst_dominates(module, inst, next),
            Value::Arg(arg) => module.function_of_arg(arg) == func,
            _ => true,
        };
        for next in module.function_insts(func) {
            let anchor = before(module, next);
            for record in info.records(anchor) {
                if record.is_statement() {
                    let Location { mut span, scope } = record.location;
                    if !self.sources.is_in_macro(span) {
                        span.start += attributes_len(self.sources.text(span)) as u32;
                    }
                    self.mark(anchor, Mark::Statement(Location { span, scope }));
                    continue;
                }
                let instance = self.instance(record.variable, func, record.location);
                let element =
                    record.element.and_then(|element| module.resolve(element)).filter(|it| is_ready(it.value, next));
                if record.bytes > 0 {
                    self.mark(anchor, Mark::Value { instance, offset: record.offset, element });
                }
            }
        }
    }
}

pub fn before(module: &Module, inst: Inst) -> Anchor {
    module.prev_inst(inst).map_or(Anchor::Start(module.block_of(inst)), Anchor::After)
}

/// Sorts spans as they stand in a file, and those from one use of a macro as they stand in that.
fn position(sources: &SourceMap, span: Span) -> (u32, u32) {
    (sources.written(span).start, span.start)
}
