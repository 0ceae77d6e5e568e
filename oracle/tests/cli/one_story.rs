//! Every command that is printed for a cause keeps to that cause.

use asheron_engine::compare::Playback;
use asheron_physics::probe::{Alteration, SiteKind};
use asheron_results::{Patch, find_functions};
use rayon::prelude::*;
use serde_json::Value;

use crate::support::*;

const BUGS: &str = "holtburger-no-step-up,holtburger-slope,acdream-no-fsf,ace-max-quantum";
const SCENARIOS: [&str; 5] = ["kerb-01", "slope-03", "wedge-02", "hitch-02", "walk-01"];
const LONE_FRAME: &str = "One frame proves little";

/// It holds `traces/`, from a build with [`BUGS`].
fn with_traces() -> Sandbox {
    let sandbox = Sandbox::new();
    for case in SCENARIOS.map(core_case) {
        let trace = states_trace(case, &play(case, BUGS.parse().unwrap()));
        sandbox.write(&format!("traces/{}.trace.jsonl", case.scenario.name), trace);
    }
    sandbox
}

impl Sandbox {
    /// The JSON of a command that must find a divergence.
    #[track_caller]
    fn found(&self, arguments: &[&str]) -> Value {
        let run = self.oracle(&[arguments, &["--format", "json"]].concat());
        serde_json::from_str(&run.expect(1, &[]).stdout).unwrap()
    }

    #[track_caller]
    fn found_by(&self, command: &Value) -> Value {
        let words = shell_words::split(command.as_str().unwrap()).unwrap();
        self.found(&Vec::from_iter(words[1..].iter().map(String::as_str)))
    }
}

/// Runs `diff`, then each cause's commands, and gives the causes.
pub fn assert_one_story(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let diff = [&["diff", "--all", "--report", "out"], arguments].concat();
    let terminal = sandbox.oracle(&diff).expect(1, &[]).stdout;
    let report: Value = serde_json::from_str(&sandbox.read("out/report.json")).unwrap();
    let causes = report["builds"][0]["causes"].as_array().unwrap();
    let first = causes[0]["commands"][0].as_str().unwrap();
    assert!(sandbox.read("out/report.md").contains(first), "{first}");

    causes.par_iter().for_each(|cause| {
        let (suspect, commands) = (&cause["suspects"][0], &cause["commands"]);
        // The terminal is in the run's folder already.
        let from_here = commands[0].as_str().unwrap().split(" -C ").next();
        assert!(terminal.contains(from_here.unwrap()), "{commands}");
        let (told, shrunk) = (
            sandbox.found_by(&commands[0]),
            sandbox.found_by(&commands[1]),
        );
        for named in [&told["parting"]["suspects"][0], &shrunk["suspect"]] {
            for key in ["function", "address", "patch"] {
                assert_eq!(named[key], suspect[key], "{commands}");
            }
            if suspect["reproduces"] == true {
                assert_eq!(named["reproduces"], true, "{commands}");
            }
        }

        // The files show it by themselves, and with a known bug allowed they agree.
        let last = shrunk["divergence"]["frame"].to_string();
        let again = [
            "explain",
            shrunk["actual"].as_str().unwrap(),
            "--frame",
            &last,
        ];
        let again = |more: &[&str]| sandbox.oracle(&[&again[..], more].concat());
        let mut accusation = vec!["--suspect", suspect["address"].as_str().unwrap()];
        accusation.extend(
            suspect["patch"]
                .as_str()
                .iter()
                .flat_map(|&it| ["--patch", it]),
        );
        if suspect["reproduces"] == true {
            again(&accusation).expect(1, &["gives your state in this frame"]);
            if suspect["patch"] == suspect["quirk"] {
                again(&["--allow", accusation[3]]).expect(0, &[]);
            }
        }
    });
    causes.clone()
}

#[track_caller]
fn assert_names_each_bug(causes: &[Value]) {
    for bug in BUGS.split(',') {
        let mut firsts = causes.iter().map(|cause| &cause["suspects"][0]);
        let first = firsts.find(|first| first["quirk"] == bug).expect(bug);
        assert_eq!(first["reproduces"], true, "{bug}");
    }
}

#[test]
fn from_traces() {
    assert_names_each_bug(&assert_one_story(&with_traces(), &["traces"]));
}

#[test]
#[ignore = "slow: a shrink for each cause, live"]
fn from_a_live_build() {
    let live = format!("\"{ORACLE}\" serve --no-calls --quirk {BUGS}");
    let arguments = [&SCENARIOS[..], &["--live", &live]].concat();
    let causes = assert_one_story(&Sandbox::new(), &arguments);
    assert_names_each_bug(&causes);
    for cause in causes {
        let shrunk = cause["exhibit"]["shrunk"]["summary"].to_string();
        assert!(shrunk.contains("Your build has played it"), "{shrunk}");
    }
}

