//! A pass means that it was checked: skips, missing fields and files that were passed over.

use serde_json::json;

use crate::support::*;

const VECTORS: &str = "vectors/CSphere.slide_sphere.0x00536F40.jsonl.gz";

pub fn withholding(faults: &str, command: &str) -> String {
    format!("{} {faults} oracle {command}", example("withhold"))
}

/// Runs a verb on a live build with these faults.
fn live(sandbox: &Sandbox, faults: &str, words: &str) -> Run {
    let build = withholding(faults, "serve");
    sandbox.oracle(&Vec::from_iter(words.split(' ').chain(["--live", &build])))
}

#[track_caller]
fn assert_incomplete(run: Run, phrases: &[&str]) -> Run {
    let run = run.expect(2, &[]);
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!(said.to_lowercase().contains("incomplete"), "{said}");
    assert!(phrases.iter().all(|it| said.contains(it)), "{said}");
    assert!(!said.contains('✓'), "{said}");
    run
}

#[test]
fn skips_are_incomplete_in_every_format_until_they_are_accepted() {
    let sandbox = Sandbox::new();
    let diff = |more: &str| live(&sandbox, "decline=7", &format!("diff kerb-01{more}"));
    assert_incomplete(diff(""), &["41 skips", "swimming"]);
    assert_incomplete(diff(" --format markdown"), &["41 skips", "swimming"]);
    assert_incomplete(diff(" --format junit"), &["<error", "swimming"]);
    let saved = assert_incomplete(diff(" --format json"), &["\"skipped\": 41"]);
    sandbox.write("r.json", saved.stdout);
    assert_incomplete(
        sandbox.oracle(&["report", "r.json", "-oout"]),
        &["swimming"],
    );
    assert!(sandbox.read("out/index.html").contains("Incomplete. "));

    let allowed = ["41 skips, which --allow-skips accepts"];
    diff(" --allow-skips").expect(0, &allowed);
    (sandbox.oracle(&["report", "r.json", "-oout", "--allow-skips"])).expect(0, &allowed);
    diff(" --baseline r.json").expect(0, &["41 skips, which the baseline accepts"]);
    diff(" kerb-02 --baseline r.json").expect(1, &["kerb-02  new skip"]);
    live(&sandbox, "decline=6", "diff kerb-01 --baseline r.json").expect(1, &["new skip: frame 6"]);
    live(&sandbox, "decline=0", "diff kerb-01 --allow-skips").expect(2, &["nothing was checked"]);

    let wrong = withholding("decline=40", "serve --quirk holtburger-no-step-up");
    sandbox.diff(&["kerb-01", "--no-blame", "--live", &wrong], 1);
}

#[test]
fn a_hunt_and_an_adapters_check_follow_the_same_rule() {
    let hunt = "hunt divergence --cases 12 -j1";
    let first = live(
        &Sandbox::new(),
        "decline=60",
        &format!("{hunt} --format json"),
    );
    let sandbox = Sandbox::new();
    sandbox.write("h.json", assert_incomplete(first, &["swimming"]).stdout);
    assert_incomplete(
        sandbox.oracle(&["report", "h.json", "-oout"]),
        &["swimming"],
    );
    live(&sandbox, "decline=60", &format!("{hunt} -oa --allow-skips"))
        .expect(0, &["--allow-skips"]);
    live(
        &sandbox,
        "decline=60",
        &format!("{hunt} -ob --baseline h.json"),
    )
    .expect(0, &["baseline accepts"]);

    let build = withholding("decline=30", "serve");
    let run = sandbox.oracle(&["adapter", "check", &build]).expect(2, &[]);
    assert!(run.stdout.contains("? incomplete"), "{}", run.stdout);
    (sandbox.oracle(&["adapter", "check", &build, "--allow-skips"])).expect(0, &["skipped"]);
}

