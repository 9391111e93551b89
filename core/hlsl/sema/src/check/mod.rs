//! The type checker. It walks the declarations once, in order, and builds the typed tree as it goes.
//!
//! An expression with an error gets [`TypeId::ERROR`], which suppresses further diagnostics about it.
//! A template is checked once for each set of arguments, by walking its syntax again with its parameters bound.
//!
//! [`Checker`] is the walk: declarations, statements and expressions, which recurse into one another. What does not
//! recurse is a smaller type that borrows only what it needs:
//!
//! | Type | Job |
//! |---|---|
//! | [`Scopes`] | Name lookup |
//! | [`Reporter`] | Diagnostics, and the stack of instantiations that they cite |
//! | [`Budget`] | The limit on steps |
//! | [`ConversionRules`] | Which types convert, and at what cost |
//! | [`Evaluator`] | Constant expressions |
//! | [`LiteralTyper`] | The types of literals |
//! | [`intrinsic_matching::Matcher`] | The overloads of intrinsics |
//! | [`TemplateSyntax`] | Comparing templates as they are written |
//! | [`Warnings`] | Valid code that is probably wrong |
//! | [`CallGraph`] | The entry point, recursion and missing definitions |

mod attributes;
mod bounds;
mod budget;
mod builtins;
mod call_graph;
mod calls;
mod constants;
mod conversion_rules;
mod conversions;
mod declarations;
mod deduction;
mod evaluator;
mod expressions;
mod flow;
mod functions;
mod indexing;
mod initializers;
mod instances;
mod intrinsic_calls;
mod intrinsic_matching;
mod intrinsic_rules;
mod literals;
mod members;
mod modifiers;
mod names;
mod nodes;
mod operators;
mod partial_ordering;
mod payloads;
mod places;
mod preamble;
mod records;
mod registers;
mod reporter;
mod scope;
mod statements;
mod subobjects;
mod template_syntax;
mod templates;
mod type_names;
mod uninstantiated;
mod variables;
mod warnings;
mod writable_uniforms;

use std::marker::PhantomData;
use std::rc::Rc;

use diagnostics::{Diagnostic, Diagnostics, Span, limits};
use dxil::target::{Profile, ShaderStage};
use hlsl_syntax::ast::{self, Ast, Modifiers as Written};
use hlsl_syntax::{Interner, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::budget::Budget;
pub use self::builtins::BUILTIN_CONSTANTS;
use self::call_graph::CallGraph;
use self::conversion_rules::ConversionRules;
use self::evaluator::{Evaluator, LocalValues, Values};
use self::functions::{Candidate, FunctionInfo};
use self::literals::LiteralTyper;
pub use self::preamble::CheckedPreamble;
use self::records::Record;
use self::reporter::{InstantiationId, Reporter};
use self::scope::{Entity, ScopeId, ScopeKind, Scopes};
use self::template_syntax::TemplateSyntax;
use self::templates::{Template, TemplateArgument, TemplateArguments, TemplateHead, TemplateId};
use self::type_names::{Qualified, Qualifiers};
use self::warnings::Warnings;
use crate::hir::*;
use crate::index::{Index, Target};
use crate::objects::{Object, ObjectKind};
use crate::types::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options<'a> {
    pub profile: Profile,
    /// The name of the entry point, which a library does not use.
    pub entry: &'a str,
    /// `-HV`, as a year. 202x is 2029.
    pub version: u32,
    /// `-enable-16bit-types`.
    pub native_16bit: bool,
    /// `-Zpr`.
    pub default_row_major: bool,
    /// `-Gec`: a global that is not static may be written, and is then a copy of its constant.
    pub writable_uniforms: bool,
    /// `-default-linkage external`.
    pub exports_by_default: bool,
    /// Whether the `read` and `write` qualifiers of ray payloads are in force.
    pub payload_qualifiers: bool,
    /// Whether to go on in half-typed code and record an [`Index`]: see [`CheckedPreamble::finish_for_editor`].
    pub is_for_editor: bool,
}

impl Options<'_> {
    fn is_library(&self) -> bool {
        self.profile.stage == ShaderStage::Library
    }
}

/// Checks a translation unit. The program is fit for code generation only if no error was reported.
pub fn check(ast: &Ast, names: Interner, options: &Options, diagnostics: &mut Diagnostics) -> Program {
    Checker::new(ast, names, *options).finish(ast.root, diagnostics)
}

