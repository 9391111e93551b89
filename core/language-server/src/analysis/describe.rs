//! Declarations as text, with their types and values. The text is made from tokens, so macros in it are expanded.

use diagnostics::Span;
use hlsl_sema::hir::{Global, Modifiers, Value};
use hlsl_sema::types::{Scalar, TypeId};
use hlsl_syntax::ast::{self, DeclKind, Name, TypeKind};
use hlsl_syntax::{Symbol, Token, TokenFlags, TokenKind};

use super::{Analysis, DeclarationId, FileRange, Kind};

/// Longer text and values end in `...`.
const MOST_TOKENS: usize = 256;
const MOST_SCALARS: usize = 64;

/// One way to call something.
pub struct Signature {
    /// What comes before the parameters, such as `float dot`.
    pub head: String,
    pub parameters: Vec<String>,
    pub help: String,
}

impl Signature {
    pub fn label(&self) -> String {
        format!("{}({})", self.head, self.parameters.join(", "))
    }
}

/// The parameters of a function-like macro. `definition` starts at its name.
pub fn macro_parameters(definition: &str) -> Option<Vec<&str>> {
    let list = definition.trim_start_matches(crate::text::is_word_character).strip_prefix('(')?.split(')').next()?;
    let names = list.split(',').map(|name| name.trim_matches(|c: char| c.is_whitespace() || c == '\\'));
    Some(names.filter(|name| !name.is_empty()).collect())
}

