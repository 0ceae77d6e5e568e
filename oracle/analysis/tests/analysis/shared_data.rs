//! The known bugs, against the reference's figures and a real port.

use std::fs;

use asheron_formats::Library;
use asheron_physics::quirks::Quirk;
use asheron_results::{Field, find_functions};
use asheron_scenario::{Hex, State};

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

#[test]
#[ignore = "slow: blame on a port that agrees in few frames; needs ../shared"]
fn holtburger_is_told_what_it_lacks_and_none_of_its_faulty_functions_conforms() {
    let options = Options {
        for_report: true,
        ..Options::default()
    };
    let folder = shared("public/holtburger");
    let result = diverging(&folder, &Library::default(), &options);
    let first = (0..3).map(|it| result["causes"][it]["headline"].to_string());
    let first: String = first.collect();
    for feature in ["gravity", "friction", "terrain"] {
        assert!(first.contains(feature), "{first}");
    }
    let table = fs::read_to_string(folder.join("causes.tsv")).unwrap();
    assert_eq!(table.lines().count(), 10);
    for row in table.lines().skip(1) {
        let name = row.split('\t').nth(1).unwrap();
        let address = Hex(find_functions(name).unwrap()[0].address).to_string();
        let runs = &result["functions"][&address];
        let is_unchecked = runs["checked_sites"].as_u64().unwrap_or(0) == 0;
        assert!(is_unchecked || runs["in_doubt"] == true, "{name}: {runs}");
    }
}
