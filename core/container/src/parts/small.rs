//! The parts with one or two fields: SFI0, HASH and ILDN.

use md5::{Digest, Md5};

use crate::bytes::Cursor;
use crate::error::Result;

pub(crate) fn read_features(mut data: Cursor) -> Result<u64> {
    data.bytes().map(u64::from_le_bytes)
}

pub(crate) fn read_debug_name<'a>(data: Cursor<'a>) -> Result<&'a str> {
    // The name follows its flags and its length.
    data.text_at(4)
}

/// What tools know a shader by.
pub(crate) struct ShaderHash {
    pub includes_source: bool,
    pub digest: [u8; 16],
}

impl ShaderHash {
    pub fn of_bitcode(bitcode: &[u8]) -> ShaderHash {
        ShaderHash { includes_source: false, digest: Md5::digest(bitcode).into() }
    }

    pub fn write(&self) -> Vec<u8> {
        [&u32::from(self.includes_source).to_le_bytes()[..], &self.digest].concat()
    }

    pub fn read(mut data: Cursor) -> Result<ShaderHash> {
        Ok(ShaderHash { includes_source: data.word()? & 1 != 0, digest: data.bytes()? })
    }
}
