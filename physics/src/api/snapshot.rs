//! Saving a mover, to run the same frame again.

use std::sync::Arc;

use glam::Vec3;

use super::{Plane, World};
use crate::cells::{CellRef, Landscape};
use crate::object::{Physics, PhysicsObj};
use crate::transition::Transition;
use crate::{CellId, Handle};

/// All that moving one object can change: the object, its places in the cells' lists, the clocks,
/// and what the last transition left behind. Other objects are not in it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    landscape: Arc<Landscape>,
    object: PhysicsObj,
    places: Vec<(CellRef, usize)>,
    pool: Transition,
    physics: Physics,
    cur_time: f64,
    physics_time: f64,
}

impl World {
    /// Saves an object.
    pub fn snapshot(&self, handle: Handle) -> Option<Snapshot> {
        let object = self.scene.objects.get(handle)?;
        let place = |cell| {
            let list = &self.scene.contents(cell).shadow_object_list;
            Some((cell, list.iter().rposition(|&listed| listed == handle)?))
        };
        Some(Snapshot {
            landscape: self.scene.landscape.clone(),
            object: object.clone(),
            places: object
                .shadow_objects
                .iter()
                .filter_map(|shadow| place(shadow.cell?))
                .collect(),
            pool: self.pool.clone(),
            physics: self.physics,
            cur_time: self.scene.cur_time,
            physics_time: self.scene.physics_time,
        })
    }

    /// Goes back to a snapshot, of this world or of one made in the same way on the same geometry.
    /// Says whether it could: not if the object has been removed, or the geometry is another.
    #[must_use]
    pub fn restore(&mut self, snapshot: &Snapshot) -> bool {
        let (scene, handle) = (&mut self.scene, snapshot.object.handle);
        if !Arc::ptr_eq(&scene.landscape, &snapshot.landscape) {
            return false;
        }
        let Some(mut object) = scene.objects.take(handle) else {
            return false;
        };
        for cell in object
            .shadow_objects
            .iter()
            .filter_map(|shadow| shadow.cell)
        {
            scene
                .contents_mut(cell)
                .shadow_object_list
                .retain(|&listed| listed != handle);
        }
        if let Some(cell) = object.cell {
            scene
                .contents_mut(cell)
                .object_list
                .retain(|&listed| listed != handle);
        }
        (*object).clone_from(&snapshot.object);
        for &(cell, index) in &snapshot.places {
            let list = &mut scene.contents_mut(cell).shadow_object_list;
            list.insert(index.min(list.len()), handle);
        }
        if let Some(cell) = object.cell {
            scene.contents_mut(cell).object_list.push(handle);
        }
        scene.objects.put_back(object);
        scene.notes().exceeded = None;
        (scene.cur_time, scene.physics_time) = (snapshot.cur_time, snapshot.physics_time);
        self.pool.clone_from(&snapshot.pool);
        self.physics = snapshot.physics;
        true
    }

    /// Sets what retail's pooled transition holds from earlier moves, which a commit copies to a
    /// mover that finds no contact plane or sliding normal of its own. A replay sets these to match
    /// a trace bit for bit, or to learn which results depend on them.
    pub fn set_leftovers(
        &mut self,
        contact_plane: Option<Plane>,
        sliding_normal: Option<Vec3>,
        last_contact_cell: Option<CellId>,
    ) {
        let info = &mut self.pool.collision_info;
        info.contact_plane = contact_plane.map_or(info.contact_plane, Into::into);
        info.sliding_normal = sliding_normal.map_or(info.sliding_normal, Into::into);
        if let Some(cell) = last_contact_cell {
            info.last_known_contact_plane_cell_id = cell;
        }
    }
}
