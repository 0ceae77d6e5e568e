//! What a world from the game's files leaves open, so that no build is accused over it.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::State;
use asheron_physics::loading::Skipped;
use asheron_scenario::{Hex, Object, Pose, Position, WorldFile};

use super::routes::{CellOrder, Routes};
use crate::case::World;
use crate::cells::{is_outdoors, land_cell, landblock_of};

const DAMAGED: &str = "the mover is near something whose record in the game's files is damaged";
const HOUSE: &str =
    "the mover is at a house, and only the server knows whom that admits (say so with --world)";
const ANIMATED: &str = "the mover is near a static object that animates, and may be in any pose";

/// What comes with a world from the game's files, besides its geometry.
pub struct FromGame {
    /// The objects that have nothing to collide with, which the world leaves out.
    pub ornaments: Vec<Object>,
    pub(super) skipped: Vec<Skipped>,
    unknown: BTreeMap<Hex, &'static str>,
    routes: Routes,
}

/// The land cells up to one away from a land cell, or from any of a landblock's.
fn land_around(id: Hex) -> impl Iterator<Item = Hex> {
    let [x, y, ..] = id.0.to_be_bytes();
    let near = |block: u8, first: u32, last: u32| {
        let corner = 8 * u32::from(block);
        (corner + first).saturating_sub(1)..=corner + last + 1
    };
    let (xs, ys) = match id.0 & 0xFFFF {
        number @ 1..=64 => {
            let (i, j) = ((number - 1) / 8, (number - 1) % 8);
            (near(x, i, i), near(y, j, j))
        }
        _ => (near(x, 0, 7), near(y, 0, 7)),
    };
    let cell = |x: u32, y: u32| Hex((x / 8) << 24 | (y / 8) << 16 | (x % 8 * 8 + y % 8 + 1));
    xs.flat_map(move |x| ys.clone().map(move |y| cell(x, y)))
}

/// The cells from which a mover may meet what is in a cell, or anywhere on a landblock.
pub(super) fn vicinity(world: &WorldFile, id: Hex) -> BTreeSet<Hex> {
    let under = |frame: Pose| land_cell(landblock_of(id), frame.origin);
    let rooms = (world.cells.iter()).filter(|room| landblock_of(room.id) == landblock_of(id));
    let mut cells = BTreeSet::from([id]);
    if is_outdoors(id) || id.0 & 0xFFFF == 0xFFFF {
        cells.extend(land_around(id));
        let is_over = |frame| under(frame).is_some_and(|it| cells.contains(&it));
        let above = rooms.filter(|room| room.seen_outside && is_over(room.frame));
        let above: Vec<_> = above.map(|room| room.id).collect();
        cells.extend(above);
        return cells;
    }
    let next_door = rooms.filter(|room| room.portals.iter().any(|it| it.other_cell_id == id));
    cells.extend(next_door.map(|room| room.id));
    for building in world.buildings() {
        if building.portals.iter().any(|it| it.other_cell_id == id) {
            cells.extend(under(building.frame).into_iter().flat_map(land_around));
        }
    }
    cells
}

impl FromGame {
    pub(super) fn new(
        world: &WorldFile,
        ornaments: Vec<Object>,
        skipped: Vec<Skipped>,
        routes: Routes,
    ) -> Self {
        let animates = (State::HAS_DEFAULT_ANIM | State::HAS_PHYSICS_BSP).bits();
        let animated = world
            .objects
            .iter()
            .filter(|it| it.id.0 == 0 && it.state.0 & animates == animates);
        let is_given = |house| house == Hex(0) || world.objects.iter().any(|it| it.id == house);
        let restricted = world.restrictions.iter().filter(|it| !is_given(it.house));
        let damaged = skipped.iter().filter(|it| it.is_damage);
        let animated: BTreeSet<_> = animated.map(|it| it.position.objcell_id).collect();
        // Where there are several reasons, the last stays.
        let places = (animated.into_iter().map(|cell| (cell, ANIMATED)))
            .chain(restricted.map(|it| (it.cell, HOUSE)))
            .chain(damaged.map(|it| (Hex(it.cell.0), DAMAGED)));
        let mut unknown = BTreeMap::new();
        for (place, reason) in places {
            unknown.extend(
                vicinity(world, place)
                    .into_iter()
                    .map(|cell| (cell, reason)),
            );
        }
        FromGame {
            ornaments,
            skipped,
            unknown,
            routes,
        }
    }
}

impl World {
    /// Why nobody can say what retail does with a mover in this cell, if that is so.
    pub fn unknown_at(&self, cell: Hex) -> Option<&'static str> {
        self.from_game.as_ref()?.unknown.get(&cell).copied()
    }

    /// The setups and gfxobjs that the game's files put here, whether or not they load.
    pub fn models_from_game(&self) -> impl Iterator<Item = Hex> {
        self.from_game.iter().flat_map(|game| {
            let objects = self.file.objects.iter().chain(&game.ornaments);
            let made = objects.filter(|it| it.id == Hex(0)).map(|it| it.setup);
            made.chain(game.skipped.iter().filter_map(|it| it.model.map(Hex)))
        })
    }

    /// Whether the cell may lack something, for a record that cannot be used.
    pub fn is_damaged_near(&self, cell: Hex) -> bool {
        self.unknown_at(cell) == Some(DAMAGED)
    }

    /// The cells near a mover whose order of objects may depend on the player's route, as they are here.
    pub fn unsettled_near(&self, cell: Hex) -> Vec<CellOrder> {
        let game = self.from_game.as_ref();
        game.map_or(Vec::new(), |game| game.routes.unsettled_near(self, cell))
    }

    /// The other orders that retail may have in those cells, for a player who was last at these places.
    pub fn other_orders(&self, route: &[Position]) -> Vec<Vec<CellOrder>> {
        let game = self.from_game.as_ref();
        game.map_or(Vec::new(), |game| game.routes.other_orders(self, route))
    }

    /// Why it has no such cell.
    pub fn lacks(&self, cell: Hex) -> String {
        let record = if is_outdoors(cell) {
            cell.0 | 0xFFFF
        } else {
            cell.0
        };
        let mut skipped = self.from_game.iter().flat_map(|game| &game.skipped);
        match skipped.find(|it| it.is_damage && it.model.is_none() && it.cell.0 == record) {
            Some(damage) => format!("does not load: {}", damage.cause),
            None => "is in neither --world nor --dat".to_owned(),
        }
    }
}
