//! The records of LLVM 3.7's debug information, as tables of fields in the order in which they are printed.

use ir::{Field, Md, Module, Symbol};

use super::codes::metadata;
use super::read::record::Record;
use crate::error::Result;

type Names = &'static [(u64, &'static str)];

#[derive(Clone, Copy)]
enum Form {
    Unsigned,
    /// Two's complement.
    Signed,
    /// With the sign in the lowest bit, and the rest inverted if it is set.
    Rotated,
    Bool,
    Text,
    Node,
    /// A node that cannot be `null`, and so is not stored as one more than its number.
    Scope,
    Named(&'static str, Names),
    Flags,
}

use Form::*;

/// A name, an index in the record and a form. A field that is zero is left out, unless its name ends in `!`.
type Schema = &'static [(&'static str, usize, Form)];

#[rustfmt::skip]
const TAG: Form = Named("DW_TAG_", &[
    (0x01, "array_type"), (0x02, "class_type"), (0x04, "enumeration_type"), (0x08, "imported_declaration"),
    (0x0d, "member"), (0x0f, "pointer_type"), (0x10, "reference_type"), (0x13, "structure_type"),
    (0x15, "subroutine_type"), (0x16, "typedef"), (0x17, "union_type"), (0x1c, "inheritance"), (0x24, "base_type"),
    (0x26, "const_type"), (0x30, "template_value_parameter"), (0x35, "volatile_type"), (0x37, "restrict_type"),
    (0x3a, "imported_module"), (0x3b, "unspecified_type"), (0x100, "auto_variable"), (0x101, "arg_variable"),
]);
const ENCODING: Form = Named(
    "DW_ATE_",
    &[
        (1, "address"),
        (2, "boolean"),
        (4, "float"),
        (5, "signed"),
        (6, "signed_char"),
        (7, "unsigned"),
        (8, "unsigned_char"),
    ],
);
const LANGUAGE: Form = Named("DW_LANG_", &[(1, "C89"), (2, "C"), (4, "C_plus_plus"), (12, "C99")]);
const VIRTUALITY: Form = Named("DW_VIRTUALITY_", &[(1, "virtual"), (2, "pure_virtual")]);

/// The values of the two lowest bits of the flags, from 1.
const ACCESS: [&str; 3] = ["Private", "Protected", "Public"];
/// The other bits.
#[rustfmt::skip]
const FLAGS: [&str; 13] = [
    "FwdDecl", "AppleBlock", "BlockByrefStruct", "Virtual", "Artificial", "Explicit", "Prototyped", "ObjcClassComplete",
    "ObjectPointer", "Vector", "StaticMember", "LValueReference", "RValueReference",
];

/// The kinds of node whose tag is left out when it has this usual value.
const USUAL_TAGS: [(&str, u64); 2] = [("DIBasicType", 0x24), ("DITemplateValueParameter", 0x30)];

/// The operations of a `DIExpression`, with how many arguments each takes.
const OPERATIONS: [(u64, &str, usize); 3] =
    [(0x06, "DW_OP_deref", 0), (0x22, "DW_OP_plus", 1), (0x9d, "DW_OP_bit_piece", 2)];

