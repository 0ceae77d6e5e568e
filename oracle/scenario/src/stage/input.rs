//! What a frame's input does to one mover.

use asheron_physics::glam::Vec3;
use asheron_physics::{self as physics, ObjectMut, PlaceFlags, RootMotion, Transient};

use super::Refusal;
use super::convert::{position, rotation};
use crate::Frame;

/// Few frames have any, and lending the mover out for none costs a hundredth of a frame.
#[inline]
pub fn has_commands(frame: &Frame) -> bool {
    !matches!(
        frame,
        Frame {
            teleport_hook: false,
            set_position: None,
            unconstrain: false,
            constrain_to: None,
            interpolate_to: None,
            unstick_from_object: false,
            stick_to_object: None,
            set_heading: None,
            set_velocity: None,
            dt: _,
            commands: _,
            tick: _,
            root_velocity: _,
            root_omega: _,
            root_offset: _,
            root_quat: _,
            transition_to: _,
        }
    )
}

pub fn run_commands(mover: &mut ObjectMut<'_>, frame: &Frame) -> Result<(), Refusal> {
    if frame.teleport_hook {
        mover.teleport_hook();
    }
    if let Some(command) = frame.set_position {
        let placed = mover.set_position(
            position(command.position),
            PlaceFlags::from_bits_retain(command.flags.0),
        );
        // Finding no room is an outcome like any other.
        if let Err(physics::Error::Limit(limit)) = placed {
            return Err(limit);
        }
    }
    if frame.unconstrain {
        mover.unconstrain();
    }
    if let Some(command) = frame.constrain_to {
        mover.constrain_to(
            position(command.position),
            command.start_distance,
            command.max_distance,
        );
    }
    if let Some(command) = frame.interpolate_to {
        mover.interpolate_to(position(command.position), command.keep_heading);
    }
    if frame.unstick_from_object {
        mover.unstick();
    }
    if let Some(id) = frame.stick_to_object {
        mover.stick_to(id.0);
    }
    if let Some(degrees) = frame.set_heading {
        mover.set_heading(degrees);
    }
    if let Some(velocity) = frame.set_velocity {
        mover.set_velocity(velocity.into());
    }
    Ok(())
}

/// Catches the mover up with the clock.
#[inline]
pub fn advance(mover: &mut ObjectMut<'_>, frame: &Frame) -> Result<(), Refusal> {
    if let Some(target) = frame.transition_to {
        return transition_to(mover, target.into());
    }
    mover.update(&mut |_, root: &mut RootMotion| match frame.root_offset {
        Some(offset) => root.set(physics::Frame {
            origin: offset.into(),
            rotation: frame.root_quat.map(rotation).unwrap_or_default(),
        }),
        None => root.apply(
            frame.root_velocity.unwrap_or_default().into(),
            frame.root_omega.unwrap_or_default().into(),
        ),
    })
}

/// What a port's collision resolver does: a transition, without the rest of the commit.
fn transition_to(mover: &mut ObjectMut<'_>, origin: Vec3) -> Result<(), Refusal> {
    let mut state = mover.get().state();
    let from = state.position;
    let to = physics::Position { origin, ..from };
    let Some(outcome) = mover.resolve_move(from, to)? else {
        return Ok(());
    };
    state.position = outcome.position;
    let flags = &mut state.transient_state;
    flags.set(Transient::CONTACT, outcome.contact_plane.is_some());
    flags.set(Transient::ON_WALKABLE, outcome.on_walkable);
    flags.set(Transient::SLIDING, outcome.sliding_normal.is_some());
    if let Some(plane) = outcome.contact_plane {
        (state.contact_plane, state.contact_plane_cell) = (plane, outcome.contact_plane_cell);
    }
    state.sliding_normal = outcome.sliding_normal.unwrap_or(state.sliding_normal);
    mover.set_state(&state);
    Ok(())
}
