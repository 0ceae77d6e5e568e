//! `oracle functions`.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn functions_says_what_evidence_reaches_each() {
    let run = Sandbox::new().oracle(&["functions", "--format", "json"]);
    let rows: Vec<Value> = serde_json::from_str(&run.expect(0, &[]).stdout).unwrap();
    let row = |name: &str| rows.iter().find(|row| row["name"] == name).unwrap();
    assert_eq!(
        row("CPhysicsObj::update_object")["reach"]["retail_ticks"],
        27
    );
    // No recording has an object in it, and step_up is replaced in the vectors of its callers.
    assert_eq!(
        row("CTransition::step_up")["evidence"],
        json!(["reference"])
    );
    let set_up = &row("CLandBlockStruct::ConstructPolygons")["reach"];
    assert_eq!(
        (&set_up["retail_ticks"], &set_up["retail_traces"]),
        (&json!(0), &json!(5))
    );
    assert_eq!(
        row("CPhysicsObj::set_elasticity")["evidence"],
        json!(["vectors"])
    );
    // Every motion case starts a table, and none has a keyboard.
    let start = &row("CPhysicsObj::SetMotionTableID")["reach"];
    assert_eq!(start["reference_traces"], 168);
    assert_eq!(
        row("CommandInterpreter::MovePlayer")["evidence"],
        json!(["listing"])
    );
    assert_eq!(row("CPhysics::UseTime")["evidence"], json!(["listing"]));
    let vectors = rows
        .iter()
        .map(|row| row["reach"]["vectors"].as_u64().unwrap());
    assert_eq!(vectors.sum::<u64>(), 31_454 + 8);
}
