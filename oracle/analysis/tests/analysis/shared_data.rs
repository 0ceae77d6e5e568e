//! The known bugs, against the reference's figures and a real port.

use std::fs;

use asheron_formats::Library;
use asheron_physics::quirks::Quirk;
use asheron_results::Field;
use asheron_scenario::State;

use crate::support::*;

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
#[ignore = "slow: 32 quirks over 226 scenarios; needs ../shared"]
fn each_quirk_reproduces_its_row_of_the_reference() {
    let table = shared("reference/quirks.tsv");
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

#[test_with::path("../shared")]
#[test]
fn every_divergence_of_ace_is_put_down_to_a_quirk() {
    let (ace, library) = (shared("public/ace"), Library::default());
    let result = diverging(&ace, &library, &Options::default());
    assert_eq!(result["unexplained"], 0);
    assert!(!result["inputs"].to_string().contains("lost-object"));
    let causes = result["causes"].as_array().unwrap().iter();
    let quirks: Vec<&str> = causes
        .map(|cause| cause["suspects"][0]["quirk"].as_str().unwrap())
        .collect();
    assert!(
        quirks.iter().all(|quirk| quirk.starts_with("ace-")),
        "{quirks:?}"
    );
    let options = Options {
        allowed: quirks.join(",").parse().unwrap(),
        ..Options::default()
    };
    assert_eq!(
        conforming(&ace, &library, &options)["summary"]["skipped"],
        0
    );
}