impl Analysis {
    fn print<'a>(&self, tokens: impl Iterator<Item = &'a Token>) -> String {
        let mut text = String::new();
        for (count, token) in tokens.enumerate() {
            if count == MOST_TOKENS {
                return text + " ...";
            }
            if count > 0 && token.flags.intersects(TokenFlags::SPACE_BEFORE | TokenFlags::LINE_START) {
                text.push(' ');
            }
            text.push_str(token.spelling(&self.unit.program.names));
        }
        text
    }

    /// The position in the parser's tokens of the first that starts where a span does.
    pub fn position_of(&self, span: Span) -> Option<usize> {
        let tokens = self.unit.tokens.iter().enumerate().rev();
        let positions = self.token_positions.get_or_init(|| tokens.map(|(at, token)| (token.span.start, at)).collect());
        positions.get(&span.start).copied()
    }

    /// The parser's tokens from the start of a span to its end.
    pub(super) fn tokens_of(&self, span: Span) -> &[Token] {
        let rest = self.position_of(span).map_or(&[][..], |at| &self.unit.tokens[at..]);
        let rest = &rest[..rest.len().min(MOST_TOKENS + 1)];
        rest.iter().position(|token| token.span.end == span.end).map_or(rest, |last| &rest[..=last])
    }

    fn text_of(&self, span: Span) -> String {
        self.print(self.tokens_of(span).iter())
    }

    /// What the invocation of a macro in code has become. None for one in a directive or in another macro.
    pub fn expansion(&self, name: FileRange) -> Option<String> {
        let references = self.unit.record.references.iter().filter(|each| !each.invocation.is_none());
        let mut invocations = references.map(|each| self.sources().written(each.invocation));
        let invocation = invocations
            .find(|&span| self.written(span).is_some_and(|at| at.file == name.file && at.start == name.start))?;
        let is_inside =
            |token: &&Token| (invocation.start..invocation.end).contains(&self.sources().written(token.span).start);
        Some(self.print(self.unit.tokens.iter().filter(is_inside))).filter(|text| !text.is_empty())
    }

    /// The type of a variable or a function's result, as written, and the sizes that follow the name.
    fn written_type(&self, mut ty: ast::TypeId) -> (String, String) {
        let ast = &self.unit.ast;
        let mut sizes = String::new();
        while let TypeKind::Array { element, size } = ast[ty].kind {
            sizes += &format!("[{}]", size.map(|size| self.text_of(ast[size].span)).unwrap_or_default());
            ty = element;
        }
        match ast[ty].kind {
            TypeKind::Defined(decl) => {
                (format!("struct {}", self.name(ast[decl].name.symbol)).trim_end().into(), sizes)
            }
            _ => (self.text_of(ast[ty].span), sizes),
        }
    }

    /// With the namespaces and structs around it.
    pub fn qualified_name(&self, id: DeclarationId) -> String {
        let declaration = &self.declarations[id];
        let name = self.name(declaration.name.symbol);
        let container = self.container_name(id).filter(|_| !declaration.is_local);
        container.map_or(name.into(), |container| format!("{container}::{name}"))
    }

    pub fn container_name(&self, id: DeclarationId) -> Option<String> {
        let parent = self.declarations[self.declarations[id].canonical].parent?;
        let container = &self.declarations[parent];
        if container.kind == Kind::Buffer || container.name.symbol == Symbol::EMPTY {
            return self.container_name(parent);
        }
        Some(self.qualified_name(parent))
    }

    /// Of a function, or of a macro that has parameters.
    pub fn signature(&self, id: DeclarationId) -> Option<Signature> {
        let declaration = &self.declarations[id];
        let ast = &self.unit.ast;
        let (head, parameters) = match declaration.node.map(|node| ast[node].kind) {
            Some(DeclKind::Function { result, params, .. }) => {
                let (result, sizes) = self.written_type(result);
                let parameters = ast[params].iter().map(|&param| self.text_of(ast[param].span)).collect();
                (format!("{result}{sizes} {}", self.qualified_name(id)), parameters)
            }
            None if declaration.kind == Kind::Macro => {
                let parameters = macro_parameters(self.slice(self.written(declaration.span)?))?;
                (self.qualified_name(id), parameters.into_iter().map(String::from).collect())
            }
            _ => return None,
        };
        Some(Signature { head, parameters, help: String::new() })
    }

    /// The declaration as HLSL, without its body or its initialiser.
    pub fn label(&self, id: DeclarationId) -> String {
        let declaration = &self.declarations[id];
        let ast = &self.unit.ast;
        let name = self.qualified_name(id);
        let Some(decl) = declaration.node.map(|node| &ast[node]) else {
            return match (declaration.kind, self.written(declaration.span)) {
                (Kind::Macro, Some(range)) => format!("#define {}", shortened(self.slice(range).trim_end())),
                (Kind::TypeParameter, _) => format!("typename {name}"),
                (Kind::ValueParameter, _) => self.text_of(declaration.span),
                _ => name,
            };
        };
        let label = match decl.kind {
            DeclKind::Variable { ty, bit_width, .. } => {
                let (ty, sizes) = self.written_type(ty);
                let width = bit_width.map(|width| format!(" : {}", self.text_of(ast[width].span))).unwrap_or_default();
                format!("{ty} {name}{sizes}{width}")
            }
            DeclKind::Alias(ty) => {
                let (ty, sizes) = self.written_type(ty);
                format!("typedef {} {name}{sizes}", ty.trim_start_matches("typedef "))
            }
            DeclKind::Function { .. } => self.signature(id).map_or(name, |signature| signature.label()),
            DeclKind::Record { keyword, bases, .. } => {
                let bases: Vec<String> = ast[bases].iter().map(|&base| self.text_of(ast[base].span)).collect();
                let colon = if bases.is_empty() { "" } else { " : " };
                format!("{} {name}{colon}{}", ["struct", "class", "interface"][keyword as usize], bases.join(", "))
            }
            DeclKind::Enum { scoped, .. } => format!("enum {}{name}", if scoped { "class " } else { "" }),
            DeclKind::Buffer { texture, .. } => format!("{} {name}", if texture { "tbuffer" } else { "cbuffer" }),
            DeclKind::Namespace(_) => format!("namespace {name}"),
            _ => name,
        };
        let annotations = ast[decl.annotations].iter().map(|each| format!(" : {}", self.text_of(each.span)));
        self.template_header(decl) + &label + &annotations.collect::<String>()
    }

    fn template_header(&self, decl: &ast::Decl) -> String {
        let Some(params) = decl.template else { return String::new() };
        let label = |param: &ast::TemplateParam| self.declarations.find(param.name).map(|id| self.label(id));
        format!("template <{}> ", self.unit.ast[params].iter().filter_map(label).collect::<Vec<_>>().join(", "))
    }

    pub fn global(&self, name: Name) -> Option<&Global> {
        self.unit.program.globals.iter().find(|global| (global.name, global.span) == (name.symbol, name.span))
    }

    /// The type of a variable, the result of a function, or what a type's name stands for. In a template, it is that of
    /// the first instance.
    pub fn type_of(&self, id: DeclarationId) -> Option<TypeId> {
        let program = &self.unit.program;
        let Name { symbol, span } = self.declarations[id].name;
        let is_it = |name: Symbol, at: Span| (name, at) == (symbol, span);
        let local = || program.locals.iter().find(|local| is_it(local.name, local.span)).map(|local| local.ty);
        let field = || {
            let structs = (0..program.types.count() as u32).filter_map(|ty| program.types.as_struct(TypeId(ty)));
            structs.flat_map(|record| &record.fields).find(|field| is_it(field.name, field.span)).map(|field| field.ty)
        };
        let function = || program.functions.iter().find(|each| is_it(each.name, each.span)).map(|each| each.result);
        let named = || self.unit.index.types.iter().filter(|each| each.0 == span).map(|each| each.1).min();
        let constant = || self.unit.index.constants.iter().find(|each| each.0 == span).map(|each| each.1);
        let global = self.global(Name { symbol, span }).map(|global| global.ty);
        let found = global.or_else(local).or_else(field).or_else(function).or_else(named).or_else(constant);
        found.filter(|&ty| ty != TypeId::ERROR)
    }

    /// The value of a constant.
    pub fn value(&self, id: DeclarationId) -> Option<String> {
        let name = self.declarations[id].name;
        let (ty, values) = match self.global(name) {
            Some(global) => {
                (global.ty, global.value.as_deref().filter(|_| global.modifiers.contains(Modifiers::CONST))?)
            }
            None => {
                self.unit.index.constants.iter().find(|each| each.0 == name.span).map(|each| (each.1, &each.2[..]))?
            }
        };
        let types = &self.unit.program.types;
        let scalar = types.numeric(types.innermost(ty)).map(|numeric| numeric.scalar);
        let mut texts: Vec<String> =
            values.iter().take(MOST_SCALARS).map(|&value| scalar_text(value, scalar)).collect();
        texts.extend((values.len() > MOST_SCALARS).then(|| "...".into()));
        Some(match values {
            &[Value::Int(value @ 10..)] => format!("{value} ({value:#x})"),
            [_] => texts.concat(),
            _ => format!("{{ {} }}", texts.join(", ")),
        })
    }

    /// The macros in force at a position in the parser's tokens, or else all, the latest first.
    pub fn macros_at(&self, position: Option<usize>) -> impl Iterator<Item = DeclarationId> {
        let macros = self.unit.record.macros.iter().rev();
        let defined = macros.filter(move |each| position.is_none_or(|position| each.tokens.contains(&position)));
        defined.filter_map(|each| self.declarations.find(each.name))
    }

    pub fn token_position(&self, symbol: Symbol) -> Option<usize> {
        self.unit.tokens.iter().position(|token| token.symbol == symbol && token.kind == TokenKind::Word)
    }
}

fn scalar_text(value: Value, scalar: Option<Scalar>) -> String {
    match (value, scalar) {
        (_, Some(Scalar::Bool)) => value.is_true().to_string(),
        (Value::Int(value), Some(Scalar::UInt64)) => value.cast_unsigned().to_string(),
        (Value::Int(value), _) => value.to_string(),
        (Value::Float(value), Some(Scalar::Double)) => format!("{value:?}"),
        (Value::Float(value), _) => format!("{:?}", value as f32),
    }
}

fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(8 * MOST_TOKENS);
    [&text[..end], if end < text.len() { " ..." } else { "" }].concat()
}
