//! Reads, replaces and removes whole parts of a container, and leaves the bytes of the others as they are.

use diagnostics::Diagnostic;

use crate::dxbc::{self, Dxbc, Part, PartName};
use crate::parts;

/// Private data is last, because its size need not be a multiple of four.
const CARRIED: [PartName; 5] =
    [parts::REFLECTION, parts::DEBUG_PROGRAM, parts::DEBUG_NAME, parts::SOURCE_INFO, parts::PRIVATE_DATA];

/// A part that the runtime can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalPart {
    RootSignature,
    Hash,
    DebugProgram,
    DebugName,
    Reflection,
    PrivateData,
}

impl OptionalPart {
    fn name(self) -> PartName {
        match self {
            OptionalPart::RootSignature => parts::ROOT_SIGNATURE,
            OptionalPart::Hash => parts::HASH,
            OptionalPart::DebugProgram => parts::DEBUG_PROGRAM,
            OptionalPart::DebugName => parts::DEBUG_NAME,
            OptionalPart::Reflection => parts::REFLECTION,
            OptionalPart::PrivateData => parts::PRIVATE_DATA,
        }
    }

    pub fn read(self, file: &[u8]) -> Result<Option<&[u8]>, Diagnostic> {
        Ok(Dxbc::parse(file)?.part(self.name()).map(|part| part.data.rest))
    }

    /// A signed container with this part alone.
    pub fn wrap(self, data: &[u8]) -> Vec<u8> {
        dxbc::assemble(&[(self.name(), data.into())])
    }

    /// `file` with this part replaced, added or removed. It is signed only if `file` was, since nothing is validated.
    pub fn replace(self, file: &[u8], data: Option<&[u8]>) -> Result<Vec<u8>, Diagnostic> {
        let container = Dxbc::parse(file)?;
        let others = container.parts.iter().filter(|part| part.name != self.name());
        let mut parts: Vec<(PartName, Vec<u8>)> = others.map(|part| (part.name, part.data.rest.into())).collect();
        if data.is_none() && parts.len() == container.parts.len() {
            return Ok(file.into());
        }
        // Private data stays last, because its size need not be a multiple of four.
        let position = parts.iter().position(|part| part.0 == parts::PRIVATE_DATA).unwrap_or(parts.len());
        parts.splice(position..position, data.map(|data| (self.name(), data.into())));
        let mut edited = dxbc::assemble(&parts);
        if container.digest != container.expected_digest() {
            edited[dxbc::MAGIC.len()..][..container.digest.len()].fill(0);
        }
        dxbc::check_size(&edited).map(|()| edited)
    }
}

/// `written`, with the parts of `original` that cannot be derived from its program: reflection, debug and private data.
pub fn carry_over(original: &[u8], written: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
    let Ok(original) = Dxbc::parse(original) else { return Ok(written) };
    let written = Dxbc::parse(&written)?;
    let is_carried = |part: &&Part| CARRIED.contains(&part.name);
    let derived = written.parts.iter().filter(|part| !is_carried(part) || original.part(part.name).is_none());
    let all = derived.chain(CARRIED.iter().filter_map(|&name| original.part(name)));
    let file = dxbc::assemble(&all.map(|part| (part.name, part.data.rest.into())).collect::<Vec<_>>());
    dxbc::check_size(&file).map(|()| file)
}

/// What `-Fre` writes: the `STAT` part and a library's `RDAT`, each with its header and with no container around them.
pub fn reflection_file(file: &[u8]) -> Result<Option<Vec<u8>>, Diagnostic> {
    let container = Dxbc::parse(file)?;
    let with_header = |part: &Part| [&part.name, &(part.data.rest.len() as u32).to_le_bytes(), part.data.rest].concat();
    let both = |reflection| [Some(reflection), container.part(parts::RUNTIME_DATA)].into_iter().flatten();
    Ok(container.part(parts::REFLECTION).map(|reflection| both(reflection).flat_map(with_header).collect()))
}
