//! Reads the debug information that DXC, or `-Zi` here, puts in a container.

use std::ops::Range;

use diagnostics::{FileId, Span, limits};
use dxil::ops::{Op, OpCall};
use ir::debug::{Element, Location, ScopeData, VariableData};
use ir::{Func, Inst, Md, Module, Scope, SourceType, Type, Value, Variable, View};
use rustc_hash::FxHashMap;
use shader_metadata::debug_fields::{kind, node, number, operands, text, words};

use super::statements::statements;
use super::symbols::{Instance, Mark, Memory, Symbols, before};

/// The most lines that a file is taken to have, if its text is not embedded.
const BLANK_LINES: usize = 1 << 16;
/// The most files of that kind.
const BLANK_FILES: usize = 256;

pub(super) struct Importer<'a> {
    pub module: &'a Module,
    pub symbols: &'a mut Symbols,
    files: FxHashMap<&'a str, FileId>,
    /// A file without its text has none, and each place in it stands for one.
    statements: FxHashMap<FileId, Vec<Range<usize>>>,
    scopes: FxHashMap<(Md, Option<Md>), Scope>,
    variables: FxHashMap<Md, Option<(Variable, bool)>>,
    pub types: FxHashMap<(Md, bool), Option<SourceType>>,
    /// Whether DXC made it, and whether its matrices then lie by rows unless they say otherwise.
    pub is_from_dxc: bool,
    packs_rows: bool,
    /// Nodes can form cycles, so this bounds how deep they are followed.
    pub depth: u32,
}

pub fn import(module: &Module, symbols: &mut Symbols) {
    let nodes = |name: &str| module.named_metadata(name).unwrap_or_default().iter().copied();
    let strings = |node: Md| operands(module, Some(node)).filter_map(|operand| module.md_as_str(operand));
    let mut importer = Importer {
        module,
        symbols,
        files: FxHashMap::default(),
        statements: FxHashMap::default(),
        scopes: FxHashMap::default(),
        variables: FxHashMap::default(),
        types: FxHashMap::default(),
        is_from_dxc: nodes("llvm.dbg.cu").all(|unit| text(module, unit, "producer") != "dxilc"),
        packs_rows: nodes("dx.source.args").flat_map(strings).any(|arg| arg.get(1..) == Some("Zpr")),
        depth: 0,
    };
    for node in nodes("dx.source.contents") {
        if let [name, contents] = strings(node).collect::<Vec<_>>()[..] {
            let file = importer.symbols.sources.add_file(name.trim_start_matches("./"), contents, Span::NONE);
            importer.files.insert(name, file);
            importer.statements.insert(file, statements(contents));
            importer.packs_rows |=
                contents.contains("pack_matrix(row_major") || contents.contains("pack_matrix( row_major");
        }
    }
    for global in nodes("llvm.dbg.cu").flat_map(|unit| operands(module, node(module, unit, "globals"))) {
        importer.global(global);
    }
    for func in module.defined_functions() {
        module.function_insts(func).for_each(|inst| _ = importer.instruction(func, inst));
    }
}

impl<'a> Importer<'a> {
    fn instruction(&mut self, func: Func, inst: Inst) -> Option<()> {
        let module = self.module;
        let place = module.attachment(inst, "dbg")?;
        let location = self.location(place)?;
        match module.callee(inst).map_or("", |callee| module.name(callee)) {
            "llvm.dbg.value" => return self.variable_call(func, inst, location, false),
            "llvm.dbg.declare" => return self.variable_call(func, inst, location, true),
            _ => {}
        }
        let (file, offset) = self.offset(node(module, place, "scope")?, place)?;
        self.symbols.spans.insert(inst, self.symbols.sources.file(file).span(offset, offset));
        // These get the location of some use, and not of a statement that runs here.
        let is_placed_anywhere = match module.view(inst) {
            View::Phi | View::Alloca { .. } => true,
            View::Jump(_) => !["break", "continue", "return"]
                .iter()
                .any(|word| self.symbols.sources.text(location.span).starts_with(word)),
            _ => OpCall::of(module, inst)
                .is_some_and(|call| matches!(call.op, Op::CreateHandle | Op::CreateHandleFromBinding)),
        };
        if !is_placed_anywhere {
            self.symbols.mark(before(module, inst), Mark::Within(location));
        }
        Some(())
    }

    /// The file that `owner` names, and the offset in it of the line and the column that `place` has.
    fn offset(&mut self, owner: Md, place: Md) -> Option<(FileId, usize)> {
        let module = self.module;
        let name = text(module, node(module, owner, "file")?, "filename");
        let sources = &mut self.symbols.sources;
        let blank = || sources.add_file(name, "\n".repeat(BLANK_LINES), Span::NONE);
        if self.files.len() - self.statements.len().min(self.files.len()) > BLANK_FILES {
            return None;
        }
        let file = *self.files.entry(name).or_insert_with(blank);
        let source = self.symbols.sources.file(file);
        let line = source.line_range(number(module, place, "line"))?;
        let offset = line.start.saturating_add(number(module, place, "column").saturating_sub(1) as usize);
        Some((file, source.text.floor_char_boundary(offset.min(line.end))))
    }

