//! A world: shared geometry, its own objects and its own clock.

use std::fmt;
use std::mem;

use super::error::{require, require_finite};
use super::geometry::Geometry;
use super::{Error, Object, ObjectMut, ObjectRef, drawing};
use crate::cells::{CellRef, ObjCell};
use crate::math::{F32, Frame, Vec3};
use crate::object::{PartArray, Physics, PhysicsObj};
use crate::scene::Scene;
use crate::transition::Transition;
use crate::{Animation, CellId, Handle, Limit, Report, State};

/// Hears of collisions, landings and take-offs. A closure of the same arguments will do.
pub trait Reports: Send + Sync {
    /// Called for each report to an object, in order, when the call that caused it ends.
    fn report(&mut self, object: Handle, report: Report);
}

impl<F: FnMut(Handle, Report) + Send + Sync> Reports for F {
    fn report(&mut self, object: Handle, report: Report) {
        self(object, report);
    }
}

/// Objects that move through one [`Geometry`].
pub struct World {
    pub(super) geometry: Geometry,
    pub(crate) scene: Scene,
    pub(super) pool: Transition,
    pub(super) physics: Physics,
    pub(super) reports: Option<Box<dyn Reports>>,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("time", &self.scene.cur_time)
            .finish_non_exhaustive()
    }
}

/// Hands an object's reports on.
#[inline]
pub(super) fn deliver(object: &mut PhysicsObj, reports: &mut Option<Box<dyn Reports>>) {
    if !object.reports.is_empty() {
        deliver_some(object, reports);
    }
}

#[cold]
fn deliver_some(object: &mut PhysicsObj, reports: &mut Option<Box<dyn Reports>>) {
    match reports {
        Some(reports) => object
            .reports
            .drain(..)
            .for_each(|(to, report)| reports.report(to, report)),
        None => object.reports.clear(),
    }
}

/// Puts an object that is in no cell exactly at a frame.
fn stand_in(scene: &mut Scene, object: &mut PhysicsObj, cell: CellRef, frame: &Frame) {
    if object.body.state.contains(State::STATIC) {
        object.add_obj_to_cell(scene, cell, frame);
    } else {
        object.enter_cell(scene, cell);
        object.set_initial_frame(frame);
        object.calc_cross_cells(scene);
    }
}

