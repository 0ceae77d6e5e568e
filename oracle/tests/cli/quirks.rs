//! The known bugs: what each does, and that each is named.

use std::fs;
use std::sync::LazyLock;

use asheron_formats::{Case, Library, World};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::Field;
use asheron_scenario::{Frame, State};
use serde_json::Value;

use crate::support::{ORACLE, Sandbox, bundled, core_case, core_cases, play, shared, states_trace};

static SOUND: LazyLock<Vec<Vec<State>>> = LazyLock::new(|| {
    core_cases()
        .iter()
        .map(|case| play(case, Quirks::NONE))
        .collect()
});

/// In every bit, the sign of a zero included.
fn are_identical(a: &State, b: &State) -> bool {
    Field::ALL
        .iter()
        .all(|field| field.read(a) == field.read(b))
}

fn first_difference(a: &[State], b: &[State]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| !are_identical(a, b))
}

#[test]
fn each_quirk_reproduces_its_row_of_the_reference() {
    let Some(table) = shared("reference/quirks.tsv") else {
        return;
    };
    let table = fs::read_to_string(table).unwrap();
    for row in table.lines().skip(1) {
        let columns: Vec<&str> = row.split('\t').collect();
        let quirk: Quirk = columns[0].parse().unwrap();
        let mut differing = 0;
        for (case, sound) in core_cases().iter().zip(&*SOUND) {
            let states = play(case, quirk.into());
            let first = first_difference(&states, sound);
            differing += usize::from(first.is_some());
            if case.scenario.name == columns[2] {
                assert_eq!(first, columns[3].parse().ok(), "{quirk}");
                let origin = states.last().unwrap().position.origin;
                assert_eq!(origin, serde_json::from_str(columns[4]).unwrap(), "{quirk}");
            }
        }
        assert_eq!(differing.to_string(), columns[1], "{quirk}");
    }
    assert_eq!(table.lines().count(), 33);
}

/// The traces of at most `most` core scenarios that the quirks change, as `report` gives the states.
fn changed_traces(quirks: Quirks, most: usize, report: fn(State) -> State) -> String {
    let mut traces = Vec::new();
    for (case, sound) in core_cases().iter().zip(&*SOUND) {
        let states: Vec<_> = play(case, quirks).into_iter().map(report).collect();
        if states.iter().copied().ne(sound.iter().copied().map(report)) {
            traces.push((case, states));
        }
    }
    let chosen = traces.iter().step_by(traces.len().div_ceil(most).max(1));
    chosen
        .map(|(case, states)| states_trace(case, states))
        .collect()
}

fn diff_text(traces: &str, flags: &[&str]) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("t.jsonl", traces);
    sandbox.diff(&[&["t.jsonl"], flags].concat(), 1)
}

fn named(result: &Value) -> Vec<&str> {
    let suspects = result["suspects"].as_array().unwrap().iter();
    suspects
        .map(|suspect| suspect["quirk"].as_str().unwrap_or("none"))
        .collect()
}

#[test]
fn each_quirk_that_a_scenario_shows_is_named_alone_from_its_states() {
    let mut unseen = Vec::new();
    for &quirk in Quirk::ALL {
        let traces = changed_traces(quirk.into(), 12, |state| state);
        if traces.is_empty() {
            unseen.push(quirk);
            continue;
        }
        let result = diff_text(&traces, &["--exact"]);
        assert_eq!(named(&result), [quirk.name()]);
        assert_eq!(
            result["causes"][0]["frames"], result["summary"]["diverged"],
            "{quirk}"
        );
    }
    unseen.retain(|&quirk| kept_finding(quirk).is_none());
    let shown_by_vectors = [Quirk::HoltburgerBackstep, Quirk::AceRunRate];
    assert_eq!(unseen, shown_by_vectors);
}

fn kept_finding(quirk: Quirk) -> Option<Case> {
    let library = Library::default();
    let source = library.bundled(&format!("divergence-{quirk}"))?;
    Some(library.load(&source).unwrap())
}

#[test]
fn each_quirk_is_named_on_its_kept_finding() {
    let mut named = 0;
    for &quirk in Quirk::ALL {
        if let Some(case) = kept_finding(quirk) {
            assert_is_named_on(&case, quirk);
            named += 1;
        }
    }
    assert!(named >= 29);
}

