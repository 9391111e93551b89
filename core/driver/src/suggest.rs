//! Guesses the entry points of a file, and their targets, from its syntax alone.

use dxil::target::{Profile, ShaderStage, Version};
use hlsl_sema::attributes::AttributeKind;
use hlsl_syntax::ast::{AnnotationKind, Ast, Decl, DeclId, DeclKind, ExprKind, Modifiers, TypeId, TypeKind};
use hlsl_syntax::{Interner, Symbol};
use rustc_hash::FxHashMap;

use crate::json::EntrySuggestion;

/// The model to suggest when the flags name none: new enough for most features, and old enough for most drivers.
const USUAL_MODEL: Version = Version::new(6, 6);

/// Attributes that only one stage has. The first that a function has decides.
const TELLING_ATTRIBUTES: [(AttributeKind, ShaderStage); 5] = [
    (AttributeKind::PatchConstantFunc, ShaderStage::Hull),
    (AttributeKind::Domain, ShaderStage::Domain),
    (AttributeKind::MaxVertexCount, ShaderStage::Geometry),
    (AttributeKind::OutputTopology, ShaderStage::Mesh),
    (AttributeKind::NumThreads, ShaderStage::Compute),
];

/// The one named `preferred` comes first.
pub fn entries(ast: &Ast, names: &Interner, preferred: &str, model: Option<Version>) -> Vec<EntrySuggestion> {
    let declarations = || ast[ast.root].iter().map(|&id| &ast[id]);
    let record = |decl: &Decl| match decl.kind {
        DeclKind::Record { members: Some(members), .. } => Some((decl.name.symbol, &ast[members])),
        _ => None,
    };
    let file = File { ast, names, records: declarations().filter_map(record).collect() };
    let suggest = |decl: &Decl| {
        let stage = file.stage_of(decl)?;
        let profile = Profile { stage, model: model.unwrap_or(USUAL_MODEL).max(stage.first_model()) };
        Some(EntrySuggestion { name: names.text(decl.name.symbol).into(), target: profile.to_string() })
    };
    let mut found: Vec<EntrySuggestion> = declarations().filter_map(suggest).collect();
    found.sort_by_key(|entry| entry.name != preferred);
    found
}

struct File<'a> {
    ast: &'a Ast,
    names: &'a Interner,
    /// The members of each struct, by its name.
    records: FxHashMap<Symbol, &'a [DeclId]>,
}

impl File<'_> {
    fn stage_of(&self, function: &Decl) -> Option<ShaderStage> {
        let DeclKind::Function { result, params, body: Some(_), .. } = function.kind else { return None };
        let attribute = |kind| {
            self.ast[function.attributes]
                .iter()
                .find(|each| AttributeKind::from_name(self.names.text(each.name.symbol)) == Some(kind))
        };
        if let Some(&argument) = attribute(AttributeKind::Shader).and_then(|shader| self.ast[shader.args].first())
            && let ExprKind::String(name) = self.ast[argument].kind
        {
            return ShaderStage::from_name(self.names.text(name));
        }
        if let Some(&(_, stage)) = TELLING_ATTRIBUTES.iter().find(|(kind, _)| attribute(*kind).is_some()) {
            let amplifies = stage == ShaderStage::Compute && self.names.get("DispatchMesh").is_some();
            return Some(if amplifies { ShaderStage::Amplification } else { stage });
        }
        let mut inputs = Vec::new();
        let mut outputs = self.semantics(function, result);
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
        if is_pixel { Some(ShaderStage::Pixel) } else { has(&outputs, "sv_position").then_some(ShaderStage::Vertex) }
    }

    /// In lower case: a declaration's own, and those of the fields of its type.
    fn semantics(&self, decl: &Decl, ty: TypeId) -> Vec<String> {
        let fields = match self.ast[ty].kind {
            TypeKind::Named(path) => self.records.get(&self.ast[path].last.name.symbol).copied().unwrap_or_default(),
            _ => &[],
        };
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
