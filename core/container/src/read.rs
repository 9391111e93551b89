//! Opens a compiled shader as a typed one.

use diagnostics::{Diagnostic, Span};
use dxil::target::ShaderStage;
use ir::Module;
use root_signature::RootSignature;
use shader_metadata::{Imported, import};

use crate::bytes::Cursor;
use crate::dxbc::{self, Dxbc, Part};
use crate::error::{ReadError, Result as ReadResult};
use crate::parts::program::{Program, ProgramVersion};
use crate::parts::rdat::RuntimeData;
use crate::{bitcode, bitstream, parts, reflection};

/// Whether a file starts as a container or as bare bitcode does, and so is not text.
pub fn is_binary(file: &[u8]) -> bool {
    file.starts_with(dxbc::MAGIC) || file.starts_with(bitstream::MAGIC)
}

/// The shader in a container, or in bare bitcode, with its debug information if it has any.
///
/// DXC moves some facts out of the module and into other parts, and they are read from there: the names of resources, the
/// layouts of buffers, the root signature and the subobjects.
pub fn read(file: &[u8]) -> Result<Imported, Diagnostic> {
    Ok(open(file)?.1)
}

/// A file's parts, unless it is bare bitcode, and its shader.
pub(crate) fn open(file: &[u8]) -> Result<(Option<Dxbc<'_>>, Imported), Diagnostic> {
    if file.starts_with(bitstream::MAGIC) {
        dxbc::check_size(file)?;
        return Ok((None, import(verified_module(Cursor::new(file)).map_err(|error| error.report("the bitcode"))?)));
    }
    let container = Dxbc::parse(file)?;
    let program = container.part(parts::DEBUG_PROGRAM).or(container.part(parts::PROGRAM));
    let mut imported = import(program.ok_or_else(|| without_program(&container))?.decode(program_module)?);
    let shader = &mut imported.shader;
    if let Some(part) = container.part(parts::ROOT_SIGNATURE) {
        let signature = part.decode(root_signature)?;
        shader.root_signatures = Vec::from_iter(shader.entry().map(|entry| (entry.function, signature)));
    }
    if let Some(part) = container.part(parts::RUNTIME_DATA) {
        shader.subobjects = part.decode(RuntimeData::read)?.subobjects;
    }
    reflection::restore(&container, shader);
    Ok((Some(container), imported))
}

pub(crate) fn root_signature(data: Cursor) -> ReadResult<RootSignature> {
    RootSignature::from_bytes(data.rest).map_err(|error| ReadError::corrupt(data.offset + error.offset, error.message))
}

pub(crate) fn program_module(data: Cursor) -> ReadResult<Module> {
    verified_module(Program::read(data)?.bitcode)
}

fn verified_module(data: Cursor) -> ReadResult<Module> {
    let module = bitcode::read(data)?;
    match ir::verify(&module).first() {
        Some(fault) => Err(data.error(format!("the module is malformed: {}", fault.message))),
        None => Ok(module),
    }
}

fn without_program(container: &Dxbc) -> Diagnostic {
    let version = |part: &Part| Some(ProgramVersion::unpack({ part.data }.word().ok()?));
    match parts::OLD_PROGRAMS.into_iter().find_map(|name| container.part(name)).and_then(version) {
        Some(ProgramVersion { kind, model }) => {
            let stage = ShaderStage::from_kind(kind).map_or("", ShaderStage::name);
            let message = format!(
                "this is a shader model {model} {stage} shader in DXBC, the older bytecode that fxc writes; only DXIL, \
                 from shader model 6.0 on, is supported"
            );
            Diagnostic::unsupported(Span::NONE, message)
        }
        None => Diagnostic::error(
            "container-no-program",
            Span::NONE,
            "the container has no DXIL part, so it holds no shader",
        ),
    }
}
