//! The `oracle` command: one verb a file.

use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use asheron_builds::end_all_processes;
use asheron_formats::{Error, Result};
use clap::{CommandFactory, FromArgMatches, Parser};

use super::output::{Status, print_error};
use super::{
    accept, adapter, audit, classify, completions, corpus, diff, explain, functions, hunt, ids,
    import, project, quirks, record, report, run, schema, serve, shrink, vectors, world,
};

/// Finds where a port of Asheron's Call's physics stops behaving like the retail client.
#[derive(Parser)]
#[command(
    name = "oracle",
    version,
    after_help = "Exit status: 0 all was checked and agreed, 1 something diverged, 2 an error or a skip left the answer incomplete."
)]
enum Verb {
    Diff(diff::Args),
    Accept(accept::Args),
    Explain(explain::Args),
    Shrink(shrink::Args),
    #[command(subcommand)]
    Adapter(adapter::Action),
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
    #[command(subcommand)]
    World(world::Action),
    #[command(subcommand)]
    Corpus(corpus::Action),
    Schema(schema::Args),
    Completions(completions::Args),
}

/// Held while an interrupt clears up.
static ENDING: Mutex<()> = Mutex::new(());

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let status = run();
    // A verb may fail because its files have been cleared away, and then the interrupt has the last word.
    drop(ENDING.lock());
    let status = status.unwrap_or_else(|error| {
        print_error(error);
        Status::Unanswered
    });
    ExitCode::from(status as u8)
}

fn run() -> Result<Status> {
    let command = project::with_flags(Verb::command());
    let (matches, project) = project::parse(&command, std::env::args_os().collect())?;
    let verb = Verb::from_arg_matches(&matches).map_err(Error::new)?;
    // A hunt saves its work at the first Ctrl-C.
    let is_hunt = matches!(verb, Verb::Hunt(_));
    let stop = move || {
        if hunt::INTERRUPTED.swap(true, Ordering::Relaxed) || !is_hunt {
            let _ending = ENDING.lock();
            end_all_processes(130);
        }
    };
    ctrlc::set_handler(stop).map_err(Error::new)?;
    match verb {
        Verb::Accept(args) => args.run(&project),
        Verb::Diff(args) => args.run(&project),
        Verb::Explain(args) => args.run(&project),
        Verb::Shrink(args) => args.run(&project),
        Verb::Adapter(args) => args.run(&project),
        Verb::Report(args) => args.run(),
        Verb::Audit(args) => args.run(&project),
        Verb::Run(args) => args.run(),
        Verb::Vectors(args) => args.run(),
        Verb::Hunt(args) => args.run(&project),
        Verb::Ids(args) => args.run(),
        Verb::Classify(args) => args.run(),
        Verb::Functions(args) => args.run(),
        Verb::Quirks(args) => args.run(),
        Verb::Record(args) => args.run(),
        Verb::Import(args) => args.run(),
        Verb::Serve(args) => args.run(),
        Verb::World(args) => args.run(),
        Verb::Corpus(args) => args.run(),
        Verb::Schema(args) => args.run(&command),
        Verb::Completions(args) => args.run(command),
    }
}
