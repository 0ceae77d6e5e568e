//! Measures blame on builds with many bugs at once, which are edits to the source of `physics`.
//!
//! A cause is right if its first suspect's function holds a bug. A guess is neither right nor false.

mod bugs;
mod copy;
mod draw;
mod faulty;
mod hunted;
mod real_port;
mod score;
mod survey;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use asheron_engine::compare::Options;
use asheron_formats::{Library, find_inputs};
use asheron_results::DiffResult;
use clap::Parser;

use self::bugs::{Bug, Half};
use self::faulty::{Faults, Program};
use self::hunted::Hunted;
use self::score::{Blamed, Score, print_table};
use self::survey::Survey;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// From this many bugs in a build on, the broad ones are left out.
const CROWD: usize = 3;

/// Score blame on builds with planted bugs
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// The rows of bugs.tsv to plant in one build, in place of a draw
    #[arg(value_name = "NUMBER", value_delimiter = ',', conflicts_with_all = ["bugs", "builds", "only"])]
    numbers: Vec<usize>,
    /// Let that build compute in 32 bits
    #[arg(long, requires = "numbers")]
    f32: bool,
    /// Which bugs to draw from
    #[arg(long, value_enum, default_value = "score", global = true)]
    half: Half,
    /// How many bugs a build has
    #[arg(long, value_delimiter = ',', default_value = "1,3,6,20")]
    bugs: Vec<usize>,
    /// What blame is given
    #[arg(long, value_enum, value_delimiter = ',', default_value = "traces,live")]
    from: Vec<Source>,
    /// Hunt in each build for this long, in place of that
    #[arg(long, value_name = "SECONDS", conflicts_with = "from")]
    hunt: Option<u64>,
    /// How many builds to draw for each number of bugs. The even ones compute in 32 bits
    #[arg(long, value_name = "N", default_value_t = 12)]
    builds: usize,
    /// Only the build at this place of each draw, from 1
    #[arg(long, value_name = "I")]
    only: Option<NonZeroUsize>,
    /// Show each build's bugs and causes, and how to run it by hand
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Score on a real port's traces, with the catalogue of its bugs forgotten
    Port { folder: PathBuf },
    /// Count the bugs of each kind that make a core frame diverge
    Count,
    /// Hold the half's other bugs against the states of the whole corpus, bit for bit
    Holes,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Source {
    /// The traces of the core scenarios
    Traces,
    /// The running build, on the bundled corpus
    Live,
}

impl Source {
    fn name(self) -> &'static str {
        match self {
            Source::Traces => "traces",
            Source::Live => "live",
        }
    }
}

/// One blame of one build.
struct Run {
    bugs: usize,
    source: Source,
    arithmetic: &'static str,
    score: Score,
}

struct Bench<'a> {
    args: &'a Args,
    program: Program,
    survey: Survey,
}

/// What `oracle diff` makes of these paths, or with none of the bundled corpus.
fn judge(paths: &[PathBuf], options: &Options) -> DiffResult {
    let sources = find_inputs(paths, options.build.is_some());
    asheron_analysis::diff(sources, &Library::default(), options, |_| ())
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &Args) -> Result<()> {
    if let Some(Command::Port { folder }) = &args.command {
        return real_port::score(folder, args.verbose);
    }
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent();
    let workspace = workspace.ok_or("the package is in no workspace")?;
    let all = bugs::list(workspace)?;
    let given = given_bugs(&all, &args.numbers)?;
    let program = Program::build(workspace, &all)?;
    let survey = Survey::of(&program, &all)?;
    let half: Vec<_> = all.iter().filter(|bug| bug.half() == args.half).collect();
    let bench = Bench {
        args,
        program,
        survey,
    };
    match args.command {
        Some(Command::Count) => bench.survey.print(&all),
        Some(Command::Holes) => bench.survey.print_holes(&bench.program, &half)?,
        _ if given.is_empty() => print_runs(&bench.blame_draws(&half)?),
        _ => print_runs(&bench.blame_given(given)?),
    }
    Ok(())
}

