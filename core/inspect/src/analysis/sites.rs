//! Where in the source each instruction is from, and through which calls it was inlined.
//!
//! HLSL and IR text give instructions spans. A container has none, but with `-Zi` it has `!dbg` locations.

use diagnostics::Span;
use driver::Report;
use ir::debug::{DebugInfo, Location, ScopeData};
use ir::{Field, Func, Inst, Md, Metadata, Module};
use rustc_hash::FxHashMap;

use crate::json::Place;

/// A line of a file. The file indexes [`Sites::files`], which starts with the files that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub file: u32,
    pub number: u32,
}

/// A function of the source.
pub struct Function {
    pub name: String,
    pub place: Option<Place>,
}

/// One copy of a function: the body of a function of the module, or what was inlined for one call.
#[derive(Clone, Copy)]
pub struct Frame {
    pub function: usize,
    pub call: Option<Call>,
}

#[derive(Clone, Copy)]
pub struct Call {
    /// The caller, which comes before its callees in [`Sites::frames`].
    pub frame: usize,
    pub line: Option<Line>,
    pub span: Span,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    pub line: Option<Line>,
    pub frame: usize,
}

pub struct Sites<'a> {
    module: &'a Module,
    pub report: &'a Report,
    pub files: Vec<String>,
    pub functions: Vec<Function>,
    pub frames: Vec<Frame>,
    /// By instruction.
    sites: Vec<Site>,
}

/// What has been numbered of a container's debug information.
#[derive(Default)]
struct DebugNodes {
    files: FxHashMap<String, u32>,
    functions: FxHashMap<Md, usize>,
    /// By subprogram and `inlinedAt`.
    frames: FxHashMap<(Md, Option<Md>), usize>,
}

/// Debug information is input, so its scopes and calls may form cycles.
const MOST_NESTING: usize = 256;

