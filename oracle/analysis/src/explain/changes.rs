//! What a call was given and what it wrote, field by field.

use asheron_physics::probe::Inspected;
use asheron_results::explanation::Change;
use serde_json::{Map, Value};

type Fields = Map<String, Value>;

/// The names under which the transition, its parts and the mover are passed around. Without them a
/// field has one name all through the tree.
const HOLDERS: [&str; 10] = [
    "this",
    "pool",
    "transit",
    "transition",
    "path",
    "collisions",
    "sphere_path",
    "collision_info",
    "object_info",
    "object",
];
/// Fields that retail works out from others, or keeps only to restore or hand back.
const CACHES: [&str; 13] = [
    "begin_",
    "end_pos",
    "new_cell_p",
    "struck_poly",
    "global_",
    "local_",
    "localspace_",
    "cell_array",
    "backup",
    "check_cell",
    "curr_cell",
    "walkable_pos",
    "walkable_check_pos",
];
/// The one function that writes to the mover in the middle of a sweep.
const KILL_VELOCITY: u32 = 0x0050_CFE0;
/// An argument with more fields than this is a structure that is only passed along.
const MAX_FIELDS: usize = 4;

pub(super) fn is_of_a_cache(change: &Change) -> bool {
    change.field != "global_offset" && CACHES.iter().any(|cache| change.field.starts_with(cache))
}

pub(super) fn small_arguments(call: &Inspected) -> Fields {
    let is_large = |value: &Value| match value {
        Value::Object(fields) => fields.len() > MAX_FIELDS || fields.values().any(Value::is_object),
        _ => false,
    };
    let mut arguments = call.before.clone();
    arguments.retain(|name, value| !is_large(value) && !name.starts_with("Timer::"));
    arguments
}

pub(super) fn changes(call: &Inspected) -> Vec<Change> {
    let mut after = call.after.clone();
    if call.function.address != KILL_VELOCITY {
        after.values_mut().for_each(forget_the_copy);
    }
    between(&call.before, &after)
}

/// Retail's transition points at its mover. Ours takes a copy, and to take it changes nothing.
fn forget_the_copy(holder: &mut Value) {
    if let Value::Object(fields) = holder {
        fields.remove("object");
        fields.values_mut().for_each(forget_the_copy);
    }
}

/// The fields of `after` that are otherwise in `before`.
pub(super) fn between(before: &Fields, after: &Fields) -> Vec<Change> {
    let mut changes = Vec::new();
    compare("", before, after, &mut changes);
    changes
}

fn compare(path: &str, before: &Fields, after: &Fields, changes: &mut Vec<Change>) {
    for (name, after) in after {
        let before = before.get(name).unwrap_or(&Value::Null);
        if before == after {
            continue;
        }
        let field = format!("{path}{name}");
        match (before, after) {
            (Value::Object(before), Value::Object(after)) if HOLDERS.contains(&&*field) => {
                compare("", before, after, changes);
            }
            (Value::Object(before), Value::Object(after)) => {
                compare(&format!("{field}."), before, after, changes);
            }
            _ => changes.push(Change {
                field,
                before: before.clone(),
                after: after.clone(),
            }),
        }
    }
}
