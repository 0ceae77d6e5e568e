//! JSON lines, one at a time, so that a file of any length takes the same memory.

use std::collections::VecDeque;
use std::io::{BufRead, Read};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::json::parse_json;
use crate::source::{decode, into_text, unreadable};

const MAX_LINE_BYTES: u64 = 64 << 20;

/// A line that is not blank.
#[derive(Debug)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        parse_json(&self.text).or_else(|error| {
            let quoted = parse_json(&quote_non_finite(&self.text));
            quoted.map_err(|_| Error::json(&error, self.number))
        })
    }

    /// Whether a trace's header stands in it behind other text, such as a logger's prefix.
    pub(crate) fn hides_a_header(&self) -> bool {
        let marks = ["\"format\":\"trace/", "\"format\": \"trace/"];
        let Some(start) = self.text.find('{') else {
            return false;
        };
        !self.text[..start].trim().is_empty() && marks.iter().any(|it| self.text.contains(it))
    }

    /// The `format` of a header line.
    pub fn format(&self) -> Result<Option<String>> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Tagged {
            format: Option<String>,
        }
        if self.text == "[" || self.text.starts_with("[{") {
            let cause = "this is a JSON list: write one object a line, with no brackets or commas";
            return Err(Error::new(cause).at_line(self.number));
        }
        if self.hides_a_header() {
            let cause = "text stands before this header: write a trace without a logger's prefix";
            return Err(Error::new(cause).at_line(self.number));
        }
        Ok(self.parse::<Tagged>()?.format)
    }

    /// Fails unless this is a header of the format `expected`, such as `trace/1`.
    pub fn expect_format(&self, expected: &str) -> Result<()> {
        let family = |format: &str| format.split('/').next().map(str::to_owned);
        let cause = match self.format()? {
            Some(format) if format == expected => return Ok(()),
            Some(format) if family(&format) == family(expected) => {
                format!("the format {format:?} needs a newer oracle: this one reads {expected:?}")
            }
            Some(format) => format!("the format is {format:?}, where {expected:?} was expected"),
            None => format!("the header is missing: this line has no \"format\": {expected:?}"),
        };
        Err(Error::new(cause).at_line(self.number))
    }
}

/// Python and Json.NET write NaN bare, which is not JSON. A build's NaN is a finding, and must not
/// be lost as a syntax error.
fn quote_non_finite(json: &str) -> String {
    json.replace("NaN", "\"NaN\"")
        .replace("Infinity", "\"Infinity\"")
        .replace("-\"Infinity", "\"-Infinity")
}

/// The lines of a text. It ends after its first error.
#[derive(Default)]
pub struct Lines {
    /// Gone at its end, and after an error.
    reader: Option<Box<dyn BufRead>>,
    number: usize,
    /// Read already, and yet to be given.
    ahead: VecDeque<Result<Line>>,
}

impl Lines {
    pub fn new(reader: Box<dyn BufRead>) -> Self {
        let reader = Some(reader);
        Lines {
            reader,
            ..Lines::default()
        }
    }

    /// The lines of a pipe.
    pub fn of_stream(bytes: impl Read + 'static) -> Self {
        Lines::new(Box::new(decode(bytes)))
    }

    /// The lines in runs: each waits for one line, and has all that came with it.
    pub fn batches(mut self) -> impl Iterator<Item = Vec<Result<Line>>> {
        std::iter::from_fn(move || {
            while self.ahead.is_empty() && self.reader.is_some() {
                // An error comes again when the line is read.
                let bytes = self.reader.as_mut()?.fill_buf().unwrap_or_default();
                let count = memchr::memchr_iter(b'\n', bytes).count().max(1);
                self.ahead.reserve(count);
                for _ in 0..count {
                    self.read_ahead_or_end();
                }
            }
            Some(Vec::from(std::mem::take(&mut self.ahead))).filter(|it| !it.is_empty())
        })
    }

    fn read_ahead_or_end(&mut self) {
        match self.read_ahead() {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => self.ahead.push_back(Err(error.at_line(self.number))),
        }
        self.reader = None;
    }

    /// Makes a line that was taken the next again.
    pub(crate) fn put_back(&mut self, line: Line) {
        self.ahead.push_front(Ok(line));
    }

    /// The next line, which is not used up. An error is.
    pub(crate) fn peek(&mut self) -> Result<Option<&Line>> {
        let Some(line) = self.next().transpose()? else {
            return Ok(None);
        };
        self.put_back(line);
        Ok(self.ahead[0].as_ref().ok())
    }

    /// Whether such a line begins within the next `bytes`. No line is used up.
    pub fn comes_within(&mut self, bytes: usize, is_wanted: impl Fn(&Line) -> bool) -> bool {
        let (mut seen, mut length, mut found) = (VecDeque::new(), 0, false);
        while !found && length < bytes {
            let Some(line) = self.next() else { break };
            found = line.as_ref().is_ok_and(&is_wanted);
            length += line.as_ref().map_or(0, |line| line.text.len());
            seen.push_back(line);
        }
        seen.append(&mut self.ahead);
        self.ahead = seen;
        found
    }

    /// Reads up to the next LF, and says whether there was anything left.
    fn read_ahead(&mut self) -> Result<bool> {
        let Some(reader) = &mut self.reader else {
            return Ok(false);
        };
        self.number += 1;
        let (mut reader, mut bytes) = (reader.take(MAX_LINE_BYTES + 1), Vec::new());
        let length = reader.read_until(b'\n', &mut bytes).map_err(unreadable)?;
        if length as u64 > MAX_LINE_BYTES {
            let limit = MAX_LINE_BYTES >> 20;
            return Err(Error::new(format_args!(
                "a line is longer than the limit of {limit} MB, or lines end without an LF"
            )));
        }
        let mut text = into_text(bytes);
        text.truncate(text.trim_ascii_end().len());
        // Most need no copy.
        if text.starts_with('{') && memchr::memchr(b'\r', text.as_bytes()).is_none() {
            let number = self.number;
            self.ahead.push_back(Ok(Line { number, text }));
            return Ok(true);
        }
        for (index, line) in text.split('\r').enumerate() {
            self.number += usize::from(index > 0);
            // Files that were joined with `cat` keep each one's byte order mark.
            let line = line.trim_ascii_end().trim_start_matches('\u{FEFF}');
            if !line.is_empty() {
                self.ahead.push_back(Ok(Line {
                    number: self.number,
                    text: line.to_owned(),
                }));
            }
        }
        Ok(length > 0)
    }
}

impl Iterator for Lines {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Result<Line>> {
        while self.ahead.is_empty() && self.reader.is_some() {
            self.read_ahead_or_end();
        }
        self.ahead.pop_front()
    }
}
