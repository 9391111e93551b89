//! The header in front of the bitcode in the DXIL, ILDB and STAT parts.

use dxil::target::{ShaderStage, Version};

use crate::bytes::{Cursor, put_words};
use crate::error::Result;

const MAGIC: u32 = u32::from_le_bytes(*b"DXIL");
const HEADER_SIZE: u32 = 24;
/// The bitcode's offset counts from the magic number.
const MAGIC_OFFSET: u32 = 8;

/// A shader kind and a shader model, as headers pack them in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ProgramVersion {
    pub kind: u32,
    pub model: Version,
}

impl ProgramVersion {
    pub fn new(stage: ShaderStage, model: Version) -> ProgramVersion {
        ProgramVersion { kind: stage.kind(), model }
    }

    pub fn pack(self) -> u32 {
        self.kind << 16 | (self.model.major & 15) << 4 | self.model.minor & 15
    }

    pub fn unpack(word: u32) -> ProgramVersion {
        ProgramVersion { kind: word >> 16, model: Version::new(word >> 4 & 15, word & 15) }
    }
}

pub(crate) struct Program<'a> {
    pub version: ProgramVersion,
    pub dxil_version: Version,
    pub bitcode: Cursor<'a>,
}

impl<'a> Program<'a> {
    pub fn write(&self) -> Vec<u8> {
        let size = self.bitcode.rest.len() as u32;
        let dxil_version = self.dxil_version.major << 8 | self.dxil_version.minor;
        let mut out = Vec::with_capacity((HEADER_SIZE + size) as usize);
        let words = (HEADER_SIZE + size) / 4;
        put_words(&mut out, &[self.version.pack(), words, MAGIC, dxil_version, HEADER_SIZE - MAGIC_OFFSET, size]);
        out.extend_from_slice(self.bitcode.rest);
        out
    }

    pub fn read(mut data: Cursor<'a>) -> Result<Program<'a>> {
        let [version, _words] = data.words()?;
        let start = data;
        let [magic, dxil_version, offset, size] = data.words()?;
        if magic != MAGIC {
            return Err(start.error("the program's header does not say 'DXIL'"));
        }
        Ok(Program {
            version: ProgramVersion::unpack(version),
            dxil_version: Version::new(dxil_version >> 8, dxil_version & 0xff),
            bitcode: start.at(offset)?.take(size)?,
        })
    }
}
