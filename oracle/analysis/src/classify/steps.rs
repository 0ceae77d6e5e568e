//! Watching `physics` as the debugger script watches retail.

use asheron_engine::space::across;
use asheron_physics::glam::Vec3;
use asheron_physics::probe::{Probe, Return, function_at};
use asheron_recorder::Counters;
use asheron_scenario::Position;
use serde::Deserialize;

const TRANSITION: u32 = 0x0051_2DC0;
const TRANSITIONAL_INSERT: u32 = 0x0050_B6F0;
const VALIDATE_TRANSITION: u32 = 0x0050_AA70;
const LAND_ON_SPHERE: u32 = 0x0053_79A0;

/// It records what [`steps`] reads.
pub(super) fn watch_steps() -> Probe {
    let watched = [TRANSITIONAL_INSERT, VALIDATE_TRANSITION, LAND_ON_SPHERE];
    Probe::new().recording(watched.into_iter().filter_map(function_at))
}

/// And what [`wanted`] reads.
pub(super) fn watch_steps_and_targets() -> Probe {
    watch_steps().inspecting(function_at(TRANSITION))
}

/// The steps of the last run. `validate_transition` is given what the step's insert returned.
pub(super) fn steps(probe: &Probe) -> Counters {
    let mut counters = Counters::default();
    let mut inserted = Return::Nothing;
    for call in probe.calls() {
        match (call.function.address, inserted) {
            (TRANSITIONAL_INSERT, _) if call.depth == 0 => inserted = call.returned,
            (LAND_ON_SPHERE, _) => counters.land_on_sphere += 1,
            (VALIDATE_TRANSITION, Return::Name("OK")) => counters.ok += 1,
            (VALIDATE_TRANSITION, Return::Name("COLLIDED")) => counters.collided += 1,
            (VALIDATE_TRANSITION, Return::Name("ADJUSTED")) => counters.adjusted += 1,
            (VALIDATE_TRANSITION, Return::Name("SLID")) => counters.slid += 1,
            (VALIDATE_TRANSITION, _) => counters.invalid += 1,
            _ => {}
        }
    }
    counters
}

/// The offsets that the last run's transitions asked for, added up.
pub(super) fn wanted(probe: &Probe) -> Vec3 {
    let offsets = probe.inspected().iter().filter_map(|call| {
        let end = |name| Position::deserialize(call.before.get(name)?).ok();
        let (from, to) = end("old_pos").zip(end("new_pos"))?;
        let across = across(from.objcell_id, to.objcell_id);
        Some(Vec3::from(to.origin) - Vec3::from(from.origin) + across)
    });
    offsets.sum()
}
