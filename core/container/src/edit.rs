//! Reads, replaces and removes whole parts of a container, and leaves the bytes of the others as they are.

use diagnostics::Diagnostic;

use crate::dxbc::{self, Dxbc, PartName};
use crate::parts;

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
