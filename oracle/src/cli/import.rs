use std::path::PathBuf;

use asheron_formats::{Result, Source};
use asheron_recorder::{RecordedScenarios, Recording, name_of};
use asheron_results::values::count;
use asheron_scenario::WorldSource;
use serde::Serialize;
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
            calls += vectors.calls.len();
            add(
                &vectors.file_name(),
                json_lines(&vectors.header, vectors.calls.iter()),
            );
        }
        if recording.has_ticks() {
            let recorded = RecordedScenarios::new(&mut recording, &name, &self.geometry.loader()?);
            let recorded = recorded.map_err(|error| error.in_file(&source))?;
            let world = format!("{name}.world.json");
            if !recorded.scenarios.is_empty() {
                add(&world, json_line(&recorded.world.file));
            }
            for mut it in recorded.scenarios {
                it.scenario.world = Some(WorldSource::Path(world.clone()));
                scenarios += 1;
                ticks += it.frames.len();
                add(&it.header.scenario, json_line(&it.scenario));
                let trace = json_lines(&it.header, it.frames.iter().map(|(_, record)| record));
                add(&format!("{}.trace.jsonl", it.scenario.name), trace);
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

fn json_lines(header: &impl Serialize, lines: impl Iterator<Item: Serialize>) -> String {
    lines.fold(json_line(header), |text, line| text + &json_line(&line))
}
