use std::path::PathBuf;

use asheron_formats::{Error, Line, Result, Source};
use asheron_recorder::{Recording, Replay, name_of};
use asheron_scenario::WorldSource;
use serde::Serialize;
use serde_json::json;

use super::corpus::write_files;
use super::geometry::GeometryArgs;
use super::output::{Format, Status, print, print_json};

/// Turn the log of a script from `oracle record` into scenarios and traces, or vectors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle import ticks.log --dat \"C:\\Turbine\\Asheron's Call\"
  oracle import calls.log -o vectors")]
pub struct Args {
    /// cdb's log, or - for standard input
    log: PathBuf,
    /// Where the files go [default: a folder of the log's name, here]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace files that are there and differ
    #[arg(long)]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    geometry: GeometryArgs,
}

/// What a log gave.
#[derive(Default)]
struct Imported {
    files: Vec<(String, String)>,
    scenarios: usize,
    ticks: usize,
    functions: usize,
    calls: usize,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let source = Source::from_argument(&self.log);
        let name = name_of(&source);
        let mut recording = Recording::open(&source)?;
        let mut imported = Imported::default();
        imported.add_vectors(&mut recording);
        if recording.has_takes() {
            let replay = Replay::new(&mut recording, &name, &self.geometry.atlas()?);
            imported.add_replay(replay.map_err(|error| error.in_file(&source))?, &name)?;
        }
        if imported.files.is_empty() {
            return Err(recording.nothing_usable().in_file(&source));
        }

        let folder = self.output.unwrap_or_else(|| name.into());
        let files = imported.files.iter();
        let files: Vec<_> = files
            .map(|(name, text)| (folder.join(name), text.as_bytes()))
            .collect();
        write_files(&files, self.force)?;

        let Imported {
            scenarios,
            ticks,
            functions,
            calls,
            ..
        } = imported;
        match self.format {
            Format::Text => print(|out| {
                let folder = folder.display();
                if ticks > 0 {
                    let (ticks, scenarios) =
                        (counted(ticks, "tick"), counted(scenarios, "scenario"));
                    writeln!(out, "wrote {ticks} in {scenarios} to {folder}")?;
                }
                if calls > 0 {
                    let (calls, functions) =
                        (counted(calls, "call"), counted(functions, "function"));
                    writeln!(out, "wrote {calls} of {functions} to {folder}")?;
                }
                recording
                    .notes()
                    .iter()
                    .try_for_each(|note| writeln!(out, "{note}"))
            })?,
            Format::Json => print_json(&json!({
                "client": recording.client().to_string(),
                "ended_cleanly": recording.ended_cleanly(),
                "scenarios": scenarios,
                "ticks": ticks,
                "calls": calls,
                "dropped_ticks": recording.dropped_ticks.total(),
                "dropped_calls": recording.dropped_calls.total(),
                "notes": recording.notes(),
                "files": files.iter().map(|(path, _)| path.display().to_string()).collect::<Vec<_>>(),
            }))?,
        }
        Ok(Status::Clean)
    }
}

impl Imported {
    fn add_vectors(&mut self, recording: &mut Recording) {
        for vectors in recording.take_vectors() {
            self.functions += 1;
            self.calls += vectors.lines.len() - 1;
            self.files.push((vectors.file_name, joined(&vectors.lines)));
        }
    }

    fn add_replay(&mut self, replay: Replay, name: &str) -> Result<()> {
        let world = format!("{name}.world.json");
        if !replay.takes.is_empty() {
            self.files
                .push((world.clone(), document(&replay.world.file)?));
        }
        for (mut scenario, trace) in replay.takes {
            scenario.world = Some(WorldSource::Path(world.clone()));
            self.scenarios += 1;
            self.ticks += scenario.frames.len();
            self.files.extend([
                (
                    format!("{}.scenario.json", scenario.name),
                    document(&scenario)?,
                ),
                (format!("{}.trace.jsonl", scenario.name), joined(&trace)),
            ]);
        }
        Ok(())
    }
}

fn document(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(Error::new)? + "\n")
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
