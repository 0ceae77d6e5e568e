//! The calls that a `motion/1` case lists, as a probe sees them.

use asheron_physics::probe::{Inspected, Probe, function_at};
use asheron_scenario::{CallItem, CallWatcher, MotionCall};
use serde::Deserialize;
use serde_json::Value;

const SET_ACTIVE: u32 = 0x0050_FC40;
/// Of this layer's callers of `set_active`, the only one in which retail has not inlined it.
const PERFORM_MOVEMENT: u32 = 0x0052_40D0;

/// Each function of `CPhysicsObj` that is listed, and where in its arguments the listed ones are.
const LISTED: [(u32, &[&str]); 13] = [
    (0x0050_EA60, &[]),
    (0x0050_EA70, &["motion", "params/speed"]),
    (0x0050_EA90, &["motion", "params/speed"]),
    (0x0050_EAD0, &[]),
    (0x0050_EAE0, &[]),
    (SET_ACTIVE, &["active"]),
    (0x0050_FDA0, &[]),
    (0x0050_FDB0, &["motion", "success"]),
    (0x0050_FE20, &[]),
    (0x0050_FE30, &[]),
    (0x0051_01F0, &[]),
    (0x0051_1310, &["is_on_walkable"]),
    (0x0051_14D0, &["new_velocity"]),
];

/// Gives the lines of a motion case their `calls`.
pub struct MotionCalls(Probe);

impl Default for MotionCalls {
    fn default() -> Self {
        let addresses = LISTED.iter().map(|it| it.0).chain([PERFORM_MOVEMENT]);
        Self(Probe::new().inspecting(addresses.filter_map(function_at)))
    }
}

fn written(call: &Inspected, arguments: &[&str]) -> Option<MotionCall> {
    let argument = |path: &&str| match path.split_once('/') {
        Some((name, field)) => call.before.get(name)?.get(field),
        None => call.before.get(*path),
    };
    let has_code = arguments.contains(&"params/speed");
    let result = has_code.then_some(call.result.as_ref());
    let item = |value: Option<&Value>| CallItem::deserialize(value?).ok();
    let name = call.function.name.rsplit("::").next()?;
    let name = Some(CallItem::Text(name.to_owned()));
    let values = arguments.iter().map(argument).chain(result).map(item);
    [name].into_iter().chain(values).collect()
}

impl CallWatcher for MotionCalls {
    fn watch<T>(&mut self, work: impl FnOnce() -> T) -> (T, Option<Vec<MotionCall>>) {
        let result = self.0.run(work);
        let (mut calls, mut previous) = (Vec::new(), 0);
        for call in self.0.inspected() {
            let address = call.function.address;
            let is_inlined = address == SET_ACTIVE && previous != PERFORM_MOVEMENT;
            let listed = LISTED.iter().find(|it| it.0 == address && !is_inlined);
            calls.extend(listed.map(|it| written(call, it.1).unwrap_or_default()));
            previous = address;
        }
        (result, Some(calls))
    }
}
