//! What every verb prints with, and how it ends.

use std::io;
use std::io::{BufWriter, Write};

use anstyle::AnsiColor;
use asheron_builds::end_all_processes;
use asheron_formats::{Error, Result};
use clap::ValueEnum;
use serde::Serialize;

/// The exit status.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Clean = 0,
    Found = 1,
    Unanswered = 2,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

pub(super) fn print_error(error: &Error) {
    let red = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{red}error:{red:#} {error}");
}

pub(super) fn print_note(note: impl std::fmt::Display) {
    let yellow = AnsiColor::Yellow.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{yellow}note:{yellow:#} {note}");
}

/// Writes to standard output. A reader that has seen enough and left, as `head` does, is no error.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format_args!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Makes sure that Ctrl-C, or being told to stop, ends the builds too.
pub(super) fn end_builds_on_interrupt() -> Result<()> {
    ctrlc::set_handler(|| end_all_processes(130)).map_err(Error::new)
}
