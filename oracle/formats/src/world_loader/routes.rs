//! The orders in which retail may list a cell's objects, by the way that the player came.
//!
//! Objects enter as their landblock or room is loaded, and one that reaches into a cell that is not
//! loaded is listed afresh at each step. So retail's own loader is walked along several routes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, OnceLock, PoisonError};

use asheron_dat::Dat;
use asheron_physics::CellId;
use asheron_scenario::{Hex, Object, Pose, Position, Stage, to_physics};

use super::game::{Game, object};
use super::unknowns::vicinity;
use crate::case::World;
use crate::cells::{is_outdoors, landblock_of};

const ROUTES_KEPT: usize = 256;
/// From how many of the rooms that it can see a player may have come to the first.
const MOST_ROOMS: usize = 24;

/// The objects that a cell lists, by their places among the world's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellOrder {
    pub cell: Hex,
    pub objects: Vec<usize>,
}

pub(super) struct Routes {
    dat: Dat,
    unsettled: OnceLock<BTreeMap<Hex, Vec<usize>>>,
    /// By the cells of the route.
    known: Mutex<HashMap<Vec<Hex>, Vec<Vec<CellOrder>>>>,
}

/// What is loaded as one: a room, or all of a landblock's outdoors.
fn unit(cell: Hex) -> Hex {
    if is_outdoors(cell) {
        landblock_of(cell)
    } else {
        cell
    }
}

/// The cells with several objects, of which one reaches from one unit into another.
fn unsettled(world: &World) -> BTreeMap<Hex, Vec<usize>> {
    let mut lists = world.objects_by_cell().unwrap_or_default();
    let home = |index: usize| unit(world.file.objects[index].position.objcell_id);
    let mut straddling = BTreeSet::new();
    for (&cell, listed) in &lists {
        straddling.extend(listed.iter().copied().filter(|&it| home(it) != unit(cell)));
    }
    lists.retain(|_, listed| listed.len() > 1 && listed.iter().any(|it| straddling.contains(it)));
    lists
}

fn middle_of(objcell_id: Hex) -> Position {
    Position {
        objcell_id,
        origin: [96.0, 96.0, 0.0],
        quat: Pose::IDENTITY.quat,
    }
}

/// The ways to a place: none, as for a portal; from each side; and from the rooms near it.
fn approaches(world: &World, start: Hex) -> Vec<Vec<Position>> {
    let mut ways = vec![Vec::new()];
    let room = world.file.cells.iter().find(|room| room.id == start);
    let seen = room
        .iter()
        .flat_map(|room| &room.stab_list)
        .take(MOST_ROOMS);
    ways.extend(seen.map(|&other| vec![middle_of(other)]));
    if room.is_some_and(|room| !room.seen_outside) {
        return ways;
    }
    let [x, y, ..] = start.0.to_be_bytes();
    for (dx, dy) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy))) {
        let away = |blocks: i8, number: u8| {
            let [x, y] = [
                x.checked_add_signed(dx * blocks)?,
                y.checked_add_signed(dy * blocks)?,
            ];
            Some(middle_of(Hex(u32::from_be_bytes([x, y, 0, number]))))
        };
        // Each further cell on the way is one more pass.
        let walked = [away(2, 1), away(2, 2), away(1, 1), away(1, 2)];
        for steps in [&walked[..], &walked[1..], &walked[2..], &walked[3..]] {
            ways.push(steps.iter().flatten().copied().collect());
        }
    }
    ways
}

fn key(object: &Object) -> (Hex, Hex, [u32; 3]) {
    let at = object.position;
    (object.setup, at.objcell_id, at.origin.map(f32::to_bits))
}

impl Routes {
    pub fn new(dat: Dat) -> Self {
        Routes {
            dat,
            unsettled: OnceLock::new(),
            known: Mutex::default(),
        }
    }

    pub fn unsettled_near(&self, world: &World, cell: Hex) -> Vec<CellOrder> {
        let unsettled = self.unsettled.get_or_init(|| unsettled(world));
        let order = |cell| {
            let objects = unsettled.get(&cell)?.clone();
            Some(CellOrder { cell, objects })
        };
        vicinity(&world.file, cell)
            .into_iter()
            .filter_map(order)
            .collect()
    }

    pub fn other_orders(&self, world: &World, route: &[Position]) -> Vec<Vec<CellOrder>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= ROUTES_KEPT {
            known.clear();
        }
        let cells = route.iter().map(|it| it.objcell_id).collect();
        let walk = || self.walk(world, route).unwrap_or_default();
        known.entry(cells).or_insert_with(walk).clone()
    }

    fn walk(&self, world: &World, route: &[Position]) -> Option<Vec<Vec<CellOrder>>> {
        let ours = self.unsettled_near(world, route.last()?.objcell_id);
        let index_of: HashMap<_, _> = world.file.objects.iter().map(key).zip(0..).collect();
        let (mut game, mut orders) = (Game::new(&self.dat), BTreeSet::new());
        for approach in approaches(world, route.first()?.objcell_id) {
            game.load(&[], &[]).ok()?;
            for &step in approach.iter().chain(route) {
                (game
                    .loader
                    .follow(&mut game.world, to_physics::position(step)))
                .ok()?;
            }
            let placed = game.placed();
            let known = placed
                .iter()
                .filter_map(|it| Some((it.handle, *index_of.get(&key(&object(it)))?)));
            let known: HashMap<_, _> = known.collect();
            let order = |&CellOrder { cell, .. }: &CellOrder| {
                let listed = game.world.objects_in(CellId(cell.0)).iter();
                let objects = listed.filter_map(|it| known.get(it).copied()).collect();
                CellOrder { cell, objects }
            };
            orders.insert(ours.iter().map(order).collect::<Vec<_>>());
        }
        orders.remove(&ours);
        Some(orders.into_iter().collect())
    }
}

impl World {
    /// For every cell, the objects that it lists once all have entered, by their places in the file.
    pub fn objects_by_cell(&self) -> crate::Result<BTreeMap<Hex, Vec<usize>>> {
        let (entered, handles) =
            Stage::populate(&self.geometry, &self.file).map_err(crate::Error::new)?;
        let index_of: HashMap<_, _> = handles.into_iter().zip(0..).collect();
        let land_cells =
            |block: Hex| (1..=64).map(move |number| Hex(landblock_of(block).0 | number));
        let outdoors = self.file.landblocks.iter().flat_map(|it| land_cells(it.id));
        let listed = |cell: Hex| {
            let handles = entered.objects_in(CellId(cell.0)).iter();
            (cell, handles.map(|it| index_of[it]).collect())
        };
        Ok(outdoors
            .chain(self.file.cells.iter().map(|it| it.id))
            .map(listed)
            .collect())
    }
}