#[rustfmt::skip]
const NODES: [(u32, &str, Schema); 18] = [
    (metadata::LOCATION, "DILocation", &[("line!", 1, Unsigned), ("column", 2, Unsigned), ("scope!", 3, Scope), ("inlinedAt", 4, Node)]),
    (13, "DISubrange", &[("count!", 1, Signed), ("lowerBound", 2, Rotated)]),
    (14, "DIEnumerator", &[("name!", 2, Text), ("value!", 1, Rotated)]),
    (15, "DIBasicType", &[
        ("tag", 1, TAG), ("name", 2, Text), ("size", 3, Unsigned), ("align", 4, Unsigned), ("encoding", 5, ENCODING),
    ]),
    (16, "DIFile", &[("filename!", 1, Text), ("directory!", 2, Text)]),
    (17, "DIDerivedType", &[
        ("tag", 1, TAG), ("name", 2, Text), ("scope", 5, Node), ("file", 3, Node), ("line", 4, Unsigned),
        ("baseType!", 6, Node), ("size", 7, Unsigned), ("align", 8, Unsigned), ("offset", 9, Unsigned),
        ("flags", 10, Flags), ("extraData", 11, Node),
    ]),
    (18, "DICompositeType", &[
        ("tag", 1, TAG), ("name", 2, Text), ("scope", 5, Node), ("file", 3, Node), ("line", 4, Unsigned),
        ("baseType", 6, Node), ("size", 7, Unsigned), ("align", 8, Unsigned), ("offset", 9, Unsigned),
        ("flags", 10, Flags), ("elements", 11, Node), ("runtimeLang", 12, LANGUAGE), ("vtableHolder", 13, Node),
        ("templateParams", 14, Node), ("identifier", 15, Text),
    ]),
    (19, "DISubroutineType", &[("flags", 1, Flags), ("types!", 2, Node)]),
    (20, "DICompileUnit", &[
        ("language!", 1, LANGUAGE), ("file!", 2, Node), ("producer", 3, Text), ("isOptimized!", 4, Bool),
        ("flags", 5, Text), ("runtimeVersion!", 6, Unsigned), ("splitDebugFilename", 7, Text),
        ("emissionKind!", 8, Unsigned), ("enums", 9, Node), ("retainedTypes", 10, Node), ("subprograms", 11, Node),
        ("globals", 12, Node), ("imports", 13, Node), ("dwoId", 14, Unsigned),
    ]),
    (21, "DISubprogram", &[
        ("name", 2, Text), ("linkageName", 3, Text), ("scope!", 1, Node), ("file", 4, Node), ("line", 5, Unsigned),
        ("type", 6, Node), ("isLocal!", 7, Bool), ("isDefinition!", 8, Bool), ("scopeLine", 9, Unsigned),
        ("containingType", 10, Node), ("virtuality", 11, VIRTUALITY), ("virtualIndex", 12, Unsigned),
        ("flags", 13, Flags), ("isOptimized!", 14, Bool), ("function", 15, Node), ("templateParams", 16, Node),
        ("declaration", 17, Node), ("variables", 18, Node),
    ]),
    (22, "DILexicalBlock", &[("scope!", 1, Node), ("file", 2, Node), ("line", 3, Unsigned), ("column", 4, Unsigned)]),
    (23, "DILexicalBlockFile", &[("scope!", 1, Node), ("file", 2, Node), ("discriminator!", 3, Unsigned)]),
    (24, "DINamespace", &[("name", 3, Text), ("scope!", 1, Node), ("file", 2, Node), ("line", 4, Unsigned)]),
    (25, "DITemplateTypeParameter", &[("name", 1, Text), ("type!", 2, Node)]),
    (26, "DITemplateValueParameter", &[("tag", 1, TAG), ("name", 2, Text), ("type", 3, Node), ("value!", 4, Node)]),
    (27, "DIGlobalVariable", &[
        ("name", 2, Text), ("linkageName", 3, Text), ("scope!", 1, Node), ("file", 4, Node), ("line", 5, Unsigned),
        ("type", 6, Node), ("isLocal!", 7, Bool), ("isDefinition!", 8, Bool), ("variable", 9, Node),
        ("declaration", 10, Node),
    ]),
    (28, "DILocalVariable", &[
        ("tag", 1, TAG), ("name", 3, Text), ("arg", 7, Unsigned), ("scope!", 2, Node), ("file", 4, Node),
        ("line", 5, Unsigned), ("type", 6, Node), ("flags", 8, Flags),
    ]),
    (31, "DIImportedEntity", &[
        ("tag", 1, TAG), ("name", 5, Text), ("scope!", 2, Node), ("entity", 3, Node), ("line", 4, Unsigned),
    ]),
];

pub type Fields = Vec<(Option<Symbol>, Field)>;
/// Finds the metadata that a field names, given one more than its number.
pub type Resolver<'a> = &'a mut dyn FnMut(&mut Module, u64) -> Result<Option<Md>>;

/// The kind and fields of a node. The record's first field, which says whether the node is distinct, is ignored.
pub fn decode(module: &mut Module, record: Record, resolve: Resolver) -> Result<(&'static str, Fields)> {
    if record.code == metadata::EXPRESSION {
        return Ok(("DIExpression", expression(module, record.rest.get(1..).unwrap_or(&[]))));
    }
    let &(_, kind, schema) = NODES.iter().find(|row| row.0 == record.code).ok_or_else(|| record.unknown("metadata"))?;
    let mut fields = Fields::new();
    for &(name, index, form) in schema {
        let number = record.rest.get(index).copied().unwrap_or(0);
        let is_usual = number == 0 || (name == "tag" && USUAL_TAGS.contains(&(kind, number)));
        if is_usual && !name.ends_with('!') {
            continue;
        }
        let field = match form {
            Text => {
                let text = resolve(module, number)?.and_then(|md| module.md_as_str(md)).unwrap_or("").to_owned();
                Field::String(module.symbol(&text))
            }
            Node | Scope => match resolve(module, number.wrapping_add(matches!(form, Scope).into()))? {
                Some(md) => Field::Md(md),
                None => Field::Text(module.symbol("null")),
            },
            _ => Field::Text(module.symbol(&spell(form, number))),
        };
        fields.push((Some(module.symbol(name.trim_end_matches('!'))), field));
    }
    Ok((kind, fields))
}

