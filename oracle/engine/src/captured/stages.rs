//! The worlds in which captured calls are played.

use std::collections::BTreeSet;
use std::sync::Arc;

use asheron_formats::{Case, Result, World, WorldLoader, has_cell, representative};
use asheron_physics::glam::Vec3;
use asheron_results::Patch;
use asheron_scenario::{Hex, Pose, Position, Scenario, State, WorldFile};

use super::convert::Converted;
use super::floor::Floor;
use super::mover_shape::MoverShape;
use super::unloaded_portals::UnloadedPortals;
use crate::replay::Replay;

/// A player at a corner of four landblocks, tried in two shapes, needs this many.
const STAGES_KEPT: usize = 8;
/// Of the floors that the capture itself has given.
const FLOORS_KEPT: usize = 32;
/// How far past its spheres a mover may feel a portal, in metres.
const PORTAL_REACH: f32 = 0.1;

/// A world with a mover of one shape in it.
pub struct Staged {
    /// With no frames.
    pub case: Case,
    pub shape: MoverShape,
    pub replay: Replay,
    unloaded_portals: UnloadedPortals,
}

struct Slot {
    key: (Option<Hex>, MoverShape),
    world: Arc<World>,
    staged: Option<Staged>,
}

/// Keeps the last few worlds set up, since a capture stays long in one place.
pub struct Stages<'a> {
    loader: &'a WorldLoader,
    patch: Patch,
    slots: Vec<Slot>,
    floors: Vec<Floor>,
}

impl<'a> Stages<'a> {
    pub fn new(loader: &'a WorldLoader, patch: Patch) -> Self {
        Stages {
            loader,
            patch,
            slots: Vec::new(),
            floors: Vec::new(),
        }
    }

    /// Puts a floor in every world from now on. Says whether it is new.
    pub fn add_floor(&mut self, floor: Floor) -> bool {
        if self.floors.contains(&floor) {
            return false;
        }
        if self.floors.len() == FLOORS_KEPT {
            self.floors.remove(0);
        }
        self.floors.push(floor);
        self.slots.clear();
        true
    }

    /// `None` if the loader lacks the cell.
    pub fn at(&mut self, cell: Hex, shape: MoverShape) -> Result<Option<&mut Staged>> {
        if !self.loader.may_have(cell) {
            return Ok(None);
        }
        let key = (self.loader.is_lazy().then(|| representative(cell)), shape);
        match self.slots.iter().position(|slot| slot.key == key) {
            Some(index) => self.slots[..=index].rotate_right(1),
            None => {
                let setup = shape.setup();
                let ids = [setup.id];
                let mut own = WorldFile::default();
                own.setups.push(setup);
                for (number, floor) in (0..).zip(&self.floors) {
                    floor.add_to(&mut own, number);
                }
                let world = self.loader.around(&BTreeSet::from([cell]), own, &ids)?;
                self.slots.truncate(STAGES_KEPT - 1);
                let staged = None;
                self.slots.insert(0, Slot { key, world, staged });
            }
        }
        let slot = &mut self.slots[0];
        if !has_cell(&slot.world.file, cell) {
            return Ok(None);
        }
        if slot.staged.is_none() {
            let mut start = State::default();
            start.position.objcell_id = Some(cell);
            let case = Case::new(scenario(shape, &start), slot.world.clone());
            slot.staged = Some(Staged {
                unloaded_portals: UnloadedPortals::of(&slot.world.file),
                replay: Replay::new(&case, &self.patch)?,
                case,
                shape,
            });
        }
        Ok(slot.staged.as_mut())
    }
}

fn scenario(shape: MoverShape, start: &State) -> Scenario {
    let mut mover = shape.mover(Position {
        objcell_id: start.position.objcell_id.unwrap_or_default(),
        origin: start.position.origin.unwrap_or_default(),
        quat: Pose::IDENTITY.quat,
    });
    mover.transient_state = start.transient_state.unwrap_or_default();
    mover.velocity = start.velocity.unwrap_or_default();
    mover.contact_plane = start.contact_plane.unwrap_or_default();
    mover.contact_plane_cell_id = start.contact_plane_cell_id.unwrap_or_default();
    mover.sliding_normal = start.sliding_normal.unwrap_or_default();
    Scenario::new("", mover, Vec::new())
}

impl Staged {
    /// Puts the mover where a move starts.
    pub fn start(&mut self, before: &State) -> &mut Replay {
        // A capture has no rotation, and an experiment may have left another.
        let mut before = *before;
        before.position.quat = Some(Pose::IDENTITY.quat);
        self.replay.set_state(&before);
        self.take_missing_cells();
        &mut self.replay
    }

    pub fn take_missing_cells(&mut self) -> Vec<Hex> {
        let cells = (self.replay).with_stage(|stage| stage.world().take_missing_cells());
        cells.into_iter().map(|cell| Hex(cell.0)).collect()
    }

    /// A call as a scenario, whose set-up gives the same objects as this stage has.
    pub fn case_of(&self, name: String, call: &Converted) -> Case {
        let mut scenario = scenario(self.shape, &call.before);
        scenario.name = name;
        "One call of a port's collision resolver, from a capture.".clone_into(&mut scenario.about);
        scenario.frames.push(call.input.clone());
        Case::new(scenario, self.case.world.clone())
    }

    /// A cell that the world lacks and the last move needed, given the places of its feet.
    pub fn missing_cell(&mut self, home: Hex, path: &[Vec3]) -> Option<Hex> {
        let sought = self.take_missing_cells();
        let bounds = self.shape.bounds(path, PORTAL_REACH);
        self.unloaded_portals.needed(home, bounds, &sought)
    }
}
