//! Why some bytes could not be read, and where.

use diagnostics::limits::CONTAINER_EXPANSION_BYTES;
use diagnostics::{Diagnostic, Fault, Span};

pub(crate) type Result<T> = std::result::Result<T, ReadError>;

#[derive(Debug)]
pub(crate) struct ReadError {
    /// In bytes from the start of the file.
    offset: usize,
    message: String,
    fault: Fault,
}

impl ReadError {
    #[cold]
    pub fn corrupt(offset: usize, message: impl Into<String>) -> ReadError {
        ReadError { offset, message: message.into(), fault: Fault::Input }
    }

    pub fn unsupported(offset: usize, message: impl Into<String>) -> ReadError {
        ReadError { fault: Fault::Unsupported, ..ReadError::corrupt(offset, message) }
    }

    pub fn limit(offset: usize, message: impl Into<String>) -> ReadError {
        ReadError { fault: Fault::Limit, ..ReadError::corrupt(offset, message) }
    }

    /// `place` is what was being read, such as "the PSV0 part".
    pub fn report(self, place: &str) -> Diagnostic {
        let message = format!("in {place}, at offset {}: {}", self.offset, self.message);
        match self.fault {
            Fault::Input => Diagnostic::error("container-corrupt", Span::NONE, message),
            Fault::Unsupported => Diagnostic::unsupported(Span::NONE, message),
            Fault::Limit => Diagnostic::limit(Span::NONE, message),
        }
    }
}

/// Counts the bytes made from data that a file stores once and refers to many times.
#[derive(Default)]
pub(crate) struct Expansion(usize);

impl Expansion {
    pub fn add(&mut self, bytes: usize, offset: usize) -> Result<()> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > CONTAINER_EXPANSION_BYTES {
            let message = format!("the contents expand past the limit of {CONTAINER_EXPANSION_BYTES} bytes");
            return Err(ReadError::limit(offset, message));
        }
        Ok(())
    }
}