#[test]
fn three_quirks_at_once_are_all_named_and_leave_no_frame_unexplained() {
    let sets = [
        [
            "acdream-no-fsf",
            "ace-edge-slide-order",
            "holtburger-friction",
        ],
        [
            "acdream-landing-clamp",
            "acdream-no-cached-velocity",
            "holtburger-euler",
        ],
        [
            "acdream-part-id-256",
            "holtburger-accel-cap",
            "holtburger-slope",
        ],
    ];
    for mut names in sets {
        let quirks = names.iter().map(|name| name.parse::<Quirk>().unwrap());
        let traces = changed_traces(quirks.collect(), 226, |state| state);
        let result = diff_text(&traces, &["--exact"]);
        let mut found = named(&result);
        found.sort();
        names.sort();
        assert_eq!(found, names);
        assert_eq!(result["unexplained"], 0, "{names:?}");
    }
}

#[test]
fn positions_alone_name_a_quirk() {
    let origin_alone = |state: State| {
        let mut reported = State::default();
        reported.position.origin = state.position.origin;
        reported
    };
    for quirk in [
        Quirk::HoltburgerSlope,
        Quirk::HoltburgerFriction,
        Quirk::HoltburgerNoStepUp,
    ] {
        let result = diff_text(&changed_traces(quirk.into(), 30, origin_alone), &[]);
        assert_eq!(named(&result), [quirk.name()]);
        assert_eq!(result["causes"][0]["weak"], true);
    }
}

#[test]
fn colliding_ids_name_the_steps_that_they_evict() {
    let result = diff_text(
        &changed_traces(Quirk::AcdreamPartId256.into(), 3, |state| state),
        &[],
    );
    assert_eq!(named(&result), ["acdream-part-id-256"]);
    let evicted = serde_json::json!(["0x40F68220", "0xC0F68221"]);
    assert_eq!(result["suspects"][0]["missing_objects"], evicted);
}

#[test]
fn a_running_build_is_blamed_as_its_files_are() {
    let (quirk, sandbox) = ("ace-edge-slide-order", Sandbox::new());
    for name in ["ledge-02", "cliff-01", "walk-01"] {
        let case = core_case(name);
        let file = format!("in/{}", case.file_name());
        sandbox.write(&file, serde_json::to_vec(&case.self_contained()).unwrap());
        let trace = sandbox
            .oracle(&["run", &file, "--quirk", quirk])
            .expect(0, &[])
            .stdout;
        sandbox.write(&format!("out/{name}.trace.jsonl"), trace);
    }
    let of_files = sandbox.diff(&["out"], 1);
    assert_eq!(named(&of_files), [quirk]);
    for (flag, verb) in [("--live", "serve"), ("--build", "run {}")] {
        let command = format!("\"{ORACLE}\" {verb} --quirk {quirk}");
        let result = sandbox.diff(&["in", flag, &command], 1);
        assert_eq!(result["suspects"], of_files["suspects"]);
        assert_eq!(
            result["causes"][0]["frames"],
            of_files["causes"][0]["frames"]
        );
        sandbox.diff(&["in", flag, &command, "--allow", quirk], 0);
    }
}

#[test]
fn a_star_stands_for_all_the_quirks_of_a_port() {
    let sandbox = Sandbox::new();
    let ace = format!("\"{ORACLE}\" serve --quirk ace-*");
    let diff = |allowed, status| {
        sandbox.diff(&["ledge-02", "--live", &ace, "--allow", allowed], status);
    };
    diff("ace-*", 0);
    diff("ace-max-*", 1);
    let listed = sandbox.oracle(&["quirks", "ace-sled-*"]);
    let listed = listed.expect(0, &["ace-sled-no-gravity", "ace-sled-friction"]);
    assert!(!listed.stdout.contains("ace-max-quantum"));
    (sandbox.oracle(&["diff", "--allow", "gdl-*"])).expect(2, &["there is no quirk \"gdl-*\""]);
}

#[test]
fn an_allowed_quirk_that_the_build_has_lost_is_named_and_nothing_else_is_blamed() {
    let (sandbox, kept) = (Sandbox::new(), "ace-*,-ace-max-quantum");
    let ace = format!("\"{ORACLE}\" serve --no-calls --quirk {kept}");
    let result = sandbox.diff(&["hitch-02", "--live", &ace, "--allow", "ace-*"], 1);
    assert_eq!(result["unexplained"], 0);
    let [suspect] = &result["suspects"].as_array().unwrap()[..] else {
        panic!("{}", result["suspects"]);
    };
    let evidence = suspect["evidence"].as_str().unwrap();
    assert!(evidence.starts_with("`ace-max-quantum` is allowed, but"));
    assert_eq!(suspect["quirk"], Value::Null);
    sandbox.diff(&["hitch-02", "--live", &ace, "--allow", kept], 0);
}

