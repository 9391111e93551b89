//! Structs, classes and interfaces.

use super::*;
use crate::attributes::AttributeKind;

#[derive(Clone)]
pub struct Record {
    pub scope: ScopeId,
    pub is_complete: bool,
    /// Whether a field or base is missing because of an error. Its uses then get no diagnostics.
    has_error: bool,
    /// Whether the definition of an instance has started.
    pub is_being_defined: bool,
    /// Whether it is an explicit specialisation.
    pub is_specialized: bool,
    pub keyword: ast::RecordKeyword,
    pub instance_of: Option<(TemplateId, TemplateArguments)>,
    /// For a member struct of a template's instance: its definition, until something needs it to be complete.
    pub pending_definition: Option<ast::DeclId>,
    /// A `register` on one of its fields, at any depth.
    pub field_register: Option<Span>,
    /// For an anonymous member struct: the enclosing struct, and the index of the field that holds it.
    pub anonymous_field: Option<(TypeId, u32)>,
}

impl Checker<'_> {
    pub(super) fn new_record(&mut self, name: &str, span: Span, parent: ScopeId) -> (StructId, TypeId) {
        let id = StructId(self.records.len() as u32);
        let ty = self.program.types.intern(Type::Struct(id));
        let (scope, name) = self.named_scope(ScopeKind::Record(ty), parent, name);
        self.program.types.structs.push(Struct {
            name,
            arguments: vec![],
            span,
            base: None,
            fields: vec![],
            is_ray_payload: false,
            tracks_sharing: false,
            is_class: false,
            contents: Contents::empty(),
            measures: Measures::default(),
        });
        self.records.push(Record {
            scope,
            is_complete: false,
            has_error: false,
            is_being_defined: false,
            is_specialized: false,
            keyword: ast::RecordKeyword::Struct,
            instance_of: None,
            pending_definition: None,
            field_register: None,
            anonymous_field: None,
        });
        (id, ty)
    }

    pub(super) fn record(&self, ty: TypeId) -> Option<&Record> {
        if let Type::Struct(id) = self.types()[ty] { Some(&self.records[id.index()]) } else { None }
    }

    pub(super) fn record_declaration(&mut self, decl_id: ast::DeclId, is_definition: bool) {
        let decl = &self.ast[decl_id];
        let earlier = match decl.owner {
            Some(owner) => self.resolve_scope(owner).and_then(|scope| self.scopes.own(scope, decl.name.symbol)),
            None => self.previous(decl.name.symbol),
        };
        let (id, ty) = match earlier {
            Some((Entity::Type(ty), previous))
                if let Type::Struct(id) = self.types()[ty]
                    && !(is_definition && self.records[id.index()].is_complete) =>
            {
                self.index_redeclaration(decl.name, previous);
                (id, ty)
            }
            _ => {
                let parent = self.capture_bindings();
                let name = self.text(decl.name.symbol).to_owned();
                let (id, ty) = self.new_record(&name, decl.name.span.or(decl.span), parent);
                if parent != self.context.scope {
                    self.scopes.insert(parent, decl.name, Entity::Type(ty));
                }
                self.declare(decl.name, Entity::Type(ty));
                (id, ty)
            }
        };
        self.defined.insert(decl_id, ty);
        let is_member_of_instance = self.reporter.instantiation.is_some() && self.current_record().is_some();
        if is_definition && is_member_of_instance && decl.name.symbol != Symbol::EMPTY {
            self.records[id.index()].pending_definition = Some(decl_id);
        } else if is_definition {
            self.define_record(id, decl);
        }
    }

    /// As in C++, `void f(struct S s);` declares `S` in the nearest namespace.
    pub(super) fn declare_if_unknown(&mut self, path: &ast::Path) {
        let name = path.last.name;
        if !path.qualifier.is_empty() || name.symbol.builtin_type().is_some() || self.lookup(name.symbol).is_some() {
            return;
        }
        let is_namespace = |&scope: &ScopeId| matches!(self.scopes[scope].kind, ScopeKind::Namespace);
        let Some(namespace) = self.scopes.outwards(self.context.scope).find(is_namespace) else { return };
        let text = self.text(name.symbol).to_owned();
        let (_, ty) = self.new_record(&text, name.span, namespace);
        self.scopes.insert(namespace, name, Entity::Type(ty));
    }

    pub(super) fn define_record(&mut self, id: StructId, decl: &ast::Decl) {
        let ast::DeclKind::Record { keyword, bases, members: Some(members) } = decl.kind else { return };
        self.records[id.index()].keyword = keyword;
        self.program.types[id].is_class = keyword == ast::RecordKeyword::Class;
        self.program.types[id].is_ray_payload = self.has_attribute(decl.attributes, AttributeKind::RayPayload);
        self.has_ignored_payloads |= self.program.types[id].is_ray_payload && !self.options.payload_qualifiers;
        self.program.types[id].tracks_sharing =
            self.has_attribute(decl.attributes, AttributeKind::NodeTrackRwInputSharing);
        if self.ast[decl.attributes].iter().any(|it| self.text(it.name.symbol).eq_ignore_ascii_case("payload")) {
            self.reporter.error(
                "invalid-attribute",
                decl.name.span,
                "'payload' is not an attribute; did you mean 'raypayload'?".into(),
            );
        }
        let outer = self.enter(self.records[id.index()].scope);
        for &base in &self.ast[bases] {
            self.add_base(id, base);
        }
        let first_function = self.functions.len();
        self.declarations(members);
        self.complete_record(id);
        if self.options.is_library() && self.options.payload_qualifiers {
            payloads::check_fields(&mut self.reporter, &self.program, id);
        }
        self.leave(outer);
        // A method may use members that are declared after it, even in the struct around its own.
        if self.current_record().is_none() {
            self.check_method_bodies(first_function);
        }
    }

    pub(super) fn complete_record(&mut self, id: StructId) {
        self.program.types.measure(id);
        self.records[id.index()].is_complete = true;
        let ty = self.program.types.intern(Type::Struct(id));
        if !self.is_within_limits(ty, self.types()[id].span) {
            // What is built on it would be past the limit too, and slow to walk.
            self.program.types[id].fields.iter_mut().for_each(|field| field.ty = TypeId::ERROR);
            self.program.types[id].base = None;
            self.program.types[id].measures = Measures::default();
        }
    }

    fn add_base(&mut self, id: StructId, written: ast::TypeId) {
        let base = self.resolve_type(written);
        let span = self.ast[written].span;
        if !self.require_complete(base, "a base", span) {
            self.records[id.index()].has_error = true;
            return;
        }
        let is_interface = |record: &Record| record.keyword == ast::RecordKeyword::Interface;
        let problem = match self.record(base) {
            None => "a base must be a struct, a class or an interface",
            Some(_) if is_interface(&self.records[id.index()]) => "an interface cannot inherit from other types",
            Some(record) if is_interface(record) => return,
            Some(_) if self.types().as_struct(base).is_some_and(|base| base.span.is_none()) => {
                "a built-in struct cannot be a base"
            }
            Some(_) if self.types()[id].base.is_some() => "a struct can have only one base that is not an interface",
            Some(record) => {
                let scope = self.records[id.index()].scope;
                let base_scope = record.scope;
                self.scopes[scope].imports.push(base_scope);
                self.scopes[scope].has_dependent_base = self.template_syntax().is_dependent(written, scope);
                self.program.types[id].base = Some(base);
                self.records[id.index()].field_register = self.field_register(base);
                return;
            }
        };
        self.reporter.error("invalid-base", span, problem.into());
    }

    pub(super) fn field(&mut self, record: TypeId, decl: &ast::Decl) {
        let (ast::DeclKind::Variable { ty, init, bit_width }, Type::Struct(id)) = (decl.kind, self.types()[record])
        else {
            return;
        };
        let span = decl.name.span.or(decl.span);
        let mut ty = self.resolve_type(ty);
        if self.records[id.index()].keyword == ast::RecordKeyword::Interface {
            self.reporter.error("invalid-field", span, "an interface cannot have data members".into());
        }
        if let Some(init) = init {
            self.reporter.error(
                "invalid-field",
                self.ast[init].span,
                "a member of a struct cannot have a default value".into(),
            );
        }
        if matches!(self.types()[ty], Type::Array(_, None)) {
            ty = self.reporter.fail_type("invalid-field", span, "an array in a struct must have a size".into());
        }
        if !self.require_value_type(ty, "a field", span) {
            self.records[id.index()].has_error = true;
            return self.declare(decl.name, Entity::Error);
        }
        let modifiers = modifiers::check(&mut self.reporter, decl, modifiers::Declared::Field);
        let field = Field {
            name: decl.name.symbol,
            span,
            ty,
            bit_width: bit_width.and_then(|width| self.bit_width(decl, ty, width)),
            semantic: modifiers::semantic(&mut self.reporter, self.ast, decl, modifiers::Declared::Field),
            modifiers,
            payload_access: payloads::access(&mut self.reporter, self.ast, &self.program, decl),
        };
        let is_register = |annotation: &&ast::Annotation| matches!(annotation.kind, ast::AnnotationKind::Register(_));
        let register = self.ast[decl.annotations].iter().find(is_register).map(|annotation| annotation.span);
        let register = self.records[id.index()].field_register.or(register).or(self.field_register(ty));
        self.records[id.index()].field_register = register;
        let index = self.types()[id].fields.len() as u32;
        self.declare(decl.name, Entity::Field(record, index));
        self.program.types[id].fields.push(field);
        if let (Symbol::EMPTY, Type::Struct(inner)) = (decl.name.symbol, self.types()[ty]) {
            self.records[inner.index()].anonymous_field = Some((record, index));
            // In front of the base, whose members these hide.
            self.scopes[self.records[id.index()].scope].imports.insert(0, self.records[inner.index()].scope);
        }
    }

    /// A `register` on a field of a struct, or of the elements of an array or a resource.
    pub(super) fn field_register(&self, ty: TypeId) -> Option<Span> {
        let ty = self.types().innermost(ty);
        self.record(self.types().object(ty).map_or(ty, |object| object.element))?.field_register
    }

    fn bit_width(&mut self, decl: &ast::Decl, ty: TypeId, width: ast::ExprId) -> Option<u8> {
        let bits = self.integer_constant(width, "the width of a bit-field")?;
        let problem = match self.types().numeric(ty) {
            _ if !self.is_2021() => "bit-fields need HLSL 2021",
            _ if !decl.annotations.is_empty() => "a bit-field cannot have a semantic or a register",
            Some(Numeric { scalar, shape: Shape::Scalar, .. }) if !scalar.is_float() => match bits {
                ..0 => "the width of a bit-field is negative",
                0 if decl.name.symbol != Symbol::EMPTY => "a bit-field with a name cannot have a width of 0",
                _ if bits > i64::from(self.types().storage_bytes(scalar) * 8) => {
                    "a bit-field cannot be wider than its type"
                }
                _ => return Some(bits as u8),
            },
            _ => "a bit-field must have an integer type",
        };
        self.reporter.error("invalid-bit-field", decl.name.span.or(decl.span), problem.into());
        None
    }

    pub(super) fn require_complete(&mut self, ty: TypeId, what: &str, span: Span) -> bool {
        let is_complete = match self.types()[ty] {
            Type::Error => return false,
            Type::Struct(id) if self.records[id.index()].has_error && !self.is_for_editor() => return false,
            Type::Void | Type::Array(_, None) => false,
            Type::Struct(id) => self.records[id.index()].is_complete || self.complete_instance(id, span),
            _ => true,
        };
        if !is_complete {
            self.reporter.error(
                "incomplete-type",
                span,
                format!("{what} has the incomplete type '{}'", self.type_name(ty)),
            );
        }
        is_complete
    }

    /// Whether something can be declared with this type.
    pub(super) fn require_value_type(&mut self, ty: TypeId, what: &str, span: Span) -> bool {
        match self.types()[ty] {
            Type::Numeric(_) => true,
            Type::String => {
                self.reporter.error("misplaced-string", span, format!("{what} cannot be a string; only a global can"));
                false
            }
            Type::Struct(id) if self.records[id.index()].keyword == ast::RecordKeyword::Interface => {
                self.reporter.error("abstract-type", span, format!("{what} cannot be of an interface type"));
                false
            }
            Type::Object(object) if object.element != TypeId::VOID => {
                self.require_complete(object.element, "the element", span)
            }
            _ => self.require_complete(ty, what, span),
        }
    }
}
