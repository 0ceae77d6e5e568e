//! One move from a position to a target, for a port that runs its own tick.

use std::mem;

use glam::Vec3;

use super::{ObjectMut, Plane, Position};
use crate::cells::{ObjCell, find_cell_list_for_path};
use crate::object::PhysicsObj;
use crate::transition::{ObjectState, Transition};
use crate::{CellId, Handle, Limit};

/// How far a move got, and what it touched.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolution {
    /// Where it ended.
    pub position: Position,
    /// What it ended resting against.
    pub contact_plane: Option<Plane>,
    /// The cell whose landblock that plane is in.
    pub contact_plane_cell: CellId,
    /// That plane can be stood on.
    pub on_walkable: bool,
    /// That plane is under water, or is the top of a sphere or cylsphere.
    pub in_water: bool,
    /// The direction that the next move may not go against.
    pub sliding_normal: Option<Vec3>,
    /// The normal of the last thing that it hit.
    pub collision_normal: Option<Vec3>,
    /// It hit terrain, a wall or a static object while out of contact.
    pub hit_environment: bool,
    /// The other objects that it touched.
    pub touched: Vec<Handle>,
    /// How many ticks running it has been held still while falling: 0 to 3.
    pub frames_stationary_fall: u32,
    /// The object's velocity afterwards, before any bounce. A blocked step on the ground zeroes it.
    pub velocity: Vec3,
}

impl Resolution {
    fn of(transit: &Transition) -> Self {
        let info = &transit.collision_info;
        Self {
            position: transit.sphere_path.curr_pos.into(),
            contact_plane: info.contact_plane_valid.then(|| info.contact_plane.into()),
            contact_plane_cell: info.contact_plane_cell_id,
            on_walkable: info.contact_plane_valid
                && PhysicsObj::is_valid_walkable(info.contact_plane.normal),
            in_water: info.contact_plane_is_water != 0,
            sliding_normal: info
                .sliding_normal_valid
                .then(|| info.sliding_normal.into()),
            collision_normal: info
                .collision_normal_valid
                .then(|| info.collision_normal.into()),
            hit_environment: info.collided_with_environment,
            touched: info.collide_object.clone(),
            frames_stationary_fall: info.frames_stationary_fall,
            velocity: transit.object_info.object.velocity.into(),
        }
    }
}

impl ObjectMut<'_> {
    /// Works out a move between any two positions, with the object's present contact, sliding normal
    /// and velocity, and leaves the object as it is: retail's `CPhysicsObj::transition`.
    ///
    /// `None` is routine: sliding absorbed all of the first step, or `from` is in no loaded cell.
    ///
    /// # Errors
    /// The move would take too many steps.
    pub fn resolve_move(
        &mut self,
        from: Position,
        to: Position,
    ) -> Result<Option<Resolution>, Limit> {
        let (object, scene, pool) = self.split();
        let body = object.body;
        let cell = mem::replace(&mut object.cell, ObjCell::get_visible(scene, from.cell));
        let found = object.transition(scene, pool, &from.into(), &to.into(), false);
        (object.body, object.cell) = (body, cell);
        let resolution = found.then(|| Resolution::of(pool));
        self.world.within_limits().map(|()| resolution)
    }

    /// The cell that would hold the object at a position, sought from that position's own cell as
    /// each step does: retail's `CObjCell::find_cell_list` on the object's spheres.
    pub fn cell_at(&mut self, position: Position) -> Option<CellId> {
        let (object, scene, pool) = self.split();
        let transit = Transition::make_transition(pool);
        object.load_into(transit, ObjectState::empty());
        let path = &mut transit.sphere_path;
        path.set_check_pos(position.into(), None);
        let mut found = None;
        find_cell_list_for_path(scene, &mut transit.cell_array, Some(&mut found), path);
        found.map(|cell| cell.id)
    }

    /// Makes a move from where the object is, and commits it as a tick does: the cell, contact,
    /// reports and bounce. With `None` the object has not moved.
    ///
    /// # Errors
    /// The move would take too many steps.
    pub fn move_to(&mut self, to: Position) -> Result<Option<Resolution>, Limit> {
        let (object, scene, pool) = self.split();
        let from = object.position;
        scene.physics_time = scene.cur_time;
        let resolution = object
            .transition(scene, pool, &from, &to.into(), false)
            .then(|| {
                object.commit(scene, pool);
                Resolution::of(pool)
            });
        self.world.within_limits().map(|()| resolution)
    }
}
