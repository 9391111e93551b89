//! Describes functions, blocks, variables and types for a debugger. It builds no instruction.

use diagnostics::Span;
use hlsl_sema::hir::{FunctionId, GlobalId, LocalId, StmtId, Storage};
use hlsl_sema::types::{Scalar, Shape, TypeId};
use ir::debug::{self, Mention, ScopeData, SourceMember, SourceTypeData, SourceTypeKind, Subscript, VariableData};
use ir::{Position, Scope, SourceType, Value, Variable};
use rustc_hash::FxHashMap;

use crate::Stepping;
use crate::generator::Generator;
use crate::place::{Location, Place, Selection, Sharing};

/// What has been described so far. A function's body may be lowered more than once.
#[derive(Default)]
pub struct Descriptions {
    functions: FxHashMap<FunctionId, Scope>,
    blocks: FxHashMap<StmtId, Scope>,
    /// By function, local (none for `this`) and type, which also tells the order of a matrix.
    variables: FxHashMap<(Scope, Option<LocalId>, SourceType), Variable>,
    /// By type, and by whether its matrices lie by columns.
    types: FxHashMap<(TypeId, bool), SourceType>,
}

impl Generator<'_> {
    /// Sets the scope of the code that follows, and returns the one before.
    pub fn set_scope(&mut self, scope: Option<Scope>) -> Option<Scope> {
        std::mem::replace(&mut self.ir.module.debug_info_mut()?.current_scope, scope)
    }

    pub fn scope(&self) -> Option<Scope> {
        self.ir.module.debug_info()?.current_scope
    }

    /// Says that the IR function being written is `id`, or a wrapper of it.
    pub fn enter_function_scope(&mut self, id: FunctionId) -> Option<()> {
        self.ir.module.debug_info()?;
        if !self.descriptions.functions.contains_key(&id) {
            let declared = &self.program[id];
            let types =
                [declared.result].into_iter().chain(declared.params.iter().map(|&param| self.program[param].ty));
            let types = types.take(if self.ir.module.tracks_variables() { usize::MAX } else { 0 });
            let signature = types.map(|ty| self.source_type(ty, false)).collect();
            let function =
                ScopeData::Function { name: self.program.name(declared.name).into(), span: declared.span, signature };
            self.descriptions.functions.insert(id, self.ir.module.debug_info_mut()?.add_scope(function));
        }
        let scope = self.descriptions.functions[&id];
        let debug = self.ir.module.debug_info_mut()?;
        debug.set_function_scope(self.ir.cursor.func, scope);
        debug.current_scope = Some(scope);
        Some(())
    }

    /// Enters a block, unless it is a function's body.
    pub fn enter_block_scope(&mut self, block: StmtId) -> Option<()> {
        let parent = self.scope().filter(|_| self.ir.module.tracks_variables())?;
        let is_body = self.program[self.frame.call.function?].body == Some(block);
        if !is_body {
            let debug = self.ir.module.debug_info_mut()?;
            let add = || debug.add_scope(ScopeData::Block { parent, span: self.program[block].span });
            debug.current_scope = Some(*self.descriptions.blocks.entry(block).or_insert_with(add));
        }
        Some(())
    }

    /// Notes that `array`, of the type `ty`, is indexed here, unless the index is plainly in range.
    pub fn describe_subscript(&mut self, array: Span, ty: TypeId, index: Value) -> Option<()> {
        let location = debug::Location { span: self.ir.span, scope: Some(self.scope()?) };
        let length = match (self.layouts.array_parts(ty), self.types.numeric(ty).map(|numeric| numeric.shape)) {
            (Some((_, length)), _) => length,
            (None, Some(Shape::Matrix(rows, _))) => rows.into(),
            (None, shape) => shape?.count(),
        };
        let module = &mut self.ir.module;
        if length != u32::MAX && module.int_value(index).is_none_or(|index| index >= length.into()) {
            let anchor = module.anchor_at(Position::End(self.ir.cursor.block));
            module.debug_info_mut()?.subscripts.push(Subscript { anchor, location, array, index, length });
        }
        Some(())
    }

    fn is_stepping(&self) -> bool {
        self.options.stepping != Stepping::Off
    }

    /// Enters the scope of what the header of a loop, an `if` or a `switch` declares.
    pub fn enter_header_scope(&mut self, statement: StmtId) -> Option<()> {
        let parent = self.scope()?;
        let debug = self.ir.module.debug_info_mut()?;
        let add = || debug.add_scope(ScopeData::Block { parent, span: self.program[statement].span });
        debug.current_scope = Some(*self.descriptions.blocks.entry(statement).or_insert_with(add));
        Some(())
    }

    /// Makes what follows a step of the debugger.
    pub fn describe_statement(&mut self, span: Span) {
        if self.is_stepping() && self.ir.cursor.is_reachable {
            let location = debug::Location { span, scope: self.scope() };
            self.ir.module.record_statement(Position::End(self.ir.cursor.block), location);
        }
    }

    /// A global variable, at its first use.
    pub fn describe_global(&mut self, id: GlobalId, place: Place) -> Option<()> {
        let declared = &self.program[id];
        if let Location::Memory(pointer, _) = place.at {
            self.ir.module.set_source_name(pointer, self.program.name(declared.name));
        }
        self.ir.module.tracks_variables().then_some(())?;
        let ty = self.source_type(place.ty, self.ir_types.is_stored_by_columns(place.ty))?;
        let name = String::from(self.program.name(declared.name));
        let span = declared.span;
        let is_local = declared.storage == Storage::StaticLocal;
        let debug = self.ir.module.debug_info_mut()?;
        let function = debug.current_scope.filter(|_| is_local).and_then(|scope| debug.function_around(scope));
        let scope = function.unwrap_or_else(|| {
            debug.add_scope(ScopeData::Function { name: name.clone(), span, signature: Vec::new() })
        });
        let variable = debug.add_variable(VariableData { name, span, scope, ty, parameter: None });
        match place.at {
            Location::Memory(Value::Global(global), sharing)
                if self.layouts.leaves(place.ty).objects == 0
                    && (sharing == Sharing::Global || self.options.stepping == Stepping::Off) =>
            {
                debug.globals.push((variable, global, is_local))
            }
            _ => debug.uniforms.push(variable),
        }
        Some(())
    }

    /// Makes a static's initialiser a function, as in DXC: RenderDoc takes the file of a line from its function.
    pub fn enter_initializer_scope(&mut self, id: GlobalId) {
        if self.ir.module.tracks_variables() && !self.is_stepping() {
            let declared = &self.program[id];
            let name = self.program.name(declared.name).into();
            let function = ScopeData::Function { name, span: declared.span, signature: vec![None] };
            let scope = self.ir.module.debug_info_mut().map(|debug| debug.add_scope(function));
            self.set_scope(scope);
        }
    }

    /// Notes that the name at `span` stands for a place, if that is a plain value.
    pub fn describe_mention(&mut self, span: Span, place: Place) -> Option<()> {
        let location = debug::Location { span, scope: Some(self.scope()?) };
        let (Location::Value(value), None) = (place.at, place.selection) else { return None };
        let anchor = self.ir.module.anchor_at(Position::End(self.ir.cursor.block));
        self.ir.module.debug_info_mut()?.mentions.push(Mention { anchor, location, value });
        Some(())
    }

    /// Makes a place stand for a local or a parameter from here on.
    pub fn bind_local(&mut self, local: LocalId, place: Place) {
        self.frame.locals.insert(local, place);
        if let Location::Memory(pointer, _) = place.at {
            self.ir.module.set_source_name(pointer, self.program.name(self.program[local].name));
            self.describe_mention(self.program[local].span, Place::value(place.ty, pointer));
        }
        self.describe_mention(self.program[local].span, place);
        self.describe_variable(Some(local), place);
    }

    /// `local` is none for `this`.
    pub fn describe_variable(&mut self, local: Option<LocalId>, place: Place) -> Option<()> {
        let scope = self.scope().filter(|_| self.ir.module.tracks_variables())?;
        let function = &self.program[self.frame.call.function?];
        let (name, span) = match local {
            Some(local) => (self.program.name(self.program[local].name), self.program[local].span),
            None => ("this", function.span),
        };
        (!name.is_empty()).then_some(())?;
        let is_by_columns = !matches!(place.at, Location::Value(_)) && self.ir_types.is_stored_by_columns(place.ty);
        let ty = self.source_type(place.ty, is_by_columns)?;
        let parameters = function.this.map(|_| None).into_iter().chain(function.params.iter().copied().map(Some));
        let parameter = parameters.zip(1..).find(|&(parameter, _)| parameter == local).map(|(_, number)| number);
        let debug = self.ir.module.debug_info_mut()?;
        let add = || debug.add_variable(VariableData { name: name.into(), span, scope, ty, parameter });
        let variable = *self.descriptions.variables.entry((scope, local, ty)).or_insert_with(add);
        self.record_place(variable, span, place);
        Some(())
    }

    /// A place in a buffer has no value until it is read, so such a variable is only said to exist.
    fn record_place(&mut self, variable: Variable, span: Span, place: Place) {
        let location = debug::Location { span, scope: self.scope() };
        let here = Position::End(self.ir.cursor.block);
        self.ir.module.record_variable(here, variable, location);
        match (place.at, place.selection) {
            (Location::Memory(pointer, _), None) => self.ir.module.declare_variable(pointer, variable, location, 0),
            (Location::Value(value), None) => self.ir.module.record_value(here, variable, location, 0, value),
            (Location::Value(value), Some(Selection::Elements(elements))) if elements.moved_by == [None; 2] => {
                let lanes: Vec<u32> = elements.numbers.elements().map(u32::from).collect();
                self.ir.module.record_swizzle(here, variable, location, value, &lanes);
            }
            _ => {}
        }
    }

    /// None for `void`, and for a type that is too large to be a variable's.
    fn source_type(&mut self, ty: TypeId, is_by_columns: bool) -> Option<SourceType> {
        if let Some(&known) = self.descriptions.types.get(&(ty, is_by_columns)) {
            return Some(known);
        }
        (ty != TypeId::VOID && ty != TypeId::STRING).then_some(())?;
        let (bytes, kind) = self.layout_of(ty, is_by_columns)?;
        let described =
            self.ir.module.debug_info_mut()?.add_type(SourceTypeData { name: self.types.name(ty), bytes, kind });
        self.descriptions.types.insert((ty, is_by_columns), described);
        Some(described)
    }

    fn layout_of(&mut self, ty: TypeId, is_by_columns: bool) -> Option<(u64, SourceTypeKind)> {
        let lowered = self.memory_type(ty);
        let bytes = Some(self.ir.module.size_of(lowered)).filter(|&bytes| bytes <= u32::MAX.into())?;
        if let Some((element, len)) = self.layouts.array_parts(ty) {
            return Some((bytes, SourceTypeKind::Array { element: self.source_type(element, is_by_columns)?, len }));
        }
        let Some(numeric) = self.types.numeric(ty) else {
            return Some((bytes, SourceTypeKind::Struct(self.members(ty, lowered))));
        };
        let mut element = || self.source_type(TypeId::scalar(numeric.scalar), false);
        let kind = match numeric.shape {
            Shape::Vector(len) => SourceTypeKind::Vector { element: element()?, len: len.into() },
            Shape::Matrix(rows, columns) => SourceTypeKind::Matrix {
                element: element()?,
                rows: rows.into(),
                columns: columns.into(),
                is_by_columns,
            },
            _ if numeric.scalar == Scalar::Bool => SourceTypeKind::Bool,
            _ if numeric.scalar.is_float() => SourceTypeKind::Float,
            _ if numeric.scalar.is_signed() => SourceTypeKind::Signed,
            _ => SourceTypeKind::Unsigned,
        };
        Some((bytes, kind))
    }

    fn members(&mut self, ty: TypeId, lowered: ir::Type) -> Vec<SourceMember> {
        let Some(declared) = self.types.as_struct(ty) else { return Vec::new() };
        let base = declared.base.map(|base| ("", base, None));
        let fields = declared.fields.iter().map(|field| (self.program.name(field.name), field.ty, field.bit_width));
        let mut members = Vec::new();
        for ((name, member, width), part) in base.into_iter().chain(fields).zip(&self.layouts.record(ty).parts) {
            if width.is_none() || !name.is_empty() {
                let offset_bits = 8 * self.ir.module.member_offset(lowered, part.slot) + u64::from(part.shift);
                let ty = self.source_type(member, self.ir_types.is_stored_by_columns(member));
                members.extend(ty.map(|ty| SourceMember { name: name.into(), ty, offset_bits, width }));
            }
        }
        members
    }
}
