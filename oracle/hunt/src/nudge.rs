//! Copies of a case that are a little off, in which a bug stays and a tie goes.

use std::sync::Arc;

use asheron_formats::{Case, is_outdoors, land_cell, landblock_of};
use asheron_scenario::Position;
use fastrand::Rng;
use glam::{Quat, Vec3};

/// In metres. From a few float steps, for bugs in a narrow band, to more than retail's epsilon.
const SHIFTS: [f32; 3] = [5e-5, 2e-4, 1e-3];
/// The share by which a speed changes, for each metre of those.
const SPEED_FOR_A_SHIFT: f32 = 0.5;
/// The radians by which the mover and its speeds turn, for each metre of those. A mover that goes
/// along a face is a tie wherever it starts.
const TURN_FOR_A_SHIFT: f32 = 0.5;
/// In radians. It only changes how an object's own frame rounds, which can tip a tie at every step.
const OBJECT_TURN: f32 = 1e-5;

/// The case with its places, speeds and headings a little off. A copy is the same on every run.
pub(crate) fn nudged(case: &Case, number: u64) -> Arc<Case> {
    let (mut rng, most) = (
        Rng::with_seed(number),
        SHIFTS[number as usize % SHIFTS.len()],
    );
    let mut some = || most * (0.5 + rng.f32() / 2.0) * if rng.bool() { 1.0 } else { -1.0 };
    // Never down, which would start the mover in the floor.
    let shift = [some(), some(), some().abs()];
    let factors = [some(), some(), some()].map(|it| 1.0 + it * SPEED_FOR_A_SHIFT);
    let angle = some() * TURN_FOR_A_SHIFT;
    let rotation = about_z(angle);
    let scale = |vector: &mut [f32; 3]| {
        *vector = (rotation * (Vec3::from(*vector) * Vec3::from(factors))).into();
    };
    let mut scenario = case.scenario.clone();
    for object in &mut scenario.objects {
        turn(&mut object.position, about_z(some() / most * OBJECT_TURN));
    }
    turn(&mut scenario.mover.position, rotation);
    shift_within_its_cell(&mut scenario.mover.position, shift);
    scale(&mut scenario.mover.velocity);
    for frame in &mut scenario.frames {
        let speeds = [
            &mut frame.set_velocity,
            &mut frame.root_velocity,
            &mut frame.root_offset,
        ];
        frame.set_heading = frame.set_heading.map(|it| it - angle.to_degrees());
        speeds.into_iter().flatten().for_each(scale);
        let places = [
            frame.set_position.as_mut().map(|it| &mut it.position),
            frame.interpolate_to.as_mut().map(|it| &mut it.position),
        ];
        for place in places.into_iter().flatten() {
            shift_within_its_cell(place, shift);
            turn(place, rotation);
        }
    }
    Arc::new(Case::new(scenario, case.world.clone()))
}

/// From the edge of a land cell, which may be that of the world, the way is inwards.
fn shift_within_its_cell(position: &mut Position, shift: [f32; 3]) {
    let cell = position.objcell_id;
    let under = |origin| is_outdoors(cell).then(|| land_cell(landblock_of(cell), origin));
    let home = under(position.origin);
    let ways = [[1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]];
    let [x, y, z] = position.origin;
    let shifted = ways.map(|way| [x + way[0] * shift[0], y + way[1] * shift[1], z + shift[2]]);
    let within = |home| shifted.into_iter().find(|&it| under(it) == home);
    position.origin = (within(Some(Some(cell))).or(within(home))).unwrap_or(shifted[0]);
}

fn about_z(radians: f32) -> Quat {
    let (sin, cos) = libm::sincosf(radians / 2.0);
    Quat::from_xyzw(0.0, 0.0, sin, cos)
}

fn turn(position: &mut Position, rotation: Quat) {
    let [w, x, y, z] = position.quat;
    let [x, y, z, w] = (rotation * Quat::from_xyzw(x, y, z, w)).to_array();
    position.quat = [w, x, y, z];
}
