//! The bundled `motion/1` cases with their calls, and what rounding does to an animation.

use std::sync::Arc;

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::Replay;
use asheron_formats::{Case, Contents, Library, Lines, Source, find_inputs, open_input};
use asheron_physics::probe::{Probe, functions};
use asheron_results::{Counts, Patch};
use asheron_scenario::Frame;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::*;

fn motion_cases() -> Vec<(Source, Arc<Case>)> {
    let read = |source: Source| match open_input(&source).unwrap() {
        Contents::Motion(reader) => {
            let case = reader.read(&source, &Library::default()).unwrap().case;
            Some((source, Arc::new(case)))
        }
        _ => None,
    };
    (find_inputs(&[], false)
        .into_par_iter()
        .flatten()
        .filter_map(read))
    .collect()
}

/// Unlike `==`, it tells −0 from 0.
fn is_identical(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(a), Value::Object(b)) => {
            let has = |(key, it)| b.get(key).is_some_and(|other| is_identical(it, other));
            a.len() == b.len() && a.iter().all(has)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_identical(a, b))
        }
        (Value::Number(a), Value::Number(b)) => {
            a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits)
        }
        _ => actual == expected,
    }
}

/// What is expected is read as plain JSON, so that no field can go unchecked.
#[test]
fn every_motion_case_agrees_in_every_field_return_and_call() {
    let cases = motion_cases();
    let check = |(source, case): &(Source, Arc<Case>)| {
        let played = Playback::of_patch(case, &Patch::RETAIL, true)
            .unwrap()
            .records;
        for (line, record) in Lines::new(source.open().unwrap()).skip(1).zip(&played) {
            let line: Value = line.unwrap().parse().unwrap();
            let actual = serde_json::to_string(record.motion.as_deref().unwrap()).unwrap();
            assert!(
                is_identical(&serde_json::from_str(&actual).unwrap(), &line["out"]),
                "{source}: expected {line}, got {actual}"
            );
        }
        played.len()
    };
    let lines: usize = cases.par_iter().map(check).sum();
    assert_eq!((cases.len(), lines), (168, 30_101));

    // The twins compute what the plain functions do.
    let mut probe = Probe::new().covering(functions());
    for (source, case) in cases.iter().step_by(9) {
        let play = || {
            format!(
                "{:?}",
                Playback::of_patch(case, &Patch::RETAIL, false)
                    .unwrap()
                    .records
            )
        };
        assert!(probe.run(play) == play(), "{source}");
        assert!(!probe.coverage().is_empty());
    }
}

/// The verdicts on a walk in frames of `dt`, whose frame number goes through `round` after each.
fn walk_with(dt: f64, round: fn(f64) -> f64, exact: bool) -> Counts {
    let given = case("keys-walk-and-run");
    let mut scenario = given.scenario.clone();
    scenario.frames.truncate(13);
    scenario.frames.resize(600, Frame::default());
    scenario.frames.iter_mut().for_each(|it| it.dt = dt);
    scenario.mover.scale = 0.3;
    let case = Arc::new(Case::new(scenario, given.world.clone()));
    let mut playback = Playback::of_patch(&case, &Patch::RETAIL, false).unwrap();
    let mut build = Replay::new(&case, &Patch::RETAIL).unwrap();
    for (frame, record) in case.scenario.frames.iter().zip(&mut playback.records) {
        build.play(frame).unwrap();
        record.state = build.state();
        build.with_stage(|stage| {
            let mut mover = stage.mover();
            let mut controls = mover.controls();
            let number = &mut controls.sequence().unwrap().frame_number;
            *number = round(*number);
        });
    }
    let options = Options {
        exact,
        ..Options::default()
    };
    playback.check(&options).unwrap().summary
}

#[test]
fn an_animation_that_drifts_as_32_bits_do_is_rounding_and_one_that_runs_fast_is_not() {
    let mut excused = 0;
    for dt in [1.0 / 144.0, 1.0 / 60.0, 1.0 / 30.0, 0.05, 0.07] {
        let narrowed = walk_with(dt, |it| f64::from(it as f32), false);
        assert_eq!(narrowed.diverged, 0, "in frames of {dt} s");
        excused += narrowed.rounding;
        assert_eq!(walk_with(dt, |it| f64::from(it as f32), true).rounding, 0);
        let fast = walk_with(
            dt,
            |it| it + f64::min(0.002, (1.0 - it.fract()) / 2.0),
            false,
        );
        assert_ne!(fast.diverged, 0, "in frames of {dt} s");
    }
    assert_ne!(excused, 0);
}
