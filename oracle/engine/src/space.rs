//! Points and rotations, within a landblock and across the map.

use asheron_formats::LANDBLOCK_METRES;
use asheron_physics::glam::{DVec3, Quat, Vec3};
use asheron_scenario::{Cell, Hex, State};

/// As written, and not normalised.
pub fn rotation([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

/// From the corner of one cell's landblock to that of another's.
pub fn across(from: Hex, to: Hex) -> Vec3 {
    let corner = |cell: Hex| {
        let [x, y, ..] = cell.0.to_be_bytes();
        Vec3::new(x.into(), y.into(), 0.0) * LANDBLOCK_METRES
    };
    corner(to) - corner(from)
}

/// From one origin to another, across landblocks where both cells are known.
pub(crate) fn exact_offset(from: &State, to: &State) -> Option<DVec3> {
    let blocks = match from.position.objcell_id.zip(to.position.objcell_id) {
        Some((from, to)) if from.0 != 0 && to.0 != 0 => across(from, to),
        _ => Vec3::ZERO,
    };
    let origin = |it: &State| Some(Vec3::from(it.position.origin?).as_dvec3());
    Some(origin(to)? - origin(from)? + blocks.as_dvec3())
}

pub(crate) fn offset(from: &State, to: &State) -> Option<Vec3> {
    exact_offset(from, to).map(|it| it.as_vec3())
}

pub(crate) fn separation(a: &State, b: &State) -> Option<f64> {
    exact_offset(a, b).map(DVec3::length)
}

/// A point of a room, in its landblock.
pub(crate) fn from_room(room: &Cell, point: [f32; 3]) -> Vec3 {
    Vec3::from(room.frame.origin) + rotation(room.frame.quat) * Vec3::from(point)
}

/// The lowest and highest corners of a box around some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let grow = |[low, high]: [Vec3; 2], point| [low.min(point), high.max(point)];
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], grow)
}
