//! Bugs that real porters had, each planted in a copy of `physics`: `corpus/faults/real`.

use std::fs;

use asheron_physics::quirks::Quirks;
use serde_json::Value;

use crate::support::*;

const BUGS: [(&str, &str); 6] = [
    ("last-plane", "COLLISIONINFO::set_contact_plane"),
    ("third-step", "CTransition::transitional_insert"),
    ("door-either-flag", "CPhysicsObj::FindObjCollisions"),
    ("sticky-forever", "StickyManager::UseTime"),
    ("water-one-corner", "CLandBlockStruct::CalcCellWater"),
    ("two-corners", "BBox::LocalToGlobal"),
];

/// The causes that are no guess, from the traces that the bug changes and every `step`th other one.
fn claims(bug: &str, step: usize) -> Vec<Value> {
    let folder = with_sound_traces(&fault_traces(&format!("real/{bug}")), step);
    let scenario = format!("{bug}.scenario.json");
    if let Ok(own) = fs::read(workspace().join("corpus/faults/real").join(&scenario)) {
        folder.write(&scenario, own);
    }
    claims_in(&folder)
}

fn claims_in(folder: &Folder) -> Vec<Value> {
    let result = diverging(&folder.path(""), &Default::default(), &Options::default());
    let causes = result["causes"].as_array().unwrap().iter().cloned();
    causes.filter(|it| it["confidence"] != "guess").collect()
}

fn heads(causes: &[Value]) -> Vec<&str> {
    let head = |it| Value::as_str(&Value::get(it, "suspects").unwrap()[0]["function"]).unwrap();
    causes.iter().map(head).collect()
}

#[test]
#[ignore = "slow: six whole blames"]
fn each_is_put_down_to_its_function() {
    for (bug, function) in BUGS {
        let causes = claims(bug, 1);
        let heads = heads(&causes);
        // Retail has two functions that carry a box, and that port had the mistake in both.
        let mut others = heads.iter().filter(|&&it| it != "BBox::LocalToLocal");
        assert_eq!(others.next(), Some(&function), "{bug}: {heads:?}");
        assert_eq!(others.next(), None, "{bug}: {heads:?}");
    }
}

#[test]
#[ignore = "slow: a blame of six bugs"]
fn all_six_are_named_when_they_come_together() {
    let causes = claims("together", 1);
    let mut expected = BUGS.map(|it| it.1);
    expected.sort_unstable();
    let mut heads = heads(&causes);
    heads.sort_unstable();
    assert_eq!(heads, expected);
}

#[test]
fn an_object_that_is_solid_only_in_its_own_cell_is_not_called_missing() {
    let causes = claims("cells-by-sphere", 40);
    assert_eq!(heads(&causes), ["CPhysicsObj::find_bbox_cell_list"]);
    assert_eq!(
        causes[0]["suspects"][0]["missing_objects"],
        Value::Array(Vec::new())
    );
}

#[test]
fn a_missing_else_is_found() {
    let causes = claims("door-cylinder-too", 40);
    assert_eq!(heads(&causes), ["CPhysicsObj::FindObjCollisions"]);
}

#[test]
fn a_build_that_was_given_another_speed_is_sent_to_its_input() {
    let causes = claims("run-skill", 40);
    assert_eq!(heads(&causes), ["the input"]);
    let headline = causes[0]["headline"].as_str().unwrap();
    assert!(headline.contains("moves 1.5% slower"), "{headline}");
}

#[test]
#[ignore = "slow: six whole blames"]
fn each_bug_of_keys_or_other_objects_heads_the_only_cause() {
    let names = keyed_scenarios();
    for (bug, function) in [
        ("sidestep-rate", "CMotionInterp::adjust_motion"),
        ("jump-integer-skill", "MovementSystem::GetJumpHeight"),
        ("style-key-16-bits", "CMotionTable::GetObjectSequence"),
        ("zero-framerate", "AnimSequenceNode::get_starting_frame"),
        ("door-never-posed", "CPartArray::UpdateParts"),
        ("missile-is-ethereal", "CPhysicsObj::set_state"),
    ] {
        let differing = fault_traces(&format!("real/{bug}"));
        let is_same = |name: &&str| !differing.contains(&format!("\"{name}.scenario.json\""));
        let same = (names.iter().map(String::as_str).filter(is_same))
            .map(|name| whole_trace(&case(name), Quirks::NONE));
        let folder = Folder::new();
        folder
            .write("same.jsonl", same.collect::<String>())
            .write("differing.jsonl", &differing);
        assert_eq!(heads(&claims_in(&folder)), [function], "{bug}");
    }
}