fn given_bugs<'a>(all: &'a [Bug], numbers: &[usize]) -> Result<Vec<&'a Bug>> {
    let mut given: Vec<&Bug> = Vec::new();
    for &number in numbers {
        let bug = all.iter().find(|bug| bug.number == number);
        let bug = bug.ok_or_else(|| format!("there is no bug {number}"))?;
        if let Some(other) = given.iter().find(|other| other.address == bug.address) {
            return Err(format!("bugs {} and {number} are in one function", other.number).into());
        }
        given.push(bug);
    }
    Ok(given)
}

impl Bench<'_> {
    fn blame_draws(&self, half: &[&Bug]) -> Result<Vec<Run>> {
        let places = match self.args.only {
            Some(place) => place.get()..=place.get(),
            None => 1..=self.args.builds,
        };
        let mut runs = Vec::new();
        for &size in &self.args.bugs {
            let mut bugs = half.to_vec();
            bugs.retain(|it| self.survey.counts(it) && (size < CROWD || !self.survey.is_broad(it)));
            for place in places.clone() {
                let (faults, traces) = draw::build(&self.program, &bugs, size, place)?;
                runs.extend(self.blame(place, &faults, traces.path())?);
            }
        }
        Ok(runs)
    }

    fn blame_given(&self, bugs: Vec<&Bug>) -> Result<Vec<Run>> {
        let in_32_bits = self.args.f32;
        let faults = Faults { bugs, in_32_bits };
        let traces = self.program.traces(&faults)?;
        self.blame(
            1,
            &faults,
            traces.ok_or("that build panics or spins")?.path(),
        )
    }

    fn blame(&self, place: usize, faults: &Faults, traces: &Path) -> Result<Vec<Run>> {
        let (bugs, arithmetic) = (faults.bugs.len(), faults.arithmetic());
        let mut runs = Vec::new();
        if let Some(time) = self.args.hunt.map(Duration::from_secs) {
            let hunted = Hunted::new(self.program.launcher(faults)?, time, faults.functions())?;
            print!("{bugs:2} bugs, build {place:2}, {arithmetic:6} hunt: ");
            hunted.print(self.args.verbose);
            println!("  {}", self.program.by_hand(faults)[0]);
            return Ok(runs);
        }
        for &source in &self.args.from {
            let (paths, build) = match source {
                Source::Traces => (vec![traces.to_owned()], None),
                Source::Live => (Vec::new(), Some(self.program.launcher(faults)?)),
            };
            let options = Options {
                build,
                ..Options::default()
            };
            let blamed = Blamed::new(&paths, options, faults.functions())?;
            let (name, score) = (source.name(), blamed.score());
            println!("{bugs:2} bugs, build {place:2}, {arithmetic:6} {name:6}: {score}");
            if self.args.verbose {
                self.print_details(faults, &blamed);
            }
            runs.push(Run {
                bugs,
                source,
                arithmetic,
                score,
            });
        }
        Ok(runs)
    }

    fn print_details(&self, faults: &Faults, blamed: &Blamed) {
        for bug in &faults.bugs {
            let alone = match self.survey.diverged(bug) {
                Some(frames) => format!("{frames} frames alone"),
                None => "panics or spins alone".to_owned(),
            };
            let (number, kind, fate) = (bug.number, bug.kind, blamed.fate(bug.address));
            println!("  bug {number:3}: {fate}, {kind}, {alone}");
            println!("      {}", bug.change);
        }
        blamed.print_causes();
        let [serve, traces] = self.program.by_hand(faults);
        println!("  {serve}\n  {traces}\n");
    }
}

fn print_runs(runs: &[Run]) {
    if runs.is_empty() {
        return;
    }
    let mut sizes: Vec<_> = runs.iter().map(|run| run.bugs).collect();
    sizes.dedup();
    let mut rows = Vec::new();
    for source in [Source::Traces, Source::Live] {
        for &size in &sizes {
            let these = || {
                runs.iter()
                    .filter(|it| it.bugs == size && it.source == source)
            };
            let label = format!("{size} bugs, {}", source.name());
            rows.push((label, these().map(|run| run.score).sum()));
            for arithmetic in ["exact", "32-bit"] {
                let some = these().filter(|run| run.arithmetic == arithmetic);
                rows.push((format!("    {arithmetic}"), some.map(|it| it.score).sum()));
            }
        }
    }
    rows.push(("all".to_owned(), runs.iter().map(|it| it.score).sum()));
    print_table(&rows);
}