#[test]
fn what_a_build_does_not_offer_narrows_the_question() {
    let sandbox = Sandbox::new();
    sandbox.write("v.jsonl", bundled(VECTORS));
    let both = "diff kerb-01 v.jsonl";
    let unoffered = ["✓ all 48 are exact; not asked: ", "vectors that the build"];
    live(&sandbox, "drop=supports", both).expect(0, &unoffered);
    (sandbox.oracle(&["diff", "kerb-01", "v.jsonl", "--build", "oracle run {}"]))
        .expect(0, &unoffered);
    assert_incomplete(live(&sandbox, "decline=50", both), &["slide_sphere"]);

    let narrowed = ["only these layers: object", "not asked: 43 frames"];
    live(&sandbox, "decline=5+layers=object", "diff kerb-01").expect(0, &narrowed);
    let own = "decline=5+layers=shapes,transition,object";
    assert_incomplete(live(&sandbox, own, "diff kerb-01"), &["43 skips"]);

    let begun = "decline=5+layers=transition,object";
    assert_incomplete(live(&sandbox, begun, "diff kerb-01"), &["43 skips"]);
    let offered = live(&sandbox, "decline=50+layers=shapes", both);
    assert_incomplete(offered, &["slide_sphere"]);
    let of_an_object = bundled("vectors/CPhysicsObj.calc_acceleration.jsonl.gz");
    sandbox.write("o.jsonl", of_an_object);
    live(&sandbox, "decline=50+layers=object", "diff o.jsonl").expect(0, &["not asked"]);

    let flags =
        "diff kerb-01 --free-run --tolerance time=1 --function step_up --allow ace-max-quantum";
    let said = [
        "allowing ace-max",
        "time=1",
        "only what calls",
        "running free",
    ];
    live(
        &sandbox,
        "none",
        &flags.replace("step_up", "CTransition::step_up"),
    )
    .expect(0, &said);
}

#[test]
fn a_misspelt_key_is_an_error_wherever_it_comes_from() {
    let sandbox = Sandbox::new();
    for (known, written) in [
        ("m_position", "position"),
        ("origin", "Origin"),
        ("origin", "orgin"),
        ("objcell_id", "cell"),
        ("m_velocityVector", "m_velocity"),
        ("m_velocityVector", "velocity"),
        ("transient_state", "transientState"),
        ("calls", "Calls"),
    ] {
        let fault = format!("rename={known},{written}");
        let said = format!("{written:?} is unknown and {known:?} is absent");
        live(&sandbox, &fault, "diff kerb-01").expect(2, &[&said]);
        let command = withholding(&fault, "run {}");
        (sandbox.oracle(&["diff", "kerb-01", "--build", &command])).expect(2, &[&said]);
        let mut trace = reference_trace("kerb-01");
        trace[0]["source"] = "build".into();
        let trace = join_lines(&trace).replace(&format!("{known:?}"), &format!("{written:?}"));
        sandbox.write("t.trace.jsonl", trace);
        (sandbox.oracle(&["diff", "t.trace.jsonl"])).expect(2, &["t.trace.jsonl:2", &said]);
    }
    let unrelated = live(&sandbox, "rename=m_omegaVector,stamina", "diff kerb-01");
    unrelated.expect(
        0,
        &["Not compared: m_omegaVector", "only 11 of the 12 fields"],
    );

    let mut trace = build_trace("kerb-01");
    trace[0]["functions"] = json!(["CTransition.StepUp"]);
    (with_trace(&trace).oracle(&["diff", "."])).expect(2, &["\"CTransition::step_up\" is absent"]);
    sandbox.write("v.jsonl", bundled(VECTORS));
    live(&sandbox, "rename=return,Return", "diff v.jsonl").expect(2, &["\"return\" is absent"]);
}

#[test]
fn no_origin_is_no_pass() {
    let sandbox = Sandbox::new();
    for verb in [
        "diff kerb-01",
        "explain kerb-01",
        "hunt divergence --cases 2",
    ] {
        live(&sandbox, "drop=origin", &format!("{verb} --allow-skips")).expect(2, &["origin"]);
    }
}

