//! The `oracle` command: one verb a file.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use asheron_builds::end_all_processes;
use asheron_formats::Error;
use clap::{CommandFactory, Parser, Subcommand};

use super::output::{Status, print_error};
use super::{
    adapter, audit, classify, completions, corpus, diff, explain, functions, hunt, ids, import,
    quirks, record, report, run, schema, serve, shrink, vectors, world,
};

/// Finds where a port of Asheron's Call's physics stops behaving like the retail client.
#[derive(Parser)]
#[command(
    name = "oracle",
    version,
    after_help = "Exit status: 0 all was checked and agreed, 1 something diverged, 2 an error or a skip left the answer incomplete."
)]
struct CommandLine {
    #[command(subcommand)]
    verb: Verb,
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, display_order = 900)]
    start_in: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Verb {
    Diff(diff::Args),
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
    let CommandLine { verb, start_in } = CommandLine::parse();
    if let Some(folder) = start_in
        && let Err(error) = std::env::set_current_dir(&folder)
    {
        let cause = format!("-C needs a folder that exists: {error}");
        print_error(Error::new(cause).in_file(folder.display()));
        return ExitCode::from(Status::Unanswered as u8);
    }
    // A hunt saves its work at the first Ctrl-C.
    let is_hunt = matches!(verb, Verb::Hunt(_));
    let stop = move || {
        if hunt::INTERRUPTED.swap(true, Ordering::Relaxed) || !is_hunt {
            let _ending = ENDING.lock();
            end_all_processes(130);
        }
    };
    if let Err(error) = ctrlc::set_handler(stop) {
        print_error(error);
        return ExitCode::from(Status::Unanswered as u8);
    }
    let status = match verb {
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
        Verb::Completions(args) => args.run(CommandLine::command()),
    };
    // A verb may fail because its files have been cleared away, and then the interrupt has the last word.
    drop(ENDING.lock());
    let status = status.unwrap_or_else(|error| {
        print_error(error);
        Status::Unanswered
    });
    ExitCode::from(status as u8)
}