    /// A `DILocation`, with the span of its whole statement.
    fn location(&mut self, place: Md) -> Option<Location> {
        let module = self.module;
        let owner = node(module, place, "scope")?;
        let scope = self.scope(owner, node(module, place, "inlinedAt"))?;
        let span = self.offset(owner, place).and_then(|(file, offset)| {
            let source = self.symbols.sources.file(file);
            let Some(statements) = self.statements.get(&file) else { return Some(source.span(offset, offset + 1)) };
            let statement = statements.get(statements.partition_point(|it| it.end <= offset))?;
            // The branches of a `for` are placed at its keyword, on every iteration.
            let is_keyword = offset == statement.start && source.text[offset..].split([' ', '(']).next() == Some("for");
            (statement.contains(&offset) && !is_keyword).then(|| source.span(statement.start, statement.end))
        });
        Some(Location { span: span.unwrap_or(Span::NONE), scope: Some(scope) })
    }

    fn scope(&mut self, md: Md, inlined_at: Option<Md>) -> Option<Scope> {
        if let Some(&known) = self.scopes.get(&(md, inlined_at)) {
            return Some(known);
        }
        let data = self.nested(|this| {
            let module = this.module;
            Some(match inlined_at {
                Some(call) => ScopeData::Inlined { scope: this.scope(md, None)?, call: this.location(call)? },
                None if kind(module, md) == "DISubprogram" => ScopeData::Function {
                    name: without_template_arguments(text(module, md, "name")).into(),
                    span: Span::NONE,
                    signature: Vec::new(),
                },
                None => ScopeData::Block { parent: this.scope(node(module, md, "scope")?, None)?, span: Span::NONE },
            })
        })?;
        let scope = self.symbols.info.add_scope(data);
        self.scopes.insert((md, inlined_at), scope);
        Some(scope)
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = if self.depth as usize <= limits::NESTING as usize { read(self) } else { None };
        self.depth -= 1;
        result
    }

    /// A local or global variable, at the place of its name in its line.
    fn describe(&mut self, md: Md, name: &str, scope: Scope) -> Option<Variable> {
        let module = self.module;
        let parameter = Some(number(module, md, "arg")).filter(|&number| number > 0);
        let mut span = Span::NONE;
        let mut is_by_rows = self.packs_rows;
        if let Some((file, start)) = self.offset(md, md) {
            let source = self.symbols.sources.file(file);
            let line = source.line(number(module, md, "line"));
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let stands_alone =
                |&at: &usize| !line[..at].ends_with(is_word) && !line[at + name.len()..].starts_with(is_word);
            let column = line.match_indices(name).map(|found| found.0).find(stands_alone).unwrap_or(0);
            span = source.span(start + column, start + column);
            is_by_rows =
                line[..column].rsplit([';', '(']).next().map_or(is_by_rows, |words| is_row_major(words, is_by_rows));
        }
        let ty = self.source_type(node(module, md, "type")?, is_by_rows)?;
        Some(self.symbols.info.add_variable(VariableData { name: name.into(), span, scope, ty, parameter }))
    }

    /// Whether the matrices of a member lie by rows. Only the text of its line tells.
    pub fn member_is_by_rows(&mut self, member: Md) -> bool {
        let Some((file, _)) = self.offset(member, member) else { return self.packs_rows };
        let line = self.symbols.sources.file(file).line(number(self.module, member, "line"));
        let name = text(self.module, member, "name");
        let names_it =
            |declaration: &&str| declaration.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
        is_row_major(line.split(';').find(names_it).unwrap_or_default(), self.packs_rows)
    }

    /// A static or groupshared variable that is still in memory, as it was laid out.
    fn global(&mut self, md: Md) -> Option<()> {
        let module = self.module;
        let global = module.md_as_value(node(module, md, "variable")?)?.as_global()?;
        let name =
            Some(text(module, md, "name")).filter(|name| !name.contains('.') && !module.props(global).constant)?;
        let scope = self.symbols.info.add_scope(ScopeData::Function {
            name: String::new(),
            span: Span::NONE,
            signature: Vec::new(),
        });
        let variable = self.describe(md, name, scope)?;
        let bytes = self.symbols.info[self.symbols.info[variable].ty].bytes;
        if module.size_of(module.value_type(global)) == bytes {
            self.symbols.globals.push((variable, None));
            self.symbols
                .memory
                .insert((variable, None), vec![Memory { offset: 0, bytes, pointer: global.into(), distance: 0 }]);
        }
        Some(())
    }

