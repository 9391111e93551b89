//! Debug information outside the module: the `ILDB`, `ILDN` and `SRCI` parts, and the PDB that holds them.

use diagnostics::Diagnostic;
use ir::Module;

use crate::bytes::{Cursor, put_words};
use crate::dxbc::{self, PartName};
use crate::parts::program::{Program, ProgramVersion};
use crate::parts::small::ShaderHash;
use crate::{bitcode, parts};

const BLOCK_BYTES: usize = 512;
const MSF_MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const PDB_VERSION: u32 = 20000404;

/// The contents of `ILDB`: a module with debug information, behind the header that `DXIL` has.
pub fn debug_program(module: &Module, target: dxil::target::Target) -> Result<Vec<u8>, Diagnostic> {
    let bitcode = bitcode::write(module)?;
    let version = ProgramVersion::new(target.stage.unwrap_or(dxil::target::ShaderStage::Library), target.model);
    Ok(Program { version, dxil_version: target.dxil, bitcode: Cursor::new(&bitcode) }.write())
}

/// The contents of a `HASH` that also covers the sources, which are in `debug_data`.
pub fn hash_with_sources(debug_data: &[u8]) -> Vec<u8> {
    ShaderHash { includes_source: true, ..ShaderHash::of_bitcode(debug_data) }.write()
}

/// The name by which tools look for a shader's PDB, given the contents of its `HASH`.
pub fn automatic_pdb_name(hash: &[u8]) -> String {
    digest(hash).iter().map(|byte| format!("{byte:02x}")).chain([".pdb".into()]).collect()
}

/// The digest follows a word of flags.
fn digest(hash: &[u8]) -> &[u8] {
    hash.get(4..).unwrap_or_default()
}

/// The contents of `ILDN`: 16 bits of flags, 16 of length, and the name.
pub fn debug_name(name: &str) -> Vec<u8> {
    let mut part = Vec::new();
    put_words(&mut part, &[(name.len() as u32) << 16]);
    put_text(&mut part, name);
    part
}

/// Appends a text, a NUL, and padding to a whole word.
fn put_text(out: &mut Vec<u8>, text: &str) {
    out.extend_from_slice(text.as_bytes());
    out.resize(out.len() + 4 - text.len() % 4, 0);
}

/// The contents of `SRCI`: the files with their names, and the flags as pairs of a name and a value.
pub fn source_info(files: &[(&str, &str)], arguments: &[(&str, &str)]) -> Vec<u8> {
    const CONTENTS: u32 = 0;
    const NAMES: u32 = 1;
    const ARGUMENTS: u32 = 2;
    let with_nul = |text: &str| text.len() as u32 + 1;
    let padded = |text: &str| with_nul(text).next_multiple_of(4);
    let mut names = Vec::new();
    let mut contents = Vec::new();
    for &(name, text) in files {
        put_words(&mut names, &[16 + padded(name), 0, with_nul(name), with_nul(text)]);
        put_text(&mut names, name);
        put_words(&mut contents, &[12 + padded(text), 0, with_nul(text)]);
        put_text(&mut contents, text);
    }
    let pairs: Vec<u8> =
        arguments.iter().flat_map(|&(name, value)| [name, "\0", value, "\0"]).flat_map(str::bytes).collect();

    let count = files.len() as u32;
    let size = contents.len() as u32;
    // The header of the names ends in a size of 16 bits, with no padding after it.
    let names = [&(names.len() as u16).to_le_bytes()[..], &names].concat();
    let sections = [
        (NAMES, &[0, count][..], &names),
        (CONTENTS, &[20 + size, 0, size, size, count], &contents),
        (ARGUMENTS, &[0, pairs.len() as u32, arguments.len() as u32], &pairs),
    ];
    let mut body = Vec::new();
    for (kind, header, data) in sections {
        put_words(&mut body, &[(8 + 4 * header.len() + data.len()).next_multiple_of(4) as u32, kind << 16]);
        put_words(&mut body, header);
        body.extend_from_slice(data);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    let mut part = Vec::new();
    put_words(&mut part, &[8 + body.len() as u32, (sections.len() as u32) << 16]);
    part.extend(body);
    part
}

/// What a PDB holds beside its name and the shader's hash.
pub enum PdbContents {
    /// From [`debug_program`], with the sources in its metadata.
    Program(Vec<u8>),
    /// From [`source_info`]. A tool compiles the shader again to debug it.
    Sources(Vec<u8>),
}

/// A PDB as DXC writes it: a multi-stream file whose sixth stream is a container.
pub fn write_pdb(contents: PdbContents, name: &str, hash: &[u8], reflection: Option<&[u8]>) -> Vec<u8> {
    let mut held: Vec<(PartName, Vec<u8>)> = vec![(parts::DEBUG_NAME, debug_name(name)), (parts::HASH, hash.into())];
    held.extend(reflection.map(|data| (parts::REFLECTION, data.into())));
    held.push(match contents {
        PdbContents::Program(data) => (parts::DEBUG_PROGRAM, data),
        PdbContents::Sources(data) => (parts::SOURCE_INFO, data),
    });
    // The version, a time stamp, an age and an identifier, and then an empty table of named streams.
    let mut header = Vec::new();
    put_words(&mut header, &[PDB_VERSION, 0, 1]);
    header.extend_from_slice(digest(hash));
    put_words(&mut header, &[0, 0, 1, 0, 0, 0, 0]);
    multi_stream_file(&[&[], &header, &[], &[], &[], &dxbc::assemble(&held)])
}

/// A superblock, two maps of free blocks, the list of the directory's blocks, the directory, and the streams.
fn multi_stream_file(streams: &[&[u8]]) -> Vec<u8> {
    const FREE_BLOCK_MAP: u32 = 1;
    const BLOCK_LIST: u32 = 3;
    let blocks_for = |bytes: usize| bytes.div_ceil(BLOCK_BYTES) as u32;
    let stream_blocks: u32 = streams.iter().map(|stream| blocks_for(stream.len())).sum();
    let directory_bytes = 4 * (1 + streams.len() + stream_blocks as usize);
    let directory_start = BLOCK_LIST + blocks_for(4 * blocks_for(directory_bytes) as usize);
    let streams_start = directory_start + blocks_for(directory_bytes);
    let end = streams_start + stream_blocks;

    let mut file = MSF_MAGIC.to_vec();
    put_words(&mut file, &[BLOCK_BYTES as u32, FREE_BLOCK_MAP, end, directory_bytes as u32, 0, BLOCK_LIST]);
    file.resize(BLOCK_LIST as usize * BLOCK_BYTES, 0);
    put_words(&mut file, &Vec::from_iter(directory_start..streams_start));
    file.resize(directory_start as usize * BLOCK_BYTES, 0);
    let sizes = streams.iter().map(|stream| stream.len() as u32);
    put_words(&mut file, &Vec::from_iter([streams.len() as u32].into_iter().chain(sizes).chain(streams_start..end)));
    for stream in streams {
        file.resize(file.len().next_multiple_of(BLOCK_BYTES), 0);
        file.extend_from_slice(stream);
    }
    file.resize(end as usize * BLOCK_BYTES, 0);
    file
}
