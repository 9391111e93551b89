//! The items of a completion list. They sort in the order of adding, and a name hides any later one like it.

use driver::editor::CURSOR;
use dxil::semantic::Semantic;
use hlsl_sema::intrinsics::{Intrinsic, Method};
use hlsl_sema::objects::ObjectKind;
use hlsl_sema::types::{Shape, Type, TypeId};
use hlsl_syntax::ast::{AnnotationKind, Modifiers, Name};
use hlsl_syntax::builtin::{BuiltinType, ScalarName};
use lsp_types::{CompletionItem, CompletionItemKind as ItemKind, CompletionList};
use rustc_hash::FxHashSet;

use crate::analysis::{Analysis, DeclarationId, Kind, Signature, builtins};
use crate::protocol::documentation;
use crate::text::is_word_character;

/// The semantics that programs use by custom. The compiler gives them no meaning.
const USUAL_SEMANTICS: [&str; 8] =
    ["POSITION", "NORMAL", "TANGENT", "BINORMAL", "TEXCOORD", "COLOR", "BLENDINDICES", "BLENDWEIGHT"];

#[derive(Default)]
pub struct Items {
    pub list: Vec<CompletionItem>,
    labels: FxHashSet<String>,
    /// What is typed, in lower case, once [`Items::narrow_to`] has been called.
    wanted: String,
    /// Whether typing on brings more items.
    is_incomplete: bool,
}

impl Items {
    pub fn into_list(self) -> CompletionList {
        CompletionList { is_incomplete: self.is_incomplete, items: self.list }
    }

    /// From here on, leaves out what no client would show: the labels that lack the typed letters in their order.
    /// Headers can declare thousands of names.
    pub fn narrow_to(&mut self, typed: &str) {
        self.wanted = typed.to_ascii_lowercase();
    }

    fn is_wanted(&self, label: &str) -> bool {
        let mut letters = label.bytes();
        self.wanted.bytes().all(|wanted| letters.any(|letter| letter.to_ascii_lowercase() == wanted))
            && label != CURSOR
            && label.chars().all(is_word_character)
            && !self.labels.contains(label)
    }

    fn add(&mut self, label: &str, kind: ItemKind, detail: &str, help: &str) {
        if self.is_wanted(label) {
            self.labels.insert(label.into());
            self.list.push(CompletionItem {
                label: label.into(),
                kind: Some(kind),
                detail: detail.lines().next().map(String::from),
                documentation: documentation(help),
                sort_text: Some(format!("{:05}", self.list.len())),
                ..CompletionItem::default()
            });
        }
    }

