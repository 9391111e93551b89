//! The error for flags that are wrong.

use std::fmt;

use crate::Status;

/// Flags that cannot be understood or are not supported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsageError {
    pub message: String,
    /// [`Status::Usage`], or [`Status::Unsupported`] for a flag that dxc has and we lack.
    pub status: Status,
}

impl UsageError {
    pub fn new(message: impl Into<String>) -> UsageError {
        UsageError { message: message.into(), status: Status::Usage }
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> UsageError {
        UsageError { message: message.into(), status: Status::Unsupported }
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for UsageError {}
