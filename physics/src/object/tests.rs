//! Small functions that no reference trace or vector reaches, with values from the listing.

use std::sync::Arc;

use super::{PartArray, PhysicsObj, Setup, State, Transient};
use crate::math::{CellId, F32, Frame, Quat, Vec3};

const OUTDOORS: CellId = CellId(0xA9B4_0040);
const INDOORS: CellId = CellId(0xA9B4_0100);

fn vector(x: f32, y: f32, z: f32) -> Vec3 {
    glam::Vec3::new(x, y, z).into()
}

fn in_cell(cell: CellId) -> PhysicsObj {
    let mut object = PhysicsObj::default();
    object.set_cell_id(cell);
    object
}

#[test]
fn get_height_is_the_setup_s_times_the_z_scale() {
    let mut object = PhysicsObj::default();
    assert_eq!(object.get_height(), 0.0);
    let mut parts = PartArray::new(Arc::new(Setup {
        height: F32(1.5),
        ..Setup::default()
    }));
    parts.set_scale_internal(vector(2.0, 3.0, 5.0));
    object.part_array = Some(parts);
    assert_eq!(object.get_height(), 7.5);
}

#[test]
fn the_server_s_distances_are_shorter_indoors() {
    let distances = |object: PhysicsObj| {
        [
            object.get_start_constraint_distance(),
            object.get_max_constraint_distance(),
            object.get_autonomy_blip_distance(true),
            object.get_autonomy_blip_distance(false),
        ]
    };
    assert_eq!(distances(in_cell(OUTDOORS)), [10.0, 50.0, 100.0, 100.0]);
    assert_eq!(distances(in_cell(INDOORS)), [5.0, 20.0, 25.0, 20.0]);
}

#[test]
fn on_ground_needs_both_contact_and_walkable() {
    let on_ground = |bits| {
        let mut object = PhysicsObj::default();
        object.body.transient_state = Transient::from_bits_retain(bits);
        object.on_ground()
    };
    assert_eq!([0, 1, 2, 3].map(on_ground), [false, false, false, true]);
}

/// The listing's three masks are 0xFFFFFFFE, 0xFFFFFFF5 and 0xFFFFFE0B.
#[test]
fn clear_transient_states_clears_nine_bits_and_brings_gravity_back() {
    let mut object = PhysicsObj::default();
    object.body.transient_state = Transient::from_bits_retain(u32::MAX);
    object.clear_transient_states(0.0);
    assert_eq!(object.body.transient_state.bits(), 0xFFFF_FE00);
    assert_eq!(object.acceleration, vector(0.0, 0.0, -9.8));
}

#[test]
fn set_omega_neither_clamps_nor_wakes() {
    let mut object = PhysicsObj::default();
    object.set_omega(vector(1.0, -2.0, 300.0));
    assert_eq!(object.omega, vector(1.0, -2.0, 300.0));
    assert_eq!(object.body.transient_state, Transient::empty());
}

#[test]
fn set_frame_zeroes_a_rotation_that_alone_is_not_a_number() {
    let mut object = PhysicsObj::default();
    let mut frame = Frame::IDENTITY;
    frame.quat.y = F32(f32::NAN);
    object.set_frame(&frame);
    assert_eq!(object.position.frame.quat, Quat::ZERO);
    frame.origin.x = F32(f32::NAN);
    object.set_frame(&frame);
    assert!(object.position.frame.quat.y.0.is_nan());
}

#[test]
fn cache_has_physics_bsp_clears_the_flag_with_no_parts() {
    let mut object = PhysicsObj::default();
    object.body.state |= State::HAS_PHYSICS_BSP;
    assert!(!object.cache_has_physics_bsp());
    assert_eq!(object.body.state, State::DEFAULT);
}

#[test]
fn get_origin_is_the_frame_s_and_minus_rounds_each_axis() {
    let mut object = in_cell(OUTDOORS);
    object.position.frame.origin = vector(1.0, 2.0, 16_777_216.0);
    let difference = object.position.get_origin().minus(vector(3.0, 0.5, -1.0));
    assert_eq!(difference, vector(-2.0, 1.5, 16_777_216.0));
}
