//! Subprograms, lexical blocks, inlined calls and locations.

use ir::debug::{Location, ScopeData};
use ir::{Func, Md, Scope};
use rustc_hash::FxHashMap;

use super::nodes::{Nodes, Operand::*, Position};

/// A scope as LLVM has it.
#[derive(Clone, Copy)]
struct Described {
    node: Md,
    file: Md,
    inlined_at: Option<Md>,
    /// The function whose code it is after inlining.
    outermost: Scope,
}

pub struct Scopes {
    /// By scope.
    described: Vec<Described>,
    pub subprograms: Vec<Md>,
    /// A call has one node for all the blocks of its callee, which is how a debugger tells one call from another.
    calls: FxHashMap<Location, Md>,
    /// Most instructions share their location with others.
    locations: FxHashMap<Location, Md>,
}

impl Scopes {
    pub fn new(nodes: &mut Nodes, is_optimized: bool) -> Scopes {
        let debug = nodes.debug;
        let functions = nodes.module.defined_functions().into_iter().rev();
        let functions: FxHashMap<Scope, Func> =
            functions.filter_map(|func| Some((debug.function_scope(func)?, func))).collect();
        let mut scopes = Scopes {
            described: Vec::new(),
            subprograms: Vec::new(),
            calls: FxHashMap::default(),
            locations: FxHashMap::default(),
        };
        for scope in debug.scopes() {
            let described = match debug[scope] {
                ScopeData::Function { ref name, span, ref signature } => {
                    let Position { file, line, .. } = nodes.position(span);
                    let types: Vec<_> = signature.iter().map(|ty| ty.map(|ty| nodes.source_type(ty))).collect();
                    let types = nodes.module.md_node(&types);
                    let function = functions.get(&scope).map(|&func| nodes.module.md_value(func.into()));
                    let fields = [
                        ("name", Text(name)),
                        ("scope", Node(file)),
                        ("file", Node(file)),
                        ("line", Number(line)),
                        ("type", Node(nodes.node("DISubroutineType", &[("types", Node(types))]))),
                        ("isLocal", Bool(false)),
                        ("isDefinition", Bool(true)),
                        ("scopeLine", Number(line)),
                        ("flags", Keyword("DIFlagPrototyped")),
                        ("isOptimized", Bool(is_optimized)),
                        ("function", function.map_or(Absent, Node)),
                    ];
                    let node = nodes.node("DISubprogram", &fields);
                    scopes.subprograms.extend((!signature.is_empty()).then_some(node));
                    Described { node, file, inlined_at: None, outermost: scope }
                }
                ScopeData::Block { parent, span } => {
                    let parent = scopes.described[parent.index()];
                    let Position { file, line, column } = nodes.position(span);
                    let fields = [
                        ("scope", Node(parent.node)),
                        ("file", Node(file)),
                        ("line", Number(line)),
                        ("column", Number(column)),
                    ];
                    Described { node: nodes.distinct("DILexicalBlock", &fields), file, ..parent }
                }
                ScopeData::Inlined { scope, call } => scopes.inlined(nodes, scopes.described[scope.index()], call),
            };
            scopes.described.push(described);
        }
        scopes
    }

    fn inlined(&mut self, nodes: &mut Nodes, callee: Described, call: Location) -> Described {
        let Some(caller) = call.scope.map(|scope| self.described[scope.index()]) else { return callee };
        let node = *self.calls.entry(call).or_insert_with(|| location_node(nodes, caller, call, true));
        Described { inlined_at: Some(node), outermost: caller.outermost, ..callee }
    }

    pub fn node(&self, scope: Scope) -> Md {
        self.described[scope.index()].node
    }

    /// Whether a location has a scope that leads up to `func`, as LLVM demands.
    pub fn is_within(&self, nodes: &Nodes, location: Location, func: Func) -> bool {
        location
            .scope
            .is_some_and(|scope| Some(self.described[scope.index()].outermost) == nodes.debug.function_scope(func))
    }

    /// The `!dbg` of code in `func`. Code that has a span and no scope, such as a static's initialiser, is the function's.
    pub fn location(&mut self, nodes: &mut Nodes, mut location: Location, func: Func) -> Option<Md> {
        if !self.is_within(nodes, location, func) {
            location.scope = nodes.debug.function_scope(func);
        }
        let scope = self.described[location.scope.filter(|_| nodes.has_position(location.span))?.index()];
        Some(*self.locations.entry(location).or_insert_with(|| location_node(nodes, scope, location, false)))
    }
}

fn location_node(nodes: &mut Nodes, scope: Described, location: Location, is_distinct: bool) -> Md {
    let Position { file, line, column } = nodes.position(location.span);
    // A location takes its file from its scope. RenderDoc cannot read the `DILexicalBlockFile` that is meant for this.
    let in_file = [("scope", Node(scope.node)), ("file", Node(file))];
    let node = if file == scope.file { scope.node } else { nodes.node("DILexicalBlock", &in_file) };
    let fields = [
        ("line", Number(line)),
        ("column", Number(column)),
        ("scope", Node(node)),
        ("inlinedAt", scope.inlined_at.map_or(Absent, Node)),
    ];
    if is_distinct { nodes.distinct("DILocation", &fields) } else { nodes.node("DILocation", &fields) }
}
