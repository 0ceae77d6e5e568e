//! Retail's loader at work on the game's files, in a world of its own.

use std::collections::HashSet;

use asheron_dat::Dat;
use asheron_physics::geometry::Geometry;
use asheron_physics::loading::{Loader, Model, Placed, Skipped, StaticKind};
use asheron_physics::{self as physics, CellId};
use asheron_scenario::{Hex, Object, Pose, Position};

use crate::error::{Error, Result};

pub(super) struct Game {
    pub dat: Dat,
    pub loader: Loader,
    pub world: physics::World,
}

impl Game {
    pub fn new(dat: &Dat) -> Self {
        Game {
            dat: dat.clone(),
            loader: Loader::new(dat.clone()),
            world: physics::World::new(&Geometry::default()),
        }
    }

    /// Has just these landblocks loaded, with the rooms that they bring, and these rooms besides.
    pub fn load(&mut self, landblocks: &[Hex], rooms: &[Hex]) -> Result<()> {
        let ids = |list: &[Hex]| list.iter().map(|id| CellId(id.0)).collect::<Vec<_>>();
        (self
            .loader
            .load(&mut self.world, &ids(landblocks), &ids(rooms)))
        .map_err(Error::new)
    }

    pub fn model(&mut self, id: Hex) -> Result<Model> {
        self.loader.model(&mut self.world, id.0).map_err(Error::new)
    }

    pub fn placed(&self) -> Vec<Placed> {
        self.loader.placed(&self.world)
    }
}

/// The first place of each thing that is skipped for one cause. Scenery fails in many.
pub(super) fn distinct(skipped: &[Skipped]) -> Vec<&Skipped> {
    let mut seen = HashSet::new();
    let is_new = |it: &&Skipped| seen.insert((it.model, it.cause.clone()));
    skipped.iter().filter(is_new).collect()
}

pub(super) fn pose(frame: physics::Frame) -> Pose {
    let [x, y, z, w] = frame.rotation.to_array();
    Pose {
        origin: frame.origin.into(),
        quat: [w, x, y, z],
    }
}

pub(super) fn position(at: physics::Position) -> Position {
    let (origin, rotation) = (at.origin, at.rotation);
    let Pose { origin, quat } = pose(physics::Frame { origin, rotation });
    Position {
        objcell_id: Hex(at.cell.0),
        origin,
        quat,
    }
}

pub(super) fn object(placed: &Placed) -> Object {
    let (place, state) = (position(placed.position), Hex(placed.state.bits()));
    Object {
        scale: placed.scale,
        scenery: placed.kind == StaticKind::Scenery,
        ..Object::new(Hex(0), Hex(placed.model), place, state)
    }
}
