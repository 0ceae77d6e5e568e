//! The speed and peak memory of `oracle hunt`. `ORACLE_BENCH_AGAINST` may name another `oracle`,
//! such as a release's, which then takes a turn at each live hunt.

#[expect(dead_code, reason = "it needs no traces")]
mod support;

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::process::{Command, ExitCode};

use asheron_testkit::{LARGEST_DUNGEON, dungeon};
use serde_json::Value;

use self::support::measure;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ORACLE: &str = env!("CARGO_BIN_EXE_oracle");

fn main() -> Result<ExitCode> {
    if let Some(status) = support::run_if_child() {
        return Ok(status);
    }
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    fs::write("small.world.json", serde_json::to_vec(&dungeon(4))?)?;
    let large = dungeon(LARGEST_DUNGEON);
    fs::write("large.world.json", serde_json::to_vec(&large)?)?;
    for (label, world) in [
        ("made-up worlds", &[][..]),
        ("4 rooms", &["--world", "small.world.json"]),
        ("4,213 rooms", &["--world", "large.world.json"]),
    ] {
        hunt(label, None, world)?;
        if let Ok(other) = env::var("ORACLE_BENCH_AGAINST") {
            hunt(label, Some(&other), world)?;
        }
    }
    env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    Ok(ExitCode::SUCCESS)
}

/// Each oracle hunts its own `serve`.
fn hunt(label: &str, other: Option<&str>, world: &[&str]) -> Result<()> {
    let live = format!("\"{}\" serve --no-calls", other.unwrap_or(ORACLE));
    let flags = ["--live", &live, "--time", "60", "--format", "json"];
    let arguments = [&["hunt", "all", "-o", "found"], &flags[..], world].concat();
    let output = File::create("hunt.json")?;
    match other {
        None => measure(
            &format!("a live hunt in {label}"),
            &arguments,
            output.into(),
        )?,
        Some(other) => {
            println!("the same by {other}");
            Command::new(other)
                .args(arguments)
                .stdout(output)
                .status()?;
        }
    }
    let result: Value = serde_json::from_slice(&fs::read("hunt.json")?)?;
    let figure = |name: &str| result[name].as_f64().unwrap_or_default();
    let [frames, cases] = ["frames", "cases"].map(|it| figure(it) / figure("seconds"));
    println!("  {frames:.0} frames and {cases:.0} cases a second");
    Ok(fs::remove_dir_all("found")?)
}
