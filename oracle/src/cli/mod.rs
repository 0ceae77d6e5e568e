//! The `oracle` command: one verb a file.

mod adapter;
mod audit;
mod classify;
mod completions;
mod corpus;
mod diff;
mod explain;
mod functions;
mod geometry;
mod hunt;
mod ids;
mod import;
mod judging;
mod one_frame;
mod quirks;
mod record;
mod report;
mod run;
mod schema;
mod serve;
mod shrink;
mod vectors;
mod world;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{Parser, Subcommand, ValueEnum};
use serde::Serialize;

use crate::{Error, Result};

/// Finds where a port of Asheron's Call's physics stops behaving like the retail client.
#[derive(Parser)]
#[command(
    name = "oracle",
    version,
    after_help = "Exit status: 0 nothing diverged, 1 something did, 2 the question could not be answered."
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    Diff(diff::Args),
    Explain(explain::Args),
    Shrink(shrink::Args),
    Adapter(adapter::Args),
    Report(report::Args),
    Audit(audit::Args),
    Run(run::Args),
    Vectors(vectors::Args),
    Hunt(hunt::Args),
    Ids(ids::Args),
    Classify(classify::Args),
    Functions(functions::Args),
    Quirks(quirks::Args),
    Record(record::Args),
    Import(import::Args),
    Serve(serve::Args),
    World(world::Args),
    Corpus(corpus::Args),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// The exit status.
#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    Found = 1,
    Unanswered = 2,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let status = match Cli::parse().verb {
        Verb::Diff(args) => args.run(),
        Verb::Explain(args) => args.run(),
        Verb::Shrink(args) => args.run(),
        Verb::Adapter(args) => args.run(),
        Verb::Report(args) => args.run(),
        Verb::Audit(args) => args.run(),
        Verb::Run(args) => args.run(),
        Verb::Vectors(args) => args.run(),
        Verb::Hunt(args) => args.run(),
        Verb::Ids(args) => args.run(),
        Verb::Classify(args) => args.run(),
        Verb::Functions(args) => args.run(),
        Verb::Quirks(args) => args.run(),
        Verb::Record(args) => args.run(),
        Verb::Import(args) => args.run(),
        Verb::Serve(args) => args.run(),
        Verb::World(args) => args.run(),
        Verb::Corpus(args) => args.run(),
        Verb::Schema(args) => args.run(),
        Verb::Completions(args) => args.run(),
    };
    let status = status.unwrap_or_else(|error| {
        print_error(&error);
        Status::Unanswered
    });
    ExitCode::from(status as u8)
}

fn print_error(error: &Error) {
    let red = AnsiColor::Red.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{red}error:{red:#} {error}");
}

fn print_note(note: impl std::fmt::Display) {
    let yellow = AnsiColor::Yellow.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{yellow}note:{yellow:#} {note}");
}

/// Writes to standard output. A reader that has seen enough and left, as `head` does, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format_args!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// Makes sure that Ctrl-C, or being told to stop, ends the builds too.
fn end_builds_on_interrupt() -> Result<()> {
    ctrlc::set_handler(|| crate::run::end_all_processes(130)).map_err(Error::new)
}
