use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::{Duration, Instant};

use asheron_formats::{Error, Library, Result, Source};
use asheron_hunt::generate::{Generator, starts};
use asheron_hunt::{Baseline, Budget, Folder, Hunt, Search, Subject, Target};
use asheron_physics::quirks::Quirks;
use asheron_report::terminal::write_hunt;
use asheron_results::AnyResult;
use asheron_results::hunt::{Goal, HuntResult};
use asheron_results::values::{join, thousands};
use clap::ValueEnum;
use indicatif::ProgressBar;

use super::geometry::{GeometryArgs, file_or_bundled};
use super::judging::{Strictness, launcher, seconds, threads};
use super::output::{Format, Status, print_note};
use super::place::{Place, player_at};
use super::project::Project;
use super::quirks::QuirkFlag;
use super::world::region;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// How often a log file gets a line of progress.
const LOG_EVERY: Duration = Duration::from_secs(60);

pub(super) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Generate cases until a build wedges, loses an object or diverges, and shrink what is found
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle hunt fsf --quirk acdream-no-fsf --first -o found
  oracle hunt all --live \"myport serve\" --time 8h -o found
  oracle hunt all --live \"myport serve\" --from stairs.scenario.json -o found
  oracle hunt all --live \"myport serve\" --dat ac/ --landblock A9B4 -o found
  oracle hunt all --live \"myport serve\" --dat ac/ --at \"0xA9B40019 [84 7.1 94] 1 0 0 0\"
  oracle diff found --live \"myport serve\"      check a fix")]
pub struct Args {
    #[arg(value_enum)]
    kind: Goal,
    /// Where findings go. A hunt goes on from what an earlier one left there
    #[arg(short, long, value_name = "DIR", default_value = "findings")]
    output: PathBuf,
    /// Test this command, which speaks the protocol [default: `physics`, with any --quirk]
    #[arg(long, value_name = "CMD", conflicts_with = "quirk")]
    live: Option<String>,
    #[command(flatten)]
    quirks: QuirkFlag,
    /// Stop after this long, such as 90, 15m or 8h [default: 60, or none with --cases]
    #[arg(long, value_name = "SECONDS|8h", value_parser = duration)]
    time: Option<Duration>,
    /// Stop after this many new cases
    #[arg(long, value_name = "N")]
    cases: Option<usize>,
    /// Stop at the first new finding
    #[arg(long)]
    first: bool,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Set aside the causes in this JSON output of `hunt` or `diff`
    #[arg(long, value_name = "RESULT")]
    baseline: Option<PathBuf>,
    /// Keep the world and the mover of these scenarios, and vary only the movement
    #[arg(long, value_name = "SCENARIO", num_args = 1..)]
    from: Vec<PathBuf>,
    /// Start in this landblock of --dat or --world, such as A9B4, this room, such as 0xA9B40170, or where this /loc line says
    #[arg(long, visible_alias = "at", value_name = "LANDBLOCK", num_args = 1..)]
    #[arg(conflicts_with = "from")]
    landblock: Vec<Place>,
    /// First play these: libFuzzer's artifacts or corpus, scenarios, or another hunt's folder
    #[arg(long, value_name = "PATH", num_args = 1..)]
    replay: Vec<PathBuf>,
    #[command(flatten)]
    strictness: Strictness,
    /// How many cases, and so builds, run at once [default: one for each core, and with --live half as many again]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    geometry: GeometryArgs,
}

fn duration(text: &str) -> Result<Duration, String> {
    let units = [('s', 1), ('m', 60), ('h', 3600)];
    let text = text.to_ascii_lowercase();
    let with_unit = |(unit, factor)| Some((text.strip_suffix(unit)?, factor));
    let (number, factor) = units.into_iter().find_map(with_unit).unwrap_or((&text, 1));
    let duration = seconds(number).ok().and_then(|it| it.checked_mul(factor));
    duration.ok_or_else(|| "expected a time such as 90, 15m or 8h".to_owned())
}

