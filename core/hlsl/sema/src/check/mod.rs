//! The type checker. It walks the declarations once, in order, and builds the typed tree as it goes.
//!
//! Whatever has an error gets [`TypeId::ERROR`], and nothing more is said of anything that has that type.
//! A template is checked once for each set of arguments, by walking its syntax again with its parameters bound.

mod aggregates;
mod attributes;
mod bounds;
mod builtins;
mod call_graph;
mod calls;
mod constants;
mod conversions;
mod declarations;
mod deduction;
mod expressions;
mod flow;
mod functions;
mod initializers;
mod instances;
mod intrinsic_calls;
mod intrinsic_rules;
mod lints;
mod literals;
mod members;
mod modifiers;
mod names;
mod operators;
mod outlines;
mod payloads;
mod places;
mod records;
mod registers;
mod report;
mod scope;
mod statements;
mod steps;
mod subobjects;
mod templates;
mod type_names;
mod unused_templates;
mod variables;

use std::cell::Cell;
use std::marker::PhantomData;

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use dxil::target::{Profile, Stage};
use hlsl_syntax::ast::{self, Ast, Modifiers as Written};
use hlsl_syntax::{Interner, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::constants::Values;
use self::functions::{Candidate, FunctionInfo};
use self::records::Record;
use self::scope::{Entity, ScopeId, ScopeKind, Scopes};
use self::templates::{Argument, Arguments, Head, Origin, Template, TemplateId};
use self::type_names::Qualified;
use crate::hir::*;
use crate::objects::{Object, ObjectKind};
use crate::types::*;

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub profile: Profile,
    /// The name of the entry point, which a library does not use.
    pub entry: &'a str,
    /// `-HV`, as a year.
    pub version: u32,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Zpr`.
    pub default_row_major: bool,
    /// `-default-linkage external`.
    pub exports_by_default: bool,
    /// Whether the `read` and `write` qualifiers of ray payloads are in force.
    pub payload_qualifiers: bool,
}

/// Checks a translation unit. The program is fit for code generation only if no error was reported.
pub fn check(ast: &Ast, names: Interner, options: &Options, diagnostics: &mut Diagnostics) -> Program {
    let mut checker = Checker::new(ast, names, *options, diagnostics);
    checker.declarations(ast.root);
    checker.instantiate_bodies();
    checker.resolve_patch_constant_functions();
    checker.find_entry();
    checker.check_call_graph();
    checker.check_unused_templates();
    checker.afford(0, Span::NONE);
    checker.program
}

type Exprs = SmallVec<[ExprId; 8]>;

/// The one expression of [`ExprKind::Error`].
const POISON: ExprId = ExprId(0);

struct Checker<'a> {
    ast: &'a Ast,
    options: Options<'a>,
    diagnostics: &'a mut Diagnostics,
    program: Program,
    scopes: Scopes,
    context: Context,
    /// By [`StructId`].
    records: Vec<Record>,
    /// By [`EnumId`].
    enums: Vec<declarations::EnumInfo>,
    /// By [`FunctionId`].
    functions: Vec<FunctionInfo>,
    overload_sets: Vec<SmallVec<[Candidate; 2]>>,
    templates: Vec<Template>,
    origins: Vec<Origin>,
    /// How many instances of struct templates had errors.
    broken_instances: usize,
    /// The functions of templates that are called, and whose bodies are yet to be checked.
    wanted_bodies: Vec<FunctionId>,
    /// The struct or enum that each definition last made, for the declarators that follow it.
    defined: FxHashMap<ast::DeclId, TypeId>,
    /// The values that constant locals have, and that some others start with.
    local_values: FxHashMap<LocalId, Values>,
    builtins: builtins::Builtins,
    overloads: intrinsic_calls::Overloads,
    globals_buffer: Option<BufferId>,
    has_namespaces: bool,
    /// Whether some function has the name of an intrinsic.
    shadows_intrinsic: bool,
    /// Whether an unused template is being checked.
    is_rehearsal: bool,
    /// The conditions around what is being checked, and the value that each must have for it to run.
    guards: Vec<(ExprId, bool)>,
    suspects: Vec<bounds::Suspect>,
    /// The calls that are outside any function.
    initializer_calls: Vec<(FunctionId, Span)>,
    patch_constant_names: Vec<(FunctionId, Symbol, Span)>,
    /// The statements of the blocks that are open.
    open_stmts: Vec<StmtId>,
    switches: Vec<statements::Switch>,
    /// How high the tree may be above what is being checked, through all instantiations.
    depth: usize,
    /// See [`steps`].
    steps: Cell<usize>,
}

/// Where the checker is.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// Block-scope names before this one belong to some other function.
    first_binding: usize,
    first_local: u32,
    function: Option<FunctionId>,
    buffer: Option<BufferId>,
    /// The instantiation that this is in, by its index in `origins`.
    origin: Option<u32>,
    /// A bit for each `out` parameter that some path to here has not written.
    unwritten: u32,
    /// Likewise, for those that no path has.
    unmentioned: u32,
    in_loop: bool,
    in_switch: bool,
    /// Whether this is in the operand of `sizeof` or `__decltype`, which calls nothing.
    is_unevaluated: bool,
}

impl Context {
    const FILE: Context = Context {
        scope: ScopeId::FILE,
        first_binding: 0,
        first_local: 0,
        function: None,
        buffer: None,
        origin: None,
        unwritten: 0,
        unmentioned: 0,
        in_loop: false,
        in_switch: false,
        is_unevaluated: false,
    };
}

impl<'a> Checker<'a> {
    fn new(ast: &'a Ast, names: Interner, options: Options<'a>, diagnostics: &'a mut Diagnostics) -> Checker<'a> {
        let scopes = Scopes::new(names.count());
        let mut exprs = Vec::with_capacity(ast.exprs.len() * 3 / 2);
        exprs.push(Expr { kind: ExprKind::Error, ty: TypeId::ERROR, span: Span::NONE });
        let program = Program {
            names,
            types: Types::new(options.default_row_major, options.native_16bit),
            exprs,
            stmts: Vec::with_capacity(ast.stmts.len() * 5 / 4),
            locals: Vec::with_capacity(ast.decls.len()),
            globals: vec![],
            functions: vec![],
            buffers: vec![],
            subobjects: vec![],
            entry: None,
            expr_lists: Vec::with_capacity(ast.exprs.len() / 2),
            stmt_lists: Vec::with_capacity(ast.stmts.len()),
        };
        Checker {
            ast,
            options,
            diagnostics,
            program,
            scopes,
            context: Context::FILE,
            records: vec![],
            enums: vec![],
            functions: vec![],
            overload_sets: vec![],
            templates: vec![],
            origins: vec![],
            broken_instances: 0,
            wanted_bodies: vec![],
            defined: FxHashMap::default(),
            local_values: FxHashMap::default(),
            builtins: builtins::Builtins::default(),
            overloads: intrinsic_calls::Overloads::default(),
            globals_buffer: None,
            has_namespaces: false,
            shadows_intrinsic: false,
            is_rehearsal: false,
            guards: vec![],
            suspects: vec![],
            initializer_calls: vec![],
            patch_constant_names: vec![],
            open_stmts: vec![],
            switches: vec![],
            depth: 0,
            steps: Cell::new(0),
        }
    }

    /// Leaves the function or buffer at hand for `scope`. The caller puts the returned context back.
    fn enter(&mut self, scope: ScopeId) -> Context {
        let inner = Context {
            scope,
            first_binding: self.scopes.binding_count(),
            first_local: self.program.locals.len() as u32,
            origin: self.context.origin,
            ..Context::FILE
        };
        std::mem::replace(&mut self.context, inner)
    }

    fn is_2021(&self) -> bool {
        self.options.version >= 2021
    }

    fn is_library(&self) -> bool {
        self.options.profile.stage == Stage::Library
    }

    #[inline]
    fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span });
        ExprId(self.program.exprs.len() as u32 - 1)
    }

    fn list(&mut self, exprs: &[ExprId]) -> List<ExprId> {
        let start = self.program.expr_lists.len() as u32;
        self.program.expr_lists.extend_from_slice(exprs);
        List { start, end: start + exprs.len() as u32, item: PhantomData }
    }

    #[inline]
    fn ty(&self, expr: ExprId) -> TypeId {
        self.program[expr].ty
    }

    #[inline]
    fn span(&self, expr: ExprId) -> Span {
        self.program[expr].span
    }

    #[inline]
    fn types(&self) -> &Types {
        &self.program.types
    }

    #[inline]
    fn numeric(&self, expr: ExprId) -> Option<Numeric> {
        self.types().numeric(self.ty(expr))
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.program.name(symbol)
    }

    fn type_name(&self, ty: TypeId) -> String {
        let name = if self.is_out_of_steps() { String::new() } else { self.types().name(ty) };
        self.spend(4 + name.len() / 4);
        name
    }
}
