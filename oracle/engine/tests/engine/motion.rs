//! The bundled `motion/1` cases, with their calls.

use std::io::{BufRead, BufReader};

use asheron_engine::MotionCalls;
use asheron_physics::probe::{Probe, functions};
use asheron_scenario::{Geometry, MotionHeader, MotionLine, MotionStage, MotionTable};
use flate2::read::GzDecoder;
use rayon::prelude::*;
use serde_json::Value;

fn geometry() -> Geometry {
    let read = |(_, bytes)| serde_json::from_slice(bytes).unwrap();
    let tables: Vec<MotionTable> = asheron_corpus::motion_files("tables").map(read).collect();
    MotionStage::geometry(&tables).unwrap()
}

fn read(bytes: &[u8]) -> (MotionHeader, Vec<MotionLine<Value>>) {
    let mut lines = BufReader::new(GzDecoder::new(bytes)).lines();
    let header = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
    let lines = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    (header, lines.collect())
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
    let (geometry, cases): (_, Vec<_>) =
        (geometry(), asheron_corpus::motion_files("cases").collect());
    let check = |(_, bytes): &(_, &[u8])| {
        let (header, lines) = read(bytes);
        let mut stage = MotionStage::new(&geometry, &header);
        let mut calls = MotionCalls::default();
        for line in &lines {
            let played = stage.play(&line.input, &mut calls).unwrap();
            let actual = serde_json::to_string(&played).unwrap();
            let (name, tick, expected) = (&header.name, line.tick, &line.output);
            assert!(
                is_identical(&serde_json::from_str(&actual).unwrap(), expected),
                "{name}, tick {tick}: expected {expected}, got {actual}"
            );
        }
        lines.len()
    };
    let lines: usize = cases.par_iter().map(check).sum();
    assert_eq!((cases.len(), lines), (168, 30_101));
}

#[test]
fn the_twins_of_the_motion_layer_compute_what_its_plain_functions_do() {
    let (geometry, mut probe) = (geometry(), Probe::new().covering(functions()));
    for (_, bytes) in asheron_corpus::motion_files("cases").step_by(9) {
        let (header, lines) = read(bytes);
        let play = || {
            let mut stage = MotionStage::new(&geometry, &header);
            let step = |line: &MotionLine<_>| format!("{:?}", stage.play(&line.input, &mut ()));
            lines.iter().map(step).collect::<Vec<_>>()
        };
        assert_eq!(probe.run(play), play(), "{}", header.name);
        assert!(!probe.coverage().is_empty());
    }
}
