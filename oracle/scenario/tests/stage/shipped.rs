//! The code that a port ships, which the oracle never runs. A build of the whole workspace has
//! probes, and takes the shortcuts only when asked to.

use std::io::{BufRead, BufReader};

use asheron_physics::with_shortcuts;
use asheron_scenario::State;
use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};

use crate::stage;

#[derive(Deserialize)]
struct Line {
    state: State,
}

/// For comparing, since `==` would take −0 for 0.
fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

#[test]
fn every_retail_tick_is_reproduced_to_the_bit() {
    let recorded = |it: &State| text(&(it.position.origin, it.velocity, it.cached_velocity));
    let mut ticks = 0;
    for (path, bytes) in asheron_corpus::files() {
        let Some(stem) = path.to_str().unwrap().strip_suffix(".trace.jsonl") else {
            continue;
        };
        let (mut stage, scenario) = with_shortcuts(|| stage(stem));
        for (frame, line) in scenario.frames.iter().zip(bytes.lines().skip(1)) {
            let line: Line = serde_json::from_str(&line.unwrap()).unwrap();
            with_shortcuts(|| stage.play(frame)).unwrap();
            assert_eq!(recorded(&stage.state()), recorded(&line.state), "{stem}");
            ticks += 1;
        }
    }
    assert_eq!(ticks, 27);
}

#[test]
fn every_reference_state_is_reproduced_to_the_bit() {
    let mut traces = 0;
    for (path, bytes) in asheron_corpus::files() {
        let Some(stem) = path.to_str().unwrap().strip_suffix(".trace.jsonl.gz") else {
            continue;
        };
        let (mut stage, scenario) = with_shortcuts(|| stage(stem));
        let mut lines = BufReader::new(GzDecoder::new(bytes)).lines().skip(1);
        for (index, frame) in scenario.frames.iter().enumerate() {
            let line: Line = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
            with_shortcuts(|| stage.play(frame)).unwrap();
            let mut state = stage.state();
            // Only some traces record the state bits.
            state.state = line.state.state.and(state.state);
            assert_eq!(text(&state), text(&line.state), "{stem}, frame {index}");
        }
        traces += 1;
    }
    assert!(traces >= 321);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    assert_laps_stop_allocating(&[
        "scenarios/crowd-walk-01",
        "scenarios/stairs-continuous-04",
        "scenarios/room-01",
        "scenarios/building-01",
    ]);
}

#[test]
fn a_frame_driven_by_keys_allocates_nothing_even_for_its_commands() {
    assert_laps_stop_allocating(&[
        "keys/keys-walk-and-run",
        "keys/keys-three-keys",
        "keys/keys-running-jump",
        "keys/keys-long-jump",
        "keys/keys-stances",
        "keys/keys-wall",
    ]);
}

fn assert_laps_stop_allocating(names: &[&str]) {
    for name in names {
        let (mut stage, scenario) = with_shortcuts(|| stage(name));
        let mut start = stage.state();
        let mut lap = || {
            start.update_time = Some(stage.world().time());
            stage.set_state(&start);
            allocation_counter::measure(|| {
                scenario
                    .frames
                    .iter()
                    .for_each(|frame| with_shortcuts(|| stage.play(frame)).unwrap());
            })
        };
        // The first laps grow the lists that the later ones reuse.
        assert!(lap().count_total > 0, "{name}");
        lap();
        assert_eq!(lap().count_total, 0, "{name}");
    }
}
