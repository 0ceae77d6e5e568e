//! `oracle report`, the baseline gate and the page.

mod bad_results;
mod browser;
mod commands;
mod contents;
mod evidence;
mod gate;
mod markup;
mod navigation;
mod page;
mod read_back;

use asheron_report::{NamedResult, Report, SOURCE_URL, into_builds};
use serde_json::Value;

use crate::support::*;

/// A known bug, and a scenario that shows it.
const QUIRK: &str = "acdream-bsp-sliding-normal";
const SCENARIO: &str = "kerb-01";
const FILES: [&str; 3] = ["index.html", "report.md", "report.json"];

impl Sandbox {
    /// Writes `NAME.trace.jsonl`, as a port with these quirks would.
    fn write_trace(&self, name: &str, scenario: &str, quirks: &[&str]) -> &Self {
        let case = core_case(scenario);
        let quirks = quirks.iter().map(|name| name.parse().unwrap()).collect();
        let trace = states_trace(case, &play(case, quirks));
        self.write(&format!("{name}.trace.jsonl"), trace)
    }

    /// Saves the result of a `diff` that must end with `status`.
    #[track_caller]
    fn save(&self, name: &str, arguments: &[&str], status: i32) -> Value {
        let result = self.diff(arguments, status);
        self.write(name, result.to_string());
        result
    }

    /// The `report/1` of a `report -o out` that must end with `status`.
    #[track_caller]
    fn report(&self, arguments: &[&str], status: i32) -> Value {
        self.oracle(&[&["report", "-o", "out"], arguments].concat())
            .expect(status, &[]);
        serde_json::from_str(&self.read("out/report.json")).unwrap()
    }

    /// Puts saved results together in this process, each under its name, and writes `out`.
    fn assemble(&self, results: &[(&str, &str)], baseline: Option<&str>) -> Report {
        let read = |&(name, file): &(&str, &str)| {
            NamedResult::read(format!("{name}={}", self.path(file).display()).as_ref()).unwrap()
        };
        let results: Vec<_> = results.iter().map(read).collect();
        let baseline = baseline.map(|file| NamedResult::read_baseline(&self.path(file)).unwrap());
        let baselines = into_builds(baseline.as_slice()).unwrap();
        let report = Report::new(&into_builds(&results).unwrap(), &baselines, SOURCE_URL).unwrap();
        report.save(&self.path("out")).unwrap();
        report
    }

    /// The `report/1` of one result, whose build must fail or not.
    #[track_caller]
    fn report_of(&self, result: &str, baseline: Option<&str>, fails: bool) -> Value {
        let report = self.assemble(&[("ours", result)], baseline);
        let outcome = asheron_results::Outcome::of(fails, false);
        assert_eq!(report.builds[0].outcome, outcome);
        serde_json::from_str(&report.json()).unwrap()
    }

    fn read_report(&self, folder: &str) -> [String; 3] {
        FILES.map(|name| self.read(&format!("{folder}/{name}")))
    }
}

/// It holds `bad.trace.jsonl`, which has [`QUIRK`], and its result `bad.json`.
fn with_a_bug() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_trace("bad", SCENARIO, &[QUIRK]);
    sandbox.save("bad.json", &["bad.trace.jsonl"], 1);
    sandbox
}

/// The function that [`QUIRK`] is in.
fn guilty() -> &'static asheron_physics::probe::Function {
    let quirk: asheron_physics::quirks::Quirk = QUIRK.parse().unwrap();
    asheron_physics::probe::function_at(quirk.description().address).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn row<'a>(report: &'a Value, function: &str) -> &'a Value {
    let mut rows = list(&report["functions"]).iter();
    rows.find(|row| row["name"] == function).unwrap()
}
