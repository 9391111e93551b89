//! Files, where `-` is standard input or output.

use std::fs;
use std::io::{self, Read};

use compiler::{Files, Input, Options, UsageError, limits};

/// Reads no more than the compiler needs to see that a file is past its limit.
fn read_bounded(source: impl Read) -> io::Result<Vec<u8>> {
    /// Enough for most files, so that they take a single read.
    const FIRST_READ: usize = 64 << 10;
    let mut bytes = Vec::with_capacity(FIRST_READ);
    source.take(limits::SOURCE_BYTES.max(limits::CONTAINER_BYTES) as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Includes, from the file system.
pub struct Disk;

impl Files for Disk {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        fs::File::open(path).and_then(read_bounded).ok()
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }
}

pub struct InputFile {
    name: String,
    bytes: Vec<u8>,
}

impl InputFile {
    pub fn read(path: &str) -> Result<InputFile, UsageError> {
        let (name, bytes) = if path == "-" {
            ("<stdin>", read_bounded(io::stdin()))
        } else {
            (path, fs::File::open(path).and_then(read_bounded))
        };
        let bytes = bytes.map_err(|error| UsageError::new(format!("cannot read '{name}': {error}")))?;
        Ok(InputFile { name: name.into(), bytes })
    }

    /// The one file that the flags name.
    pub fn named_by(options: &Options) -> Result<InputFile, UsageError> {
        match &options.inputs[..] {
            [path] => InputFile::read(path),
            [] => Err(UsageError::new("no input; name a file, or '-' for standard input")),
            [first, second, ..] => {
                Err(UsageError::new(format!("'{first}' and '{second}' are both inputs; give only one")))
            }
        }
    }

    pub fn input(&self) -> Input<'_> {
        Input { name: &self.name, bytes: &self.bytes }
    }
}

pub fn write(path: &str, bytes: &[u8]) -> Result<(), UsageError> {
    if path == "-" {
        return crate::console::print(bytes).map(drop);
    }
    fs::write(path, bytes).map_err(|error| UsageError::new(format!("cannot write '{path}': {error}")))
}