type Exprs = SmallVec<[ExprId; 8]>;

/// The one expression of [`ExprKind::Error`].
const ERROR_EXPR: ExprId = ExprId(0);

#[derive(Clone)]
struct Checker<'a> {
    ast: &'a Ast,
    options: Options<'a>,
    reporter: Reporter,
    budget: Rc<Budget>,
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
    /// How many instances of struct templates had errors.
    invalid_instances: usize,
    /// The functions of templates that are called, and whose bodies are yet to be checked.
    pending_instantiations: Vec<FunctionId>,
    /// The type of each struct or enum definition, for the declarators that follow it, as in `struct { ... } a;`.
    defined: FxHashMap<ast::DeclId, TypeId>,
    local_values: LocalValues,
    /// The constants that are floating-point literals as written, with their spans, by ascending id.
    float_literals: Vec<(ExprId, Span)>,
    builtins: builtins::Builtins,
    overloads: intrinsic_calls::Overloads,
    globals_buffer: Option<BufferId>,
    has_namespaces: bool,
    /// Whether some struct is a `[raypayload]`, and the target has no payload access qualifiers.
    has_ignored_payloads: bool,
    /// Whether some function has the name of an intrinsic.
    shadows_intrinsic: bool,
    /// Whether a template is being checked without arguments, so that what depends on its parameters is unknown.
    is_dependent_context: bool,
    /// The conditions around what is being checked, and the value that each must have for it to run.
    guards: Vec<(ExprId, bool)>,
    deferred_indices: Vec<bounds::DeferredIndexCheck>,
    /// The calls that are outside any function.
    initializer_calls: Vec<(FunctionId, Span)>,
    patch_constant_names: Vec<(FunctionId, Symbol, Span)>,
    /// The statements of the blocks that are open.
    open_stmts: Vec<StmtId>,
    switches: Vec<statements::Switch>,
    /// The depth of the node that is being checked, counted through all instantiations.
    depth: usize,
    /// How many assignments, increments and decrements there have been since the last full expression.
    writes: u32,
    /// Only an editor has one.
    index: Option<Box<Index>>,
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
    in_loop: bool,
    in_switch: bool,
    /// Whether this is in the operand of `sizeof` or `__decltype`, which calls nothing.
    is_unevaluated: bool,
}

/// What [`Checker::leave`] restores.
struct SavedContext {
    context: Context,
    instantiation: Option<InstantiationId>,
}

impl Context {
    const FILE: Context = Context {
        scope: ScopeId::FILE,
        first_binding: 0,
        first_local: 0,
        function: None,
        buffer: None,
        in_loop: false,
        in_switch: false,
        is_unevaluated: false,
    };
}

