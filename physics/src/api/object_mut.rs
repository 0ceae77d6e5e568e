//! Changing an object, and stepping it.

use std::mem::ManuallyDrop;

use glam::Vec3;

use super::world::deliver;
use super::{MoverState, ObjectRef, World, drawing};
use crate::cells::ObjCell;
use crate::math::{self, F32};
use crate::object::PhysicsObj;
use crate::scene::Scene;
use crate::transition::Transition;
use crate::{Animation, Limit, State};

/// An object in a world, to change or move. Its reports go out when this is dropped.
#[derive(Debug)]
pub struct ObjectMut<'a> {
    pub(super) world: &'a mut World,
    /// Out of the world's arena until the drop, which leaves nothing here.
    object: ManuallyDrop<Option<Box<PhysicsObj>>>,
}

impl Drop for ObjectMut<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(mut object) = self.object.take() {
            deliver(&mut object, &mut self.world.reports);
            self.world.scene.objects.put_back(object);
        }
    }
}

impl<'a> ObjectMut<'a> {
    #[inline]
    pub(super) fn new(world: &'a mut World, object: Box<PhysicsObj>) -> Self {
        Self {
            world,
            object: ManuallyDrop::new(Some(object)),
        }
    }

    #[inline]
    pub(super) fn split(&mut self) -> (&mut PhysicsObj, &mut Scene, &mut Transition) {
        let object = self
            .object
            .as_deref_mut()
            .expect("only the drop takes the object");
        (object, &mut self.world.scene, &mut self.world.pool)
    }

    pub(super) fn with_its_world(&mut self) -> (&mut PhysicsObj, &World) {
        let object = self.object.as_deref_mut();
        (object.expect("only the drop takes the object"), self.world)
    }

    /// The object, to read.
    #[inline]
    pub fn get(&self) -> ObjectRef<'_> {
        ObjectRef(
            self.object
                .as_deref()
                .expect("only the drop takes the object"),
        )
    }

    /// Catches this object alone up with the clock, with no 1/30 s gate: retail's `update_object`.
    ///
    /// # Errors
    /// A move passed a limit, and was not made.
    #[inline]
    pub fn update(&mut self, animation: &mut dyn Animation) -> Result<(), Limit> {
        let (object, scene, pool) = self.split();
        drawing::update(object, scene, pool, animation);
        self.world.within_limits()
    }

    /// Wakes it or puts it to sleep. Time asleep is skipped, and a static object stays asleep.
    pub fn set_active(&mut self, active: bool) {
        let (object, scene, _) = self.split();
        object.body.set_active(active, scene.cur_time);
    }

    /// Sets its velocity, clamped to 50 m/s, and wakes it.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let (object, scene, _) = self.split();
        object.body.set_velocity(velocity.into(), scene.cur_time);
    }

    /// Sets its velocity in its own frame, where +Y is forwards.
    pub fn set_local_velocity(&mut self, velocity: Vec3) {
        let (object, scene, _) = self.split();
        object.set_local_velocity(velocity.into(), scene.cur_time);
    }

    /// Sets its spin, in radians a second about a global axis.
    pub fn set_omega(&mut self, omega: Vec3) {
        self.split().0.set_omega(omega.into());
    }

    /// Turns it to a heading in degrees, with no test for collision.
    pub fn set_heading(&mut self, degrees: f32) {
        self.split().0.set_heading(F32(degrees));
    }

    /// Sets its elasticity, clamped to between 0 and 0.1.
    pub fn set_elasticity(&mut self, elasticity: f32) {
        self.split().0.set_elasticity(F32(elasticity));
    }

    /// Makes it ethereal or solid, as a door opens or shuts. Says whether that took: while
    /// something is inside it, it stays ethereal and tries again each tick.
    pub fn set_ethereal(&mut self, ethereal: bool) -> bool {
        let (object, scene, pool) = self.split();
        object.set_ethereal(scene, pool, ethereal)
    }

    /// Takes the server's new state bits: retail's `set_state`. Hiding it, or showing it again, also
    /// changes how it reports collisions, and cuts its animations short.
    pub fn set_physics_state(&mut self, state: State) {
        let (object, scene, _) = self.split();
        object.set_state(scene, state);
    }

    /// Works its acceleration out from its flags, as each commit does.
    pub fn calc_acceleration(&mut self) {
        self.split().0.calc_acceleration();
    }

    /// Overwrites its state as given: nothing is clamped, and no room is looked for.
    pub fn set_state(&mut self, state: &MoverState) {
        let (object, scene, _) = self.split();
        object.body.velocity = state.velocity.into();
        object.body.state = state.state;
        object.body.transient_state = state.transient_state;
        object.body.update_time = state.update_time;
        object.acceleration = state.acceleration.into();
        object.omega = state.omega.into();
        object.cached_velocity = state.cached_velocity.into();
        object.contact_plane = state.contact_plane.into();
        object.contact_plane_cell_id = state.contact_plane_cell;
        object.sliding_normal = state.sliding_normal.into();
        object.elasticity = F32(state.elasticity);
        object.friction = F32(state.friction);

        let (old, new) = (object.position, math::Position::from(state.position));
        object.set_initial_frame(&new.frame);
        if new.objcell_id != old.objcell_id {
            let cell = ObjCell::get_visible(scene, new.objcell_id);
            object.change_cell(scene, cell);
            object.set_cell_id(new.objcell_id);
        }
        if object.cell.is_none() {
            object.remove_shadows_from_cells(scene);
        } else if new != old {
            object.recalc_cross_cells(scene);
        }
    }
}
