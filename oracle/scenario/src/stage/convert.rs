//! The formats' values in the terms of `asheron-physics`.

use std::sync::Arc;

use asheron_physics::glam::{Quat, Vec3};
use asheron_physics::{self as physics, CellId};

use crate::{Hex, Object, Pose, Position, Weenie};

pub fn rotation([w, x, y, z]: [f32; 4]) -> Quat {
    Quat::from_xyzw(x, y, z, w)
}

pub fn frame(pose: Pose) -> physics::Frame {
    physics::Frame {
        origin: pose.origin.into(),
        rotation: rotation(pose.quat),
    }
}

pub fn cell(id: Hex) -> CellId {
    CellId(id.0)
}

pub fn position(position: Position) -> physics::Position {
    physics::Position {
        cell: cell(position.objcell_id),
        origin: position.origin.into(),
        rotation: rotation(position.quat),
    }
}

pub fn plane([x, y, z, d]: [f32; 4]) -> physics::Plane {
    physics::Plane {
        normal: Vec3::new(x, y, z),
        d,
    }
}

pub fn weenie(given: Option<Weenie>) -> Option<Arc<dyn physics::Weenie>> {
    given.map(|it| Arc::new(it) as _)
}

pub fn object(object: &Object) -> physics::Object {
    let mut made = physics::Object::new(object.id.0, object.setup.0, position(object.position));
    made.state = Some(physics::State::from_bits_retain(object.state.0));
    made.scale = object.scale;
    made.weenie = weenie(object.weenie);
    made.motion_table = object.motion_table.map(|id| id.0);
    made
}
