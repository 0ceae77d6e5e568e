//! The text of a TOML file, and errors that name its lines.

use std::ops::Range;
use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result, Source};

/// Far more than anyone writes.
const MAX_BYTES: usize = 1 << 20;
pub(super) const BACKSLASHES: &str =
    "in \"double quotes\" a backslash is an escape, so write a path with /, or in 'single quotes'";

pub(super) struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = Source::Disk(path.to_owned()).read_document()?;
        let cause = match text.len() {
            _ if text.contains('\0') => {
                "holds NUL bytes, as UTF-16 without a byte order mark does: save it as UTF-8"
            }
            ..=MAX_BYTES => {
                return Ok(TomlFile {
                    path: path.to_owned(),
                    text,
                });
            }
            _ => "larger than the limit of 1 MB",
        };
        Err(Error::new(cause).in_file(path.display()))
    }

    pub fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        let error = Error::new(cause).at_line(self.line_of(span.start));
        error.in_file(self.path.display())
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|&it| it == b'\n')
            .count()
    }

    pub fn malformed(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or_default();
        let line = self
            .text
            .lines()
            .nth(self.line_of(span.start) - 1)
            .unwrap_or_default();
        let message = error.message();
        match line {
            _ if line.contains(['“', '”', '‘', '’']) => {
                self.error(span, "these are curly quotes, and TOML needs straight ones")
            }
            _ if line.contains('\\') && line.contains('"') => {
                self.error(span, format_args!("{message}: {BACKSLASHES}"))
            }
            _ => self.error(span, message),
        }
    }
}
