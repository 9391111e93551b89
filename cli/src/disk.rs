//! Files, where `-` is standard input or output.

use std::fs;
use std::io::Read;

use compiler::{Files, Input, Options, UsageError};

/// Includes, from the file system.
pub struct Disk;

impl Files for Disk {
    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        fs::read(path).ok()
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
            let mut bytes = Vec::new();
            ("<stdin>", std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path, fs::read(path))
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
