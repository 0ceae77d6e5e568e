use std::path::PathBuf;

use asheron_formats::{Line, Result, Source};
use asheron_recorder::{Recording, Replay, name_of};
use asheron_results::values::count;
use asheron_scenario::WorldSource;
use serde_json::json;

use super::corpus::write_new_files;
use super::geometry::GeometryArgs;
use super::output::{Format, Status, json_line};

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

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let source = Source::from_argument(&self.log);
        let name = name_of(&source);
        let folder = self.output.unwrap_or_else(|| name.clone().into());
        let mut recording = Recording::open(&source)?;
        let mut files = Vec::new();
        let mut add = |name: &str, text: String| files.push((folder.join(name), text));
        let (mut functions, mut calls, mut scenarios, mut ticks) = (0, 0, 0, 0);
        for vectors in recording.take_vectors() {
            functions += 1;
            calls += vectors.lines.len() - 1;
            add(&vectors.file_name, joined(&vectors.lines));
        }
        if recording.has_takes() {
            let replay = Replay::new(&mut recording, &name, &self.geometry.atlas()?);
            let replay = replay.map_err(|error| error.in_file(&source))?;
            let world = format!("{name}.world.json");
            if !replay.takes.is_empty() {
                add(&world, json_line(&replay.world.file));
            }
            for (mut scenario, trace) in replay.takes {
                scenario.world = Some(WorldSource::Path(world.clone()));
                scenarios += 1;
                ticks += scenario.frames.len();
                let name = &scenario.name;
                add(&format!("{name}.scenario.json"), json_line(&scenario));
                add(&format!("{name}.trace.jsonl"), joined(&trace));
            }
        }
        if files.is_empty() {
            return Err(recording.nothing_usable().in_file(&source));
        }
        write_new_files(&files, self.force)?;

        let json = json!({
            "client": recording.client().to_string(),
            "ended_cleanly": recording.ended_cleanly(),
            "scenarios": scenarios,
            "ticks": ticks,
            "calls": calls,
            "dropped_ticks": recording.dropped_ticks.total(),
            "dropped_calls": recording.dropped_calls.total(),
            "notes": recording.notes(),
            "files": Vec::from_iter(files.iter().map(|(path, _)| path.display().to_string())),
        });
        self.format.print(&json, |out| {
            let folder = folder.display();
            if ticks > 0 {
                let (ticks, scenarios) = (count(ticks, "tick"), count(scenarios, "scenario"));
                out.line(format!("wrote {ticks} in {scenarios} to {folder}"));
            }
            if calls > 0 {
                let (calls, functions) = (count(calls, "call"), count(functions, "function"));
                out.line(format!("wrote {calls} of {functions} to {folder}"));
            }
            recording.notes().iter().for_each(|note| out.line(note));
        })?;
        Ok(Status::Clean)
    }
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}
