//! Reads `!DI...` nodes. They are input, so any field may be absent or of another kind.

use ir::debug::SourceTypeKind;
use ir::{Field, Md, Metadata, Module};

pub fn operands(module: &Module, list: Option<Md>) -> impl Iterator<Item = Md> {
    list.and_then(|list| module.md_operands(list)).unwrap_or_default().iter().flatten().copied()
}

pub fn kind(module: &Module, md: Md) -> &str {
    if let Metadata::Special { kind, .. } = module[md] { &module[kind] } else { "" }
}

pub fn node(module: &Module, md: Md, name: &str) -> Option<Md> {
    if let Field::Md(node) = module.md_field(md, name)? { Some(node) } else { None }
}

/// A string, a keyword or a number. Empty if the field is absent.
pub fn text<'m>(module: &'m Module, md: Md, name: &str) -> &'m str {
    if let Some(Field::String(text) | Field::Text(text)) = module.md_field(md, name) { &module[text] } else { "" }
}

pub fn number(module: &Module, md: Md, name: &str) -> u32 {
    text(module, md, name).parse().unwrap_or(0)
}

/// The operations and operands of a `DIExpression`.
pub fn words(module: &Module, expression: Md) -> Vec<&str> {
    let Metadata::Special { fields, .. } = module[expression] else { return Vec::new() };
    module[fields].iter().map(|field| if let Field::Text(word) = field.1 { &module[word] } else { "" }).collect()
}

/// What a `DIBasicType` holds.
pub fn scalar_kind(module: &Module, md: Md) -> SourceTypeKind {
    match text(module, md, "encoding") {
        "DW_ATE_boolean" => SourceTypeKind::Bool,
        "DW_ATE_float" => SourceTypeKind::Float,
        "DW_ATE_unsigned" | "DW_ATE_unsigned_char" => SourceTypeKind::Unsigned,
        _ => SourceTypeKind::Signed,
    }
}

/// The bases and the fields of a struct.
pub fn data_members(module: &Module, md: Md) -> Vec<Md> {
    let is_data = |&member: &Md| {
        matches!(text(module, member, "tag"), "DW_TAG_member" | "DW_TAG_inheritance")
            && !text(module, member, "flags").contains("StaticMember")
    };
    operands(module, node(module, md, "elements")).filter(is_data).collect()
}

/// Empty for a base.
pub fn member_name(module: &Module, member: Md) -> &str {
    if text(module, member, "tag") == "DW_TAG_member" { text(module, member, "name") } else { "" }
}
