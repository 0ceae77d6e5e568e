use asheron_formats::{Library, Source};
use asheron_testkit::{Folder, scenario};
use serde_json::{Value, json};

#[track_caller]
fn assert_scenario_refused(change: impl FnOnce(&mut Value), phrases: &[&str]) {
    let mut scenario = scenario("ledge-01");
    change(&mut scenario);
    let folder = Folder::new();
    folder.write("s.json", format!("{scenario:#}"));
    let case = Library::default().load(&Source::Disk(folder.path("s.json")));
    let error = case
        .and_then(|case| case.stage())
        .err()
        .unwrap()
        .to_string();
    for phrase in phrases.iter().chain(&["s.json:"]) {
        assert!(error.contains(phrase), "{phrase:?} is not in: {error}");
    }
}

#[test]
fn a_scenario_is_read_strictly() {
    assert_scenario_refused(
        |s| s["frames"][3]["root_velocty"] = json!([0, 1, 0]),
        &["unknown field `root_velocty`"],
    );
    assert_scenario_refused(
        |s| s["world"]["setups"][0]["hieght"] = 1.into(),
        &["unknown field `hieght`"],
    );
    assert_scenario_refused(|s| s["format"] = "scenario/2".into(), &["newer oracle"]);
    assert_scenario_refused(
        |s| s["world"] = "gone.world.json".into(),
        &["gone.world.json does not exist"],
    );
    assert_scenario_refused(
        |s| s["frames"][0]["root_quat"] = json!([1, 0, 0, 0]),
        &["needs a `root_offset`"],
    );
}

#[test]
fn geometry_that_cannot_be_right_is_refused() {
    assert_scenario_refused(
        |s| s["world"]["gfxobjs"][0]["physics_polygons"][0]["vertices"][0] = 9999.into(),
        &["9999"],
    );
    assert_scenario_refused(
        |s| s["mover"]["setup"] = "0x02001234".into(),
        &["0x02001234"],
    );
    assert_scenario_refused(
        |s| s["world"]["gfxobjs"][0]["vertices"][0][0] = 1e39.into(),
        &["out of range"],
    );
    assert_scenario_refused(
        |s| s["world"]["gfxobjs"][0]["vertices"][0][0] = "NaN".into(),
        &["NaN"],
    );
    fn deepen(s: &mut serde_json::Value, levels: usize) {
        let tree = &mut s["world"]["gfxobjs"][0]["physics_bsp"];
        for _ in 0..levels {
            *tree = json!({ "plane": [0, 0, 1, 0], "sphere": tree["sphere"].clone(), "pos": tree.take() });
        }
    }
    assert_scenario_refused(|s| deepen(s, 210), &["over 200 levels"]);
    assert_scenario_refused(|s| deepen(s, 260), &["nested deeper"]);
}
