//! The time and peak memory of whole `oracle` commands. Run with `cargo bench -p asheron-oracle`.
//!
//! Each command runs in a copy of this program, which reports its own peak as it ends.

#[path = "../tests/cli/synthetic.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod synthetic;

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use asheron_oracle::read::Library;
use asheron_physics::quirks::Quirks;
use asheron_scenario::Frame;

const CHILD: &str = "ORACLE_BENCH_CHILD";
const ORACLE: &str = env!("CARGO_BIN_EXE_oracle");

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if env::var_os(CHILD).is_some() {
        let status = asheron_oracle::cli::main();
        eprint!("{}", peak_memory().unwrap_or("unknown".to_owned()));
        return Ok(status);
    }
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    measure("the bundled corpus", &["diff", "--exact"], Stdio::null())?;
    let ace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/public/ace");
    match ace.to_str().filter(|_| ace.exists()) {
        Some(ace) => measure("ACE's traces, with blame", &["diff", ace], Stdio::null())?,
        None => println!("skipped: {} is absent", ace.display()),
    }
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

fn measure(label: &str, arguments: &[&str], stdout: Stdio) -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let output = Command::new(env::current_exe()?)
        .args(arguments)
        .env(CHILD, "1")
        .stdout(stdout)
        .output()?;
    let (seconds, stderr) = (
        started.elapsed().as_secs_f64(),
        String::from_utf8(output.stderr)?,
    );
    // Status 1 is a finding, not a failure.
    if !matches!(output.status.code(), Some(0 | 1)) {
        return Err(format!("{label}: {}: {stderr}", output.status).into());
    }
    println!("{label:48} {seconds:6.2} s  {stderr}");
    Ok(())
}

/// Only Linux says.
fn peak_memory() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    let kilobytes: f64 = line.split_whitespace().nth(1)?.parse().ok()?;
    Some(format!("{:6.1} MB", kilobytes / 1024.0))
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
    let case = synthetic::case("stairs-continuous-01");
    fs::write(
        "stairs.scenario.json",
        serde_json::to_vec(&case.self_contained())?,
    )?;
    let climb = synthetic::text(&synthetic::records(&case, Quirks::NONE));
    let mut file = std::io::BufWriter::new(File::create("capture.jsonl")?);
    for line in climb.lines().cycle().take(records) {
        writeln!(file, "{line}")?;
    }
    Ok(file.flush()?)
}
