//! What every verb prints with, and how it ends.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use asheron_formats::{Error, Result};
use asheron_report::text::{Text, red, yellow};
use asheron_results::Outcome;
use clap::ValueEnum;
use serde::Serialize;

/// The exit status.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Clean = 0,
    Found = 1,
    Unanswered = 2,
}

impl Status {
    pub fn found_if(is_found: bool) -> Self {
        match is_found {
            true => Status::Found,
            false => Status::Clean,
        }
    }
}

impl From<Outcome> for Status {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Status::Clean,
            Outcome::Failed => Status::Found,
            Outcome::Incomplete => Status::Unanswered,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    pub fn print(self, json: &impl Serialize, text: impl FnOnce(&mut Text)) -> Result<()> {
        match self {
            Format::Text => print(Text::of(text)),
            Format::Json => print_json(json),
        }
    }
}

pub(super) fn print_error(error: impl Display) {
    let _ = writeln!(anstream::stderr(), "{} {error}", red("error:"));
}

pub(super) fn print_note(note: impl Display) {
    let _ = writeln!(anstream::stderr(), "{} {note}", yellow("note:"));
}

/// Text for a person, whose colours are dropped where they cannot be shown.
pub(super) fn print(text: impl Display) -> Result<()> {
    write_to(anstream::stdout().lock(), |out| write!(out, "{text}"))
}

/// Data, which has no colours and may be long.
pub(super) fn print_data(data: &str) -> Result<()> {
    stream(|out| out.write_all(data.as_bytes()))
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print_data(&(serde_json::to_string_pretty(value).map_err(Error::new)? + "\n"))
}

pub(super) fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data") + "\n"
}

pub(super) fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_to(io::stdout().lock(), write)
}

/// A reader that has seen enough and left, as `head` does, is no error.
fn write_to(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format_args!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}
