//! Why the game's files could not be read.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// A cause, with the file where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: Option<String>,
    pub cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        let cause = cause.to_string();
        Error { file: None, cause }
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}