fn spell(form: Form, number: u64) -> String {
    match form {
        Signed => (number as i64).to_string(),
        Rotated => (if number & 1 == 0 { number >> 1 } else { !(number >> 1) } as i64).to_string(),
        Bool => (number != 0).to_string(),
        Named(prefix, names) if let Some(row) = names.iter().find(|row| row.0 == number) => {
            format!("{prefix}{}", row.1)
        }
        Flags if number >> (2 + FLAGS.len()) == 0 => {
            let access = (number as usize & 3).checked_sub(1).map(|index| &ACCESS[index]);
            let others = FLAGS.iter().zip(2..).filter(|&(_, bit)| number >> bit & 1 != 0).map(|(name, _)| name);
            access.into_iter().chain(others).map(|name| format!("DIFlag{name}")).collect::<Vec<_>>().join(" | ")
        }
        _ => number.to_string(),
    }
}

/// Appends the fields of a node's record, and returns its code. None if LLVM 3.7 has no such node, field or keyword.
///
/// `number` gives one more than the number of a string or a node.
pub fn encode(
    module: &Module,
    kind: &str,
    fields: &[(Option<Symbol>, Field)],
    distinct: bool,
    number: &dyn Fn(Field) -> u64,
    record: &mut Vec<u64>,
) -> Option<u32> {
    record.push(distinct.into());
    if kind == "DIExpression" {
        for &(_, field) in fields {
            let Field::Text(text) = field else { return None };
            let operation = OPERATIONS.iter().find(|row| row.1 == &module[text]).map(|row| row.0);
            record.push(operation.or_else(|| module[text].parse().ok())?);
        }
        return Some(metadata::EXPRESSION);
    }
    let &(code, _, schema) = NODES.iter().find(|row| row.1 == kind)?;
    record.resize(schema.iter().map(|row| row.1).max()? + 1, 0);
    if let Some(&(_, tag)) = USUAL_TAGS.iter().find(|row| row.0 == kind) {
        record[1] = tag;
    }
    for &(name, field) in fields {
        let name = &module[name?];
        let &(_, index, form) = schema.iter().find(|row| row.0.trim_end_matches('!') == name)?;
        record[index] = match (field, form) {
            (Field::Text(text), _) => parse(form, &module[text])?,
            (_, Scope) => number(field).checked_sub(1)?,
            _ => number(field),
        };
    }
    Some(code)
}

/// The inverse of [`spell`].
fn parse(form: Form, text: &str) -> Option<u64> {
    match form {
        Node | Text => (text == "null").then_some(0),
        Signed => text.parse::<i64>().ok().map(|number| number as u64),
        Rotated => text.parse::<i64>().ok().map(|number| (number << 1 ^ number >> 63) as u64),
        Bool => text.parse::<bool>().ok().map(u64::from),
        Named(prefix, names) if let Some(name) = text.strip_prefix(prefix) => {
            names.iter().find(|row| row.1 == name).map(|row| row.0)
        }
        Flags if text.starts_with("DIFlag") => text.split(" | ").try_fold(0, |bits, flag| {
            let name = flag.strip_prefix("DIFlag")?;
            let access = ACCESS.iter().position(|&known| known == name).map(|index| index as u64 + 1);
            Some(bits | access.or_else(|| Some(4 << FLAGS.iter().position(|&known| known == name)?))?)
        }),
        _ => text.parse().ok(),
    }
}

fn expression(module: &mut Module, elements: &[u64]) -> Fields {
    let mut arguments_left = 0;
    let element = |&element: &u64| {
        let operation = OPERATIONS.iter().find(|row| arguments_left == 0 && row.0 == element);
        arguments_left = operation.map_or(arguments_left.max(1) - 1, |row| row.2);
        (None, Field::Text(module.symbol(&operation.map_or_else(|| element.to_string(), |row| row.1.into()))))
    };
    elements.iter().map(element).collect()
}
