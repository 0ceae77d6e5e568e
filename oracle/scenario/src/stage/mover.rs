//! Entering an object that is updated, and reading and writing its state.

use asheron_physics::glam::Vec3;
use asheron_physics::{self as physics, Handle, Movement, ObjectMut, Transient, World};

use super::convert::{self, cell, plane, rotation};
use crate::{Hex, Mover, State, StatePosition};

const STAYS: &str = "a mover stays in its world";

#[inline]
pub fn lend(world: &mut World, mover: Handle) -> ObjectMut<'_> {
    world.object_mut(mover).expect(STAYS)
}

pub fn enter(world: &mut World, given: &Mover) -> Result<Handle, physics::Error> {
    let mut object = convert::object(&given.object());
    object.movement = given.has_movement_manager.then(|| Movement::Given {
        max_speed: given.max_speed,
        adjusted_max_speed: given.adjusted_max_speed,
        leave_ground_velocity: given.leave_ground_velocity.map(Vec3::from),
    });
    require_finite(given)?;
    let handle = world.add_object(&object)?;

    let mut mover = lend(world, handle);
    let flags = Transient::from_bits_retain(given.transient_state.0);
    if given.motion_table.is_some() {
        let mut controls = mover.controls();
        let [contact, on_walkable] = [Transient::CONTACT, Transient::ON_WALKABLE];
        controls.ground(flags.contains(contact), flags.contains(on_walkable));
        controls.handle_enter_world();
        controls.within_limits()?;
    }
    let mut state = mover.get().state();
    state.transient_state = flags;
    state.velocity = given.velocity.into();
    state.omega = given.omega.into();
    state.acceleration = given.acceleration.unwrap_or_default().into();
    state.elasticity = given.elasticity;
    state.friction = given.friction;
    state.contact_plane = plane(given.contact_plane);
    state.contact_plane_cell = cell(given.contact_plane_cell_id);
    state.sliding_normal = given.sliding_normal.into();
    mover.set_state(&state);
    if given.acceleration.is_none() {
        mover.calc_acceleration();
    }
    Ok(handle)
}

fn require_finite(mover: &Mover) -> Result<(), physics::Error> {
    let vectors = [
        mover.velocity,
        mover.omega,
        mover.sliding_normal,
        mover.acceleration.unwrap_or_default(),
        mover.leave_ground_velocity.unwrap_or_default(),
    ];
    let scalars = [
        mover.elasticity,
        mover.friction,
        mover.max_speed,
        mover.adjusted_max_speed,
    ];
    let mut numbers = vectors
        .as_flattened()
        .iter()
        .chain(&scalars)
        .chain(&mover.contact_plane);
    if numbers.all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(physics::Error::Invalid(
        "it has a number that is not finite".to_owned(),
    ))
}

pub fn state(world: &World, mover: Handle) -> State {
    let state = world.object(mover).expect(STAYS).state();
    let [x, y, z, w] = state.position.rotation.to_array();
    State {
        position: StatePosition {
            objcell_id: Some(Hex(state.position.cell.0)),
            origin: Some(state.position.origin.into()),
            quat: Some([w, x, y, z]),
        },
        velocity: Some(state.velocity.into()),
        acceleration: Some(state.acceleration.into()),
        omega: Some(state.omega.into()),
        cached_velocity: Some(state.cached_velocity.into()),
        transient_state: Some(Hex(state.transient_state.bits())),
        contact_plane: Some(
            state
                .contact_plane
                .normal
                .extend(state.contact_plane.d)
                .into(),
        ),
        contact_plane_cell_id: Some(Hex(state.contact_plane_cell.0)),
        sliding_normal: Some(state.sliding_normal.into()),
        update_time: Some(state.update_time),
        state: Some(Hex(state.state.bits())),
    }
}

pub fn set_state(world: &mut World, mover: Handle, given: &State) {
    let old = world.object(mover).expect(STAYS).state();
    let mut new = old;
    new.position.cell = given.position.objcell_id.map_or(old.position.cell, cell);
    new.position.origin = given
        .position
        .origin
        .map_or(old.position.origin, Vec3::from);
    new.position.rotation = given.position.quat.map_or(old.position.rotation, rotation);
    new.velocity = given.velocity.map_or(old.velocity, Vec3::from);
    new.acceleration = given.acceleration.map_or(old.acceleration, Vec3::from);
    new.omega = given.omega.map_or(old.omega, Vec3::from);
    new.cached_velocity = given
        .cached_velocity
        .map_or(old.cached_velocity, Vec3::from);
    new.transient_state = given.transient_state.map_or(old.transient_state, |bits| {
        Transient::from_bits_retain(bits.0)
    });
    new.contact_plane = given.contact_plane.map_or(old.contact_plane, plane);
    new.contact_plane_cell = given
        .contact_plane_cell_id
        .map_or(old.contact_plane_cell, cell);
    new.sliding_normal = given.sliding_normal.map_or(old.sliding_normal, Vec3::from);
    new.update_time = given.update_time.unwrap_or(old.update_time);
    new.state = (given.state).map_or(old.state, |bits| physics::State::from_bits_retain(bits.0));
    lend(world, mover).set_state(&new);

    // Whoever committed another plane or normal has it left over in their pool too.
    let bits = |normal: Vec3, d: f32| normal.extend(d).to_array().map(f32::to_bits);
    let (old_plane, new_plane) = (old.contact_plane, new.contact_plane);
    world.set_leftovers(
        (bits(new_plane.normal, new_plane.d) != bits(old_plane.normal, old_plane.d))
            .then_some(new_plane),
        (bits(new.sliding_normal, 0.0) != bits(old.sliding_normal, 0.0))
            .then_some(new.sliding_normal),
        None,
    );
}
