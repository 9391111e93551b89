//! The layouts of a container's parts, as plain data both ways. Nothing here knows the IR.

pub(crate) mod program;
pub(crate) mod psv;
pub(crate) mod rdat;
pub(crate) mod signature;
pub(crate) mod small;
mod std_sort;

use crate::dxbc::PartName;

pub(crate) const FEATURES: PartName = *b"SFI0";
/// By `SignatureKind`.
pub(crate) const SIGNATURES: [PartName; 3] = [*b"ISG1", *b"OSG1", *b"PSG1"];
pub(crate) const PIPELINE_STATE: PartName = *b"PSV0";
pub(crate) const ROOT_SIGNATURE: PartName = *b"RTS0";
pub(crate) const RUNTIME_DATA: PartName = *b"RDAT";
pub(crate) const HASH: PartName = *b"HASH";
pub(crate) const PROGRAM: PartName = *b"DXIL";
pub(crate) const DEBUG_PROGRAM: PartName = *b"ILDB";
pub(crate) const DEBUG_NAME: PartName = *b"ILDN";
pub(crate) const SOURCE_INFO: PartName = *b"SRCI";
pub(crate) const REFLECTION: PartName = *b"STAT";
pub(crate) const PRIVATE_DATA: PartName = *b"PRIV";
pub(crate) const COMPILER_VERSION: PartName = *b"VERS";
/// The programs of shader models 4 and 5.
pub(crate) const OLD_PROGRAMS: [PartName; 2] = [*b"SHDR", *b"SHEX"];
