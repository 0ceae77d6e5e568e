//! Measuring whole commands. Each runs in a copy of the benchmark, which says what it used as it ends.

use std::error::Error;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

const CHILD: &str = "ORACLE_BENCH_CHILD";
const TICKS_A_SECOND: f64 = 100.0;

/// Acts as `oracle`, if this is such a copy.
pub fn run_if_child() -> Option<ExitCode> {
    env::var_os(CHILD)?;
    let status = asheron_oracle::main();
    eprint!("\n{}", usage().unwrap_or_default());
    Some(status)
}

pub fn measure(label: &str, arguments: &[&str], stdout: Stdio) -> Result<(), Box<dyn Error>> {
    let mut command = Command::new(env::current_exe()?);
    command.args(arguments).env(CHILD, "1").stdout(stdout);
    let started = Instant::now();
    let output = command.output()?;
    let seconds = started.elapsed().as_secs_f64();
    let stderr = String::from_utf8(output.stderr)?;
    // Status 1 is a finding, not a failure.
    if !matches!(output.status.code(), Some(0 | 1)) {
        return Err(format!("{label}: {}: {stderr}", output.status).into());
    }
    let usage = stderr.rsplit('\n').next().unwrap_or_default();
    println!("{label:48} {seconds:6.2} s by the clock  {usage}");
    Ok(())
}

/// Processor time with that of child processes, and peak memory. Only Linux says.
fn usage() -> Option<String> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let seconds = ticks.flat_map(str::parse::<f64>).sum::<f64>() / TICKS_A_SECOND;
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    let megabytes = line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0;
    Some(format!("{seconds:6.2} s of processor  {megabytes:6.1} MB"))
}

/// The folder of ACE's traces, if it is beside the project.
pub fn ace_traces() -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/public/ace");
    if !folder.exists() {
        println!("skipped: {} is absent", folder.display());
    }
    folder.exists().then(|| folder.display().to_string())
}
