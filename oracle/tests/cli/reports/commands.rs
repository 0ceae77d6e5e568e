//! What a report hands its reader to run: each cause's commands, and its shrunk scenario.

use std::fs::{self, File};

use asheron_formats::{Case, Library, Source};
use rayon::prelude::*;
use serde_json::Value;

use super::list;
use crate::support::*;

/// Two share their frames, and one shows only a frame after it acts.
const BUGS: &str =
    "ace-sled-friction,ace-sled-no-gravity,ace-missile-keeps-aligning,ace-max-quantum";
const SCENARIOS: [&str; 3] = ["slope-08", "missile-03", "hitch-03"];

/// The trace of a port with [`BUGS`], which as most does not report its `state` bits.
fn port(case: &Case) -> String {
    let mut states = play(case, BUGS.parse().unwrap());
    states.iter_mut().for_each(|it| it.state = None);
    states_trace(case, &states)
}

fn causes(sandbox: &Sandbox) -> Vec<Value> {
    let report: Value = serde_json::from_str(&sandbox.read("out/report.json")).unwrap();
    list(&report["builds"][0]["causes"]).to_vec()
}

/// Each is run from a folder that has nothing in it.
fn assert_commands_name_their_functions(causes: &[Value], bugs: usize) {
    assert_eq!(causes.len(), bugs);
    causes.par_iter().for_each(|cause| {
        assert_eq!(list(&cause["commands"]).len(), 2);
        for command in list(&cause["commands"]) {
            let words = shell_words::split(command.as_str().unwrap()).unwrap();
            let words = Vec::from_iter(words[1..].iter().map(String::as_str));
            let function = cause["suspects"][0]["function"].as_str().unwrap();
            (Sandbox::new().oracle(&words)).expect(1, &[&format!("Suspect  {function}")]);
        }
    });
}

fn assert_the_sleds_friction_is_drawn_alone(causes: &[Value]) {
    let is_it = |it: &&Value| it["suspects"][0]["quirk"] == "ace-sled-friction";
    let picture = &causes.iter().find(is_it).unwrap()["exhibit"];
    assert_eq!(picture["other_bugs"], "`ace-sled-no-gravity`");
    let [key, start] = ["key_frame", "start"].map(|it| picture[it].as_u64().unwrap() as usize);
    let fields = picture["frames"][key - start]["differences"].to_string();
    assert!(fields.contains("m_velocityVector") && !fields.contains("m_acceleration"));
    assert_eq!(picture["parts_at"], key);
}

#[test]
fn of_a_report_that_is_made_in_another_folder() {
    let (theirs, ours) = (Sandbox::new(), Sandbox::new());
    for case in SCENARIOS.map(case) {
        theirs.write(
            &format!("t/{}.trace.jsonl", case.scenario.name),
            port(&case),
        );
    }
    ours.write("result.json", theirs.diff(&["t"], 1).to_string());
    ours.assemble(&[("ours", "result.json")], None);
    let causes = causes(&ours);
    assert_commands_name_their_functions(&causes, 4);
    assert_the_sleds_friction_is_drawn_alone(&causes);

    for cause in &causes {
        let shrunk = cause["exhibit"]["shrunk"]["json"].as_str().unwrap();
        let path = ours
            .write("small.scenario.json", shrunk)
            .path("small.scenario.json");
        let small = Library::default().load(&Source::Disk(path)).unwrap();
        assert!(small.scenario.frames.len() < 5);
        ours.write("small.trace.jsonl", port(&small));
        // It goes on failing when all the other bugs are accepted.
        let own = cause["suspects"][0]["quirk"].as_str().unwrap();
        let diff = ["diff", "small.trace.jsonl", "--no-blame"];
        ours.oracle(&diff).expect(1, &[]);
        let others = format!("{BUGS},-{own}");
        (ours.oracle(&[&diff[..], &["--allow", &others]].concat())).expect(1, &[]);
    }

    // On another machine, the reader's own folder is the best that there is.
    fs::remove_dir_all(theirs.path("")).unwrap();
    let report = ours.assemble(&[("ours", "result.json")], None);
    assert!(!report.builds[0].causes[0].commands[0].contains(" -C "));
}

#[test]
fn of_a_report_on_standard_input() {
    let sandbox = Sandbox::new();
    let mut own = case("hitch-03");
    own.scenario.name = "mine".to_owned();
    sandbox.write_case(&own);
    sandbox.write("piped", port(&own));
    let piped = File::open(sandbox.path("piped")).unwrap();
    (sandbox.oracle_reading(piped, &["diff", "-", "--report", "out"])).expect(1, &[]);
    assert_commands_name_their_functions(&causes(&sandbox), 1);
}

#[test]
fn a_folder_that_is_gone_is_an_error() {
    let run = Sandbox::new().oracle(&["explain", "kerb-01", "-C", "gone"]);
    run.expect(2, &["gone", "-C needs a folder"]);
}
