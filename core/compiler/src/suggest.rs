//! Guesses the entry points of a file, and their targets, from its syntax alone.

use dxil::target::{Profile, Stage, Version};
use hlsl_syntax::Interner;
use hlsl_syntax::ast::{AnnotationKind, Ast, Decl, DeclKind, ExprKind, Modifiers, TypeId, TypeKind};

use crate::json::EntrySuggestion;

/// The model to suggest when the flags name none: new enough for most features, and old enough for most drivers.
const USUAL_MODEL: Version = Version::new(6, 6);

/// Attributes that only one stage has. The first that a function has decides.
const TELLING_ATTRIBUTES: [(&str, Stage); 5] = [
    ("patchconstantfunc", Stage::Hull),
    ("domain", Stage::Domain),
    ("maxvertexcount", Stage::Geometry),
    ("outputtopology", Stage::Mesh),
    ("numthreads", Stage::Compute),
];

/// The one named `preferred` comes first.
pub fn entries(ast: &Ast, names: &Interner, preferred: &str, model: Option<Version>) -> Vec<EntrySuggestion> {
    let file = File { ast, names };
    let suggest = |decl: &Decl| {
        let stage = file.stage_of(decl)?;
        let profile = Profile { stage, model: model.unwrap_or(USUAL_MODEL).max(stage.first_model()) };
        Some(EntrySuggestion { name: names.text(decl.name.symbol).into(), target: profile.to_string() })
    };
    let mut found: Vec<EntrySuggestion> = file.declarations().filter_map(suggest).collect();
    found.sort_by_key(|entry| entry.name != preferred);
    found
}

struct File<'a> {
    ast: &'a Ast,
    names: &'a Interner,
}

impl<'a> File<'a> {
    fn declarations(&self) -> impl Iterator<Item = &'a Decl> {
        self.ast[self.ast.root].iter().map(|&id| &self.ast[id])
    }

    fn stage_of(&self, function: &Decl) -> Option<Stage> {
        let DeclKind::Function { result, params, body: Some(_), .. } = function.kind else { return None };
        let attribute = |name: &str| {
            self.ast[function.attributes]
                .iter()
                .find(|each| self.names.text(each.name.symbol).eq_ignore_ascii_case(name))
        };
        if let Some(&argument) = attribute("shader").and_then(|shader| self.ast[shader.args].first())
            && let ExprKind::String(name) = self.ast[argument].kind
        {
            return Stage::from_name(self.names.text(name));
        }
        if let Some(&(_, stage)) = TELLING_ATTRIBUTES.iter().find(|(name, _)| attribute(name).is_some()) {
            let amplifies = stage == Stage::Compute && self.names.get("DispatchMesh").is_some();
            return Some(if amplifies { Stage::Amplification } else { stage });
        }
        let (mut inputs, mut outputs) = (Vec::new(), self.semantics(function, result));
        for param in self.ast[params].iter().map(|&id| &self.ast[id]) {
            if let DeclKind::Variable { ty, .. } = param.kind {
                if param.modifiers.contains(Modifiers::OUT) { &mut outputs } else { &mut inputs }
                    .extend(self.semantics(param, ty));
            }
        }
        let has = |semantics: &[String], name: &str| semantics.iter().any(|semantic| semantic.starts_with(name));
        let is_pixel = has(&outputs, "sv_target")
            || has(&outputs, "sv_depth")
            || matches!(self.ast[result].kind, TypeKind::Void) && outputs.is_empty() && has(&inputs, "sv_position");
        if is_pixel { Some(Stage::Pixel) } else { has(&outputs, "sv_position").then_some(Stage::Vertex) }
    }

    /// In lower case: a declaration's own, and those of the fields of its type.
    fn semantics(&self, decl: &Decl, ty: TypeId) -> Vec<String> {
        let fields = |record: &Decl| match (record.kind, self.ast[ty].kind) {
            (DeclKind::Record { members, .. }, TypeKind::Named(path))
                if record.name.symbol == self.ast[path].last.name.symbol =>
            {
                members
            }
            _ => None,
        };
        let fields = self.declarations().find_map(fields).map_or(&[][..], |members| &self.ast[members]);
        let annotations =
            fields.iter().map(|&id| &self.ast[id]).chain([decl]).flat_map(|decl| &self.ast[decl.annotations]);
        let text = |kind| {
            if let AnnotationKind::Semantic(name) = kind {
                Some(self.names.text(name).to_ascii_lowercase())
            } else {
                None
            }
        };
        annotations.filter_map(|annotation| text(annotation.kind)).collect()
    }
}
