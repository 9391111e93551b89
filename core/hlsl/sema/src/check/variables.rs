//! Global and local variables.

use super::modifiers::Declared;
use super::*;

impl Checker<'_> {
    pub(super) fn variable(&mut self, decl: &ast::Decl) {
        let ast::DeclKind::Variable { ty, init, bit_width } = decl.kind else { return };
        let is_static = decl.modifiers.contains(Written::STATIC);
        if is_static && bit_width.is_some() {
            self.reporter.error("invalid-bit-field", decl.name.span, "a static member cannot be a bit-field".into());
        }
        match self.current_record() {
            _ if self.context.function.is_some() => self.local_variable(decl, ty, init),
            Some(record) if !is_static => self.field(record, decl),
            _ if let Some(owner) = decl.owner => self.define_member_variable(decl, owner, ty, init),
            _ if self.subobject(decl, ty, init) => {}
            _ => self.global_variable(decl, ty, init),
        }
    }

    fn local_variable(&mut self, decl: &ast::Decl, written: ast::TypeId, init: Option<ast::ExprId>) {
        let mut modifiers = modifiers::check(&mut self.reporter, decl, Declared::Local);
        modifiers::semantic(&mut self.reporter, self.ast, decl, Declared::Local);
        self.ignore_statement_attributes(decl.attributes);
        let declared = self.qualified_type(written);
        let ty = declared.ty;
        let is_const = declared.is_const();
        modifiers.set(Modifiers::CONST, is_const);
        let Some(ty) = self.variable_type(decl, ty, init.is_some()) else { return self.index_skipped(init.as_slice()) };
        if decl.modifiers.contains(Written::STATIC) {
            let id = self.add_global(decl, ty, Storage::StaticLocal, modifiers);
            self.initialize_global(id, init);
            if self.program[id].init.is_some() && self.program[id].value.is_none() {
                self.emit(StmtKind::InitializeStatic(id), decl.span);
            }
            return;
        }

        let id = self.add_local(Local { name: decl.name.symbol, span: decl.name.span, ty, modifiers, semantic: None });
        self.declare(decl.name, Entity::Local(id));
        self.warn_if_ignored_payload(ty);
        let init = init.map(|init| self.initializer(init, ty, decl.name.span));
        if let Some(init) = init {
            self.warnings().self_initialization(id, init);
            if matches!(self.types()[ty], Type::Array(_, None)) {
                self.program[id].ty = self.ty(init);
            }
            let may_be_index = matches!(self.program[init].kind, ExprKind::Constant(Value::Int(value)) if value != 0);
            if (may_be_index || modifiers.contains(Modifiers::CONST))
                && let Some(values) = self.evaluate(init)
            {
                self.local_values.insert(id, values);
            }
        }
        self.emit(StmtKind::Declare(id, init), decl.span);
    }

    pub(super) fn add_local(&mut self, local: Local) -> LocalId {
        self.program.locals.push(local);
        LocalId(self.program.locals.len() as u32 - 1)
    }

    /// A variable without a name, which is declared before the current statement.
    pub(super) fn temporary(&mut self, ty: TypeId, span: Span) -> ExprId {
        let local =
            self.add_local(Local { name: Symbol::EMPTY, span, ty, modifiers: Modifiers::empty(), semantic: None });
        self.emit(StmtKind::Declare(local, None), span);
        self.add(ExprKind::Local(local), ty, span)
    }

    /// The type, if a variable can have it. If not, the name is declared as an error.
    fn variable_type(&mut self, decl: &ast::Decl, ty: TypeId, may_be_unsized: bool) -> Option<TypeId> {
        let is_sized_later = may_be_unsized && matches!(self.types()[ty], Type::Array(_, None));
        // A static member may be of its own struct.
        if is_sized_later
            || self.current_record() == Some(ty)
            || self.require_value_type(ty, "a variable", decl.name.span)
        {
            return Some(ty);
        }
        self.declare(decl.name, Entity::Error);
        None
    }

    fn global_variable(&mut self, decl: &ast::Decl, written: ast::TypeId, init: Option<ast::ExprId>) {
        let mut modifiers = modifiers::check(&mut self.reporter, decl, Declared::Global);
        let declared = self.qualified_type(written);
        let ty = declared.ty;
        let is_const = declared.is_const();
        if ty == TypeId::STRING {
            return self.string_variable(decl, init);
        }
        let is_resource =
            self.types().object(self.types().innermost(ty)).is_some_and(|object| object.kind.is_resource());
        let is_member = self.current_record().is_some();
        let Some(ty) = self.variable_type(decl, ty, init.is_some() || is_resource || is_member) else {
            return self.index_skipped(init.as_slice());
        };
        if self.types().contains_node_object(ty) {
            let message = "the inputs, outputs and records of a node cannot be in a global variable";
            self.reporter.error("invalid-type", decl.name.span, message.into());
        }
        let storage = if decl.modifiers.contains(Written::GROUPSHARED) {
            Storage::GroupShared
        } else if decl.modifiers.contains(Written::STATIC) {
            Storage::Static
        } else if is_resource && self.context.buffer.is_none() {
            Storage::Resource
        } else {
            Storage::Buffer(self.context.buffer.unwrap_or_else(|| self.globals_buffer(decl.name.span)))
        };
        let is_uniform = matches!(storage, Storage::Buffer(_));
        let is_writable_uniform =
            is_uniform && self.options.writable_uniforms && !is_const && !self.types().contains_object(ty);
        modifiers.set(Modifiers::CONST, is_const || is_uniform && !is_writable_uniform);
        let id = self.add_global(decl, ty, storage, modifiers);
        if let Storage::Buffer(buffer) = storage {
            self.program[buffer].members.push(id);
        }
        if is_resource {
            self.check_resource(ty, decl.name.span);
        }
        if let Some(register) = self.field_register(ty).filter(|_| is_uniform || is_resource) {
            let error = Diagnostic::error("invalid-annotation", register, "a field cannot have a register");
            self.reporter.report(error.with_note(decl.name.span, "give the register to this variable"));
        }
        if !decl.annotations.is_empty() {
            self.place_global(id, decl);
        }
        self.initialize_global(id, init);
        if storage != Storage::Static && init.is_some() {
            self.program[id].init = None;
            self.program[id].value = None;
            if self.context.buffer.is_none() {
                let message =
                    format!("the initialiser of '{}' is ignored, as it is not static", self.text(decl.name.symbol));
                self.reporter.warn("ignored-initializer", decl.name.span, message);
            }
        }
        if is_writable_uniform {
            writable_uniforms::declare_copy(&mut self.program, id);
        }
    }

    fn check_resource(&mut self, ty: TypeId, span: Span) {
        use crate::objects::TemplateParameters::{Multisampled, Texel};
        let Some(object) = self.types().object(self.types().innermost(ty)) else { return };
        let element = object.element;
        let problem = if object.kind.is_constant_buffer() {
            if self.types().object(ty).is_some() || !self.types().contains_object(element) {
                return;
            }
            "an array of constant buffers cannot hold resources"
        } else if self.types().contains_object(element) {
            "an element cannot hold resources"
        } else if !matches!(object.kind.template_parameters(), Texel | Multisampled) {
            return;
        } else if object.kind.is_texture()
            && self.types().numeric(element).is_none_or(|texel| matches!(texel.shape, Shape::Matrix(..)))
        {
            "a texel must be a scalar or a vector"
        } else if !(1..=4).contains(&self.types().scalar_count(element))
            || self.types().size_of(element).is_none_or(|bytes| bytes > 16)
        {
            "an element must have from one to four components, and fit in 16 bytes"
        } else if (1..self.types().scalar_count(element)).any(|at| self.leaf(element, at) != self.leaf(element, 0)) {
            "all the components of an element must have one type"
        } else {
            return;
        };
        self.reporter.error("invalid-element", span, format!("'{}' is not valid: {problem}", self.type_name(ty)));
    }

    fn string_variable(&mut self, decl: &ast::Decl, init: Option<ast::ExprId>) {
        if init.is_none() || decl.modifiers.contains(Written::EXTERN) {
            self.reporter.error(
                "missing-initializer",
                decl.name.span,
                "a string must be initialised, and not extern".into(),
            );
        }
        let text = init.and_then(|init| match self.ast[init].kind {
            ast::ExprKind::InitList(items) if items.len() == 1 => self.string_constant(self.ast[items][0]),
            _ => self.string_constant(init),
        });
        self.declare(decl.name, text.map_or(Entity::Error, Entity::String));
    }

    fn globals_buffer(&mut self, span: Span) -> BufferId {
        *self.globals_buffer.get_or_insert_with(|| {
            let name = self.program.names.intern("$Globals");
            self.program.buffers.push(Buffer { name, span, is_tbuffer: false, register: None, members: vec![] });
            BufferId(self.program.buffers.len() as u32 - 1)
        })
    }

    fn add_global(&mut self, decl: &ast::Decl, ty: TypeId, storage: Storage, modifiers: Modifiers) -> GlobalId {
        let qualifier = match self.context.function {
            Some(function) => {
                let Function { qualifier, name, .. } = self.program[function];
                let text = [self.text(qualifier), self.text(name), "::"].concat();
                self.budget.spend(text.len() / 8);
                self.program.names.intern(&text)
            }
            None => self.scopes[self.context.scope].qualifier,
        };
        let id = GlobalId(self.program.globals.len() as u32);
        self.program.globals.push(Global {
            name: decl.name.symbol,
            qualifier,
            span: decl.name.span,
            ty,
            storage,
            modifiers,
            init: None,
            value: None,
            registers: vec![],
            offset: None,
        });
        // The heaps are declared whether or not anything has named them.
        if self.text(decl.name.symbol).ends_with("DescriptorHeap") {
            self.lookup(decl.name.symbol);
        }
        self.declare(decl.name, Entity::Global(id));
        id
    }

    fn initialize_global(&mut self, id: GlobalId, init: Option<ast::ExprId>) {
        let Some(init) = init else { return };
        let ty = self.program[id].ty;
        let init = self.initializer(init, ty, self.program[id].span);
        if matches!(self.types()[ty], Type::Array(_, None)) {
            self.program[id].ty = self.ty(init);
        }
        self.program[id].value = self.evaluate(init).map(Values::into_boxed_slice);
        self.program[id].init = Some(init);
    }

    /// `const int S::count = 1;`.
    fn define_member_variable(
        &mut self,
        decl: &ast::Decl,
        owner: ast::PathId,
        ty: ast::TypeId,
        init: Option<ast::ExprId>,
    ) {
        if let Some(scope) = self.resolve_scope(owner) {
            self.define_variable_of(scope, scope, decl, ty, init);
        }
    }

    /// Defines a static member of `owner`, and looks the names in its definition up from `scope`.
    pub(super) fn define_variable_of(
        &mut self,
        owner: ScopeId,
        scope: ScopeId,
        decl: &ast::Decl,
        ty: ast::TypeId,
        init: Option<ast::ExprId>,
    ) {
        let Some((Entity::Global(id), previous)) = self.scopes.own(owner, decl.name.symbol) else {
            return self.no_member(owner, decl.name);
        };
        self.index_redeclaration(decl.name, previous);
        let outer = self.enter(scope);
        let ty = self.resolve_type(ty);
        let declared = self.program[id].ty;
        let is_unsized = |ty| matches!(self.types()[ty], Type::Array(_, None));
        if is_unsized(declared) {
            self.program[id].ty = ty;
        } else if !is_unsized(ty) && !self.types().same(ty, declared)
            || init.is_some() && self.program[id].init.is_some()
        {
            self.redefinition(decl.name, previous);
        }
        self.initialize_global(id, init);
        self.leave(outer);
    }
}
