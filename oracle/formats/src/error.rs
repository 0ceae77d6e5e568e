//! Why a question could not be answered.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::{MAX_DEPTH, TOO_DEEP};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, with the file and line where they are known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    pub file: Option<String>,
    /// From 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl Error {
    pub fn new(cause: impl fmt::Display) -> Self {
        Error {
            file: None,
            line: None,
            cause: cause.to_string(),
        }
    }

    /// Names the file, unless the error already has one.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line, unless the error already has a place.
    pub fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    /// A JSON error in a text that begins at `first_line` of its file.
    pub fn json(error: &serde_json::Error, first_line: usize) -> Self {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let message = error.to_string();
        let message = message.strip_suffix(&place).unwrap_or(&message);
        let cause = if error.is_eof() {
            format!("the JSON is cut off ({message})")
        } else if message == TOO_DEEP {
            format!("nested deeper than the limit of {MAX_DEPTH} levels")
        } else if error.is_syntax() {
            format!("malformed JSON: {message} (column {})", error.column())
        } else {
            format!("{message} (column {})", error.column())
        };
        Error::new(cause).at_line(first_line + error.line().saturating_sub(1))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

impl From<asheron_dat::Error> for Error {
    fn from(asheron_dat::Error { file, cause }: asheron_dat::Error) -> Self {
        Error::new(cause).in_file(file)
    }
}
