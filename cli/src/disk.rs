//! Reads files, where `-` is standard input, and remembers them so that no output overwrites one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use compiler::{Files, Input, Options, UsageError, limits};
use same_file::Handle;

use crate::system_names;

const STANDARD_INPUT: &str = "<stdin>";

/// Every file that has been read. It is global so that no command can forget to protect an input.
static FILES_READ: Mutex<FilesRead> =
    Mutex::new(FilesRead { names: BTreeSet::new(), unidentified: Vec::new(), by_identity: BTreeMap::new() });

struct FilesRead {
    names: BTreeSet<String>,
    /// The names that are not in `by_identity` yet. They are looked up only when an output exists already.
    unidentified: Vec<String>,
    /// By the hash of their handles, as a handle keeps its file open.
    by_identity: BTreeMap<u64, Vec<String>>,
}

fn files_read() -> MutexGuard<'static, FilesRead> {
    FILES_READ.lock().expect("a panic ends the process")
}

/// Keeps outputs from overwriting a file. Returns false if it is protected already.
pub fn protect(name: &str) -> bool {
    let mut read = files_read();
    let is_new = !read.names.contains(name);
    if is_new {
        read.names.insert(name.into());
        read.unidentified.push(name.into());
    }
    is_new
}

/// The name under which this file was read, if it was.
pub fn name_if_read(file: &Handle) -> Option<String> {
    let handle = |name: &str| match name {
        STANDARD_INPUT => regular(Handle::stdin()),
        _ => identify(&system_names::to_path(name).ok()?),
    };
    let hash = |handle: &Handle| BuildHasherDefault::<DefaultHasher>::new().hash_one(handle);
    let mut read = files_read();
    for name in std::mem::take(&mut read.unidentified) {
        if let Some(handle) = handle(&name) {
            read.by_identity.entry(hash(&handle)).or_default().push(name);
        }
    }
    let is_same = |name: &&String| read.names.contains(*name) && handle(name).as_ref() == Some(file);
    read.by_identity.get(&hash(file))?.iter().find(is_same).cloned()
}

/// Lifts the protection of one input, for a command whose job is to rewrite it.
pub fn allow_overwriting(name: &str) {
    files_read().names.remove(name);
}

/// A handle that is equal for every name of a regular file. Anything else is not opened, since a pipe would block.
pub fn identify(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The handle of a standard stream, if it is redirected to a regular file.
pub fn regular(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|stream| stream.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

fn open(name: &str) -> io::Result<fs::File> {
    let file = fs::File::open(system_names::to_path(name)?)?;
    protect(name);
    Ok(file)
}

fn read_file(name: &str) -> io::Result<Vec<u8>> {
    read_bounded(open(name)?)
}

/// Reads an image or a table for a run, but no more than it takes to see that it is past their limit.
pub fn read_resource(name: &str) -> Result<Vec<u8>, UsageError> {
    let mut bytes = Vec::new();
    let read = open(name).and_then(|file| file.take(limits::RUN_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| UsageError::new(format!("cannot read '{name}': {error}")))
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    if !protect(STANDARD_INPUT) {
        return Err(io::Error::other("only one input can be '-'"));
    }
    read_bounded(io::stdin())
}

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
        read_file(path).ok()
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        let entries = system_names::to_path(if folder.is_empty() { "." } else { folder }).and_then(fs::read_dir);
        entries.into_iter().flatten().flatten().map(|entry| system_names::to_text(&entry.file_name())).collect()
    }
}

pub struct InputFile {
    name: String,
    bytes: Vec<u8>,
}

impl InputFile {
    pub fn read(path: &str) -> Result<InputFile, UsageError> {
        let (name, bytes) = if path == "-" { (STANDARD_INPUT, read_standard_input()) } else { (path, read_file(path)) };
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
