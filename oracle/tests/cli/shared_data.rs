//! Real geometry, real ports and real captures, which may not be copied into the project.

use std::process::Command;

use serde_json::Value;

use crate::captures::skip_reason;
use crate::classify::{classify, histogram};
use crate::conformance::assert_all_exact;
use crate::one_story::assert_one_story;
use crate::shortcuts::assert_unchanged_in;
use crate::support::*;

/// One of OpenAC's files.
fn real(path: &str) -> String {
    shared(&format!("public/openac/{path}"))
        .display()
        .to_string()
}

#[test]
#[ignore = "slow: 171,472 frames in 355 MB; needs ../shared"]
fn the_further_reference_scenarios_are_exact_with_and_without_shortcuts() {
    let (folder, archive) = (Folder::new(), shared("reference/more.tar.xz"));
    let mut tar = Command::new("tar");
    tar.arg("xf").arg(archive).current_dir(folder.path(""));
    assert!(tar.status().unwrap().success());
    assert_all_exact(&[folder.path("more").to_str().unwrap()], 171_472);
    assert_unchanged_in(&folder.path("more"), 2000);
}

#[test]
#[ignore = "slow: blame on 226 traces, and a shrink for each cause; needs ../shared"]
fn each_of_aces_causes_is_kept_to_by_its_commands() {
    let ace = shared("public/ace");
    let causes = assert_one_story(&Sandbox::new(), &[ace.to_str().unwrap()]);
    let reproduced = causes
        .iter()
        .filter(|it| it["suspects"][0]["reproduces"] == true);
    assert!(reproduced.count() >= 17);
}

#[test_with::path("../shared")]
#[test]
fn shortcuts_change_no_bit_on_real_game_geometry() {
    assert_unchanged_in(&shared("public/openac/scenarios"), 24);
}

#[test_with::path("../shared")]
#[test]
fn real_game_geometry_is_exact() {
    let folder = shared("public/openac/scenarios");
    assert_all_exact(&[folder.to_str().unwrap()], 1000);
}

#[test_with::path("../shared")]
#[test]
fn a_sound_32_bit_port_raises_no_alarm() {
    let folder = shared("public/ace-corrected");
    let result = Sandbox::new().diff(&[folder.to_str().unwrap()], 0);
    assert_eq!(result["summary"]["checked"], 16_974);
}

#[test_with::path("../shared")]
#[test]
fn the_cellars_moves_are_partial_or_stuck() {
    let capture = shared("public/openac/captures/cellar-lip-wedge.jsonl");
    let classes = classify(&Sandbox::new(), &[capture.to_str().unwrap()]);
    assert_eq!(histogram(&classes), [29, 0, 20, 9, 0]);
    assert_eq!(classes["replayed_steps"], Value::Null);
}

#[test_with::path("../shared")]
#[test]
fn the_cell_searches_of_retail_are_reproduced() {
    let log = real("retail/find-cell-list-threshold.log");
    let world = real("scenarios/worlds/real-doorway.world.json");
    let sandbox = Sandbox::new();
    let result = sandbox.diff(&[&log, "--world", &world], 0);
    assert_eq!(result["summary"]["exact"], 19);
    assert_eq!(result["inputs"][0]["checks"][0]["expected"], "retail");

    let text = std::fs::read_to_string(log).unwrap();
    let wrong = text.replacen("picked=0xA9B40171", "picked=0xA9B40170", 1);
    sandbox.write(
        "cdb.txt",
        format!(
            "0:000> g\n{}[fcl] seed=0xA9B4",
            wrong.replacen('\n', "\r", 3)
        ),
    );
    let result = sandbox.diff(&["cdb.txt", "--world", &world], 1);
    assert_eq!(result["inputs"][0]["first_frame"], 1);
    assert_eq!(result["summary"]["exact"], 18);
}

#[test_with::path("../shared")]
#[test]
fn the_cellar_gets_verdicts_with_a_ramp_of_ours_or_its_own() {
    let capture = real("captures/cellar-lip-wedge.jsonl");
    let sandbox = Sandbox::new();
    let world = real("scenarios/real-cellar-01.scenario.json");
    let result = sandbox.diff(&[&capture, "--world", &world], 1);
    assert_eq!(result["summary"]["checked"], 29);

    let cells = real("cells");
    let run = sandbox.oracle(&["diff", &capture, "--world", &cells]);
    for phrase in [
        "1. Your build does not step up",
        "1 floor that it lacked, taken from the capture's own walkableVertices",
        "our own making",
        "head sphere is at 0.72 m, not 1.35 m",
    ] {
        assert!(run.stdout.contains(phrase), "{}", run.stdout);
    }
    let result = sandbox.diff(&[&capture, "--world", &cells], 1);
    assert!(result["summary"]["checked"].as_u64().unwrap() >= 27);
    // The second cause leaves about 1 cm once the first is allowed for, but its records are far off.
    for cause in &result["causes"].as_array().unwrap()[..2] {
        assert!(cause["largest_error"].as_f64().unwrap() > 0.5, "{cause}");
    }
}

#[test_with::path("../shared")]
#[test]
fn the_door_is_skipped_for_its_cells_or_as_unseen() {
    let door = real("captures/door.jsonl");
    let sandbox = Sandbox::new();
    let result = sandbox.diff(&[&door, "--world", &real("cells")], 2);
    assert_eq!(result["summary"]["skipped"], 2);
    assert!(
        skip_reason(&result).contains("0xA9B40150") && skip_reason(&result).contains("0xA9B40029")
    );
    let world = real("scenarios/worlds/real-doorway.world.json");
    let result = sandbox.diff(&[&door, "--world", &world], 2);
    assert!(skip_reason(&result).contains("in record 1, the mover meets an unseen object"));
}
