//! Opens a compiled shader as a module.

use diagnostics::{Diagnostic, Span};
use dxil::layout::Declaration;
use dxil::metadata::layout;
use dxil::shader::{Shader, write_subobjects};
use dxil::target::Stage;
use ir::Module;
use root_signature::RootSignature;

use crate::bytes::Cursor;
use crate::dxbc::{self, Dxbc, Part};
use crate::error::{ReadError, Result as ReadResult};
use crate::parts::program::{Program, ProgramVersion};
use crate::parts::rdat::RuntimeData;
use crate::reflection::Reflection;
use crate::{bitcode, bitstream, parts};

/// Whether a file starts as a container or as bare bitcode does, and so is not text.
pub fn is_binary(file: &[u8]) -> bool {
    file.starts_with(dxbc::MAGIC) || file.starts_with(bitstream::MAGIC)
}

/// The module of a container, or of bare bitcode, with its debug information if it has any.
///
/// DXC moves some facts out of the module and into other parts. They are put back: the resources get their names, and
/// the root signature, the subobjects and the layouts of buffers become metadata that is set aside.
pub fn read(file: &[u8]) -> Result<Module, Diagnostic> {
    let (container, mut module) = open(file)?;
    if let Some(reflection) = container.as_ref().and_then(Reflection::of) {
        reflection.restore_names(&mut module);
        Declaration::record(&mut module, &reflection.declarations());
    }
    Ok(module)
}

/// A file's parts, unless it is bare bitcode, and its module with the root signature and subobjects set aside.
pub(crate) fn open(file: &[u8]) -> Result<(Option<Dxbc<'_>>, Module), Diagnostic> {
    if file.starts_with(bitstream::MAGIC) {
        dxbc::check_size(file)?;
        return Ok((None, verified_module(Cursor::new(file)).map_err(|error| error.report("the bitcode"))?));
    }
    let container = Dxbc::parse(file)?;
    let program = container.part(parts::DEBUG_PROGRAM).or(container.part(parts::PROGRAM));
    let mut module = program.ok_or_else(|| without_program(&container))?.decode(program_module)?;
    if let Some(part) = container.part(parts::ROOT_SIGNATURE) {
        let signature = part.decode(root_signature)?;
        if let Some(entry) = Shader::read(&module).ok().as_ref().and_then(Shader::entry) {
            signature.attach(&mut module, entry.function);
            module.set_aside(root_signature::METADATA);
        }
    }
    if let Some(part) = container.part(parts::RUNTIME_DATA) {
        write_subobjects(&mut module, &part.decode(RuntimeData::read)?.subobjects);
        module.set_aside(layout::SUBOBJECTS.name);
    }
    Ok((Some(container), module))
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
            let stage = Stage::from_kind(kind).map_or("", Stage::name);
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
