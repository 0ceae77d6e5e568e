//! Where every vector differs from our signatures, and the callees that vectors replace.

use super::fields::read;
use super::{FieldError, Function, Probe, function_at, weenie};
use serde_json::{Map, Value, json};

const STEP_UP: u32 = 0x0050_B610;
const STEP_UP_NAME: &str = "CTransition::step_up";

/// The callees that do nothing, and whose calls are counted.
const COUNTED: [(u32, &str); 3] = [
    (0x0052_B960, "CObjCell::find_cell_list"),
    (0x0052_4300, "MovementManager::HitGround"),
    (0x0052_4320, "MovementManager::LeaveGround"),
];

/// Retail's managers point back at their object, and ours are passed it.
const OWNER: &str = "physics_obj";

/// From retail's arguments to ours.
pub(super) fn from_vector(mut arguments: Map<String, Value>) -> Map<String, Value> {
    if let Some(Value::Object(this)) = arguments.get_mut("this")
        && let Some(owner) = this.remove(OWNER)
    {
        if this.is_empty() {
            arguments.remove("this");
        }
        arguments.insert(OWNER.to_owned(), owner);
    }
    // A pointer and a count are one slice here.
    for (count, list) in [("num_sphere", "sphere"), ("_num_sphere", "_sphere")] {
        if let Some(length) = arguments.get(count).and_then(Value::as_u64) {
            match arguments.get_mut(list) {
                Some(Value::Array(spheres)) => spheres.truncate(length as usize),
                Some(pointer @ Value::Null) => *pointer = json!([]),
                _ => {}
            }
            arguments.remove(count);
        }
    }
    arguments
}

/// From our arguments to retail's.
pub(super) fn to_vector(mut arguments: Map<String, Value>) -> Map<String, Value> {
    if let Some(owner) = arguments.remove(OWNER) {
        arguments.entry("this").or_insert(json!({}))[OWNER] = owner;
    }
    if let Some(Value::Array(spheres)) = arguments.get("sphere") {
        arguments.insert("num_sphere".to_owned(), spheres.len().into());
    }
    arguments
}

/// Has a probe replace those callees of `tested`, given the vector's `answers`.
pub(super) fn stand_ins(
    mut probe: Probe,
    tested: &Function,
    answers: Option<Value>,
) -> Result<Probe, FieldError> {
    weenie::take_jump_extent();
    let steps_up = answers.as_ref().and_then(|all| all.get(STEP_UP_NAME));
    let steps_up = steps_up.map(read::<bool>).transpose();
    let steps_up = steps_up.map_err(|error| error.within(STEP_UP_NAME).within("answers"))?;
    let counted = COUNTED.map(|(address, _)| (address, false));
    for (address, answer) in counted
        .into_iter()
        .chain([(STEP_UP, steps_up == Some(true))])
    {
        if let Some(callee) = function_at(address).filter(|&callee| callee != tested) {
            probe = probe.standing_in(callee, answer.into());
        }
    }
    Ok(probe)
}

/// A vector's `out.calls`.
pub(super) fn replaced_calls(probe: &Probe) -> Value {
    let calls_of = |address| {
        let calls = probe.inspected().iter();
        calls.filter(move |call| call.function.address == address)
    };
    let step_up = calls_of(STEP_UP).next_back();
    let mut calls = json!({
        STEP_UP_NAME: step_up.and_then(|call| call.before.get("collision_normal")),
        "InqJumpVelocity": weenie::take_jump_extent(),
    });
    for (address, name) in COUNTED {
        calls[name] = calls_of(address).count().into();
    }
    calls
}