#[test]
#[ignore = "slow: a shrink for each cause"]
fn with_bugs_that_share_their_frames() {
    let live =
        format!("\"{ORACLE}\" serve --no-calls --quirk ace-sled-friction,ace-sled-no-gravity");
    let causes = assert_one_story(&Sandbox::new(), &["slope-08", "--live", &live]);
    let firsts = || causes.iter().map(|cause| &cause["suspects"][0]);
    assert!(firsts().all(|it| it["reproduces"] == true));
    assert!(firsts().any(|it| it["patch"].as_str().unwrap().contains(',')));
}

#[test]
fn without_the_catalogue() {
    let causes = assert_one_story(&with_traces(), &["traces/kerb-01.trace.jsonl", "--blind"]);
    for cause in &causes {
        let mut suspects = cause["suspects"].as_array().unwrap().iter();
        assert!(suspects.all(|it| it["quirk"].is_null()), "{cause}");
        assert!(cause["commands"][0].as_str().unwrap().contains("--blind"));
    }
}

#[test]
fn a_suspect_is_named_and_never_flattered() {
    let (sandbox, trace) = (Sandbox::new(), "t.trace.jsonl");
    let step_up = find_functions("CTransition::step_up").unwrap()[0];
    let mut sites = step_up.sites().iter();
    let body = sites
        .find(|it| matches!(it.kind, SiteKind::Body(_)))
        .unwrap();
    let [fails, succeeds] = [0.0, 1.0].map(|it| Patch::from(body.always(Alteration::Set(it))));
    let case = case("kerb-01").into();
    let states = Playback::of_patch(&case, &fails, false).unwrap().states();
    sandbox.write(trace, states_trace(&case, &states));
    let (fails, succeeds) = (fails.spelling(), succeeds.spelling());
    let cases: [(&[&str], _, _); 5] = [
        (
            &["--patch", &fails],
            step_up.name,
            "gives your state in this frame",
        ),
        (
            &["--patch", &succeeds],
            step_up.name,
            "not as your build does",
        ),
        (
            &["--suspect", "step_up", "--patch", "ace-max-quantum"],
            step_up.name,
            "as retail does",
        ),
        (
            &["--suspect", "step_up"],
            step_up.name,
            "No change to it was found",
        ),
        (
            &["--suspect", "the input"],
            "the input",
            "outside `physics`",
        ),
    ];
    for (options, name, phrase) in cases {
        for verb in [&["explain", trace][..], &["shrink", trace, "-o", "cases"]] {
            let run = sandbox.oracle(&[verb, options].concat());
            let text = run.expect(1, &[&format!("Suspect  {name}"), phrase]).stdout;
            assert!(
                !text.contains(LONE_FRAME) && !text.contains("input  0x"),
                "{text}"
            );
            let stands_in = text.contains("Decision")
                || text.contains("Then ◀")
                || text.contains("which reproduces");
            assert_eq!(stands_in, options[1] == fails, "{text}");
        }
    }
}

#[test]
fn a_lone_frame_is_said_to_prove_little() {
    let (sandbox, trace) = (with_traces(), "traces/kerb-01.trace.jsonl");
    for verb in [&["explain", trace][..], &["shrink", trace, "-o", "cases"]] {
        sandbox
            .oracle(verb)
            .expect(1, &[LONE_FRAME, "`oracle diff` on all your traces"]);
    }
}

#[test]
fn a_patch_or_suspect_that_names_nothing_is_an_error() {
    let sandbox = with_traces();
    let cases = [
        (
            "--patch",
            "0x0050B3D0:logic-000000:flip",
            "run `oracle diff` again",
        ),
        ("--patch", BUGS, "name one with --suspect"),
        ("--suspect", "step_sideways", "not a retail function"),
        ("--suspect", "intersects_sphere", "several functions"),
    ];
    for (option, value, cause) in cases {
        let shrink = [
            "shrink",
            "traces/kerb-01.trace.jsonl",
            "-o",
            "cases",
            option,
            value,
        ];
        sandbox.oracle(&shrink).expect(2, &[cause]);
    }
    assert!(!sandbox.path("cases").exists());
}

#[test]
fn the_verdict_comes_before_blame_and_again_at_the_end() {
    let run = with_traces().oracle(&["diff", "traces/kerb-01.trace.jsonl"]);
    let lines: Vec<_> = run.stdout.lines().collect();
    assert_eq!(lines[0], "✗ 1 of 1 check diverged. Looking for the causes…");
    assert_eq!(lines.last(), Some(&"✗ 1 of 1 check diverged"));
    assert_eq!(run.stderr, "", "progress is only for a terminal");
}

#[test]
fn a_live_build_is_asked_about_new_cases_and_their_answers_count() {
    let build = "oracle serve --no-calls --quirk ace-max-quantum";
    let result = Sandbox::new().diff(&["hitch-02", "--live", build, "--blind"], 1);
    let cause = &result["causes"][0];
    assert_eq!(
        cause["suspects"][0]["function"],
        "CPhysicsObj::update_object"
    );
    let why = cause["why"].as_str().unwrap();
    assert!(why.contains("new cases that your build was asked"), "{why}");
    assert_eq!(cause["scenarios"], serde_json::json!(["hitch-02"]));
}
