//! Saving the movers, to run the same frame again.

use std::sync::Arc;

use glam::Vec3;

use super::{Plane, World};
use crate::cells::{CellContents, CellRef, Landscape};
use crate::object::{Physics, PhysicsObj};
use crate::scene::Scene;
use crate::transition::Transition;
use crate::{CellId, Handle};

/// Which objects a series of snapshots saves: those that are going to move.
#[derive(Clone, Debug)]
pub struct SnapshotScope {
    landscape: Arc<Landscape>,
    /// Sorted.
    movers: Vec<Handle>,
    /// The cells that list a mover ahead of another object. A mover that leaves a list has the last
    /// object take its place, and it joins a list last, so only here can the others be reordered.
    unsettled_cells: Vec<CellRef>,
}

/// All that moving some objects can change: each of them whole, the lists of their cells, the
/// clocks, and what the last transition left behind. A move changes no other object.
#[derive(Clone, Debug)]
pub struct Snapshot {
    landscape: Arc<Landscape>,
    /// Sorted by handle.
    movers: Vec<PhysicsObj>,
    cells: Vec<(CellRef, CellContents)>,
    pool: Transition,
    physics: Physics,
    cur_time: f64,
    physics_time: f64,
}

impl Snapshot {
    fn holds(&self, handle: Handle) -> bool {
        let found = self.movers.binary_search_by_key(&handle, |it| it.handle);
        found.is_ok()
    }

    /// Puts the movers back in their places in a list. The others get their order back too, unless
    /// this world lists different ones, which are then left as they are.
    fn restore_list(&self, list: &mut Vec<Handle>, saved: &[Handle]) {
        // A probe may have kept a mover from noting which cells list it.
        list.retain(|&listed| !self.holds(listed));
        let others = saved.iter().filter(|&&listed| !self.holds(listed));
        let are_the_same = others.clone().eq(&*list)
            || others.clone().count() == list.len() && others.clone().all(|it| list.contains(it));
        if are_the_same {
            return saved.clone_into(list);
        }
        for (index, &listed) in saved.iter().enumerate() {
            if self.holds(listed) {
                list.insert(index.min(list.len()), listed);
            }
        }
    }
}

/// The cells that list an object, some of them twice.
fn cells_of(object: &PhysicsObj) -> impl Iterator<Item = CellRef> {
    let shadows = object.shadow_objects.iter();
    shadows.filter_map(|shadow| shadow.cell).chain(object.cell)
}

impl World {
    /// The same snapshot for this world, whose geometry was built apart but has the same cells.
    #[cfg(feature = "probe")]
    #[doc(hidden)]
    pub fn adopt(&self, snapshot: &Snapshot) -> Snapshot {
        Snapshot {
            landscape: self.scene.landscape.clone(),
            ..snapshot.clone()
        }
    }

    /// Saves an object.
    pub fn snapshot(&self, handle: Handle) -> Option<Snapshot> {
        self.snapshot_of(&self.snapshot_scope(&[handle]))
    }

    /// Chooses the objects for [`snapshot_of`](Self::snapshot_of). Do so once all objects have
    /// been added, and its snapshots can be restored in any order.
    pub fn snapshot_scope(&self, movers: &[Handle]) -> SnapshotScope {
        let mut movers = movers.to_vec();
        movers.sort_unstable();
        movers.dedup();
        let is_unsettled = |&cell: &CellRef| {
            let is_mover = |listed| movers.binary_search(listed).is_ok();
            let lists = self.scene.contents(cell).lists();
            !lists
                .iter()
                .all(|list| list.iter().is_sorted_by_key(is_mover))
        };
        let objects = movers.iter().filter_map(|&it| self.scene.objects.get(it));
        SnapshotScope {
            landscape: self.scene.landscape.clone(),
            unsettled_cells: objects.flat_map(cells_of).filter(is_unsettled).collect(),
            movers,
        }
    }

    /// Saves several objects, unless one has been removed. The size of the world costs nothing.
    pub fn snapshot_of(&self, scope: &SnapshotScope) -> Option<Snapshot> {
        // Every field is named, so that a new one does not compile until it is saved or excused.
        let World {
            scene,
            pool,
            physics,
            geometry: _,
            reports: _,
        } = self;
        let Scene {
            landscape,
            contents,
            objects,
            cur_time,
            physics_time,
            // Only the caller changes these, between moves.
            player: _,
            #[cfg(feature = "quirks")]
                keys: _,
            #[cfg(feature = "quirks")]
                withheld: _,
            // No move reads what an earlier one left in these.
            scratch_cells: _,
            notes: _,
        } = scene;

        let mut movers = Vec::with_capacity(scope.movers.len());
        for &handle in &scope.movers {
            movers.push(objects.get(handle)?.clone());
        }
        let mut cells: Vec<_> = movers.iter().flat_map(cells_of).collect();
        if Arc::ptr_eq(landscape, &scope.landscape) {
            cells.extend(&scope.unsettled_cells);
        }
        cells.sort_unstable_by_key(|cell| cell.index);
        cells.dedup();
        let save = |cell: CellRef| (cell, contents[cell.index as usize].clone());
        Some(Snapshot {
            landscape: landscape.clone(),
            movers,
            cells: cells.into_iter().map(save).collect(),
            pool: pool.clone(),
            physics: *physics,
            cur_time: *cur_time,
            physics_time: *physics_time,
        })
    }

    /// Goes back to a snapshot, of this world or of one made in the same way on the same geometry.
    /// Says whether it could: not if one of its objects has been removed, or the geometry is another.
    #[must_use]
    pub fn restore(&mut self, snapshot: &Snapshot) -> bool {
        let Snapshot {
            landscape,
            movers,
            cells,
            pool,
            physics,
            cur_time,
            physics_time,
        } = snapshot;
        let scene = &mut self.scene;
        let is_present = |saved: &PhysicsObj| scene.objects.get(saved.handle).is_some();
        if !Arc::ptr_eq(&scene.landscape, landscape) || !movers.iter().all(is_present) {
            return false;
        }
        for saved in movers {
            let mut object = scene.objects.take(saved.handle).expect("it is present");
            for cell in cells_of(&object) {
                for list in scene.contents_mut(cell).lists_mut() {
                    list.retain(|&listed| listed != saved.handle);
                }
            }
            (*object).clone_from(saved);
            scene.objects.put_back(object);
        }
        for (cell, saved) in cells {
            let lists = scene.contents_mut(*cell).lists_mut();
            for (list, saved) in lists.into_iter().zip(saved.lists()) {
                snapshot.restore_list(list, saved);
            }
        }
        scene.notes().exceeded = None;
        (scene.cur_time, scene.physics_time) = (*cur_time, *physics_time);
        self.pool.clone_from(pool);
        self.physics = *physics;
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
