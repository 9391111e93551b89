//! Makes a container from a finished module. Microsoft's validator derives the same parts and compares their bytes.

mod pipeline_state;
mod runtime_data;
mod signature;

use diagnostics::Diagnostic;
use dxil::flags::ShaderFlags;
use dxil::resource::{Resource, ResourceClass};
use dxil::signature::SignatureKind;
use dxil::target::ShaderStage;
use root_signature::RootSignature;
use shader::{Entry, Shader, WaveSize};
use shader_metadata::layout;
pub(crate) use signature::{COMPONENT_TYPES, SYSTEM_VALUES};

use crate::bytes::Cursor;
use crate::dxbc::{self, PartName};
use crate::parts::program::{Program, ProgramVersion};
use crate::parts::small::ShaderHash;
use crate::{bitcode, parts};

/// The signed container of a shader whose module is finished DXIL, with a `STAT` part if `reflects`.
pub fn write(shader: &Shader, reflects: bool) -> Result<Vec<u8>, Diagnostic> {
    if !shader.is_translated {
        return Err(layout::SHADER_MODEL.malformed("it must have exactly one node"));
    }
    let module = &shader.module;
    let bitcode = bitcode::write(module)?;
    let stage = shader.settings.target.stage.unwrap_or(ShaderStage::Library);

    let mut parts = vec![(parts::FEATURES, shader.flags.features().to_le_bytes().to_vec())];
    if stage == ShaderStage::Library {
        let data = runtime_data::runtime_data(module, shader);
        parts.push((parts::RUNTIME_DATA, data.write(shader.settings.container_version().at_least(1, 8))));
    } else {
        let entry = shader.entry().ok_or_else(|| layout::ENTRY_POINTS.malformed("the shader has no entry point"))?;
        parts.extend(signatures(shader, entry));
        parts.push((parts::PIPELINE_STATE, pipeline_state::pipeline_state(module, shader, entry)?.write()));
        parts.extend(shader.root_signature(entry).map(|signature| (parts::ROOT_SIGNATURE, signature.to_bytes())));
    }
    if reflects {
        let reflection = bitcode::write(&shader_metadata::reflection_module(shader))?;
        parts.push((parts::REFLECTION, program(shader, &reflection)));
    }
    parts.push((parts::HASH, ShaderHash::of_bitcode(&bitcode).write()));
    parts.push((parts::PROGRAM, program(shader, &bitcode)));
    let file = dxbc::assemble(&parts);
    dxbc::check_size(&file).map(|()| file)
}

/// Bitcode with the header that a part gives it.
fn program(shader: &Shader, bitcode: &[u8]) -> Vec<u8> {
    let target = shader.settings.target;
    let version = ProgramVersion::new(target.stage.unwrap_or(ShaderStage::Library), target.model);
    Program { version, dxil_version: target.dxil, bitcode: Cursor::new(bitcode) }.write()
}

/// A signed container with nothing but a root signature.
pub fn write_root_signature(signature: &RootSignature) -> Vec<u8> {
    dxbc::assemble(&[(parts::ROOT_SIGNATURE, signature.to_bytes())])
}

/// The resources in the order of every list in a container, each with its place in the shader's own list.
pub(crate) fn resources_in_order(shader: &Shader) -> impl Iterator<Item = (usize, &Resource)> {
    [ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav]
        .into_iter()
        .flat_map(|class| shader.resources.iter().enumerate().filter(move |(_, it)| it.properties.class == class))
}

/// The least and the most lanes.
fn lane_range(size: WaveSize) -> [u32; 2] {
    [size.min, if size.max == 0 { size.min } else { size.max }]
}

fn signatures(shader: &Shader, entry: &Entry) -> impl Iterator<Item = (PartName, Vec<u8>)> {
    let min_precision = !shader.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION);
    let count = if entry.patch_constant.elements.is_empty() { 2 } else { 3 };
    parts::SIGNATURES.into_iter().zip(SignatureKind::ALL).take(count).map(move |(name, kind)| {
        (
            name,
            signature::signature(entry, kind, shader.settings.container_version(), min_precision)
                .write(shader.settings.container_version().at_least(1, 7)),
        )
    })
}