impl<'a> Sites<'a> {
    pub fn new(module: &'a Module, report: &'a Report) -> Sites<'a> {
        let files = report.sources.files().iter().map(|file| file.name.clone()).collect();
        let sites = vec![Site::default(); module.inst_ids()];
        let mut found = Sites { module, report, files, functions: Vec::new(), frames: Vec::new(), sites };
        let scope_frames = module.debug_info().map(|debug| found.add_scopes(debug)).unwrap_or_default();
        let mut nodes = DebugNodes::default();
        for func in module.defined_functions() {
            let scope = module.debug_info().and_then(|debug| debug.function_scope(func));
            let body = scope.map_or_else(|| found.add_body(func), |scope| scope_frames[scope.index()]);
            for inst in module.function_insts(func) {
                let Location { span, scope } = module.location(inst);
                let frame = scope.map_or(body, |scope| scope_frames[scope.index()]);
                let line = found.line_of(span);
                let debug_location = line.is_none().then(|| module.attachment(inst, "dbg")).flatten();
                let described = debug_location.and_then(|location| found.add_location(&mut nodes, location));
                found.sites[inst.index()] = described.unwrap_or(Site { line, frame });
            }
        }
        found
    }

    pub fn of(&self, inst: Inst) -> Site {
        self.sites[inst.index()]
    }

    pub fn place(&self, inst: Inst) -> Option<Place> {
        self.report.place(self.module.span(inst)).or_else(|| {
            let column = number_field(self.module, self.module.attachment(inst, "dbg")?, "column");
            Some(self.point(self.of(inst).line?, column.unwrap_or(1)))
        })
    }

    /// The calls that a frame was inlined through, innermost first.
    pub fn calls(&self, frame: usize) -> impl Iterator<Item = Call> {
        std::iter::successors(self.frames[frame].call, |call| self.frames[call.frame].call)
    }

    pub fn call_place(&self, call: Call) -> Option<Place> {
        self.report.place(call.span).or_else(|| Some(self.point(call.line?, 1)))
    }

    pub fn function_name(&self, frame: usize) -> &str {
        &self.functions[self.frames[frame].function].name
    }

    fn point(&self, line: Line, column: u32) -> Place {
        Place::point(self.files[line.file as usize].clone(), line.number, column)
    }

    fn line_of(&self, span: Span) -> Option<Line> {
        self.report.sources.line(span).map(|(file, number)| Line { file: file.0, number })
    }

    fn add_frame(&mut self, function: usize, call: Option<Call>) -> usize {
        self.frames.push(Frame { function, call });
        self.frames.len() - 1
    }

    fn add_function(&mut self, name: &str, place: Option<Place>) -> usize {
        self.functions.push(Function { name: name.into(), place });
        self.functions.len() - 1
    }

    fn add_body(&mut self, func: Func) -> usize {
        let place = self.report.place(self.module.global_span(func));
        let function = self.add_function(unmangled(self.module.name(func)), place);
        self.add_frame(function, None)
    }

    /// The frame of each scope.
    fn add_scopes(&mut self, debug: &DebugInfo) -> Vec<usize> {
        let mut frames: Vec<usize> = Vec::new();
        let mut inlined = FxHashMap::default();
        for scope in debug.scopes() {
            frames.push(match debug[scope] {
                ScopeData::Function { ref name, span, .. } => {
                    let function = self.add_function(name, self.report.place(span));
                    self.add_frame(function, None)
                }
                ScopeData::Block { parent, .. } => frames[parent.index()],
                ScopeData::Inlined { scope, call: Location { span, scope: caller } } => {
                    let function = self.frames[frames[scope.index()]].function;
                    let caller = caller.map(|caller| frames[caller.index()]);
                    *inlined.entry((function, span, caller)).or_insert_with(|| {
                        let call = caller.map(|frame| Call { frame, line: self.line_of(span), span });
                        self.add_frame(function, call)
                    })
                }
            });
        }
        frames
    }

    /// The site of a `DILocation`.
    fn add_location(&mut self, nodes: &mut DebugNodes, location: Md) -> Option<Site> {
        let module = self.module;
        let chain = std::iter::successors(Some(location), |&inner| node_field(module, inner, "inlinedAt"));
        let chain: Vec<Md> = chain.take(MOST_NESTING).collect();
        let mut caller: Option<(Md, Site)> = None;
        for &location in chain.iter().rev() {
            let scope = node_field(module, location, "scope")?;
            let mut scopes = std::iter::successors(Some(scope), |&inner| node_field(module, inner, "scope"));
            let subprogram = scopes.by_ref().take(MOST_NESTING).find(|&scope| is_subprogram(module, scope))?;
            let function = nodes.functions.get(&subprogram).copied().unwrap_or_else(|| {
                let place = self.line_in(nodes, subprogram, subprogram).map(|line| self.point(line, 1));
                self.add_function(text_field(module, subprogram, "name").unwrap_or_default(), place)
            });
            nodes.functions.insert(subprogram, function);
            let call = caller.map(|(_, site)| Call { frame: site.frame, line: site.line, span: Span::NONE });
            let key = (subprogram, caller.map(|(node, _)| node));
            let frame = *nodes.frames.entry(key).or_insert_with(|| self.add_frame(function, call));
            caller = Some((location, Site { line: self.line_in(nodes, location, scope), frame }));
        }
        caller.map(|(_, site)| site)
    }

    /// The `line` of a node, in the `file` of a scope.
    fn line_in(&mut self, nodes: &mut DebugNodes, node: Md, scope: Md) -> Option<Line> {
        let number = number_field(self.module, node, "line")?;
        let name = text_field(self.module, node_field(self.module, scope, "file")?, "filename")?;
        let file = *nodes.files.entry(name.into()).or_insert_with(|| {
            self.files.push(name.into());
            self.files.len() as u32 - 1
        });
        Some(Line { file, number })
    }
}

/// The name in the source of a symbol that may be mangled as DXC does, such as `\01?Tile@@3PAMA`.
pub fn unmangled(name: &str) -> &str {
    let inner = name.trim_start_matches('\u{1}').strip_prefix('?');
    inner.and_then(|inner| inner.split('@').next()).unwrap_or(name)
}

fn is_subprogram(module: &Module, node: Md) -> bool {
    matches!(module[node], Metadata::Special { kind, .. } if &module[kind] == "DISubprogram")
}

fn node_field(module: &Module, node: Md, name: &str) -> Option<Md> {
    match module.md_field(node, name)? {
        Field::Md(inner) => Some(inner),
        _ => None,
    }
}

fn text_field<'m>(module: &'m Module, node: Md, name: &str) -> Option<&'m str> {
    match module.md_field(node, name)? {
        Field::Text(text) | Field::String(text) => Some(&module[text]),
        Field::Md(text) => module.md_as_str(text),
    }
}

/// None for 0, which stands for an unknown line or column.
fn number_field(module: &Module, node: Md, name: &str) -> Option<u32> {
    text_field(module, node, name)?.parse().ok().filter(|&number| number > 0)
}
