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
    between(&call.before, &call.after)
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
