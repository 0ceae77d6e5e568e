//! What `audit` says of each fault, in every row.

mod port;

use asheron_analysis::audit::{Audit, Row, Verdict};
use asheron_physics::quirks::Quirk;
use port::audit_of;
use serde_json::{Value, json};

fn findings(audit: &Audit, is_wanted: impl Fn(&Row) -> bool) -> Value {
    let rows = audit.rows.iter().filter(|row| is_wanted(row));
    rows.map(|row| (row.quantity, json!(row.build))).collect()
}

/// Each fault gives just these findings, with `null` for "could not be measured". All other rows
/// must agree with retail.
#[track_caller]
fn assert_matrix(matrix: &Value) {
    for (faults, expected) in matrix.as_object().unwrap() {
        assert_changes(faults, expected);
    }
}

#[track_caller]
fn assert_changes(faults: &str, expected: &Value) -> Audit {
    let audit = audit_of(faults).unwrap();
    let changed = findings(&audit, |row| row.differs || row.build.is_none());
    assert_eq!(changed, *expected, "{faults}");
    let verdict = match *expected == json!({}) {
        true => Verdict::Conforms,
        false => Verdict::Diverged,
    };
    assert_eq!(audit.verdict, verdict, "{faults}");
    audit
}

#[test]
fn retails_constants_are_measured_from_outside() {
    let constants = json!({
        "flight_speed": 10.0, "report_delay": 0.0,
        "gravity": 9.8, "integration": "second order", "terminal_speed": 50.0,
        "ground": "stands", "friction": 0.95,
        "longest_substep": 0.2, "longest_frame": 2.0, "hitch": "is dropped",
        "walking_speed": 3.0, "drift": 0.0, "strafing": 0.0,
        "walking_lag": 0.0, "turning_speed": 1.5,
        "step_down": 1.5, "walkable_slope": 48.38, "step_up": 0.6, "step_up_polygon": 0.45,
        "cliff": "stops",
    });
    assert_eq!(findings(&audit_of("").unwrap(), |_| true), constants);
}

#[test]
fn a_sound_build_conforms() {
    let sound = "decimals=6,digits=7,32-bit=1,32-bit=4 digits=7,main-loop,decimals=4,digits=6,32-bit=2 digits=6,main-loop decimals=4";
    for faults in sound.split(',') {
        assert_eq!(assert_changes(faults, &json!({})).tick_cap, None);
    }
}

#[test]
fn what_too_few_digits_cannot_decide_is_not_measured() {
    let cases = [
        ("decimals=3", 15),
        ("digits=5", 15),
        ("32-bit=3 main-loop decimals=3", 15),
        ("decimals=2", 0),
        ("decimals=0", 0),
    ];
    for (faults, measured) in cases {
        let audit = audit_of(faults).unwrap();
        assert_eq!(findings(&audit, |row| row.differs), json!({}), "{faults}");
        assert_eq!((audit.verdict, audit.tick_cap), (Verdict::Incomplete, None));
        let skipped = audit.rows.iter().filter(|row| row.unsupported);
        let reasons = skipped.filter_map(|row| row.skip_reason.as_ref());
        let blurred = reasons.filter(|it| it.starts_with("too few digits"));
        assert_eq!(audit.rows.len() - blurred.count(), measured, "{faults}");
    }
}

#[test]
fn faults_show_through_short_printing() {
    let capped = ["longest_substep", "longest_frame", "hitch"];
    let cases: [(&str, &[&str]); 7] = [
        ("fast=0.01", &["walking_speed"]),
        ("GRAVITY=-9.81", &["gravity"]),
        ("holtburger-euler", &["integration"]),
        ("holtburger-no-step-up", &["step_up", "step_up_polygon"]),
        ("drop=1/30", &capped),
        ("split=1/30", &capped),
        ("fixed=1/60", &capped),
    ];
    for printing in ["decimals=4", "digits=6", "decimals=3"] {
        for (fault, expected) in cases {
            let audit = audit_of(&format!("{fault} {printing}")).unwrap();
            let differing = audit.rows.iter().filter(|row| row.differs);
            let differing: Vec<_> = differing.map(|row| row.quantity).collect();
            assert_eq!(differing, expected, "{fault} {printing}");
            assert_eq!(audit.tick_cap.is_some(), expected == capped);
        }
    }
}

