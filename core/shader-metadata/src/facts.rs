//! The `; fact:` comments of a stage's text, which hold what its metadata does not, so that the text resumes whole.
//!
//! Each is `; fact: KIND = JSON`, with the JSON derived from the shader's own types.

use std::rc::Rc;

use diagnostics::{Diagnostic, SourceFile, Span, limits};
use dxil::resource::{Binding, ResourceClass};
use dxil::signature::SignatureKind;
use ir::text::{Line, Listing, PrintOptions, print_listing};
use ir::{Func, Global, Module};
use root_signature::RootSignature;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shader::layout::{DataType, Declaration, Form};
use shader::{Entry, FunctionAnnotation, InputPrimitive, Shader, StageArray, State, Subobject};

use crate::{clang, layout, reflection, root_signatures};

pub(crate) const PREFIX: &str = "; fact: ";

/// Types refer to earlier ones, by their rank among the `type` facts.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fact {
    Entry(Entry),
    StageArray(StageArray),
    AutoBindingSpace(u32),
    ReservedRegisters(ResourceClass, Binding),
    Subobject(Subobject),
    RootSignature {
        #[serde(with = "shader::global_ref")]
        entry: Func,
        /// As in a container.
        words: Vec<u32>,
    },
    Type {
        name: String,
        size: u32,
        form: Form<usize>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_class: bool,
    },
    Resource(Declaration<usize>),
    /// In the order of `!dx.resources`, once its records have none.
    ResourceNames(Vec<String>),
    IndexedMembers(Vec<String>),
    Function(FunctionAnnotation),
    LinkedStruct(shader::LinkedStruct),
}

/// The module's text, and then the shader's facts.
pub fn print_with_facts(shader: &Shader, options: PrintOptions<'_>) -> Listing {
    let mut listing = print_listing(&shader.module, options);
    let lines: Vec<String> = facts_of(shader).iter().filter_map(|fact| print(&shader.module, fact)).collect();
    if !lines.is_empty() {
        listing.text += &format!("\n{}\n", lines.join("\n"));
        listing.lines.resize(listing.lines.len() + 1 + lines.len(), Line::Other);
    }
    listing
}

pub fn has_facts(text: &str) -> bool {
    text.contains(PREFIX)
}

fn facts_of(shader: &Shader) -> Vec<Fact> {
    let mut facts = Vec::new();
    if !shader.is_translated {
        facts.extend(shader.entries.iter().filter(|entry| !clang::fits_attributes(entry)).cloned().map(Fact::Entry));
        facts.extend(shader.auto_binding_space.map(Fact::AutoBindingSpace));
        facts.extend(shader.reserved_registers.iter().map(|&(class, binding)| Fact::ReservedRegisters(class, binding)));
    }
    facts.extend(shader.stage_arrays.iter().cloned().map(Fact::StageArray));
    if !layout::SUBOBJECTS.is_in(&shader.module) {
        facts.extend(shader.subobjects.iter().cloned().map(Fact::Subobject));
    }
    if !root_signatures::are_in(&shader.module) {
        for (entry, signature) in &shader.root_signatures {
            let words = signature.to_bytes().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
            facts.push(Fact::RootSignature { entry: *entry, words });
        }
    }
    if reflection::lacks_names(shader) {
        facts.push(Fact::ResourceNames(shader.resources.iter().map(|resource| resource.name.clone()).collect()));
    }
    facts.extend((!shader.indexed_members.is_empty()).then(|| Fact::IndexedMembers(shader.indexed_members.clone())));
    facts.extend(shader.function_annotations.iter().cloned().map(Fact::Function));
    facts.extend(shader.linked_structs.iter().cloned().map(Fact::LinkedStruct));
    let mut ranks = FxHashMap::default();
    for declaration in &shader.declarations {
        let declaration = declaration.try_map(|ty| add_type(ty, &mut ranks, &mut facts));
        facts.extend(declaration.map(Fact::Resource));
    }
    facts
}

/// Adds a type once, after those that it holds, and gives its rank.
fn add_type(ty: &Rc<DataType>, ranks: &mut FxHashMap<*const DataType, usize>, facts: &mut Vec<Fact>) -> Option<usize> {
    if !ranks.contains_key(&Rc::as_ptr(ty)) {
        let form = ty.form.try_map(|inner| add_type(inner, ranks, facts))?;
        facts.push(Fact::Type { name: ty.name.clone(), size: ty.size, form, is_class: ty.is_class });
        ranks.insert(Rc::as_ptr(ty), ranks.len());
    }
    ranks.get(&Rc::as_ptr(ty)).copied()
}

fn print(module: &Module, fact: &Fact) -> Option<String> {
    let mut json = serde_json::to_value(fact).ok()?;
    let name_of = |id: &Value| Some(module.name(Global::from_index(id.as_u64()? as usize)).into());
    replace_globals(&mut json, &name_of)?;
    let (kind, body) = json.as_object()?.iter().next()?;
    Some(format!("{PREFIX}{kind} = {body}"))
}

/// Converts the value of each `"global"`, since ids do not survive in text and names do.
fn replace_globals(json: &mut Value, convert: &dyn Fn(&Value) -> Option<Value>) -> Option<()> {
    match json {
        Value::Array(items) => items.iter_mut().try_for_each(|item| replace_globals(item, convert)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(key, value)| match key.as_str() {
            "global" => convert(value).map(|converted| *value = converted),
            _ => replace_globals(value, convert),
        }),
        _ => Some(()),
    }
}