#[test]
fn a_claimed_source_excuses_no_missing_origin() {
    for source in ["reference", "physics"] {
        let mut trace = build_trace("kerb-01");
        trace[0]["source"] = source.into();
        for record in &mut trace[17..] {
            record["state"]["m_position"]["origin"].take();
        }
        assert_incomplete(with_trace(&trace).oracle(&["diff", "."]), &["32 skips"]);
    }
}

#[test]
fn a_trace_behind_a_prefix_is_an_error() {
    let trace = join_lines(&build_trace("kerb-01"));
    let prefixed = String::from_iter(trace.lines().flat_map(|line| ["[info] ", line, "\n"]));
    let sandbox = Sandbox::new();
    sandbox.write("a/both.jsonl", format!("{trace}{prefixed}"));
    sandbox.write("b/plain.jsonl", trace);
    sandbox.write("b/other.log", prefixed);
    (sandbox.oracle(&["diff", "a"])).expect(2, &["both.jsonl:50", "prefix"]);
    (sandbox.oracle(&["diff", "b"])).expect(2, &["other.log:1", "prefix"]);
}

#[test]
fn a_field_that_comes_and_goes_leaves_skips() {
    let sandbox = Sandbox::new();
    sandbox.write("v.jsonl", bundled(VECTORS));
    for (field, words) in [
        ("quat", "diff kerb-01"),
        ("calls", "diff kerb-01"),
        ("return", "diff v.jsonl"),
        ("quat", "explain kerb-01"),
        ("quat", "shrink kerb-01 -osmall"),
    ] {
        let fault = format!("flicker={field}");
        assert_incomplete(
            live(&sandbox, &fault, words),
            &[&format!("leaves out {field}")],
        );
        live(&sandbox, &fault, &format!("{words} --allow-skips")).expect(0, &[]);
    }
    live(&sandbox, "drop=return", "diff v.jsonl").expect(0, &["return of CSphere::slide_sphere"]);

    let mut poorer = build_trace("ledge-01");
    for record in &mut poorer[1..] {
        record["state"]["cached_velocity"].take();
    }
    let sandbox = with_trace(&poorer);
    sandbox.diff(&["."], 0);
    sandbox.write("u.trace.jsonl", join_lines(&build_trace("kerb-01")));
    assert_incomplete(
        sandbox.oracle(&["diff", "."]),
        &["cached_velocity", "ledge-01"],
    );
}

#[test]
fn a_walk_reads_a_trace_by_any_usual_name_and_behind_a_log() {
    let trace = join_lines(&build_trace("kerb-01"));
    let logged = format!(
        "Starting\n{{\"level\":\"info\"}}\n{}Bye\n",
        trace.replacen('\n', "\n[tick]\n", 3)
    );
    let names = [
        "k.trace.json",
        "K.TRACE.TXT",
        "a.ndjson",
        "b.log",
        "c.json",
        "d.jsonl",
        "e.txt",
        "f.trace",
    ];
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(&format!("plain/{name}"), &trace);
        sandbox.write(&format!("logged/{name}"), &logged);
    }
    let result = sandbox.diff(&[".", "logged/b.log"], 0);
    assert_eq!(result["summary"]["exact"], 48 * (2 * names.len() + 1));
    assert_eq!(result["scope"]["narrowed"], json!([]));
}

#[test]
fn a_walk_says_what_it_left_out() {
    let sandbox = Sandbox::new();
    sandbox.write("out/k.trace.jsonl", join_lines(&build_trace("kerb-01")));
    for path in [
        "all/kerb-01",
        "all/kerb-02",
        "all/walk-01",
        "out/walk-01",
        "out/fall-01",
    ] {
        sandbox.write(
            &format!("{path}.scenario.json"),
            scenario(&path[4..]).to_string(),
        );
    }
    sandbox.write("out/k.csv", "1,2,3");
    let said = [
        "exact; 3 scenarios had no trace; 1 other file passed over",
        "k.csv",
        "kerb-02",
    ];
    (sandbox.oracle(&["diff", "out", "--scenarios", "all"])).expect(0, &said);
}