#[test]
fn each_quirk_changes_only_its_own_rows() {
    let changes = json!({
        "ace-max-quantum": {"longest_substep": 0.1},
        "acdream-bsp-sliding-normal": {"step_up_polygon": 0.002},
        "acdream-friction-threshold": {"friction": 0.0, "longest_substep": null, "walkable_slope": null},
        "holtburger-accel-cap": {"walking_lag": 0.36},
        "holtburger-euler": {"integration": "Euler, velocity first"},
        "holtburger-friction": {"friction": 0.5},
        "holtburger-no-edge-slide": {"cliff": "walks off"},
        "holtburger-no-huge-quantum": {"longest_frame": "no limit", "hitch": "is simulated"},
        "holtburger-no-step-down": {"step_down": 0.04, "walkable_slope": null, "step_up_polygon": null},
        "holtburger-no-step-up": {"step_up": 0.0, "step_up_polygon": 0.0},
        "holtburger-no-subdivision": {"longest_substep": "no limit"},
        "holtburger-no-terminal-velocity": {"terminal_speed": "none"},
        "holtburger-slope": {"walkable_slope": 60.0},
    });
    assert_matrix(&changes);
    // No experiment meets the others, which are tried all at once for speed.
    let names = Quirk::ALL.iter().map(|quirk| quirk.name());
    let others: Vec<_> = names.filter(|name| changes.get(name).is_none()).collect();
    assert_changes(&others.join(" "), &json!({}));
}

#[test]
fn a_small_error_shows_in_its_own_row() {
    assert_matrix(&json!({
        "fast=0.01": {"walking_speed": 3.03},
        "fast=0.002": {"walking_speed": 3.006},
        "fast=-0.0007": {"walking_speed": 2.998},
        "turn=0.001": {"turning_speed": 1.5015},
        "turn=-0.0002": {"turning_speed": 1.4997},
        "push=0.0004": {"drift": 0.01},
        "push=-0.00008": {"drift": 0.002},
        "veer=0.001": {"drift": 0.003},
        "left=1.001": {"strafing": 0.003},
        "GRAVITY=-9.802": {"gravity": 9.802},
        "MAX_VELOCITY=50.02": {"terminal_speed": 50.02},
        "MAX_QUANTUM=0.198": {"longest_substep": 0.198},
        "HUGE_QUANTUM=2.002": {"longest_frame": 2.002},
        "FLOOR_Z=0.6645": {"walkable_slope": 48.36},
        "friction=0.9502": {"friction": 0.9502},
        "step-up=0.002": {"step_up": 0.602, "step_up_polygon": 0.453},
        "step-down=1.498": {"step_down": 1.498},
    }));
}

#[test]
fn a_gross_error_falsifies_no_other_row() {
    assert_matrix(&json!({
        "fast=-0.5": {"walking_speed": 1.5},
        "fast=2 turn=-2": {"walking_speed": 9.0, "turning_speed": -1.5},
        "turn=-1": {"turning_speed": 0.0},
        "left=-1 right=-1": {"strafing": 6.0},
        "right=0": {"strafing": 3.0},
        "back=0.65": {"strafing": 1.05},
        "late": {"report_delay": 1.0},
        "late=3": {"report_delay": 3.0},
        "GRAVITY=0": {"gravity": 0.0, "integration": null},
        "GRAVITY=-20": {"gravity": 20.0},
        "MAX_VELOCITY=30": {"terminal_speed": 30.0},
        "FLOOR_Z=0.9": {"walkable_slope": 25.84},
        "FLOOR_Z=0.3": {"walkable_slope": 72.54},
        "friction=0": {"friction": 0.0, "longest_substep": null},
        "friction=1": {"friction": "does not skid", "longest_substep": null},
        "terrain=10": {"walkable_slope": "walks through the hill"},
        "terrain=10 late": {"report_delay": 1.0, "walkable_slope": "walks through the hill"},
        "no-objects": {"step_down": "falls through objects", "step_up": "walks through it",
            "step_up_polygon": "walks through it", "cliff": null},
        "step-down=0.3": {"step_down": 0.3, "step_up_polygon": null},
        "north=0.0004": {"flight_speed": 10.01, "drift": 0.01, "friction": null, "longest_substep": null},
    }));
}

