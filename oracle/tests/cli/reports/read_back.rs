//! A result that is read back is the one that was written, whichever release wrote it.

use asheron_formats::Source;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::AnyResult;
use serde_json::Value;

use super::{QUIRK, SCENARIO};
use crate::support::*;

fn read(sandbox: &Sandbox, json: &Value) -> AnyResult {
    sandbox.write("saved.json", json.to_string());
    AnyResult::read(&Source::Disk(sandbox.path("saved.json"))).unwrap()
}

/// Through text, in which a float has its fewest digits.
fn written(result: &impl serde::Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(result).unwrap()).unwrap()
}

#[test]
fn a_diff_loses_nothing_and_an_old_one_gets_its_allowed_quirks() {
    let (sandbox, allowed) = (Sandbox::new(), Quirk::AceMaxQuantum);
    sandbox.write_trace("bad", SCENARIO, &[QUIRK]);
    let whole = sandbox.diff(&["bad.trace.jsonl", "--allow", allowed.name()], 1);
    let mut old = whole.clone();
    old.as_object_mut().unwrap().remove("allowed").unwrap();
    for json in [&whole, &old] {
        let AnyResult::Diff(diff) = read(&sandbox, json) else {
            panic!("it is a diff's");
        };
        assert_eq!(diff.allowed, Quirks::from(allowed));
        assert_eq!(written(&diff), whole);
    }
}

#[test]
#[ignore = "slow: hunts, with blame"]
fn a_hunt_loses_nothing_and_an_old_one_gets_its_build() {
    let sandbox = Sandbox::new();
    let live = format!("\"{ORACLE}\" serve --quirk {QUIRK}");
    let hunt = ["hunt", "divergence", "--live", &live, "--first"];
    sandbox.oracle(&hunt).expect(1, &[]);
    let whole: Value = serde_json::from_str(&sandbox.read("findings/hunt.json")).unwrap();
    let mut old = whole.clone();
    old.as_object_mut().unwrap().remove("build").unwrap();
    for json in [&whole, &old] {
        let AnyResult::Hunt(hunt) = read(&sandbox, json) else {
            panic!("it is a hunt's");
        };
        assert_eq!(hunt.build.as_ref(), Some(&live));
        assert_eq!(written(&hunt), whole);
    }
}
