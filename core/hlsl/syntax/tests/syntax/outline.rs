//! The shape of a tree as text, with brackets that show how it was grouped.

use hlsl_syntax::Interner;
use hlsl_syntax::ast::*;

pub struct Outline<'a> {
    pub ast: &'a Ast,
    pub interner: &'a Interner,
}

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn maybe<T>(prefix: &str, item: Option<T>, show: impl Fn(T) -> String) -> String {
    item.map(|item| format!("{prefix}{}", show(item))).unwrap_or_default()
}

impl Outline<'_> {
    pub fn decls(&self, decls: List<DeclId>, separator: &str) -> String {
        join(&self.ast[decls], separator, |&decl| self.decl(decl))
    }

    fn name(&self, name: Name) -> String {
        self.interner.text(name.symbol).to_owned()
    }

    fn args(&self, args: Option<List<TemplateArg>>) -> String {
        let show = |arg: &TemplateArg| match *arg {
            TemplateArg::Type(ty) => format!("type {}", self.ty(ty)),
            TemplateArg::Value(value) => self.expr(value),
        };
        maybe("<", args, |args| join(&self.ast[args], ", ", show) + ">")
    }

    fn path(&self, path: PathId) -> String {
        let path = self.ast[path];
        let segments = [&self.ast[path.qualifier], &[path.last]].concat();
        join(&segments, "::", |segment| self.name(segment.name) + &self.args(segment.args))
    }

    fn ty(&self, ty: TypeId) -> String {
        match self.ast[ty].kind {
            TypeKind::Void => "void".into(),
            TypeKind::Numeric(numeric) => format!("{:?}.{:?}", numeric.scalar, numeric.shape).replace(".Scalar", ""),
            TypeKind::Named(path) => self.path(path),
            TypeKind::Defined(decl) => format!("defined {}", self.name(self.ast[decl].name)),
            TypeKind::Array { element, size } => format!("[{}]{}", maybe("", size, |e| self.expr(e)), self.ty(element)),
            TypeKind::Of(value) => format!("typeof {}", self.expr(value)),
            TypeKind::Error => "?".into(),
        }
    }

    fn exprs(&self, list: List<ExprId>) -> String {
        join(&self.ast[list], ", ", |&value| self.expr(value))
    }

    fn expr(&self, id: ExprId) -> String {
        let show = |id| self.expr(id);
        match self.ast[id].kind {
            ExprKind::Int { value, suffix: IntSuffix::None, .. } => value.to_string(),
            ExprKind::Ident(symbol) => self.interner.text(symbol).into(),
            ExprKind::String(symbol) => format!("{:?}", self.interner.text(symbol)),
            ExprKind::Path(path) => self.path(path),
            ExprKind::Paren(inner) => show(inner),
            ExprKind::Unary { op, operand } => format!("({op:?} {})", show(operand)),
            ExprKind::Binary { first, rest } => {
                let rest = join(&self.ast[rest], " ", |next| format!("{} {}", next.op.spelling(), show(next.value)));
                format!("({} {rest})", show(first))
            }
            ExprKind::Assign { op, target, value, .. } => {
                format!("({} {}= {})", show(target), op.map_or("", BinaryOp::spelling), show(value))
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                format!("({} ? {} : {})", show(condition), show(then), show(otherwise))
            }
            ExprKind::Call { callee, args } => format!("{}({})", show(callee), self.exprs(args)),
            ExprKind::Construct { ty, args } => format!("(make {} {})", self.ty(ty), self.exprs(args)),
            ExprKind::Cast { ty, operand } => format!("(cast {} {})", self.ty(ty), show(operand)),
            ExprKind::Index { base, index } => format!("{}[{}]", show(base), show(index)),
            ExprKind::Member { base, name, args } => format!("{}.{}{}", show(base), self.name(name), self.args(args)),
            ExprKind::QualifiedMember { base, path } => format!("{}.{}", show(base), self.path(path)),
            ExprKind::SizeOfType(ty) => format!("(sizeof type {})", self.ty(ty)),
            ExprKind::SizeOfExpr(value) => format!("(sizeof {})", show(value)),
            ExprKind::InitList(items) => format!("{{{}}}", self.exprs(items)),
            leaf => format!("{leaf:?}"),
        }
    }

    fn attributes(&self, list: List<Attribute>) -> String {
        join(&self.ast[list], "", |attribute| {
            format!("[{}({})] ", self.name(attribute.name), self.exprs(attribute.args))
        })
    }

    fn stmt(&self, id: StmtId) -> String {
        let expr = |id| self.expr(id);
        let stmt = |id| self.stmt(id);
        let text = match self.ast[id].kind {
            StmtKind::Expr(value) => expr(value),
            StmtKind::Decls(decls) => self.decls(decls, ", "),
            StmtKind::Block(list) => format!("{{\n{}\n}}", join(&self.ast[list], "\n", |&id| stmt(id))),
            StmtKind::If { branches, otherwise } => {
                let show = |branch: &Branch| format!("if {} {}", expr(branch.condition.value), stmt(branch.body));
                join(&self.ast[branches], " | ", show) + &maybe(" | else ", otherwise, stmt)
            }
            StmtKind::For { init, condition, step, body } => {
                let condition = maybe("", condition, |condition| expr(condition.value));
                format!("for {}; {condition}; {} {}", maybe("", init, stmt), maybe("", step, expr), stmt(body))
            }
            StmtKind::While { condition, body } => format!("while {} {}", expr(condition.value), stmt(body)),
            StmtKind::DoWhile { body, condition } => format!("do {} while {}", stmt(body), expr(condition)),
            StmtKind::Switch { selector, body } => format!("switch {} {}", expr(selector.value), stmt(body)),
            StmtKind::Case(value) => format!("case {}", expr(value)),
            StmtKind::Return(value) => format!("return{}", maybe(" ", value, expr)),
            leaf => format!("{leaf:?}"),
        };
        self.attributes(self.ast[id].attributes) + &text
    }

    fn annotation(&self, annotation: &Annotation) -> String {
        match annotation.kind {
            AnnotationKind::Semantic(name) => format!(" : {}", self.interner.text(name)),
            AnnotationKind::Register(Register { slot, space, .. }) => {
                let slot = maybe(" ", slot, |(letter, number)| format!("{}{number}", char::from(letter)));
                format!(" : register{slot}{}", maybe(" space", space, |space| space.to_string()))
            }
            AnnotationKind::PackOffset { register, component } => format!(" : packoffset {register}.{component}"),
            AnnotationKind::PayloadAccess { write, stages } => format!(" : write={write} x{}", stages.len()),
        }
    }

    fn decl(&self, id: DeclId) -> String {
        let decl = self.ast[id];
        let expr = |id| self.expr(id);
        let ty = |id| self.ty(id);
        let members = |list| format!("{{ {} }}", self.decls(list, "; "));
        let rest = match decl.kind {
            DeclKind::Variable { ty: id, init, bit_width } => {
                format!("var {}{}{}", ty(id), maybe(" bits ", bit_width, expr), maybe(" = ", init, expr))
            }
            DeclKind::Function { result, params, body, .. } => {
                format!("fn({}) {}{}", self.decls(params, ", "), ty(result), maybe(" ", body, |id| self.stmt(id)))
            }
            DeclKind::Record { keyword, bases, members: list } => {
                format!("{keyword:?}({}){}", join(&self.ast[bases], ", ", |&id| ty(id)), maybe(" ", list, members))
            }
            DeclKind::Enum { enumerators, .. } => format!("enum x{}", enumerators.unwrap_or_default().len()),
            DeclKind::Alias(id) => format!("alias {}", ty(id)),
            DeclKind::Buffer { members: list, .. } => format!("buffer {}", members(list)),
            DeclKind::Namespace(list) => format!("namespace {}", members(list)),
            DeclKind::UsingNamespace(path) | DeclKind::Using(path) => format!("using {}", self.path(path)),
            DeclKind::StaticAssert { condition, .. } => format!("assert {}", expr(condition)),
            DeclKind::Error => "?".into(),
        };
        let header = |params: List<TemplateParam>| join(&self.ast[params], ", ", |param| self.name(param.name)) + "> ";
        [
            self.attributes(decl.attributes),
            maybe("owner template<", decl.owner_template, header),
            maybe("template<", decl.template, header),
            decl.modifiers.iter_names().map(|(name, _)| name.to_lowercase() + " ").collect(),
            maybe("", decl.owner, |owner| self.path(owner) + "::"),
            self.name(decl.name) + &self.args(decl.specialization),
            join(&self.ast[decl.annotations], "", |annotation| self.annotation(annotation)),
            format!(" is {rest}"),
        ]
        .concat()
    }
}