impl World {
    /// A world with no objects, at time 0.
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            geometry: geometry.clone(),
            scene: Scene::new(geometry.landscape.clone()),
            pool: Transition::default(),
            physics: Physics::default(),
            reports: None,
        }
    }

    /// Moves every object on to another geometry, as when landblocks are loaded and dropped.
    ///
    /// Objects keep their handles, shapes and states. One whose cell is gone is lost, and one
    /// whose cell has come is back where it was. Earlier snapshots no longer apply.
    ///
    /// # Errors
    /// An object spans too many cells. All are in the new geometry all the same.
    pub fn set_geometry(&mut self, geometry: &Geometry) -> Result<(), Limit> {
        let handles: Vec<_> = self.objects().map(|object| object.handle()).collect();
        let scene = &mut self.scene;
        scene.set_landscape(geometry.landscape.clone());
        for handle in handles {
            if let Some(mut object) = scene.objects.take(handle) {
                object.cell = None;
                object.shadow_objects.clear();
                object.return_to_cell(scene);
                scene.objects.put_back(object);
            }
        }
        self.geometry = geometry.clone();
        self.pool = Transition::default();
        self.within_limits()
    }

    /// Sends reports somewhere. Until then they are dropped.
    pub fn set_reports(&mut self, reports: impl Reports + 'static) {
        self.reports = Some(Box::new(reports));
    }

    /// The clock, in seconds.
    pub fn time(&self) -> f64 {
        self.scene.cur_time
    }

    /// Sets the clock. Nothing moves until it is updated.
    pub fn set_time(&mut self, seconds: f64) {
        self.scene.cur_time = seconds;
    }

    /// Names the local player. Objects within 96 m of it are kept awake, and all others sleep.
    ///
    /// With no player, an object sleeps until something wakes it, such as a new velocity.
    pub fn set_player(&mut self, player: Option<Handle>) {
        self.scene.player = player;
    }

    fn make_object(&mut self, object: &Object) -> Result<Box<PhysicsObj>, Error> {
        require_finite(object.position.frame().is_finite(), "the position")?;
        require(object.scale.is_finite() && object.scale > 0.0, || {
            format!("the scale is {}, and must be above 0", object.scale)
        })?;
        let setup = self
            .geometry
            .setups
            .get(&object.setup)
            .ok_or(Error::MissingSetup(object.setup))?;
        let scale = F32(object.scale);
        let mut part_array = PartArray::new(setup.clone());
        part_array.set_scale_internal(Vec3::new(scale, scale, scale));
        let mut made = Box::new(PhysicsObj {
            id: object.id,
            scale,
            teleport_timestamp: object.teleport_timestamp,
            part_array: Some(part_array),
            weenie_obj: object.weenie.clone(),
            movement_manager: object
                .movement
                .map(|movement| movement.manager(&object.weenie)),
            ..PhysicsObj::default()
        });
        made.body.update_time = self.scene.cur_time;
        if let Some(id) = object.motion_table {
            let tables = &self.geometry.motion_tables;
            if !tables.contains_key(&id) {
                return Err(Error::MissingMotionTable(id));
            }
            made.set_motion_table_id(tables, id, self.scene.cur_time);
            made.take_motion_limit().map_or(Ok(()), Err)?;
        }
        match object.state {
            Some(state) => made.body.state = state,
            None => {
                made.body.state.set(State::STATIC, object.id == 0);
                made.cache_has_physics_bsp();
            }
        }
        if made.body.state.contains(State::STATIC) {
            made.body.set_active(false, self.scene.cur_time);
        }
        Ok(made)
    }

    /// Adds an object exactly where it says, asleep, as retail adds scenery. One with a motion
    /// table is awake, unless it is static.
    ///
    /// # Errors
    /// Its setup, motion table or cell is missing, a number is not finite, or it spans too many cells.
    pub fn add_object(&mut self, object: &Object) -> Result<Handle, Error> {
        let mut made = self.make_object(object)?;
        let id = object.position.cell;
        let cell = ObjCell::get_visible(&self.scene, id).ok_or(Error::MissingCell(id))?;
        let frame = object.position.frame().into();
        let handle = self.scene.objects.reserve(object.id);
        made.handle = handle;
        #[cfg(feature = "quirks")]
        self.scene.keys.register(&mut made);
        stand_in(&mut self.scene, &mut made, cell, &frame);
        self.scene.objects.put_back(made);
        if let Err(limit) = self.within_limits() {
            self.remove_object(handle);
            return Err(limit.into());
        }
        Ok(handle)
    }

    /// Adds an object at the nearest spot with room for it, awake, as retail adds a creature.
    ///
    /// If its cell is not loaded it is added all the same, and is lost until it is placed again.
    ///
    /// # Errors
    /// As for [`Self::add_object`], or there is no room within 4 m.
    pub fn enter_world(&mut self, object: &Object) -> Result<Handle, Error> {
        let mut made = self.make_object(object)?;
        let handle = self.scene.objects.reserve(object.id);
        made.handle = handle;
        #[cfg(feature = "quirks")]
        self.scene.keys.register(&mut made);
        let entered = made.enter_world_at(&mut self.scene, &mut self.pool, &object.position.into());
        if let Some(limit) = made.take_motion_limit() {
            self.scene.notes().exceeded = Some(limit);
        }
        deliver(&mut made, &mut self.reports);
        self.scene.objects.put_back(made);
        let outcome = self
            .within_limits()
            .map_err(Error::from)
            .and(entered.then_some(handle).ok_or(Error::NoRoom));
        if outcome.is_err() {
            self.remove_object(handle);
        }
        outcome
    }

    /// Ends an object's collisions and removes it. Says whether it was there.
    pub fn remove_object(&mut self, handle: Handle) -> bool {
        let Some(mut object) = self.scene.objects.take(handle) else {
            return false;
        };
        object.leave_world(&mut self.scene);
        self.scene.objects.release(&object);
        self.scene.player.take_if(|player| *player == handle);
        deliver(&mut object, &mut self.reports);
        true
    }

    /// An object, to read.
    #[inline]
    pub fn object(&self, handle: Handle) -> Option<ObjectRef<'_>> {
        self.scene.objects.get(handle).map(ObjectRef)
    }

    /// Every object, scenery included.
    pub fn objects(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        self.scene.objects.iter().map(ObjectRef)
    }

    /// The object that was last added with one of the game's ids, unless it has been removed.
    pub fn find(&self, id: u32) -> Option<Handle> {
        self.scene.objects.by_id(id).map(|object| object.handle)
    }

    /// An object, to change or move.
    #[inline]
    pub fn object_mut(&mut self, handle: Handle) -> Option<ObjectMut<'_>> {
        let object = self.scene.objects.take(handle)?;
        Some(ObjectMut::new(self, object))
    }

    /// The objects that reach into a cell, in the order in which a mover there tests them.
    pub fn objects_in(&self, cell: CellId) -> &[Handle] {
        ObjCell::get_visible(&self.scene, cell)
            .map_or(&[], |cell| &self.scene.contents(cell).shadow_object_list)
    }

    /// Catches every object that has an id up with the clock, unless under 1/30 s has passed since
    /// it last did. Says whether it ran.
    ///
    /// Objects go in retail's order, which is by [`update_bucket`](crate::update_bucket).
    ///
    /// # Errors
    /// Some object's move passed a limit. The others have moved all the same.
    pub fn use_time(&mut self, animation: &mut dyn Animation) -> Result<bool, Limit> {
        let Self {
            scene,
            pool,
            physics,
            reports,
            ..
        } = self;
        let ran = physics.use_time(scene, &mut |scene, handle| {
            if let Some(mut object) = scene.objects.take(handle) {
                drawing::update(&mut object, scene, pool, animation);
                deliver(&mut object, reports);
                scene.objects.put_back(object);
            }
        });
        self.within_limits().map(|()| ran)
    }

    /// The cells that were looked for and are not in the geometry, since this was last asked.
    pub fn take_missing_cells(&mut self) -> Vec<CellId> {
        mem::take(&mut self.scene.notes().missing_cells)
            .into_iter()
            .collect()
    }

    #[inline]
    pub(super) fn within_limits(&mut self) -> Result<(), Limit> {
        self.scene.notes().exceeded.take().map_or(Ok(()), Err)
    }
}