impl<'a> Checker<'a> {
    fn new(ast: &'a Ast, names: Interner, options: Options<'a>) -> Checker<'a> {
        let budget = Rc::new(Budget::default());
        let scopes = Scopes::new(names.count(), budget.clone());
        let mut exprs = Vec::with_capacity(ast.exprs.len() * 3 / 2);
        exprs.push(Expr { kind: ExprKind::Error, ty: TypeId::ERROR, span: Span::NONE });
        let program = Program {
            names,
            types: Types::new(options.default_row_major, options.native_16bit),
            exprs,
            stmts: Vec::with_capacity(ast.stmts.len() * 5 / 4),
            locals: Vec::with_capacity(ast.decls.len()),
            globals: Vec::with_capacity(ast.decls.len() / 3),
            functions: Vec::with_capacity(ast.decls.len() / 4),
            buffers: vec![],
            subobjects: vec![],
            entry: None,
            expr_lists: Vec::with_capacity(ast.exprs.len() / 2),
            stmt_lists: Vec::with_capacity(ast.stmts.len()),
        };
        Checker {
            ast,
            options,
            reporter: Reporter::new(budget.clone()),
            budget,
            program,
            scopes,
            context: Context::FILE,
            records: Vec::with_capacity(16),
            enums: vec![],
            functions: Vec::with_capacity(ast.decls.len() / 4),
            overload_sets: Vec::with_capacity(ast.decls.len() / 4),
            templates: vec![],
            invalid_instances: 0,
            pending_instantiations: vec![],
            defined: FxHashMap::default(),
            local_values: FxHashMap::default(),
            float_literals: Vec::with_capacity(ast.exprs.len() / 8),
            builtins: builtins::Builtins::default(),
            overloads: intrinsic_calls::Overloads::default(),
            globals_buffer: None,
            has_namespaces: false,
            has_ignored_payloads: false,
            shadows_intrinsic: false,
            is_dependent_context: false,
            guards: vec![],
            deferred_indices: vec![],
            initializer_calls: vec![],
            patch_constant_names: vec![],
            open_stmts: Vec::with_capacity(64),
            switches: vec![],
            depth: 0,
            writes: 0,
            index: options.is_for_editor.then(Box::default),
        }
    }

    /// Checks declarations at file scope. The reporter then holds `diagnostics`.
    fn advance(&mut self, decls: ast::List<ast::DeclId>, diagnostics: &mut Diagnostics) {
        self.reporter.diagnostics = std::mem::take(diagnostics);
        self.scopes.reserve_symbols(self.program.names.count());
        self.declarations(decls);
    }

    /// Checks the last declarations, and then all that waits for the end of the file.
    fn finish(mut self, decls: ast::List<ast::DeclId>, diagnostics: &mut Diagnostics) -> Program {
        self.advance(decls, diagnostics);
        self.instantiate_bodies();
        let mut call_graph = CallGraph {
            program: &mut self.program,
            functions: &self.functions,
            options: &self.options,
            reporter: &mut self.reporter,
            budget: &self.budget,
        };
        call_graph.resolve_patch_constant_functions(&self.patch_constant_names);
        call_graph.find_entry();
        call_graph.check_calls(&self.initializer_calls);
        self.check_uninstantiated_templates();
        self.reporter.spend_or_report(0, Span::NONE);
        *diagnostics = self.reporter.diagnostics;
        if self.options.writable_uniforms && !diagnostics.has_errors() {
            writable_uniforms::redirect_to_copies(&mut self.program);
        }
        self.program
    }

    /// Switches to `scope`, outside any function or buffer, until [`Checker::leave`].
    fn enter(&mut self, scope: ScopeId) -> SavedContext {
        let inner = Context {
            scope,
            first_binding: self.scopes.binding_count(),
            first_local: self.program.locals.len() as u32,
            ..Context::FILE
        };
        SavedContext {
            context: std::mem::replace(&mut self.context, inner),
            instantiation: self.reporter.instantiation,
        }
    }

    fn leave(&mut self, outer: SavedContext) {
        self.context = outer.context;
        self.reporter.instantiation = outer.instantiation;
    }

    #[inline]
    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { program: &self.program, local_values: &self.local_values, budget: &self.budget }
    }

    #[inline]
    fn rules(&self) -> ConversionRules<'_> {
        ConversionRules { types: self.types(), builtins: &self.builtins, budget: &self.budget, is_2021: self.is_2021() }
    }

    #[inline]
    fn literals(&mut self) -> LiteralTyper<'_> {
        LiteralTyper { program: &mut self.program, local_values: &self.local_values, budget: &self.budget }
    }

    #[inline]
    fn warnings(&mut self) -> Warnings<'_> {
        let evaluator = Evaluator { program: &self.program, local_values: &self.local_values, budget: &self.budget };
        Warnings { ast: self.ast, program: &self.program, evaluator, reporter: &mut self.reporter }
    }

    fn template_syntax(&self) -> TemplateSyntax<'_> {
        TemplateSyntax { ast: self.ast, scopes: &self.scopes, budget: &self.budget }
    }

    fn evaluate(&self, expr: ExprId) -> Option<Values> {
        self.evaluator().evaluate(expr)
    }

    fn leaf(&self, ty: TypeId, at: u64) -> TypeId {
        conversion_rules::leaf(self.types(), &self.budget, ty, at)
    }

    /// Whether literals have the types that they have in C.
    fn is_202x(&self) -> bool {
        self.options.version > 2021
    }

    fn is_2021(&self) -> bool {
        self.options.version >= 2021
    }

    #[inline]
    fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.program.add(kind, ty, span)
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

    #[cold]
    fn type_name(&self, ty: TypeId) -> String {
        let name = if self.budget.is_exhausted() { String::new() } else { self.types().name(ty) };
        self.budget.spend(4 + name.len() / 4);
        name
    }
}