#[test]
fn an_experiment_that_does_not_take_place_says_what_happened() {
    // The fault, the row that shows it, what that says, and how many rows can still be measured.
    let cases = [
        ("stuck", "walking_speed", "does not walk", 11),
        ("terrain=-500", "ground", "falls through the ground", 8),
        ("stuck-on-blocks", "step_down", "never reaches the edge", 16),
    ];
    for (fault, quantity, words, measured) in cases {
        let audit = audit_of(fault).unwrap();
        let differing = findings(&audit, |row| row.differs);
        assert_eq!(differing, json!({quantity: words}), "{fault}");
        let rows = audit.rows.iter().filter(|row| row.build.is_some());
        assert_eq!(rows.count(), measured, "{fault}");
        let cliff = audit.rows.iter().find(|row| row.quantity == "cliff");
        let reason = format!("could not be measured, because the mover {words}");
        assert_eq!(cliff.unwrap().skip_reason, Some(reason));
    }
    let audit = audit_of("terrain=-500 holtburger-no-terminal-velocity").unwrap();
    let both = json!({"terminal_speed": "none", "ground": "falls through the ground"});
    assert_eq!(findings(&audit, |row| row.differs), both);
    let frozen = findings(&audit_of("frozen").unwrap(), |row| row.build.is_some());
    assert_eq!(frozen, json!({"flight_speed": 0.0}));
}

#[test]
fn a_cap_on_ticks_is_found_and_the_rest_is_measured_beneath_it() {
    for (rate, cap) in [(60, 0.017), (30, 0.033), (20, 0.05), (10, 0.1)] {
        let dropped = json!({"longest_substep": cap, "longest_frame": cap, "hitch": cap});
        let split =
            json!({"longest_substep": cap, "longest_frame": "no limit", "hitch": "is simulated"});
        let ways = [
            ("drop", &dropped),
            ("split", &split),
            ("divide", &split),
            ("fixed", &split),
            ("MAX_QUANTUM", &json!({"longest_substep": cap})),
        ];
        for (way, expected) in ways {
            let audit = assert_changes(&format!("{way}=1/{rate}"), expected);
            assert_eq!(audit.tick_cap.unwrap().recip().round(), f64::from(rate));
        }
    }
}

#[test]
fn a_cap_is_found_among_other_faults() {
    let faults = json!({
        "main-loop": {},
        "digits=7": {},
        "friction=0": {"friction": 0.0},
        "late fast=0.01": {"report_delay": 1.0, "walking_speed": 3.03},
        "holtburger-euler holtburger-friction holtburger-accel-cap":
            {"integration": "Euler, velocity first", "friction": 0.5, "walking_lag": 0.348},
    });
    for (faults, expected) in faults.as_object().unwrap() {
        let mut expected = expected.clone();
        for quantity in ["longest_substep", "longest_frame", "hitch"] {
            expected[quantity] = json!(0.033);
        }
        assert_changes(&format!("drop=1/30 {faults}"), &expected);
    }
}

#[test]
fn what_a_build_declines_leaves_the_audit_incomplete() {
    let verdicts = [
        ("frames=1", Verdict::Incomplete),
        ("frames=70", Verdict::Incomplete),
        (
            "declines-objects holtburger-no-step-up",
            Verdict::Incomplete,
        ),
        ("declines-objects fast=0.01", Verdict::Diverged),
    ];
    for (faults, verdict) in verdicts {
        let audit = audit_of(faults).unwrap();
        assert_eq!(audit.verdict, verdict, "{faults}");
        let step_up = audit.rows.iter().find(|row| row.quantity == "step_up");
        assert!(step_up.unwrap().unsupported, "{faults}");
    }
}

#[test]
fn a_build_that_reports_no_origin_is_an_error() {
    let error = audit_of("no-origin").err().unwrap().to_string();
    assert!(error.contains("no \"m_position\""), "{error}");
}
