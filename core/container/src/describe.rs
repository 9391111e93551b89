//! A container's parts with their decoded fields, for people to read.

use diagnostics::Diagnostic;
use dxil::resource::{ResourceClass, ResourceKind};
use dxil::target::{ShaderStage, ShaderStages};

use crate::bytes::{Cursor, hex};
use crate::dxbc::{Dxbc, Part, PartName};
use crate::error::Result;
use crate::listing::{feature_names, format_name, mask_columns, stage_fields, subobject_fields, system_value_name};
use crate::parts::program::{Program, ProgramVersion};
use crate::parts::psv::{BINDING_TYPES, PipelineState};
use crate::parts::rdat::{self, RuntimeData};
use crate::parts::signature::{NO_REGISTER, SignaturePart};
use crate::parts::small::{ShaderHash, read_debug_name, read_features};
use crate::{parts, read};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digest {
    Right,
    /// All zeros, as a compiler leaves it that does not sign.
    Missing,
    Wrong,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub size: usize,
    /// The digest that the file holds, in hexadecimal.
    pub digest_text: String,
    pub digest: Digest,
    pub parts: Vec<PartDescription>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartDescription {
    /// The four characters that name the part.
    pub name: String,
    /// What the part is for.
    pub summary: &'static str,
    /// Where its contents start in the file.
    pub offset: usize,
    pub size: usize,
    /// Names and values.
    pub fields: Fields,
    /// Why the part could not be decoded.
    pub error: Option<String>,
}

type Fields = Vec<(String, String)>;
type Decoder = fn(Cursor) -> Result<Fields>;

const KNOWN_PARTS: [(PartName, Decoder, &str); 15] = [
    (parts::FEATURES, features, "The optional features that a device needs to run the shader."),
    (parts::SIGNATURES[0], signature, "The input signature: what the shader receives, and in which registers."),
    (parts::SIGNATURES[1], signature, "The output signature: what the shader hands on, and in which registers."),
    (parts::SIGNATURES[2], signature, "The signature of patch constants, or of a mesh shader's primitives."),
    (parts::PIPELINE_STATE, pipeline_state, "What the runtime checks against the pipeline and the root signature."),
    (parts::ROOT_SIGNATURE, root_signature, "The root signature, ready for CreateRootSignature."),
    (parts::RUNTIME_DATA, runtime_data, "The library's functions, resources and subobjects."),
    (parts::HASH, hash, "The hash by which tools and caches know the shader."),
    (parts::PROGRAM, program, "The program, as LLVM 3.7 bitcode."),
    (parts::DEBUG_PROGRAM, program, "The program with its debug information."),
    (parts::DEBUG_NAME, debug_name, "The name of the file that holds the debug information."),
    (parts::REFLECTION, opaque, "Names and types for reflection."),
    (parts::COMPILER_VERSION, opaque, "The version of the compiler, which the linker checks."),
    (parts::OLD_PROGRAMS[0], old_program, "A shader model 4 program in DXBC, the bytecode before DXIL."),
    (parts::OLD_PROGRAMS[1], old_program, "A shader model 5 program in DXBC, the bytecode before DXIL."),
];

/// Fails only if the file cannot be split into parts. A part that cannot be decoded has an error of its own.
pub fn describe(file: &[u8]) -> std::result::Result<Description, Diagnostic> {
    let container = Dxbc::parse(file)?;
    let digest = match container.digest {
        digest if digest == container.expected_digest() => Digest::Right,
        digest if digest == [0; 16] => Digest::Missing,
        _ => Digest::Wrong,
    };
    let parts = container.parts.iter().map(describe_part).collect();
    Ok(Description { size: container.size(), digest_text: hex(&container.digest), digest, parts })
}

fn describe_part(part: &Part) -> PartDescription {
    let known = KNOWN_PARTS.iter().find(|row| row.0 == part.name);
    let (decoder, summary) = known.map_or((opaque as Decoder, "A part that DXIL does not use."), |row| (row.1, row.2));
    let (fields, error) =
        part.decode(decoder).map_or_else(|error| (Vec::new(), Some(error.message)), |fields| (fields, None));
    let name = part.name.escape_ascii().to_string();
    PartDescription { name, summary, offset: part.data.offset, size: part.data.rest.len(), fields, error }
}

fn field(name: &str, value: impl ToString) -> (String, String) {
    (name.into(), value.to_string())
}

fn opaque(_: Cursor) -> Result<Fields> {
    Ok(Vec::new())
}

fn features(data: Cursor) -> Result<Fields> {
    let features = read_features(data)?;
    Ok([field("Flags", format!("{features:#x}"))]
        .into_iter()
        .chain(feature_names(features).map(|name| field("Needs", name)))
        .collect())
}

fn signature(data: Cursor) -> Result<Fields> {
    let part = SignaturePart::read(data)?;
    let rows = part.rows.iter().map(|row| {
        let mut details = vec![format_name(row).to_owned()];
        if row.register != NO_REGISTER {
            details.push(format!("register {}.{}", row.register, mask_columns(row.mask).replace(' ', "")));
        }
        details.extend((row.stream != 0).then(|| format!("stream {}", row.stream)));
        details.extend((row.system_value != 0).then(|| format!("system value {}", system_value_name(row))));
        (format!("{}{}", part.names[row.name], row.index), details.join(", "))
    });
    Ok([field("Rows", part.rows.len())].into_iter().chain(rows).collect())
}

fn registers(first: u32, last: u32, space: u32) -> String {
    match (first, last) {
        (u32::MAX, _) => "no register yet".into(),
        (_, u32::MAX) => format!("registers from {first}, space {space}"),
        _ if first == last => format!("register {first}, space {space}"),
        _ => format!("registers {first} to {last}, space {space}"),
    }
}

fn kind_name(kind: u32) -> &'static str {
    ResourceKind::from_code(kind).map_or("unknown kind", ResourceKind::name)
}

