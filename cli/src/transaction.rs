//! Writes a command's outputs: all of them or none, and never over an input or over each other.
//!
//! Each regular file is written beside its destination, and renamed once every output has been written.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use compiler::UsageError;
use same_file::Handle;
use tempfile::TempPath;

use crate::{console, disk, system_names};

#[derive(Default)]
pub struct Transaction<'a> {
    outputs: Vec<Output<'a>>,
}

struct Output<'a> {
    flag: &'a str,
    /// `-` is standard output.
    name: &'a str,
    contents: Option<Vec<u8>>,
}

enum Destination {
    StandardOutput,
    /// A device, a pipe or an inherited descriptor, which can only be written in place.
    Stream(PathBuf),
    /// A regular file or a new one, with its symbolic links resolved so that the rename keeps them.
    File(PathBuf),
}

/// What two names of one file have in common.
#[derive(PartialEq)]
enum Identity {
    Existing(Handle),
    New(PathBuf),
}

impl<'a> Transaction<'a> {
    /// An output with no contents is not written, but no other output may take its place.
    pub fn add(&mut self, flag: &'a str, name: &'a str, contents: Option<Vec<u8>>) {
        self.outputs.push(Output { flag, name, contents });
    }

    pub fn commit(self) -> Result<(), UsageError> {
        let mut outputs = Vec::new();
        for output in &self.outputs {
            match Destination::of(output.name) {
                Ok(destination) => outputs.push((output, destination)),
                Err(_) if output.contents.is_none() => {}
                Err(error) => return Err(output.failure(error)),
            }
        }
        check_distinct(&outputs)?;

        let mut renames = Vec::new();
        let mut streams = Vec::new();
        for (output, destination) in &outputs {
            let Some(contents) = &output.contents else { continue };
            let failure = |error| output.failure(error);
            match destination {
                Destination::File(path) => renames.push((output, write_beside(path, contents).map_err(failure)?, path)),
                Destination::Stream(path) => {
                    let stream = OpenOptions::new().append(true).open(path).map_err(failure)?;
                    streams.push((output, Some(stream), contents));
                }
                Destination::StandardOutput => streams.push((output, None, contents)),
            }
        }
        // What a stream has taken cannot be taken back, so streams wait until the files are ready.
        for (output, stream, contents) in streams {
            match stream {
                Some(mut stream) => stream.write_all(contents).map_err(|error| output.failure(error))?,
                None => _ = console::print(contents)?,
            }
        }
        for (output, temporary, path) in renames {
            temporary.persist(path).map_err(|error| output.failure(error.error))?;
        }
        Ok(())
    }
}

impl Output<'_> {
    fn failure(&self, error: io::Error) -> UsageError {
        UsageError::new(format!("cannot write '{}': {error}", self.name))
    }

    fn describe(&self) -> String {
        if self.name == "-" { "standard output".into() } else { format!("'{} {}'", self.flag, self.name) }
    }
}

impl Destination {
    fn of(name: &str) -> io::Result<Destination> {
        if name == "-" {
            return Ok(Destination::StandardOutput);
        }
        let mut path = system_names::to_path(name)?;
        match fs::metadata(&path) {
            Ok(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(metadata) if !metadata.is_file() => return Ok(Destination::Stream(path)),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        // `canonicalize` cannot follow a link to a file that does not exist yet. `metadata` has ruled out a cycle.
        loop {
            let text = path.as_os_str().as_encoded_bytes();
            let file_name = path.file_name().filter(|file_name| text.ends_with(file_name.as_encoded_bytes()));
            let file_name = file_name.ok_or_else(|| io::Error::other("that is not the name of a file"))?;
            let folder = Path::new(".").join(path.parent().unwrap_or(&path)).canonicalize()?;
            let resolved = folder.join(file_name);
            if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
                return Ok(Destination::Stream(resolved));
            }
            match fs::read_link(&resolved) {
                Ok(target) => path = folder.join(target),
                Err(_) => return Ok(Destination::File(resolved)),
            }
        }
    }

    /// None for a device or a pipe, where one output cannot destroy another.
    fn identity(&self) -> Option<Identity> {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        match self {
            Destination::StandardOutput => disk::regular(Handle::stdout()).map(Identity::Existing),
            Destination::Stream(path) => disk::identify(path).map(Identity::Existing),
            Destination::File(path) => Some(match disk::identify(path) {
                Some(handle) => Identity::Existing(handle),
                None if ignores_case => Identity::New(path.as_os_str().to_ascii_lowercase().into()),
                None => Identity::New(path.clone()),
            }),
        }
    }
}

fn check_distinct(outputs: &[(&Output, Destination)]) -> Result<(), UsageError> {
    let mut seen: Vec<(&Output, bool, Identity)> = Vec::new();
    for &(output, ref destination) in outputs {
        let Some(identity) = destination.identity() else { continue };
        // Streams append, so two of them can share the file that standard output is redirected to.
        let replaces = matches!(destination, Destination::File(_));
        if let Some((earlier, ..)) = seen.iter().find(|earlier| (replaces || earlier.1) && earlier.2 == identity) {
            return Err(UsageError::new(format!("{} and {} are the same file", earlier.describe(), output.describe())));
        }
        if let Identity::Existing(handle) = &identity
            && let Some(input) = disk::name_if_read(handle)
        {
            return Err(UsageError::new(format!("{} would overwrite the input '{input}'", output.describe())));
        }
        seen.push((output, replaces, identity));
    }
    Ok(())
}

/// Writes a temporary file in the folder of `path`, with the permissions that `path` has or would get.
fn write_beside(path: &Path, contents: &[u8]) -> io::Result<TempPath> {
    // A rename would replace a read-only file, such as one that is not checked out of version control.
    let permissions = match OpenOptions::new().write(true).open(path) {
        Ok(existing) => Some(existing.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = path.parent().unwrap_or(path);
    let mut temporary = tempfile::Builder::new().prefix(".dxilc-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.as_file_mut().write_all(contents)?;
    Ok(temporary.into_temp_path())
}
