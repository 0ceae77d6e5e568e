//! Where a world ends: the portals that lead to cells which it lacks.

use std::collections::HashSet;

use asheron_formats::{is_outdoors, land_cell, landblock_of};
use asheron_physics::glam::Vec3;
use asheron_scenario::{Cell, CellPortal, Hex, WorldFile};

use crate::space::{across, bounds, from_room};

const OUTDOORS: Hex = Hex(u32::MAX);

/// A portal to a missing cell, and the corners of a box around it.
struct Opening {
    beyond: Hex,
    low: Vec3,
    high: Vec3,
}

pub(super) struct UnloadedPortals {
    openings: Vec<Opening>,
    /// The rooms that buildings lead into. A building does not say where its doors are.
    entrances: HashSet<Hex>,
}

impl UnloadedPortals {
    pub fn of(world: &WorldFile) -> Self {
        let rooms: HashSet<Hex> = world.cells.iter().map(|cell| cell.id).collect();
        let has_land =
            |cell| (world.landblocks.iter()).any(|it| landblock_of(it.id) == landblock_of(cell));
        let mut openings = Vec::new();
        for cell in &world.cells {
            let is_open = |portal: &&CellPortal| match portal.other_cell_id {
                OUTDOORS => !has_land(cell.id),
                room => !rooms.contains(&room),
            };
            let open = cell.portals.iter().filter(is_open);
            openings.extend(open.map(|portal| opening(cell, portal)));
        }
        let doors = world.buildings().flat_map(|building| &building.portals);
        UnloadedPortals {
            openings,
            entrances: doors.map(|door| door.other_cell_id).collect(),
        }
    }

    /// A missing cell that matters to a mover within a box in the landblock of `home`.
    ///
    /// Retail asks for the room behind every portal of a cell, however far off, so of those that
    /// it `sought` in vain only some count.
    pub fn needed(&self, home: Hex, (low, high): (Vec3, Vec3), sought: &[Hex]) -> Option<Hex> {
        let counts = |cell: &Hex| is_outdoors(*cell) || self.entrances.contains(cell);
        let is_near = |opening: &&Opening| {
            let across = across(home, opening.beyond);
            (opening.low + across).cmple(high).all() && (opening.high + across).cmpge(low).all()
        };
        let near = || Some(self.openings.iter().find(is_near)?.beyond);
        sought.iter().copied().find(counts).or_else(near)
    }
}

fn opening(cell: &Cell, portal: &CellPortal) -> Opening {
    let place = |&index: &u32| from_room(cell, cell.vertices[index as usize]);
    let [low, high] = bounds(portal.polygon.vertices.iter().map(place));
    let landblock = landblock_of(cell.id);
    let beyond = match portal.other_cell_id {
        OUTDOORS => land_cell(landblock, low.midpoint(high).into()).unwrap_or(landblock),
        room => room,
    };
    Opening { beyond, low, high }
}
