use std::collections::{BTreeSet, HashSet};

use asheron_physics::probe::{self, Probe, functions};
use serde_json::Value;

use crate::support::*;

fn paths(value: &Value, prefix: &str, found: &mut BTreeSet<String>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        let path = format!("{prefix}.{key}");
        paths(field, &path, found);
        found.insert(path);
    }
}

fn shape(calls: &[Value]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    calls.iter().for_each(|call| paths(call, "", &mut found));
    found
}

#[test]
fn fresh_vectors_are_new_varied_and_shaped_like_the_bundled_ones() {
    let sandbox = Sandbox::new();
    let run = sandbox.oracle(&["vectors", "0x00537A80", "--count", "60"]);
    let text = run.expect(0, &[]).stdout;
    let lines = parse_lines(&text);
    assert_eq!(lines[0]["source"], "physics");
    let fresh = &lines[1..];
    let old = bundled("vectors/CSphere.intersects_sphere.0x00537A80.jsonl.gz");
    let old = &parse_lines(&old)[1..];
    assert_eq!(shape(fresh), shape(old));

    let inputs: HashSet<_> = fresh.iter().map(|call| &call["in"]).collect();
    assert_eq!(inputs.len(), 60);
    assert!(old.iter().all(|call| !inputs.contains(&call["in"])));
    let returns: HashSet<_> = fresh.iter().map(|call| &call["out"]["return"]).collect();
    assert_eq!(returns.len(), 4);

    sandbox.write("fresh.jsonl", text);
    let result = sandbox.diff(&["fresh.jsonl", "--exact"], 0);
    assert_eq!(result["summary"]["exact"], 60);
}

#[test]
fn a_function_that_cannot_have_vectors_says_why() {
    let refusal = |function, phrase| {
        Sandbox::new()
            .oracle(&["vectors", function])
            .expect(2, &[phrase]);
    };
    refusal("CTransition::step_up", "needs geometry");
    refusal("CSphere::slide_sphere", "CSphere::slide_sphere@0x00537440");
    refusal("0x00509DC0", "has no body");
}

#[test]
fn every_adapter_runs_its_blank_vector_and_has_something_to_compare() {
    for function in functions().iter().filter(|f| f.has_vectors()) {
        let input = probe::blank_vector(function.address).unwrap();
        let out = probe::call_vector(function.address, &input);
        let out = out.unwrap_or_else(|error| panic!("{}: {error}", function.name));
        let mut keys = out.as_object().unwrap().keys();
        assert!(keys.any(|key| key != "calls"), "{}", function.name);
    }
}

#[test]
fn twins_compute_what_the_plain_functions_do() {
    let library = asheron_formats::Library::default();
    let mut probe = Probe::new().covering(functions());
    for name in asheron_corpus::core_scenarios().step_by(3) {
        let case = library.load(&library.bundled(name).unwrap()).unwrap();
        let play = || {
            let (world, scenario) = (&case.world, &case.scenario);
            let mut stage =
                asheron_scenario::Stage::new(&world.geometry, &world.file, scenario).unwrap();
            let state_after = |frame| {
                stage.play(frame).unwrap();
                serde_json::to_string(&stage.state()).unwrap()
            };
            scenario.frames.iter().map(state_after).collect::<Vec<_>>()
        };
        assert_eq!(probe.run(play), play(), "{name}");
        assert!(!probe.coverage().is_empty());
    }
}
