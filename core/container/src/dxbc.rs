//! The DXBC file format: a header with a digest, then named parts.

use diagnostics::limits::CONTAINER_BYTES;
use diagnostics::{Diagnostic, Span};

use crate::bytes::{Cursor, put_words};
use crate::digest::container_digest;
use crate::error::Result;

pub(crate) type PartName = [u8; 4];

pub(crate) const MAGIC: &[u8; 4] = b"DXBC";
/// Major 1 and minor 0, as two halves.
const VERSION: u32 = 1;
const DIGEST_END: usize = 20;
const HEADER_SIZE: usize = 32;
const PART_HEADER_SIZE: usize = 8;

pub(crate) fn check_size(file: &[u8]) -> std::result::Result<(), Diagnostic> {
    if file.len() > CONTAINER_BYTES {
        return Err(Diagnostic::limit(
            Span::NONE,
            format!("the container is past the limit of {CONTAINER_BYTES} bytes"),
        ));
    }
    Ok(())
}

/// Lays the parts out in order, and signs the result.
pub(crate) fn assemble(parts: &[(PartName, Vec<u8>)]) -> Vec<u8> {
    let mut offset = HEADER_SIZE + 4 * parts.len();
    let size = offset + parts.iter().map(|(_, data)| PART_HEADER_SIZE + data.len()).sum::<usize>();
    let mut file = Vec::with_capacity(size);
    file.extend_from_slice(MAGIC);
    file.resize(DIGEST_END, 0);
    put_words(&mut file, &[VERSION, size as u32, parts.len() as u32]);
    for (_, data) in parts {
        put_words(&mut file, &[offset as u32]);
        offset += PART_HEADER_SIZE + data.len();
    }
    for (name, data) in parts {
        put_words(&mut file, &[u32::from_le_bytes(*name), data.len() as u32]);
        file.extend_from_slice(data);
    }
    let digest = container_digest(&file[DIGEST_END..]);
    file[MAGIC.len()..DIGEST_END].copy_from_slice(&digest);
    file
}

#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub name: PartName,
    pub data: Cursor<'a>,
}

impl<'a> Part<'a> {
    /// Decodes the part, and names it in any error.
    pub fn decode<T>(&self, read: impl FnOnce(Cursor<'a>) -> Result<T>) -> std::result::Result<T, Diagnostic> {
        read(self.data).map_err(|error| error.report(&format!("the {} part", self.name.escape_ascii())))
    }
}

/// A file split into its parts, which are not yet decoded.
pub(crate) struct Dxbc<'a> {
    pub digest: [u8; 16],
    pub parts: Vec<Part<'a>>,
    bytes: &'a [u8],
}

impl<'a> Dxbc<'a> {
    pub fn parse(file: &'a [u8]) -> std::result::Result<Dxbc<'a>, Diagnostic> {
        check_size(file)?;
        let in_header = |error: crate::error::ReadError| error.report("the container's header");
        let (digest, size, offsets) = read_header(file).map_err(in_header)?;
        let whole = Cursor::new(&file[..size.min(file.len())]);
        let mut parts = Vec::with_capacity(offsets.len());
        let mut claimed = 0;
        for (index, offset) in offsets.into_iter().enumerate() {
            let header = whole.at(offset).and_then(|mut data| Ok((data.bytes()?, data.word()?, data)));
            let (name, size, data) = header.map_err(|error| error.report(&format!("the header of part {index}")))?;
            let data = Part { name, data }.decode(|mut data| {
                let taken = data.take(size)?;
                claimed += PART_HEADER_SIZE + taken.rest.len();
                if claimed > file.len() { Err(taken.error("the part overlaps another")) } else { Ok(taken) }
            })?;
            parts.push(Part { name, data });
        }
        // The parts are checked first, so that a truncated file is reported in the part where it ends.
        let bytes = Cursor::new(file).take(size as u32).map_err(in_header)?.rest;
        Ok(Dxbc { digest, parts, bytes })
    }

    pub fn part(&self, name: PartName) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.name == name)
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn expected_digest(&self) -> [u8; 16] {
        container_digest(&self.bytes[DIGEST_END..])
    }
}

/// The digest, the size that the file should have, and the offset of each part.
fn read_header(file: &[u8]) -> Result<([u8; 16], usize, Vec<u32>)> {
    let mut header = Cursor::new(file);
    if !file.starts_with(MAGIC) {
        return Err(header.error("the file does not start with 'DXBC', so it is not a compiled shader"));
    }
    header.take(MAGIC.len() as u32)?;
    let digest = header.bytes()?;
    let fields = header;
    let [_version, size, count] = header.words()?;
    if (size as usize) < HEADER_SIZE {
        return Err(fields.error(format!("the container's size, {size} bytes, is less than its header's")));
    }
    Ok((digest, size as usize, header.word_list(count)?))
}
