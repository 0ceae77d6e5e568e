//! The time and peak memory of whole `oracle` commands. Run with `cargo bench -p asheron-oracle`.

mod support;

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{ExitCode, Stdio};

use asheron_formats::Library;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::Frame;
use asheron_testkit::{captures, case};

use self::support::measure;

const ORACLE: &str = env!("CARGO_BIN_EXE_oracle");

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if let Some(status) = support::run_if_child() {
        return Ok(status);
    }
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    measure("the bundled corpus", &["diff", "--exact"], Stdio::null())?;
    if let Some(ace) = support::ace_traces() {
        measure("ACE's traces, with blame", &["diff", &ace], Stdio::null())?;
        let blind = ["diff", &ace, "--blind"];
        measure("ACE's traces, blind", &blind, Stdio::null())?;
    }
    let twenty = Quirk::ALL.iter().map(|it| it.name());
    let twenty: Vec<_> = twenty
        .filter(|it| it.starts_with("ace-"))
        .take(20)
        .collect();
    let live = format!("\"{ORACLE}\" serve --no-calls --quirk {}", twenty.join(","));
    measure(
        "a live build with 20 bugs, blind",
        &["diff", "--live", &live, "--blind"],
        Stdio::null(),
    )?;
    for frames in [20_000, 200_000] {
        write_long_scenario(frames)?;
        let (scenario, trace) = ("long.scenario.json", "long.trace.jsonl");
        let label = |what| format!("{frames} frames: {what}");
        measure(
            &label("run, which holds the scenario"),
            &["run", scenario],
            File::create(trace)?.into(),
        )?;
        measure(
            &label("diff of that trace"),
            &["diff", trace],
            Stdio::null(),
        )?;
        let live = format!("\"{ORACLE}\" serve --no-calls");
        measure(
            &label("diff --live"),
            &["diff", scenario, "--live", &live],
            Stdio::null(),
        )?;
    }
    for records in [50_000, 500_000] {
        write_capture(records)?;
        let label = |what| format!("a capture of {records} records: {what}");
        measure(
            &label("classify"),
            &["classify", "capture.jsonl"],
            Stdio::null(),
        )?;
        let diff = ["diff", "capture.jsonl", "--world", "stairs.scenario.json"];
        measure(&label("diff"), &diff, Stdio::null())?;
    }
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")))?;
    Ok(ExitCode::SUCCESS)
}

/// A mover that runs in a circle on open ground.
fn write_long_scenario(frames: usize) -> Result<(), Box<dyn Error>> {
    let library = Library::default();
    let source = library
        .bundled("friction-01")
        .ok_or("friction-01 is not bundled")?;
    let mut scenario = library.load(&source)?.self_contained();
    let mut frame = Frame::walking(1.0 / 30.0, [0.0, 4.0, 0.0]);
    frame.root_omega = Some([0.0, 0.0, 1.0]);
    scenario.frames = vec![frame; frames];
    Ok(fs::write(
        "long.scenario.json",
        serde_json::to_vec(&scenario)?,
    )?)
}

/// A climb up a staircase, over and over. Nearly every record moves, where most real ones do not.
fn write_capture(records: usize) -> Result<(), Box<dyn Error>> {
    let case = case("stairs-continuous-01");
    fs::write(
        "stairs.scenario.json",
        serde_json::to_vec(&case.self_contained())?,
    )?;
    let climb = captures::text(&captures::records(&case, Quirks::NONE));
    let mut file = std::io::BufWriter::new(File::create("capture.jsonl")?);
    for line in climb.lines().cycle().take(records) {
        writeln!(file, "{line}")?;
    }
    Ok(file.flush()?)
}