fn pipeline_state(data: Cursor) -> Result<Fields> {
    let state = PipelineState::read(data)?;
    let mut fields = vec![field("Version", state.version)];
    fields.extend((state.version >= 3).then(|| field("Entry", state.entry_name)));
    if let Some(stage) = ShaderStage::from_kind(state.stage.into()).filter(|_| state.version >= 1) {
        fields.push(field("Stage", stage.name()));
        fields.extend(stage_fields(&state, stage).into_iter().map(|(name, value)| field(name, value)));
        fields.push(field("UsesViewID", u8::from(state.uses_view_id)));
        let names = ["Input elements", "Output elements", "Patch constant or primitive elements"];
        let counts = names.into_iter().zip(&state.signatures).filter(|(_, elements)| !elements.is_empty());
        fields.extend(counts.map(|(name, elements)| field(name, elements.len())));
    }
    fields.extend(state.bindings.iter().map(|binding| {
        let name = BINDING_TYPES.get(binding.binding_type as usize).unwrap_or(&BINDING_TYPES[0]);
        let kind = if state.version >= 2 { format!(" ({})", kind_name(binding.kind)) } else { String::new() };
        field("Binding", format!("{name}{kind}, {}", registers(binding.first, binding.last, binding.space)))
    }));
    Ok(fields)
}

fn root_signature(data: Cursor) -> Result<Fields> {
    let signature = read::root_signature(data)?;
    let cost = format!("{} words", signature.cost());
    Ok(vec![field("Version", signature.version.name()), field("Cost", cost), field("Definition", signature)])
}

fn profile(version: ProgramVersion) -> String {
    format!(
        "{}, shader model {}",
        ShaderStage::from_kind(version.kind).map_or("unknown stage", ShaderStage::name),
        version.model
    )
}

fn function(function: &rdat::Function) -> (String, String) {
    let mut details = vec![profile(function.target)];
    let stages = ShaderStages::from_bits_truncate(function.stages);
    if function.target.kind == ShaderStage::Library.kind() && !stages.is_all() {
        details.push(format!("for {}", stages.stages().map(ShaderStage::name).collect::<Vec<_>>().join(" or ")));
    }
    let sizes = [("payload", function.payload_size), ("attributes", function.attribute_size)];
    details.extend(sizes.iter().filter(|size| size.1 > 0).map(|(name, size)| format!("{size} bytes of {name}")));
    details.extend(feature_names(function.features));
    (format!("Function {}", function.unmangled_name), details.join(", "))
}

fn runtime_data(data: Cursor) -> Result<Fields> {
    let data = RuntimeData::read(data)?;
    let resources = data.resources.iter().map(|resource| {
        let class = ResourceClass::from_code(resource.class).map_or("unknown class", ResourceClass::name);
        let registers = registers(resource.first, resource.last, resource.space);
        (format!("Resource {}", resource.name), format!("{class} ({}), {registers}", kind_name(resource.kind)))
    });
    let subobjects = data
        .subobjects
        .iter()
        .map(|it| (format!("{} {}", it.value.kind().name(), it.name), subobject_fields(&it.value)));
    Ok(data.functions.iter().map(function).chain(resources).chain(subobjects).collect())
}

fn hash(data: Cursor) -> Result<Fields> {
    let hash = ShaderHash::read(data)?;
    Ok(vec![
        field("Hash", hex(&hash.digest)),
        field("Of", if hash.includes_source { "the source" } else { "the bitcode" }),
    ])
}

fn program(data: Cursor) -> Result<Fields> {
    let program = Program::read(data)?;
    let bitcode = format!("{} bytes", program.bitcode.rest.len());
    Ok(vec![
        field("Target", profile(program.version)),
        field("DXIL version", program.dxil_version),
        field("Bitcode", bitcode),
    ])
}

fn old_program(mut data: Cursor) -> Result<Fields> {
    Ok(vec![field("Target", profile(ProgramVersion::unpack(data.word()?)))])
}

fn debug_name(data: Cursor) -> Result<Fields> {
    Ok(vec![field("Name", read_debug_name(data)?)])
}
