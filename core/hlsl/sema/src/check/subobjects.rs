//! The subobjects of a ray tracing library.

use hlsl_syntax::builtin::BuiltinType;

use super::*;

impl Checker<'_> {
    /// Declares a subobject, if that is what this global is.
    pub(super) fn subobject(&mut self, decl: &ast::Decl, ty: ast::TypeId, init: Option<ast::ExprId>) -> bool {
        use BuiltinType::*;
        let ast::TypeKind::Named(path) = self.ast[ty].kind else { return false };
        let (builtin, count) = match self.ast[path].last.name.symbol.builtin_type() {
            Some(
                builtin @ (StateObjectConfig | GlobalRootSignature | LocalRootSignature | RaytracingPipelineConfig),
            ) => (builtin, 1),
            Some(builtin @ (SubobjectToExportsAssociation | RaytracingShaderConfig)) => (builtin, 2),
            Some(builtin @ (RaytracingPipelineConfig1 | TriangleHitGroup)) => (builtin, 2),
            Some(builtin @ ProceduralPrimitiveHitGroup) => (builtin, 3),
            _ => return false,
        };
        self.declare(decl.name, Entity::Subobject);
        match init.map(|init| self.ast[init].kind) {
            _ if decl.modifiers.contains(Written::EXTERN) => {
                self.reporter.error("invalid-subobject", decl.name.span, "a subobject cannot be extern".into());
            }
            Some(ast::ExprKind::InitList(args)) if args.len() == count => {
                if let Some(kind) = self.subobject_kind(builtin, &self.ast[args]) {
                    self.program.subobjects.push(Subobject { name: decl.name.symbol, span: decl.name.span, kind });
                }
            }
            _ => {
                let span = init.map_or(decl.name.span, |init| self.ast[init].span);
                let message = format!("a '{}' must be initialised with a list of {count} values", builtin.name());
                self.reporter.error("invalid-subobject", span, message);
            }
        }
        true
    }

    fn subobject_kind(&mut self, builtin: BuiltinType, args: &[ast::ExprId]) -> Option<SubobjectKind> {
        use BuiltinType::*;
        let mut number = |at: usize| Some(self.integer_constant(args[at], "a subobject's value")? as u32);
        Some(match builtin {
            StateObjectConfig => SubobjectKind::StateObjectConfig { flags: number(0)? },
            RaytracingShaderConfig => {
                SubobjectKind::ShaderConfig { max_payload_bytes: number(0)?, max_attribute_bytes: number(1)? }
            }
            RaytracingPipelineConfig => SubobjectKind::PipelineConfig { max_recursion: number(0)?, flags: None },
            RaytracingPipelineConfig1 => {
                SubobjectKind::PipelineConfig { max_recursion: number(0)?, flags: Some(number(1)?) }
            }
            GlobalRootSignature | LocalRootSignature => SubobjectKind::RootSignature {
                is_local: builtin == LocalRootSignature,
                text: self.nonempty_string(args[0])?,
                span: self.ast[args[0]].span,
            },
            SubobjectToExportsAssociation => SubobjectKind::Association {
                subobject: self.nonempty_string(args[0])?,
                exports: self.string_constant(args[1])?,
            },
            _ => SubobjectKind::HitGroup {
                any_hit: self.string_constant(args[0])?,
                closest_hit: self.string_constant(args[1])?,
                intersection: if let Some(&name) = args.get(2) { Some(self.nonempty_string(name)?) } else { None },
            },
        })
    }

    fn nonempty_string(&mut self, expr: ast::ExprId) -> Option<Symbol> {
        let text = self.string_constant(expr)?;
        if text == Symbol::EMPTY {
            self.reporter.error("invalid-subobject", self.ast[expr].span, "this string cannot be empty".into());
        }
        Some(text)
    }
}
