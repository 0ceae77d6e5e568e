//! The time and size of the report on ACE's traces, and on ten times its divergences.

mod support;

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::process::{ExitCode, Stdio};

use serde_json::Value;

use self::support::measure;

const TIMES: usize = 10;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    if let Some(status) = support::run_if_child() {
        return Ok(status);
    }
    let Some(ace) = support::ace_traces() else {
        return Ok(ExitCode::SUCCESS);
    };
    // The reports are kept, to be opened.
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/report");
    fs::create_dir_all(folder)?;
    env::set_current_dir(folder)?;

    let saved = File::create("ace.json")?;
    let diff = ["diff", &ace, "--format", "json"];
    measure("diff, with blame and pictures", &diff, saved.into())?;
    let gate = ["diff", &ace, "--no-blame", "--baseline", "ace.json"];
    measure("diff --no-blame --baseline", &gate, Stdio::null())?;
    let result = serde_json::from_slice(&fs::read("ace.json")?)?;
    fs::write("tenfold.json", multiplied(&result).to_string())?;
    for name in ["ace", "tenfold"] {
        let result = format!("{name}.json");
        let report = ["report", &result, "-o", name];
        measure(&format!("report {result}"), &report, Stdio::null())?;
        let files = ["index.html", "report.json", "report.md"].map(|it| format!("{name}/{it}"));
        for file in [result].iter().chain(&files) {
            let megabytes = fs::metadata(file)?.len() as f64 / 1e6;
            println!("  {file:46} {megabytes:6.2} MB");
        }
    }
    println!("The reports are in {folder}");
    Ok(ExitCode::SUCCESS)
}

/// Every check and every cause [`TIMES`] over, and as many pictures as a result may have.
fn multiplied(result: &Value) -> Value {
    const MAX_EXHIBITS: usize = 24;
    let repeated = |name: &str| {
        let items = result[name].as_array().map_or(&[][..], Vec::as_slice);
        items.iter().cycle().take(TIMES * items.len()).cloned()
    };
    let mut larger = result.clone();
    larger["inputs"] = repeated("inputs").collect();
    larger["causes"] = repeated("causes").collect();
    let exhibits = repeated("exhibits").take(MAX_EXHIBITS).enumerate();
    let renumber = |(place, mut exhibit): (usize, Value)| {
        exhibit["cause"] = place.into();
        exhibit
    };
    larger["exhibits"] = exhibits.map(renumber).collect();
    larger
}