    pub fn add_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, kind: ItemKind) {
        words.into_iter().for_each(|word| self.add(word, kind, "", ""));
    }

    pub fn add_attribute(&mut self, signature: &Signature) {
        self.add(&signature.head, ItemKind::KEYWORD, signature.label().trim_end_matches("()"), &signature.help);
    }

    pub fn add_names(&mut self, analysis: &Analysis, names: &[Name]) {
        self.add_declarations(analysis, names.iter().filter_map(|&name| analysis.declarations.find(name)));
    }

    pub fn add_declarations(&mut self, analysis: &Analysis, ids: impl Iterator<Item = DeclarationId>) {
        for id in ids {
            let declaration = &analysis.declarations[id];
            if !self.is_wanted(analysis.name(declaration.name.symbol)) {
                continue;
            }
            let kind = match declaration.kind {
                Kind::Local | Kind::Global if declaration.modifiers.contains(Modifiers::CONST) => ItemKind::CONSTANT,
                Kind::Local | Kind::Parameter | Kind::Global => ItemKind::VARIABLE,
                Kind::Field => ItemKind::FIELD,
                Kind::Function => ItemKind::FUNCTION,
                Kind::Method => ItemKind::METHOD,
                Kind::Struct | Kind::Buffer | Kind::Alias => ItemKind::STRUCT,
                Kind::Enum => ItemKind::ENUM,
                Kind::Enumerator => ItemKind::ENUM_MEMBER,
                Kind::Namespace => ItemKind::MODULE,
                Kind::TypeParameter | Kind::ValueParameter => ItemKind::TYPE_PARAMETER,
                Kind::Macro => ItemKind::CONSTANT,
            };
            self.add(analysis.name(declaration.name.symbol), kind, &analysis.label(id), &analysis.comment(id));
        }
    }

    /// What follows a `.`. `names` are those that a struct declares.
    pub fn add_members(&mut self, analysis: &Analysis, ty: TypeId, names: &[Name], typed: &str) {
        let types = &analysis.unit.program.types;
        let ids = names.iter().filter_map(|&name| analysis.declarations.find(name));
        self.add_declarations(
            analysis,
            ids.filter(|&id| matches!(analysis.declarations[id].kind, Kind::Field | Kind::Method)),
        );
        match types[ty] {
            Type::Struct(id) if types[id].span.is_none() => {
                for field in types[id].fields.iter().filter(|field| !analysis.name(field.name).is_empty()) {
                    self.add(analysis.name(field.name), ItemKind::FIELD, &types.name(field.ty), "");
                }
            }
            Type::Object(object) => {
                for &method in Method::ALL {
                    if let Some(signature) = builtins::method_signatures(types, object, method).first() {
                        self.add(method.name(), ItemKind::METHOD, &signature.label(), method.help());
                    }
                }
                self.add_words(object.kind.properties(), ItemKind::PROPERTY);
            }
            Type::Numeric(numeric) => {
                self.is_incomplete = true;
                for swizzle in swizzles(numeric.shape, typed) {
                    let (detail, _) = builtins::describe_member(types, ty, &swizzle).unwrap_or_default();
                    self.add(&swizzle, ItemKind::FIELD, &detail, "");
                }
            }
            _ => {}
        }
    }

    /// What follows the `:` after a declarator.
    pub fn add_semantics(&mut self, analysis: &Analysis) {
        for info in Semantic::ALL.iter().map(|semantic| semantic.info()).filter(|info| info.name.starts_with("SV_")) {
            self.add(info.name, ItemKind::CONSTANT, info.components.example(), info.help);
        }
        self.add_words(["register", "packoffset"], ItemKind::KEYWORD);
        let ast = &analysis.unit.ast;
        for annotation in ast.decls.iter().flat_map(|decl| &ast[decl.annotations]) {
            if let AnnotationKind::Semantic(name) = annotation.kind {
                self.add(analysis.name(name), ItemKind::CONSTANT, "", "");
            }
        }
        self.add_words(USUAL_SEMANTICS, ItemKind::CONSTANT);
    }

    pub fn add_builtins(&mut self) {
        self.add_words(hlsl_syntax::Symbol::keywords().filter(|word| !builtins::is_type(word)), ItemKind::KEYWORD);
        for shape in ["", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"] {
            for &scalar in ScalarName::NAMES.iter().filter(|name| shape.is_empty() || !name.ends_with("packed")) {
                self.add(&[scalar, shape].concat(), ItemKind::CLASS, "", "");
            }
        }
        for &intrinsic in Intrinsic::ALL {
            if !self.is_wanted(intrinsic.name()) {
                continue;
            }
            let signatures = builtins::intrinsic_signatures(intrinsic);
            self.add(intrinsic.name(), ItemKind::FUNCTION, &signatures[0].label(), intrinsic.help());
        }
        for name in BuiltinType::NAMES {
            self.add(name, ItemKind::CLASS, "", ObjectKind::from_name(name).map_or("", ObjectKind::help));
        }
        self.add_words(builtins::HEAPS, ItemKind::VARIABLE);
        self.add_words(hlsl_sema::BUILTIN_CONSTANTS.iter().map(|&(name, _)| name), ItemKind::CONSTANT);
    }
}

/// Each element, each run of elements, and each way to make what is typed one element longer.
fn swizzles(shape: Shape, typed: &str) -> Vec<String> {
    let notations: [Vec<String>; 2] = match shape {
        Shape::Matrix(rows, columns) => [("_m", 0), ("_", 1)].map(|(prefix, first)| {
            let row = move |row| (0..columns).map(move |column| format!("{prefix}{}{}", row + first, column + first));
            (0..rows).flat_map(row).collect()
        }),
        _ => ["xyzw", "rgba"].map(|letters| letters.chars().take(shape.count() as usize).map(String::from).collect()),
    };
    let mut all = Vec::new();
    for elements in &notations {
        all.extend_from_slice(elements);
        if !matches!(shape, Shape::Matrix(..)) {
            all.extend((2..=elements.len()).flat_map(|length| elements.windows(length).map(<[String]>::concat)));
        }
        let parts = typed.as_bytes().chunks(elements[0].len());
        let count = parts.len();
        if (1..=4).contains(&count) && parts.clone().all(|part| elements.iter().any(|each| each.as_bytes() == part)) {
            all.push(typed.into());
            all.extend(elements.iter().filter(|_| count < 4).map(|element| [typed, element].concat()));
        }
    }
    all
}