/// Adds the facts in `file` to a shader whose module was parsed from it, but for the names of resources.
pub(crate) fn read(shader: &mut Shader, names: &mut Vec<String>, file: &SourceFile) -> Result<(), Diagnostic> {
    let mut types = Vec::new();
    for (start, _) in file.text.match_indices(PREFIX).filter(|&(start, _)| starts_line(&file.text, start)) {
        let line = file.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let is_kind = |kind: &str| kind.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let Some((kind, body)) = line[PREFIX.len()..].split_once(" = ").filter(|(kind, _)| is_kind(kind)) else {
            continue;
        };
        let span = file.span(start, start + line.len());
        parse(&shader.module, kind, body).and_then(|fact| apply(shader, fact, span, &mut types, names)).map_err(
            |problem| Diagnostic::error("malformed-fact", span, format!("this fact cannot be read: {problem}")),
        )?;
    }
    Ok(())
}

pub(crate) fn restore_names(shader: &mut Shader, names: Vec<String>) {
    for (resource, name) in shader.resources.iter_mut().zip(names).filter(|(resource, _)| resource.name.is_empty()) {
        resource.name = name;
    }
}

pub(crate) fn starts_line(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(|c: char| c.is_whitespace() && c != '\n' && c != '\r');
    before.is_empty() || before.ends_with(['\n', '\r'])
}

fn parse(module: &Module, kind: &str, body: &str) -> Result<Fact, String> {
    let mut body: Value = serde_json::from_str(body).map_err(|error| error.to_string())?;
    let id_of = |name: &Value| Some(module.find_global(name.as_str()?)?.index().into());
    replace_globals(&mut body, &id_of).ok_or("it names a function or a variable that the module does not have")?;
    serde_json::from_value(Value::from_iter([(kind, body)])).map_err(|error| error.to_string())
}

/// The text may have been edited, so this checks what other code relies on. Each of `types` comes with its depth.
fn apply(
    shader: &mut Shader,
    fact: Fact,
    span: Span,
    types: &mut Vec<(Rc<DataType>, u32)>,
    names: &mut Vec<String>,
) -> Result<(), String> {
    const UNKNOWN_TYPE: &str = "it names a type that no earlier fact gives";
    let module = &shader.module;
    match fact {
        Fact::Entry(mut entry) => {
            require(entry.functions().all(|function| module.is_function(function)), "an entry must be a function")?;
            if let State::Geometry(geometry) = entry.state
                && let InputPrimitive::Patch(points) = geometry.input
            {
                require((1..=InputPrimitive::MAX_PATCH_POINTS).contains(&points), "no patch has that many points")?;
            }
            for kind in SignatureKind::ALL {
                for element in &mut entry.signature_mut(kind).elements {
                    element.span = span;
                    element.check_shape()?;
                }
            }
            shader.entries.push(entry);
        }
        Fact::StageArray(array) => {
            require(!module.is_function(array.variable), "an array must be a variable")?;
            require(array.leaves.iter().all(|leaf| is_matrix(leaf.footprint.rows, leaf.footprint.columns)), SHAPE)?;
            shader.stage_arrays.push(array);
        }
        Fact::ResourceNames(all) => *names = all,
        Fact::IndexedMembers(members) => shader.indexed_members = members,
        Fact::Function(annotation) => {
            require(module.is_function(annotation.function), "only a function has parameters")?;
            shader.function_annotations.push(annotation);
        }
        Fact::LinkedStruct(linked) => shader.linked_structs.push(linked),
        Fact::AutoBindingSpace(space) => shader.auto_binding_space = Some(space),
        Fact::ReservedRegisters(class, binding) => {
            require(binding.size > 0, "a range must have a register")?;
            shader.reserved_registers.push((class, binding));
        }
        Fact::Subobject(subobject) => shader.subobjects.push(Subobject { span, ..subobject }),
        Fact::RootSignature { entry, words } => {
            require(module.is_function(entry), "an entry must be a function")?;
            let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
            let signature = RootSignature::from_bytes(&bytes).map_err(|error| error.message)?;
            shader.root_signatures.push((entry, RootSignature { flags_span: span, ..signature }));
        }
        Fact::Type { name, size, form, is_class } => {
            let mut depth = 1;
            let form = form.try_map(|&rank| {
                let (inner, inner_depth) = types.get(rank)?;
                depth = depth.max(inner_depth + 1);
                Some(inner.clone())
            });
            let form = form.ok_or(UNKNOWN_TYPE)?;
            require(depth <= limits::NESTING, "its types nest too deeply")?;
            require(!matches!(form, Form::Number(number) if !is_matrix(number.rows, number.columns)), SHAPE)?;
            types.push((Rc::new(DataType { name, size, form, is_class }), depth));
        }
        Fact::Resource(declaration) => {
            let declaration = declaration.try_map(|&rank| Some(types.get(rank)?.0.clone())).ok_or(UNKNOWN_TYPE)?;
            shader.declarations.push(Declaration { span, ..declaration });
        }
    }
    Ok(())
}

const SHAPE: &str = "a value must have from 1 to 4 rows and columns";

fn is_matrix(rows: u32, columns: u32) -> bool {
    (1..=4).contains(&rows) && (1..=4).contains(&columns)
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}
