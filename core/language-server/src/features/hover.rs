//! Hover: the declaration, what the compiler has worked out about it, and its comment.

use hlsl_interface::packing::Packing;
use hlsl_sema::attributes::AttributeKind;
use hlsl_sema::hir::{Register, Storage};
use lsp_types::{Hover, HoverContents};

use super::navigation::{definitions, includes};
use super::{Context, inlay_hints};
use crate::analysis::{Analysis, DeclarationId, FileRange, Kind, Meaning, Placement, builtins};
use crate::protocol::Error;

/// Code, and then paragraphs.
type Contents = (String, Vec<String>);

pub fn hover(context: &mut Context) -> Result<Option<Hover>, Error> {
    let (analysis, cursor) = context.cursor()?;
    let include = includes(&analysis, cursor.file).find(|(range, _)| range.contains(cursor));
    let found = include.map(|(range, path)| (range, (format!("#include \"{path}\""), Vec::new()))).or_else(|| {
        let name = analysis.name_at(cursor.file, cursor.start)?;
        Some((name, describe(context, &analysis, name)?))
    });
    Ok(found.map(|(range, (code, paragraphs))| Hover {
        contents: HoverContents::Markup(context.client.markup(&code, &paragraphs)),
        range: Some(analysis.range(range)),
    }))
}

fn describe(context: &mut Context, analysis: &Analysis, name: FileRange) -> Option<Contents> {
    let text = analysis.slice(name);
    let program = &analysis.unit.program;
    let (code, help) = match *analysis.meanings(name).first()? {
        Meaning::Declaration(id) => return Some(declaration(context, analysis, id, name)),
        Meaning::MacroParameter(_) => (text.into(), "A parameter of the macro.".into()),
        Meaning::UndefinedMacro => (text.into(), "This macro is not defined here.".into()),
        Meaning::Builtin => builtins::describe(text)?,
        Meaning::BuiltinMember(ty) if let Some(record) = program.types.as_struct(ty) => {
            let field = record.fields.iter().find(|field| program.name(field.name) == text)?;
            (format!("{} {}::{text}", program.types.name(field.ty), record.name), String::new())
        }
        Meaning::BuiltinMember(ty) => builtins::describe_member(&program.types, ty, text)?,
        Meaning::Semantic => builtins::describe_semantic(text),
        Meaning::Annotation => builtins::describe_annotation(text),
        Meaning::Attribute => {
            let signature = builtins::attribute_signature(AttributeKind::from_name(text)?.info());
            (format!("[{}]", signature.label().trim_end_matches("()")), signature.help)
        }
    };
    Some((code, vec![help]))
}

fn declaration(context: &mut Context, analysis: &Analysis, id: DeclarationId, name: FileRange) -> Contents {
    let id = definitions(analysis, id)[0];
    let declaration = &analysis.declarations[id];
    let mut code = analysis.label(id);
    let mut facts = Vec::new();
    if declaration.kind == Kind::Macro {
        code.extend(analysis.expansion(name).map(|text| format!("\n// Expands to\n{text}")));
    }
    code.extend(analysis.value(id).map(|value| format!(" = {value}")));
    let is_typed = matches!(declaration.kind, Kind::Local | Kind::Parameter | Kind::Global | Kind::Field | Kind::Alias);
    let ty = analysis.type_of(id).filter(|_| is_typed).map(|ty| analysis.unit.program.types.name(ty));
    let written = code.replace(&format!(" {}", analysis.qualified_name(id)), "").replace(' ', "");
    facts.extend(ty.filter(|ty| !written.contains(&ty.replace(' ', ""))).map(|ty| format!("Type: {ty}")));
    if matches!(declaration.kind, Kind::Global | Kind::Field | Kind::Struct | Kind::Buffer) {
        facts.extend(layout(analysis, id));
        facts.extend(register(context, analysis, id));
    }
    if matches!(declaration.kind, Kind::Function | Kind::Method) {
        facts.extend(
            inlay_hints::cost(analysis, context.build(analysis), id).map(|cost| format!("Cost in DXIL: {cost}")),
        );
    }
    let others = analysis.declarations.redeclarations(id).filter(|_| declaration.kind != Kind::Macro);
    let comment = [id].into_iter().chain(others).map(|id| analysis.comment(id)).find(|comment| !comment.is_empty());
    (code, comment.into_iter().chain(facts).collect())
}

/// One line, or one for each packing where they differ and no buffer settles which applies.
fn layout(analysis: &Analysis, id: DeclarationId) -> Vec<String> {
    let names: Vec<_> = analysis.declarations.redeclarations(id).map(|id| analysis.declarations[id].name).collect();
    let all: Vec<&Placement> = analysis.placements().iter().filter(|each| names.contains(&each.name)).collect();
    let is_in_buffer = all.iter().any(|placement| placement.is_in_buffer);
    let text = |packing| {
        let placement = all.iter().find(|each| each.packing == packing && each.is_in_buffer == is_in_buffer)?;
        let Some(offset) = placement.offset else { return Some(format!("Size: {} bytes", placement.size)) };
        let mut text = format!("Offset: {offset} bytes, size: {} bytes", placement.size);
        text.extend(placement.bits.map(|(first, width)| format!(", {width} bits from bit {first}")));
        text.extend((placement.padding > 0).then(|| format!(", then {} bytes of padding", placement.padding)));
        Some(text)
    };
    match (text(Packing::Rows), text(Packing::Natural)) {
        (Some(rows), Some(natural)) if rows != natural => {
            vec![format!("{rows} in a constant buffer"), format!("{natural} in a structured buffer")]
        }
        (rows, natural) => rows.or(natural).into_iter().collect(),
    }
}

fn register(context: &mut Context, analysis: &Analysis, id: DeclarationId) -> Option<String> {
    let given = given_registers(analysis, id)?;
    if let Some(Register { slot: Some((class, number)), space, .. }) = given.first() {
        return Some(format!("Register: {class}{number}, space{}", space.unwrap_or(0)));
    }
    let build = context.build(analysis);
    match inlay_hints::assigned_register(analysis, build, id) {
        Some(register) => Some(format!("Register: {register}, assigned automatically")),
        None => build.is_complete.then(|| "Register: none, as the code does not use it".into()),
    }
}

/// The `register` annotations of a resource or a buffer. None for anything else.
pub fn given_registers(analysis: &Analysis, id: DeclarationId) -> Option<&[Register]> {
    let program = &analysis.unit.program;
    let name = analysis.declarations[id].name;
    let Some(global) = analysis.global(name) else {
        let buffer = program.buffers.iter().find(|buffer| (buffer.name, buffer.span) == (name.symbol, name.span))?;
        return Some(buffer.register.as_slice());
    };
    let is_object = program.types.object(program.types.innermost(global.ty)).is_some();
    (is_object && matches!(global.storage, Storage::Resource | Storage::Buffer(_))).then_some(&global.registers)
}
