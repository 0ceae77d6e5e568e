//! The loader's face.

use std::sync::{Arc, Weak};
use std::{fmt, mem};

use super::objects::{model_id, posed_setup};
use super::{Database, GameFiles, Model, Placed, Skipped};
use crate::api::error::require;
use crate::cells::{LScape, Landscape};
use crate::math::landdefs;
use crate::object::{PhysicsObj, Setup};
use crate::scene::Scene;
use crate::{CellId, Error, Position, State, World};

/// Keeps one world filled with what retail has loaded where the player is.
///
/// What the world had before the first call stays. After a call that loads, earlier snapshots no
/// longer apply, and [`World::set_geometry`] ends the loader's use.
pub struct Loader {
    db: Database,
    lscape: LScape,
    /// The geometry that it left its world with.
    landscape: Option<Weak<Landscape>>,
    player_cell: Option<CellId>,
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader")
            .field("player_cell", &self.player_cell)
            .finish_non_exhaustive()
    }
}

/// Brings back the lost objects whose cells have come, and lists the others in their new cells.
fn welcome_back(scene: &mut Scene) {
    let is_waiting = |it: &&PhysicsObj| {
        it.cell.is_none() || !it.body.state.contains(State::STATIC) && !it.is_completely_visible()
    };
    let waiting = scene.objects.iter().filter(is_waiting);
    for handle in waiting.map(|it| it.handle).collect::<Vec<_>>() {
        if let Some(mut object) = scene.objects.take(handle) {
            match object.cell {
                Some(_) => object.recalc_cross_cells(scene),
                None => object.return_to_cell(scene),
            }
            scene.objects.put_back(object);
        }
    }
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new(files: impl GameFiles + 'static) -> Self {
        Self {
            db: Database::new(Box::new(files)),
            lscape: LScape::default(),
            landscape: None,
            player_cell: None,
        }
    }

    fn owns(&self, world: &World) -> bool {
        let is_ours = |ours: &Weak<_>| ours.as_ptr() == Arc::as_ptr(&world.scene.landscape);
        self.landscape.as_ref().is_none_or(is_ours)
    }

    /// Runs `work` with the world's geometry unshared, so that it can be changed in place.
    fn change<T>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut LScape, &mut Scene, &mut Database) -> T,
    ) -> Result<T, Error> {
        require(self.owns(world), || {
            "this is not the world that the loader filled, or it has been given another geometry"
                .to_owned()
        })?;
        self.landscape = None;
        world.geometry.landscape = Arc::default();
        let (scene, db) = (&mut world.scene, &mut self.db);
        // What static objects look for at the rim of what is loaded is not the caller's concern.
        let notes = mem::take(scene.notes());
        db.polygons = mem::take(&mut Arc::make_mut(&mut scene.landscape).polygons);
        db.cur_time = scene.cur_time;
        let result = work(&mut self.lscape, scene, db);
        db.trim();
        Arc::make_mut(&mut scene.landscape).polygons = mem::take(&mut db.polygons);
        welcome_back(scene);
        *scene.notes() = notes;
        world.geometry.landscape = scene.landscape.clone();
        self.landscape = Some(Arc::downgrade(&scene.landscape));
        Ok(result)
    }

    /// Loads what the player needs, and unloads the rest. Call it before the player enters the
    /// world or teleports, and after each move: it does nothing until the cell changes.
    ///
    /// Another object whose cell goes is lost until that comes again.
    ///
    /// # Errors
    /// The world is not the one that it filled before. What does not load is
    /// [skipped](Self::take_skipped).
    pub fn follow(&mut self, world: &mut World, player: Position) -> Result<(), Error> {
        if self.player_cell != Some(player.cell) || !self.owns(world) {
            self.change(world, |lscape, scene, db| {
                lscape.change_position(scene, db, &player.into())
            })?;
            self.player_cell = Some(player.cell);
        }
        Ok(())
    }

    /// Has just these loaded, for a tool or a server: landblocks, by any id in them, with the rooms
    /// that are seen from outdoors, and then further rooms.
    ///
    /// # Errors
    /// As for [`Self::follow`].
    pub fn load(
        &mut self,
        world: &mut World,
        landblocks: &[CellId],
        rooms: &[CellId],
    ) -> Result<(), Error> {
        let blocks = landblocks.iter().map(|id| id.landblock());
        let blocks: Vec<_> = blocks
            .filter(|&id| landdefs::inbound_valid_cellid(id))
            .collect();
        self.player_cell = None;
        self.change(world, |lscape, scene, db| {
            lscape.load(scene, db, &blocks, rooms)
        })
    }

    fn make_setup(&mut self, world: &mut World, id: u32) -> Result<Setup, Error> {
        let make = |db: &mut Database| posed_setup(&*PhysicsObj::make_object(db, id, 0, true)?);
        let made = self.change(world, |_, _, db| db.try_making(id, CellId::NONE, make))?;
        made.map_err(|it| Error::Invalid(format!("{id:#010X} does not load: {}", it.cause)))
    }

    /// What retail makes of a setup or a gfxobj.
    ///
    /// # Errors
    /// It does not load, or as for [`Self::follow`].
    pub fn model(&mut self, world: &mut World, id: u32) -> Result<Model, Error> {
        Ok(Model::of(&self.make_setup(world, id)?))
    }

    /// Lets the world's objects have a setup or a gfxobj as their shape. Gives the id of its default
    /// motion table, if it has one.
    ///
    /// # Errors
    /// As for [`Self::model`].
    pub fn add_setup(&mut self, world: &mut World, id: u32) -> Result<Option<u32>, Error> {
        let setup = self.make_setup(world, id)?;
        let table = setup.file.as_ref().map(|file| file.default_mtable_id);
        Arc::make_mut(&mut world.geometry.setups).insert(id, Arc::new(setup));
        Ok(table.filter(|&table| table != 0))
    }

    /// Lets the world's objects have a motion table, and loads its animations.
    ///
    /// # Errors
    /// It is missing, or it or an animation is damaged.
    pub fn add_motion_table(&mut self, world: &mut World, id: u32) -> Result<(), Error> {
        let table = (self.db).try_making(id, CellId::NONE, |db| db.motion_table(id));
        let table = table.map_err(|skipped| Error::Invalid(skipped.cause))?;
        Arc::make_mut(&mut world.geometry.motion_tables).insert(id, Arc::new(table));
        Ok(())
    }

    /// What it has gone on without since this was last asked.
    pub fn take_skipped(&mut self) -> Vec<Skipped> {
        mem::take(&mut self.db.skipped).into_iter().collect()
    }

    /// The landblocks that it has loaded, by ids that end in `FFFF`.
    pub fn landblocks(&self) -> impl Iterator<Item = CellId> {
        self.lscape.blocks.keys().copied()
    }

    /// The rooms that it has loaded, by id.
    pub fn rooms(&self) -> impl Iterator<Item = CellId> {
        self.lscape.rooms.loaded.keys().copied()
    }

    /// Its static objects, in the order of entry.
    pub fn placed(&self, world: &World) -> Vec<Placed> {
        let statics = self.lscape.statics().into_iter();
        let placed =
            statics.filter_map(|it| Some(Placed::of(world.scene.objects.get(it.handle)?, it.kind)));
        placed.collect()
    }

    /// The model and the position of each building that a cell of a landblock keeps, in the order
    /// of its list.
    pub fn buildings(&self, world: &World, landblock: CellId) -> Vec<(u32, Position)> {
        let block = self.lscape.blocks.get(&landblock.landblock());
        let cells = block.into_iter().flat_map(|it| it.cells(&world.scene));
        let mut kept: Vec<_> = cells.filter_map(|cell| cell.building.as_deref()).collect();
        kept.sort_by_key(|it| it.index);
        let kept = kept.iter().map(|it| &it.object);
        kept.map(|it| (model_id(it), it.position.into())).collect()
    }
}