#[test]
fn vectors_show_the_quirks_of_the_motion_code() {
    for (quirk, function) in [
        ("holtburger-backstep", "CMotionInterp.adjust_motion"),
        ("ace-run-rate", "MovementSystem.GetRunRate"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("v.jsonl", bundled(&format!("vectors/{function}.jsonl.gz")));
        let faulty = format!("\"{ORACLE}\" serve --quirk {quirk}");
        assert_eq!(
            named(&sandbox.diff(&["v.jsonl", "--live", &faulty], 1)),
            [quirk]
        );
        sandbox.diff(&["v.jsonl", "--live", &faulty, "--allow", quirk], 0);
        let sound = format!("\"{ORACLE}\" serve");
        sandbox.diff(&["v.jsonl", "--live", &sound, "--allow", quirk], 1);
    }
}

fn assert_is_named_on(case: &Case, quirk: Quirk) {
    let sandbox = Sandbox::new();
    sandbox.write(
        &case.file_name(),
        serde_json::to_vec(&case.self_contained()).unwrap(),
    );
    sandbox.write("t.jsonl", states_trace(case, &play(case, quirk.into())));
    assert_eq!(named(&sandbox.diff(&["t.jsonl"], 1)), [quirk.name()]);
}

fn moves_otherwise(case: &Case, quirk: Quirk) -> bool {
    let end = |quirks| play(case, quirks).last().unwrap().position.origin.unwrap();
    let (sound, faulty) = (end(Quirks::NONE), end(quirk.into()));
    sound.iter().zip(faulty).any(|(a, b)| (a - b).abs() > 0.01)
}

#[test]
fn a_random_run_shows_the_backup_that_the_support_test_overwrites() {
    let quirk = Quirk::AceCheckWalkableBackup;
    let random_run = |seed: u64| {
        let base = core_case(["incline-06", "parts-04", "jumble-09"][seed as usize % 3]);
        let (mut scenario, mut rng) = (base.scenario.clone(), fastrand::Rng::with_seed(seed));
        scenario.frames.truncate(rng.usize(..scenario.frames.len()));
        for _ in 0..12 {
            let heading = 360.0 * rng.f32();
            let mut stride = Frame::walking(1.0 / 30.0, [0.0, 1.0 + 6.0 * rng.f32(), 0.0]);
            stride.set_heading = Some(heading);
            scenario.frames.extend([stride; 6]);
        }
        Case::new(scenario, base.world.clone())
    };
    let showing = (0..3000)
        .map(random_run)
        .find(|case| moves_otherwise(case, quirk));
    assert_is_named_on(&showing.unwrap(), quirk);
}

#[test]
fn an_arch_that_overhangs_a_border_shows_the_cells_that_are_left_out() {
    let quirk = Quirk::AceCellBlockOneLandblock;
    let (border, arch) = (core_case("border-05"), core_case("parts-01"));
    let mut world = border.world.file.clone();
    world.gfxobjs.clone_from(&arch.world.file.gfxobjs);
    let mut setup = arch
        .world
        .file
        .setups
        .iter()
        .find(|s| s.id == arch.scenario.objects[0].setup);
    let mut setup = setup.take().unwrap().clone();
    setup.id.0 = 0x0200_FFFF;
    world.setups.push(setup.clone());
    let world = World::new(world).unwrap();
    // The arch stands where the creature did, just over the border, at one heading after another.
    let turned = |step: u8| {
        let mut scenario = border.scenario.clone();
        let object = &mut scenario.objects[0];
        let (sin, cos) = (f32::from(step) * 0.1).sin_cos();
        object.position.quat = [cos, 0.0, 0.0, sin];
        *object = asheron_scenario::Object {
            id: object.id,
            setup: setup.id,
            position: object.position,
            scale: 3.0,
            ..arch.scenario.objects[0]
        };
        Case::new(scenario, world.clone())
    };
    let showing = (0..32)
        .map(turned)
        .find(|case| moves_otherwise(case, quirk));
    assert_is_named_on(&showing.unwrap(), quirk);
}