    /// DXC describes a static variable that it has made local as a parameter of the entry, named `global.NAME`.
    fn instance(&mut self, md: Md, func: Func, location: Location) -> Option<Instance> {
        if !self.variables.contains_key(&md) {
            let name = text(self.module, md, "name");
            let scope = node(self.module, md, "scope").and_then(|scope| self.scope(scope, None));
            let variable = scope.and_then(|scope| self.describe(md, name.trim_start_matches("global."), scope));
            let is_global = name.starts_with("global.");
            self.symbols.globals.extend(variable.filter(|_| is_global).map(|variable| (variable, None)));
            self.variables.insert(md, variable.map(|variable| (variable, is_global)));
        }
        let (variable, is_global) = self.variables[&md]?;
        Some(if is_global { (variable, None) } else { self.symbols.instance(variable, func, location) })
    }

    fn variable_call(&mut self, func: Func, call: Inst, location: Location, is_address: bool) -> Option<()> {
        let module = self.module;
        let &[Value::Metadata(value), .., Value::Metadata(variable), Value::Metadata(expression)] =
            module.call_args(call)
        else {
            return None;
        };
        let instance = self.instance(variable, func, location)?;
        let in_bytes = |bits: &str| Some(u64::from(bits.parse::<u32>().ok()? / 8));
        let (offset, size) = match words(module, expression)[..] {
            [] => (0, self.symbols.info[self.symbols.info[instance.0].ty].bytes),
            ["DW_OP_bit_piece", offset, size] => (in_bytes(offset)?, in_bytes(size)?),
            _ => return None,
        };
        let is_here = |value: &Value| match *value {
            Value::Inst(inst) => !module.is_erased(inst) && module.function_of(inst) == func,
            _ => !module.is_undefined(*value),
        };
        let value = module.md_as_value(value).filter(is_here);
        if is_address || value.is_some_and(|value| module.is_pointer(module.type_of(value))) {
            return self.declare(instance, offset, value?, module.attachment(call, "dx.dbg.varlayout"));
        }
        // For a vector that comes whole from a resource, DXC names the struct of the load, which may have more members.
        let ty = value.map_or(Type::I32, |value| module.type_of(value));
        let lanes = Some(module.member_count(ty)).filter(|_| module.is_vector(ty) || module.is_struct(ty));
        let scalar = module.member_type(ty, 0).filter(|_| lanes.is_some()).unwrap_or(ty);
        let bytes = module.bit_width(scalar).filter(|&bits| bits >= 8).map_or(4, |bits| u64::from(bits / 8));
        let count = if value.is_some() { lanes.unwrap_or(1) } else { 4 };
        for lane in (0..count).take_while(|&lane| lane == 0 || u64::from(lane) * bytes < size) {
            let element = value.map(|value| Element { value, lane: lanes.map(|_| lane) });
            self.symbols.mark(
                before(module, call),
                Mark::Value { instance, offset: offset + u64::from(lane) * bytes, element },
            );
        }
        Some(())
    }

    /// DXC splits an array of vectors or structs into an array for each scalar. `layout` then has the bit of the
    /// variable at which the first lies, and a stride and a count for each dimension.
    fn declare(&mut self, instance: Instance, offset: u64, pointer: Value, layout: Option<Md>) -> Option<()> {
        let module = self.module;
        let bytes = match module.definition(pointer) {
            Some(View::Alloca { allocated, .. }) => module.size_of(allocated),
            _ => module.size_of(module.pointee(module.type_of(pointer))?),
        };
        let numbers: Vec<u64> =
            operands(module, layout).filter_map(|it| module.md_as_int(it)).map(|it| it & u64::from(u32::MAX)).collect();
        let mut offsets = vec![numbers.first().map_or(offset, |bits| bits / 8)];
        let mut dimensions: Vec<&[u64]> = numbers.get(1..).unwrap_or_default().chunks_exact(2).collect();
        dimensions.sort_by_key(|dimension| std::cmp::Reverse(dimension[0]));
        let mut count = 1u64;
        for dimension in dimensions {
            count = count.saturating_mul(dimension[1]);
            let spread =
                |&first: &u64| (0..dimension[1]).map(move |index| first.saturating_add(index * (dimension[0] / 8)));
            offsets = offsets.iter().flat_map(spread).take(limits::DEBUG_SCALARS).collect();
        }
        let bytes = bytes.checked_div(count)?;
        let parts = offsets.into_iter().zip(0..).map(|(offset, index)| Memory {
            offset,
            bytes,
            pointer,
            distance: index * bytes,
        });
        self.symbols.memory.entry(instance).or_default().extend(parts);
        Some(())
    }
}

fn without_template_arguments(name: &str) -> &str {
    name.split_once('<').filter(|_| !name.starts_with("operator")).map_or(name, |(name, _)| name)
}

fn is_row_major(declaration: &str, by_default: bool) -> bool {
    declaration.contains("row_major") || by_default && !declaration.contains("column_major")
}
