//! The list of a library's subobjects.

use shader::{Subobject, SubobjectValue};

use super::Comments;

const STATE_OBJECT_FLAGS: [(u32, &str); 3] = [
    (1, "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS"),
    (2, "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"),
    (4, "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS"),
];

const PIPELINE_FLAGS: [(u32, &str); 2] = [
    (0x100, "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES"),
    (0x200, "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES"),
];

fn flag_names(flags: u32, known: &[(u32, &str)]) -> String {
    let set = (0..32).map(|bit| 1 << bit).filter(|flag| flags & flag != 0);
    let name = |flag| known.iter().find(|row| row.0 == flag).map_or_else(|| format!("{flag:#x}"), |row| row.1.into());
    if flags == 0 { "0".into() } else { set.map(name).collect::<Vec<_>>().join(" | ") }
}

pub(crate) fn subobject_fields(value: &SubobjectValue) -> String {
    match value {
        &SubobjectValue::StateObjectConfig { flags } => flag_names(flags, &STATE_OBJECT_FLAGS),
        SubobjectValue::RootSignature { bytes, .. } => format!("<{} bytes>", bytes.len()),
        SubobjectValue::Association { subobject, exports } => {
            let exports: Vec<String> = exports.iter().map(|name| format!("\"{name}\"")).collect();
            format!("\"{subobject}\", {{ {} }} ", exports.join(", "))
        }
        SubobjectValue::ShaderConfig { max_payload_size, max_attribute_size } => {
            format!("MaxPayloadSizeInBytes = {max_payload_size}, MaxAttributeSizeInBytes = {max_attribute_size}")
        }
        SubobjectValue::PipelineConfig { max_depth, flags } => {
            let flags = flags.map(|flags| format!(", Flags = {}", flag_names(flags, &PIPELINE_FLAGS)));
            format!("MaxTraceRecursionDepth = {max_depth}{}", flags.unwrap_or_default())
        }
        SubobjectValue::HitGroup { procedural, intersection, any_hit, closest_hit } => format!(
            "HitGroupType = {}, Anyhit = \"{any_hit}\", Closesthit = \"{closest_hit}\", Intersection = \"{intersection}\"",
            if *procedural { "ProceduralPrimitive" } else { "Triangle" }
        ),
    }
}

impl Comments {
    pub(super) fn subobjects(&mut self, subobjects: &[Subobject]) {
        if subobjects.is_empty() {
            return;
        }
        self.heading("Subobjects:");
        for Subobject { name, value, .. } in subobjects {
            self.line(&format!(" {} {name} = {{ {} }};", value.kind().name(), subobject_fields(value)));
        }
        self.blank();
    }
}