impl Args {
    pub(super) fn run(self, project: &Project) -> Result<Status> {
        let budget = Budget {
            cases: self.cases,
            time: self.time.or(self.cases.is_none().then_some(DEFAULT_TIME)),
            until_first: self.first,
            interrupted: &INTERRUPTED,
            started: Instant::now(),
        };
        let target = Target {
            goal: self.kind,
            subject: match &self.live {
                Some(line) => {
                    Subject::Build(launcher(line, None, self.strictness.timeout, project)?)
                }
                None => Subject::Physics(self.quirks.set()),
            },
            options: self.strictness.options(project)?,
        };
        project.note_accepted(&target.options.accepted);
        let baseline = match &self.baseline {
            Some(path) => Baseline::of(AnyResult::read(&Source::from_argument(path))?),
            None => Baseline::default(),
        };
        let hunt = Hunt {
            baseline: baseline.accepting(&target.options.accepted),
            target,
            generator: self.generator()?,
            folder: Folder::open(&self.output)?,
            budget,
        };

        let start = HuntResult {
            tested: self.tested(hunt.target.options.allowed),
            build: self.live.clone(),
            kind: self.kind,
            seed: self.seed,
            allow_skips: hunt.target.options.allow_skips,
            ..HuntResult::default()
        };
        let (spinner, mut logged) = (ProgressBar::new_spinner(), Instant::now());
        let result = threads(self.jobs())?.install(|| {
            Search::resume(&hunt, start)?
                .run(&self.replay, |it| show_progress(it, &spinner, &mut logged))
        });
        spinner.finish_and_clear();

        let result = result?;
        self.format.print(&result, |out| write_hunt(out, &result))?;
        Ok(result.outcome.into())
    }

    /// A thread that waits for its build leaves a core idle.
    fn jobs(&self) -> Option<NonZeroUsize> {
        let cores = thread::available_parallelism().ok();
        let more = cores.map(|it| it.saturating_add(it.get() / 2));
        self.jobs.or(more.filter(|_| self.live.is_some()))
    }

    fn generator(&self) -> Result<Generator> {
        let loader = self.geometry.loader()?;
        if self.from.is_empty() && !(loader.is_empty() && self.landblock.is_empty()) {
            let (mut bases, mut cells) = (Vec::new(), Vec::new());
            for place in &self.landblock {
                match place {
                    Place::Spot(spot) => bases.push(player_at(&loader, *spot)?),
                    Place::Cell(cell) => cells.push(*cell),
                }
            }
            if bases.is_empty() || !cells.is_empty() {
                let Some(world) = region(&loader, &cells, &[])? else {
                    return Err(Error::new(
                        "there is nowhere to hunt: give --dat DIR and --landblock, or --world PATH",
                    ));
                };
                bases.extend(starts(world.file.clone(), &cells)?);
            }
            return Ok(Generator::varying(bases));
        }
        let library = Library::default().with_loader(loader);
        let load = |path: &PathBuf| library.load(&file_or_bundled(&library, path));
        let bases: Vec<_> = self.from.iter().map(load).collect::<Result<_>>()?;
        let caveats = bases.iter().flat_map(|base| &base.world.caveats);
        caveats.collect::<BTreeSet<_>>().iter().for_each(print_note);
        Ok(Generator::varying(bases))
    }

    fn tested(&self, allowed: Quirks) -> String {
        let names = |quirks: Quirks| match quirks.iter().count() {
            ..=4 => join(quirks.iter()),
            count => format!("{count} known bugs"),
        };
        let subject = match (&self.live, self.quirks.set()) {
            (Some(line), _) => format!("the build `{line}`"),
            (None, Quirks::NONE) => "`physics` itself, as no build was given,".to_owned(),
            (None, quirks) => format!("`physics` with {}", names(quirks)),
        };
        let kind = match self.kind.to_possible_value() {
            Some(kind) if self.kind != Goal::All => kind.get_name().to_owned(),
            _ => "every kind of fault".to_owned(),
        };
        match allowed {
            Quirks::NONE => format!("{subject} for {kind}"),
            _ => format!("{subject} for {kind}, allowing {}", names(allowed)),
        }
    }
}

/// A line that is redrawn on a terminal, and added to a log now and then.
fn show_progress(hunt: &HuntResult, spinner: &ProgressBar, logged: &mut Instant) {
    let (run, new, all) = (hunt.run, hunt.new_findings(), hunt.findings.len());
    let [cases, frames, branches] =
        [run.cases + run.replayed, run.frames, hunt.branches].map(thousands);
    let line = format!(
        "{:.0} s: {cases} cases, {frames} frames, {branches} branches; findings: {new} new, {all} in all",
        run.seconds
    );
    if io::stderr().is_terminal() {
        spinner.set_message(line);
        spinner.tick();
    } else if logged.elapsed() > LOG_EVERY {
        *logged = Instant::now();
        anstream::eprintln!("{line}");
    }
}
