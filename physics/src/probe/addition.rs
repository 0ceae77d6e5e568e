//! Statements that a port may have and retail does not.

use crate::math::{F32, Vec3};
use crate::object::{Body, PhysicsObj, State, Transient};
use crate::transition::{CollisionInfo, ObjectInfo, ObjectState, SpherePath, Transition};

/// A write to the state of the mover or of its transition.
#[derive(Debug)]
#[non_exhaustive]
pub struct Addition {
    /// What names it in a patch.
    pub name: &'static str,
    /// What it does, to follow "it also".
    pub words: &'static str,
    write: Write,
}

#[derive(Debug)]
enum Write {
    Path(fn(&mut SpherePath)),
    Collisions(fn(&mut CollisionInfo)),
    Object(fn(&mut ObjectInfo)),
    Body(fn(&mut Body)),
    Mover(fn(&mut PhysicsObj)),
}

impl PartialEq for Addition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

macro_rules! additions {
    ($($name:literal $words:literal $target:ident($write:expr);)*) => {
        &[$(Addition { name: $name, words: $words, write: Write::$target($write) }),*]
    };
}

impl Addition {
    /// Each resets or copies state that outlives a call, which is what stray statements do.
    pub const ALL: &'static [Addition] = additions! {
        "end-step-up" "clears `step_up`" Path(|it| it.step_up = false);
        "end-step-down" "clears `step_down`" Path(|it| it.step_down = false);
        "clear-collide" "clears `collide`" Path(|it| it.collide = false);
        "set-collide" "sets `collide`" Path(|it| it.collide = true);
        "clear-neg-poly" "clears `neg_poly_hit`" Path(|it| it.neg_poly_hit = false);
        "clear-walkable" "forgets the `walkable` polygon" Path(|it| it.walkable = None);
        "reset-walk-interp" "resets `walk_interp`" Path(|it| it.walk_interp = F32::ONE);
        "save-check-pos" "saves the check position" Path(SpherePath::save_check_pos);
        "restore-check-pos" "restores the check position" Path(SpherePath::restore_check_pos);
        "drop-contact-plane" "drops the contact plane" Collisions(CollisionInfo::drop_contact_plane);
        "drop-last-plane" "drops the last known contact plane"
            Collisions(|it| it.last_known_contact_plane_valid = false);
        "drop-sliding-normal" "drops the sliding normal"
            Collisions(|it| it.sliding_normal_valid = false);
        "drop-collision-normal" "drops the collision normal"
            Collisions(|it| it.collision_normal_valid = false);
        "reset-stationary-fall" "resets `frames_stationary_fall`"
            Collisions(|it| it.frames_stationary_fall = 0);
        "hit-environment" "sets `collided_with_environment`"
            Collisions(|it| it.collided_with_environment = true);
        "contact-to-last" "copies the contact plane to the last known one" Collisions(|it| {
            it.last_known_contact_plane_valid = it.contact_plane_valid;
            it.last_known_contact_plane = it.contact_plane;
            it.last_known_contact_plane_is_water = it.contact_plane_is_water;
        });
        "last-to-contact" "copies the last known contact plane to the present one" Collisions(|it| {
            it.contact_plane_valid = it.last_known_contact_plane_valid;
            it.contact_plane = it.last_known_contact_plane;
            it.contact_plane_is_water = it.last_known_contact_plane_is_water;
        });
        "collision-to-sliding" "makes the collision normal the sliding normal"
            Collisions(|it| it.set_sliding_normal(it.collision_normal));
        "contact-to-collision" "makes the contact plane's normal the collision normal"
            Collisions(|it| it.set_collision_normal(it.contact_plane.normal));
        "leave-contact" "clears the transition's CONTACT"
            Object(|it| it.state.remove(ObjectState::CONTACT));
        "leave-walkable" "clears the transition's ON_WALKABLE"
            Object(|it| it.state.remove(ObjectState::ON_WALKABLE));
        "stop" "zeroes the velocity" Body(|it| it.velocity = Vec3::ZERO);
        "stop-vertically" "zeroes the velocity's Z" Body(|it| it.velocity.z = F32::ZERO);
        "stop-horizontally" "zeroes the velocity's X and Y"
            Body(|it| it.velocity = Vec3::vertical(it.velocity.z));
        "clear-sliding" "clears SLIDING" Body(|it| it.transient_state.remove(Transient::SLIDING));
        "clear-contact" "clears CONTACT" Body(|it| it.transient_state.remove(Transient::CONTACT));
        "clear-active" "clears ACTIVE" Body(|it| it.transient_state.remove(Transient::ACTIVE));
        "make-ethereal" "sets ETHEREAL" Body(|it| it.state.insert(State::ETHEREAL));
        "make-solid" "clears ETHEREAL" Body(|it| it.state.remove(State::ETHEREAL));
        "make-weightless" "clears GRAVITY" Body(|it| it.state.remove(State::GRAVITY));
        "make-missile-ethereal" "sets ETHEREAL on a missile"
            Body(|it| of_a_missile(it, |state| state.insert(State::ETHEREAL)));
        "make-missile-weightless" "clears GRAVITY on a missile"
            Body(|it| of_a_missile(it, |state| state.remove(State::GRAVITY)));
        "stop-spin" "zeroes the spin" Mover(|it| it.omega = Vec3::ZERO);
        "stop-accelerating" "zeroes the acceleration" Mover(|it| it.acceleration = Vec3::ZERO);
    };
}

/// Servers often give a missile bits of their own.
fn of_a_missile(body: &mut Body, change: fn(&mut State)) {
    if body.state.contains(State::MISSILE) {
        change(&mut body.state);
    }
}

/// An argument that additions can write to. The macro knows these types by name.
pub(crate) trait Written {
    /// Whether it holds what the addition writes.
    fn take(&mut self, addition: &Addition) -> bool;
}

macro_rules! written {
    ($($type:ty: $($own:ident)? | $($part:ident)*;)*) => {$(
        impl Written for $type {
            fn take(&mut self, addition: &Addition) -> bool {
                $(if let Write::$own(write) = addition.write {
                    write(self);
                    return true;
                })?
                false $(|| self.$part.take(addition))*
            }
        }
    )*};
}

written! {
    SpherePath: Path | ;
    CollisionInfo: Collisions | ;
    Body: Body | ;
    ObjectInfo: Object | object;
    PhysicsObj: Mover | body;
    Transition: | sphere_path collision_info object_info;
}
