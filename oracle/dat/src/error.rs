//! Why the game's files could not be read.

use std::fmt;

/// Within a file, an error is only its cause.
pub type Result<T, E = String> = std::result::Result<T, E>;

/// A file or folder, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Its path.
    pub file: String,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(file: impl fmt::Display, cause: String) -> Self {
        let file = file.to_string();
        Error { file, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file, self.cause)
    }
}

impl std::error::Error for Error {}
