//! Reads the debug information of Clang's IR into the form that passes keep true.
//!
//! Spans stay those of the IR text, where errors point. [`OriginalSource`] says what each stands for, as `#line` would.

use diagnostics::{Span, limits};
use ir::debug::{DebugInfo, Location, OriginalSource, ScopeData, VariableData};
use ir::{Dialect, Func, Global, Inst, Md, Module, Position, Scope, SourceType, Value, Variable, View};
use rustc_hash::FxHashMap;

use super::fields::{kind, node, number, operands, text, words};

pub(super) struct Importer<'a> {
    pub module: &'a Module,
    pub info: DebugInfo,
    source: OriginalSource,
    files: FxHashMap<&'a str, usize>,
    scopes: FxHashMap<(Md, Option<Md>), Option<Scope>>,
    variables: FxHashMap<Md, Option<Variable>>,
    pub types: FxHashMap<Md, Option<SourceType>>,
    /// By source type, how deep it nests.
    pub heights: Vec<u32>,
    /// Nodes can form cycles, so this bounds how deep they are followed.
    depth: u32,
}

/// What one of LLVM's debug records says.
struct Record {
    call: Inst,
    variable: Variable,
    location: Location,
    /// The first byte of the variable that it is about.
    offset: i64,
    content: Content,
}

enum Content {
    Value(Value),
    Address(Value),
    /// It is computed by an expression, which DXIL's readers do not evaluate, from a value of the same type.
    Unknown(Value),
}

pub fn has_llvm_debug_info(module: &Module) -> bool {
    module.dialect() == Dialect::Llvm22 && module.named_metadata("llvm.dbg.cu").is_some_and(|units| !units.is_empty())
}

/// Changes no instruction. The nodes and the calls to `llvm.dbg.*` stay until `dxil-typed-pointers` drops them.
pub fn import_debug_info(module: &mut Module) {
    if !has_llvm_debug_info(module) {
        return;
    }
    module.enable_debug_info();
    let info = module.debug_info_mut().map(std::mem::take).unwrap_or_default();
    let mut importer = Importer::new(module, info);
    importer.unit();
    let mut scopes = Vec::new();
    let mut records = Vec::new();
    for func in module.defined_functions() {
        let function = importer.function(func);
        for inst in module.function_insts(func) {
            let location = importer.instruction(inst);
            scopes.push((inst, location.map_or(function, |location| location.scope)));
            records.extend(importer.record(inst));
        }
    }
    let Importer { mut info, source, .. } = importer;
    info.original_source = Some(source);
    module.debug_info_mut().into_iter().for_each(|debug| std::mem::swap(debug, &mut info));
    scopes.into_iter().for_each(|(inst, scope)| module.set_scope(inst, scope));
    add_records(module, records);
}

fn add_records(module: &mut Module, records: Vec<Record>) {
    for Record { call, variable, location, offset, content } in records {
        let at = Position::Before(call);
        module.record_variable(at, variable, location);
        match content {
            Content::Value(value) => module.record_value(at, variable, location, offset, value),
            Content::Unknown(like) => {
                let undefined = module.undef(module.type_of(like));
                module.record_value(at, variable, location, offset, undefined);
            }
            Content::Address(pointer) => module.declare_variable(pointer, variable, location, offset),
        }
    }
}

