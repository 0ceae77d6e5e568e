//! From the script to the verdicts, for clients of each reading.

use asheron_physics::formulas::get_jump_height;
use asheron_recorder::{Depth, Finding, Verdict};

use crate::support::*;

fn record(session: &Session, build: Build) -> Log {
    Log::record(session, build, Depth::Roundings, &[])
}

fn findings(log: &Log) -> [Finding; 3] {
    log.read().roundings.unwrap().findings()
}

fn verdicts(log: &Log) -> [Verdict; 3] {
    findings(log).map(|it| it.verdict)
}

/// How many ticks or jumps were weighed.
fn weighed(finding: &Finding) -> usize {
    let it = &finding.evidence;
    it.only_f64 + it.only_f32 + it.both + it.neither
}

fn backstep(starting_frame: bool, product: bool, frame_number: bool) -> Session {
    faithful("keys-backstep").animated(Rounds {
        starting_frame,
        product,
        frame_number,
    })
}

/// Thirty jumps of different charges, at the scenario's load and skill, by a client with this constant.
fn jumps(constant: f64) -> Session {
    let mut session = faithful("keys-standing-jump");
    let mut frames = session.frames.iter();
    let jump = frames.find(|calls| calls.iter().any(|it| it.function.address == JUMP_HEIGHT));
    let jump = jump.unwrap().clone();
    let charged = |step: u8| {
        let (mut calls, power) = (jump.clone(), 0.3 + f32::from(step) / 47.0);
        let speed = (get_jump_height(0.0, 150, power, 1.0) * constant).sqrt() as f32;
        for call in &mut calls {
            match call.function.address {
                JUMP_HEIGHT => call.before["power"] = power.into(),
                SET_LOCAL_VELOCITY => call.before["new_velocity"][2] = speed.into(),
                _ => {}
            }
        }
        calls
    };
    session.frames = (0..30).map(charged).collect();
    session
}

#[test]
fn a_backward_walk_bears_out_the_clients_reading_of_each_rounding() {
    let verdict = |rounds| if rounds { Verdict::F32 } else { Verdict::F64 };
    for (start, product) in [(false, false), (false, true), (true, false), (true, true)] {
        let session = backstep(start, product, false);
        for build in BUILDS {
            let log = record(&session, build);
            assert_eq!(
                verdicts(&log),
                [verdict(start), verdict(product), Verdict::Unsettled]
            );
            // Another creature's animation plays too, and is not counted.
            assert_eq!(weighed(&findings(&log)[1]), session.frames.len());
            assert_eq!(log.read().notes().len(), 1);
        }
    }
}

#[test]
fn jumps_bear_out_the_clients_constant() {
    let readings = [
        (19.6, Verdict::F64),
        (19.6_f32.into(), Verdict::F32),
        (19.62, Verdict::Neither),
    ];
    for (constant, verdict) in readings {
        let session = jumps(constant);
        for build in BUILDS {
            let [.., jump] = findings(&record(&session, build));
            assert_eq!((jump.verdict, weighed(&jump)), (verdict, 30));
        }
    }
}

#[test]
fn a_jump_of_physics_fits_and_a_fall_from_a_ledge_is_no_jump() {
    for (name, count) in [("keys-running-jump", 1), ("keys-ledge", 0)] {
        let log = record(&faithful(name), BUILDS[0]);
        assert!(log.text.contains("\n#oracle rise"));
        let [.., jump] = findings(&log);
        assert_eq!((weighed(&jump), jump.evidence.neither), (count, 0));
    }
}

#[test]
fn a_forward_walk_leaves_the_starting_frame_open_and_says_what_to_do() {
    let session = faithful("keys-walk-and-run").animated(Rounds::default());
    let [start, product, _] = findings(&record(&session, BUILDS[0]));
    assert_eq!(
        [start.verdict, product.verdict],
        [Verdict::Unsettled, Verdict::F64]
    );
    assert!(start.to_string().contains("walk backwards"));
}

#[test]
fn a_log_that_no_one_reading_gives_fits_neither() {
    let mut log = record(&backstep(false, false, true), BUILDS[0]);
    let [start, product, _] = findings(&log);
    assert_eq!([start.verdict, product.verdict], [Verdict::Neither; 2]);
    let line = product.evidence.first_line_of_neither.unwrap();
    assert!(
        log.text
            .lines()
            .nth(line - 1)
            .unwrap()
            .starts_with("#oracle play ")
    );
    assert!(product.to_string().contains("fits neither reading"));

    let runs = [false, true].map(|start| record(&backstep(start, false, false), BUILDS[0]).text);
    log.text = runs.concat();
    assert_eq!(verdicts(&log)[..2], [Verdict::Neither, Verdict::F64]);
}

#[test]
fn damage_drops_a_tick_and_changes_no_verdict() {
    let session = backstep(true, false, false);
    let mut log = record(&session, BUILDS[1]);
    let (text, whole) = (log.text.clone(), verdicts(&log));
    let advance = text.find("\n#oracle advance").unwrap();
    for tag in ["play ", "advance", "played"] {
        let from = text[..advance].rfind("\n#oracle play ").unwrap();
        let start = from + text[from..].find(&format!("\n#oracle {tag}")).unwrap();
        let [words, end] =
            ["\r\n#end", "\r\n\r\n"].map(|it| start + text[start..].find(it).unwrap());
        // The whole record, its last word, part of that, and its end.
        for (from, to) in [
            (start, end),
            (words - 9, words),
            (words - 3, words),
            (words, end),
        ] {
            log.text = [&text[..from], &text[to..]].concat();
            assert_eq!(verdicts(&log), whole);
            assert_eq!(weighed(&findings(&log)[1]), session.frames.len() - 1);
            assert!(log.read().notes()[1].starts_with("dropped"));
        }
    }
}

#[test]
fn a_log_cut_off_anywhere_keeps_its_whole_ticks() {
    let mut log = record(&backstep(false, true, false), BUILDS[0]);
    let text = log.text.clone();
    let after = |tick| {
        let start = text.match_indices("\n#oracle played").nth(tick).unwrap().0;
        start + text[start..].find("#end").unwrap() + "#end".len()
    };
    let whole = after(5);
    for end in (after(4)..whole).step_by(7).chain([whole - 1, whole]) {
        log.text = text[..end].to_owned();
        let [_, product, _] = findings(&log);
        assert_eq!(weighed(&product), if end < whole { 5 } else { 6 });
        assert_eq!(product.verdict, Verdict::F32);
        assert!(log.read().notes()[0].contains("cut off"));
    }
}
