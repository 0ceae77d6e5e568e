//! The builds of `corpus/faults`, each of which has one edit to its source.

use std::fs;

use asheron_formats::Library;
use rayon::ThreadPoolBuilder;

use crate::support::*;

/// Where each faulty function stands among the suspects, from 1. A change to blame that moves any
/// of them, either way, must say so here.
const RANKS: [(&str, Option<usize>); 16] = [
    ("fault-01", Some(1)),
    ("fault-02", Some(1)),
    ("fault-03", Some(1)),
    ("fault-04", Some(1)),
    ("fault-05", Some(1)),
    ("fault-06", Some(1)),
    ("fault-07", Some(1)),
    ("fault-08", Some(1)),
    ("fault-09", Some(1)),
    ("fault-10", Some(1)),
    ("fault-11", Some(1)),
    ("fault-12", Some(2)),
    ("fault-13", Some(1)),
    ("fault-14", Some(1)),
    ("fault-15", Some(1)),
    ("fault-16", Some(1)),
];

/// From the states of all core scenarios, and no calls.
fn rank(fault: &str) -> Option<usize> {
    let folder = with_sound_traces(&fault_traces(fault), 1);
    let result = diverging(&folder.path(""), &Default::default(), &exact());

    let answers = fs::read_to_string(workspace().join("corpus/faults/answers.tsv")).unwrap();
    let answer = answers.lines().find(|line| line.starts_with(fault));
    let address = answer.unwrap().split('\t').nth(2).unwrap();
    let mut suspects = result["suspects"].as_array().unwrap().iter();
    Some(suspects.position(|suspect| suspect["address"] == address)? + 1)
}

#[test]
#[ignore = "slow: 16 whole blames"]
fn each_fault_keeps_its_rank() {
    assert_eq!(RANKS.map(|(fault, _)| (fault, rank(fault))), RANKS);
}

#[test]
fn one_fault_keeps_its_rank() {
    let (fault, expected) = RANKS[2];
    assert_eq!(rank(fault), expected);
}

#[test]
#[ignore = "slow: two whole blames"]
fn blame_is_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("t.jsonl", fault_traces("fault-12"));
    let traces = folder.path("t.jsonl");
    let [alone, three] = [1, 3].map(|threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap()
            .install(|| diverging(&traces, &Library::default(), &Options::default()))
    });
    assert!(alone["causes"][0]["suspects"][0]["function"].is_string());
    assert_eq!(alone, three);
}