impl<'a> Importer<'a> {
    fn new(module: &'a Module, info: DebugInfo) -> Importer<'a> {
        Importer {
            module,
            info,
            source: OriginalSource::default(),
            files: FxHashMap::default(),
            scopes: FxHashMap::default(),
            variables: FxHashMap::default(),
            types: FxHashMap::default(),
            heights: Vec::new(),
            depth: 0,
        }
    }

    /// The main file, the sources that are embedded as DXC has them, and the global variables.
    fn unit(&mut self) {
        let module = self.module;
        let named = |name| module.named_metadata(name).unwrap_or_default().iter().copied();
        self.file_named(&module.source_filename, "");
        for file in named("dx.source.contents") {
            let strings = operands(module, Some(file)).filter_map(|operand| module.md_as_str(operand));
            if let [name, contents] = strings.collect::<Vec<_>>()[..] {
                self.file_named(name, contents);
            }
        }
        let memory: FxHashMap<Md, Global> = module
            .variables()
            .flat_map(|global| module.global_attachments(global).iter().map(move |attached| (attached.1, global)))
            .collect();
        let scope =
            self.info.add_scope(ScopeData::Function { name: String::new(), span: Span::NONE, signature: Vec::new() });
        for unit in named("llvm.dbg.cu") {
            self.source.is_optimized |= text(module, unit, "isOptimized") == "true";
            for entry in operands(module, node(module, unit, "globals")) {
                let is_plain =
                    node(module, entry, "expr").is_none_or(|expression| words(module, expression).is_empty());
                let Some(variable) = node(module, entry, "var").and_then(|md| self.variable(md, scope)) else {
                    continue;
                };
                match memory.get(&entry) {
                    Some(&global) if is_plain && !self.holds_object(variable) => {
                        self.info.globals.push((variable, global, false))
                    }
                    _ => self.info.uniforms.push(variable),
                }
            }
        }
        self.info.globals.sort_by_key(|global| global.1);
    }

    fn holds_object(&self, variable: Variable) -> bool {
        let ty = &self.info[self.info[variable].ty];
        matches!(&ty.kind, ir::debug::SourceTypeKind::Struct(members) if members.is_empty())
    }

    fn file_named(&mut self, name: &'a str, contents: &str) -> usize {
        let files = &mut self.source.files;
        let index = *self.files.entry(name).or_insert_with(|| {
            // RenderDoc needs a name.
            files.push((if name.is_empty() { "<stdin>" } else { name }.into(), None));
            files.len() - 1
        });
        if files[index].1.is_none() && !contents.is_empty() {
            files[index].1 = Some(contents.into());
        }
        index
    }

    /// Notes that `span` stands for the line of `place` in the file of `owner`, if it has one.
    fn note_position(&mut self, span: Span, owner: Md, place: Md) -> Option<Span> {
        let module = self.module;
        let line = Some(number(module, place, "line")).filter(|&line| line > 0 && !span.is_none())?;
        let file = node(module, owner, "file")?;
        let file = self.file_named(text(module, file, "filename"), text(module, file, "source"));
        self.source.positions.insert(span, (file, line, number(module, place, "column")));
        Some(span)
    }

    fn span_of(&mut self, md: Md) -> Span {
        self.note_position(self.module.md_span(md), md, md).unwrap_or(Span::NONE)
    }

    /// Whether Clang made a function or a type itself. Its lines are then in no file.
    pub fn is_built_in(&self, md: Md) -> bool {
        let module = self.module;
        let is_library = |scope| kind(module, scope) == "DINamespace" && text(module, scope, "name") == "hlsl";
        text(module, md, "flags").contains("DIFlagArtificial") || chain(module, md, "scope").any(is_library)
    }

    fn function(&mut self, func: Func) -> Option<Scope> {
        let module = self.module;
        let subprogram = subprogram_of(module, func).or_else(|| wrapped_subprogram(module, func));
        let scope = self.scope(subprogram?, None)?;
        self.info.set_function_scope(func, scope);
        Some(scope)
    }

    fn instruction(&mut self, inst: Inst) -> Option<Location> {
        self.location(self.module.attachment(inst, "dbg")?, self.module.span(inst))
    }

    /// A `DILocation`, for which `span` then stands. The code of a built-in function is at its call.
    fn location(&mut self, place: Md, span: Span) -> Option<Location> {
        let module = self.module;
        let owner = node(module, place, "scope")?;
        let call = node(module, place, "inlinedAt");
        let Some(scope) = self.scope(owner, call) else { return self.nested(|this| this.location(call?, span)) };
        self.note_position(span, owner, place);
        Some(Location { span, scope: Some(scope) })
    }

    fn scope(&mut self, md: Md, inlined_at: Option<Md>) -> Option<Scope> {
        if let Some(&known) = self.scopes.get(&(md, inlined_at)) {
            return known;
        }
        self.scopes.insert((md, inlined_at), None);
        let scope = self.nested(|this| this.new_scope(md, inlined_at));
        self.scopes.insert((md, inlined_at), scope);
        scope
    }

    fn new_scope(&mut self, md: Md, inlined_at: Option<Md>) -> Option<Scope> {
        let module = self.module;
        let data = if let Some(call) = inlined_at {
            let scope = self.scope(md, None)?;
            let Some(call) = self.location(call, module.md_span(call)) else { return Some(scope) };
            ScopeData::Inlined { scope, call }
        } else if kind(module, md) == "DISubprogram" {
            (!self.is_built_in(md)).then_some(())?;
            let types = node(module, md, "type").and_then(|ty| module.md_operands(node(module, ty, "types")?));
            let types = types.filter(|types| !types.is_empty()).unwrap_or(&[None]);
            let signature = types.iter().map(|&ty| self.source_type(ty?)).collect();
            ScopeData::Function { name: text(module, md, "name").into(), span: self.span_of(md), signature }
        } else {
            let parent = self.scope(node(module, md, "scope")?, None)?;
            // A `DILexicalBlockFile` only changes the file, which positions have themselves.
            if kind(module, md) != "DILexicalBlock" {
                return Some(parent);
            }
            ScopeData::Block { parent, span: self.span_of(md) }
        };
        Some(self.info.add_scope(data))
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth <= limits::NESTING { read(self) } else { None };
        self.depth -= 1;
        result
    }

    fn variable(&mut self, md: Md, scope: Scope) -> Option<Variable> {
        let module = self.module;
        if !self.variables.contains_key(&md) {
            let name = Some(text(module, md, "name")).filter(|name| !name.is_empty());
            let parameter = Some(number(module, md, "arg")).filter(|&number| number > 0);
            // `this` has no line of its own.
            let span = self.span_of(md).or(node(module, md, "scope").map_or(Span::NONE, |it| self.span_of(it)));
            let ty = node(module, md, "type").and_then(|ty| self.source_type(ty));
            let data = name.zip(ty).map(|(name, ty)| VariableData { name: name.into(), span, scope, ty, parameter });
            let variable = data.map(|data| self.info.add_variable(data));
            self.variables.insert(md, variable);
        }
        self.variables[&md]
    }

    fn record(&mut self, call: Inst) -> Option<Record> {
        let module = self.module;
        let intrinsic = module.name(module.callee(call)?).strip_prefix("llvm.dbg.")?;
        let argument =
            |at: usize| if let Value::Metadata(md) = *module.call_args(call).get(at)? { Some(md) } else { None };
        let md = argument(1)?;
        let owner = node(module, md, "scope")?;
        let scope = self.scope(owner, None)?;
        let variable = self.variable(md, scope)?;
        // Optimised records have line 0, and a debugger needs only their scope.
        let scope = self.scope(owner, node(module, module.attachment(call, "dbg")?, "inlinedAt"));
        let location = Location { span: self.info[variable].span, scope };

        let expression = words(module, argument(2)?);
        let (operations, offset) = match expression[..] {
            [ref operations @ .., "DW_OP_LLVM_fragment", bits, _] => (operations, bits.parse::<u32>().ok()? / 8),
            ref operations => (operations, 0),
        };
        let first = argument(0)?;
        let is_here = |value: &Value| value.as_inst().is_none_or(|inst| !module.is_erased(inst));
        let value = module.md_as_value(first).filter(is_here);
        let memory = argument(4).and_then(|address| module.md_as_value(address)).filter(is_here);
        let memory = memory.filter(|&address| !module.is_undefined(address));
        let content = match (intrinsic, operations, value, memory) {
            // The `alloca` has a record of its own, which says all that those of its stores do.
            ("assign", .., Some(memory)) if module.attachment(memory.as_inst()?, "DIAssignID") == argument(3) => {
                Content::Address(memory)
            }
            ("assign", .., Some(_)) => return None,
            ("declare", [], Some(slot), _) if is_reference(module, md) => Content::Address(stored_in(module, slot)?),
            ("declare", [], Some(pointer), _) | ("value", ["DW_OP_deref"], Some(pointer), _) => {
                Content::Address(pointer)
            }
            ("value", [], Some(pointer), _) if is_reference(module, md) => Content::Address(pointer),
            ("value" | "assign", [], Some(value), _) => Content::Value(value),
            ("value" | "assign", _, Some(value), _) => Content::Unknown(value),
            // A `DIArgList`, whose values are the operands of the expression.
            ("value" | "assign", ..) => {
                let mut like = None;
                module.for_each_md_child(first, |operand| like = like.or(module.md_as_value(operand)));
                Content::Unknown(like?)
            }
            _ => return None,
        };
        Some(Record { call, variable, location, offset: offset.into(), content })
    }
}

/// A node, and those that a field leads on to.
fn chain<'m>(module: &'m Module, first: Md, field: &'m str) -> impl Iterator<Item = Md> + 'm {
    std::iter::successors(Some(first), move |&md| node(module, md, field)).take(limits::NESTING as usize)
}

fn subprogram_of(module: &Module, func: Func) -> Option<Md> {
    module.global_attachments(func).iter().find(|attached| &module[attached.0] == "dbg").map(|attached| attached.1)
}

/// The wrapper of an entry has no subprogram. This finds that of the function which it calls or has inlined.
fn wrapped_subprogram(module: &Module, wrapper: Func) -> Option<Md> {
    let scope_of = |inst: Inst| match module.attachment(inst, "dbg") {
        Some(place) => node(module, chain(module, place, "inlinedAt").last()?, "scope"),
        None => subprogram_of(module, module.callee(inst)?),
    };
    let mut scopes =
        module.function_insts(wrapper).filter_map(scope_of).flat_map(|scope| chain(module, scope, "scope"));
    scopes.find(|&scope| kind(module, scope) == "DISubprogram" && text(module, scope, "name") == module.name(wrapper))
}

fn is_reference(module: &Module, variable: Md) -> bool {
    let mut types = node(module, variable, "type").into_iter().flat_map(|ty| chain(module, ty, "baseType"));
    types.any(|ty| matches!(text(module, ty, "tag"), "DW_TAG_reference_type" | "DW_TAG_pointer_type"))
}

/// The parameter that unoptimised code keeps in `slot`.
fn stored_in(module: &Module, slot: Value) -> Option<Value> {
    slot.as_inst()?;
    module.users(slot).find_map(|user| match module.view(user) {
        View::Store { value, pointer } if pointer == slot && value.as_arg().is_some() => Some(value),
        _ => None,
    })
}
