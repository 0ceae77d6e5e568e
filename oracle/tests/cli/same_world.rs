//! A world that a build already has is not sent again, if it offers that.

use std::fs::File;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn serve_takes_a_load_without_a_world_only_after_one_with() {
    let mut load = scenario("kerb-01");
    load["frames"] = json!([]);
    let whole = json!({ "load": load });
    load.as_object_mut().unwrap().remove("world");
    let (bare, step) = (json!({ "load": load }), json!({"step": {"dt": 0.1}}));
    let requests = [&bare, &whole, &step, &bare, &step].map(Value::clone);

    let sandbox = Sandbox::new();
    sandbox.write("requests", join_lines(&requests));
    let requests = File::open(sandbox.path("requests")).unwrap();
    let run = sandbox.oracle_reading(requests, &["serve", "--no-calls"]);
    let replies = parse_lines(&run.expect(0, &[]).stdout);
    assert!(replies[0]["failed"].is_string());
    assert!(replies[2]["state"].is_object());
    assert_eq!(replies[1..3], replies[3..5]);
}

#[cfg(unix)]
#[test]
fn a_hunt_sends_its_world_once_unless_the_build_does_not_offer_to_keep_it() {
    let older = format!("{} drop=supports oracle", example("withhold"));
    for (program, worlds) in [("oracle", 1), (&older, 6)] {
        let sandbox = Sandbox::new();
        sandbox.write("own.world.json", json!(dungeon(6)).to_string());
        let build = format!("sh -c 'tee -a requests | {program} serve --no-calls'");
        let hunt = ["hunt", "divergence", "--cases=6", "--jobs=1"];
        let flags = ["--world", "own.world.json", "--live", &build];
        let run = sandbox.oracle(&[hunt, flags].concat());
        run.expect(0, &["a mistake at any", "no site was checked in"]);
        let requests = parse_lines(&sandbox.read("requests"));
        let loads: Vec<_> = requests.iter().filter_map(|it| it.get("load")).collect();
        let with_a_world = loads.iter().filter(|it| it["world"].is_object());
        assert_eq!([loads.len(), with_a_world.count()], [6, worlds]);
    }
}
