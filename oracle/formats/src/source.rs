//! Where bytes come from.

use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::json::parse_json;

/// The most that a scenario or world may hold, once unpacked.
const MAX_DOCUMENT_BYTES: u64 = 256 << 20;
const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// A file on disk or in the bundled corpus, or standard input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Disk(PathBuf),
    Bundled(PathBuf),
    Stdin,
}

impl Source {
    /// A path as a user gives it or as it is printed, where `-` is standard input.
    pub fn from_argument(path: &Path) -> Self {
        if path == Path::new("-") {
            Source::Stdin
        } else if let Some(name) = path.to_str().and_then(|it| it.strip_prefix("bundled:")) {
            Source::Bundled(name.into())
        } else {
            Source::Disk(path.to_owned())
        }
    }

    /// Every file of the bundled corpus.
    pub fn bundled() -> impl Iterator<Item = Source> {
        let files = asheron_corpus::files().into_iter();
        files.map(|(path, _)| Source::Bundled(path.to_owned()))
    }

    /// The bundled file of this name in lower case, which may be gzipped, whatever its folder.
    pub(crate) fn bundled_as(name: &str) -> Option<Source> {
        static BY_NAME: LazyLock<HashMap<String, Source>> = LazyLock::new(|| {
            let entry = |it: Source| Some((it.file_name()?.trim_end_matches(".gz").to_owned(), it));
            Source::bundled().filter_map(entry).collect()
        });
        BY_NAME.get(name).cloned()
    }

    pub(crate) fn bundled_motion_cases() -> impl Iterator<Item = Source> {
        asheron_corpus::motion_files("cases").map(|(path, _)| Source::Bundled(path.to_owned()))
    }

    pub(crate) fn bundled_motion_case(name: &str) -> Option<Source> {
        let wanted = format!("{name}.jsonl.gz");
        Source::bundled_motion_cases().find(|it| it.file_name() == Some(&wanted))
    }

    /// The files in a folder and all below it, in a stable order.
    pub(crate) fn walk(folder: &Path) -> impl Iterator<Item = Result<Source>> {
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        // Hidden entries are other programs' own, such as the `._NAME` that macOS leaves in archives.
        let entries = entries.into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        entries.filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_file() => Some(Ok(Source::Disk(entry.into_path()))),
            Err(error) if error.loop_ancestor().is_none() => Some(Err(Error::new(error))),
            _ => None,
        })
    }

    /// The path before `ending`, whatever its letter case and whether or not `.gz` follows.
    pub(crate) fn stem(&self, ending: &str) -> Option<String> {
        let path = self.to_string().to_ascii_lowercase();
        let unpacked = path.strip_suffix(".gz").unwrap_or(&path);
        unpacked.strip_suffix(ending).map(str::to_owned)
    }

    pub fn file_name(&self) -> Option<&str> {
        match self {
            Source::Disk(path) | Source::Bundled(path) => path.file_name()?.to_str(),
            Source::Stdin => None,
        }
    }

    /// The file at a path relative to this one's folder. Standard input's is the current folder.
    pub fn beside(&self, relative: &str) -> Source {
        let relative = relative.replace('\\', "/");
        let join = |path: &Path| path.parent().unwrap_or(path).join(&relative);
        match self {
            Source::Disk(path) => Source::Disk(join(path)),
            Source::Bundled(path) => Source::Bundled(join(path)),
            Source::Stdin => Source::Disk(relative.into()),
        }
    }

    /// This file if it exists, or else the one whose name differs only in letter case.
    pub fn existing(self) -> Option<Source> {
        let path = match &self {
            Source::Disk(path) if !path.is_file() => path,
            Source::Bundled(path) => return asheron_corpus::file(path).map(|_| self.clone()),
            _ => return Some(self),
        };
        let name = path.file_name()?;
        let folder = Path::new(".").join(path.parent()?);
        let mut entries = fs::read_dir(folder).ok()?.flatten();
        let twin = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?;
        Some(Source::Disk(path.with_file_name(twin.file_name())))
    }

    /// The text as UTF-8, unpacked if it is gzipped.
    pub fn open(&self) -> Result<Box<dyn BufRead>> {
        self.try_open()
            .map_err(|error| unreadable(error).in_file(self))
    }

    fn try_open(&self) -> io::Result<Box<dyn BufRead>> {
        let mut bytes: Box<dyn BufRead> = match self {
            Source::Disk(path) => Box::new(BufReader::new(File::open(path)?)),
            Source::Bundled(path) => {
                Box::new(asheron_corpus::file(path).ok_or(io::ErrorKind::NotFound)?)
            }
            Source::Stdin => Box::new(io::stdin().lock()),
        };
        Ok(if bytes.fill_buf()?.starts_with(&GZIP_MAGIC) {
            Box::new(decode(MultiGzDecoder::new(bytes)))
        } else {
            Box::new(decode(bytes))
        })
    }

    /// The whole text of a scenario, world or result.
    pub fn read_document(&self) -> Result<String> {
        let mut bytes = Vec::new();
        let mut reader = self.open()?.take(MAX_DOCUMENT_BYTES + 1);
        let length = reader.read_to_end(&mut bytes);
        if length.map_err(|error| unreadable(error).in_file(self))? as u64 > MAX_DOCUMENT_BYTES {
            let cause = format!("larger than the limit of {} MB", MAX_DOCUMENT_BYTES >> 20);
            return Err(Error::new(cause).in_file(self));
        }
        Ok(into_text(bytes))
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_text(&self.read_document()?)
    }

    /// The same, of its text that was read already.
    pub fn parse_text<T: DeserializeOwned>(&self, text: &str) -> Result<T> {
        parse_json(text).map_err(|error| Error::json(&error, 1).in_file(self))
    }

    /// An error at the line that defines the id `needle`, or else first holds that text.
    pub(crate) fn error_at(&self, needle: &str, cause: impl fmt::Display) -> Error {
        let text = self.read_document().unwrap_or_default();
        let (text, needle) = (text.to_ascii_lowercase(), needle.to_ascii_lowercase());
        let definition = format!("\"id\":\"{needle}");
        let defines = |line: &str| line.replace(' ', "").contains(&definition);
        let index = text.lines().position(defines);
        let index = index.or_else(|| text.lines().position(|line| line.contains(&needle)));
        let mut error = Error::new(cause).in_file(self);
        error.line = index.map(|index| index + 1);
        error
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::Disk(path) => write!(f, "{}", path.display()),
            Source::Bundled(path) => write!(f, "bundled:{}", path.display()),
            Source::Stdin => f.write_str("-"),
        }
    }
}

/// UTF-8 without a byte order mark, from UTF-8 or UTF-16.
pub fn decode(bytes: impl Read) -> impl BufRead {
    let mut builder = DecodeReaderBytesBuilder::new();
    let text = builder.utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(64 << 10, text)
}

/// Only names and remarks can hold anything but ASCII, so a stray byte there does no harm.
pub fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

pub fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new("the gzip data is cut off"),
        _ => Error::new(format_args!("cannot be read: {error}")),
    }
}
