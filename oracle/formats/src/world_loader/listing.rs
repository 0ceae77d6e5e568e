//! What retail puts in one landblock.

use asheron_dat::Dat;
use asheron_physics::CellId;
use asheron_physics::loading::{Placed, Skipped, StaticKind};
use asheron_scenario::{Hex, Position};
use serde::Serialize;

use super::game::{Game, distinct, position};
use crate::cells::landblock_of;
use crate::error::{Error, Result};

/// Objects with nothing to collide with are included.
#[derive(Serialize)]
pub struct Listing {
    pub id: Hex,
    /// Those that a cell keeps.
    pub buildings: Vec<ListedBuilding>,
    /// The rooms that are loaded from outdoors, or all those of a dungeon.
    pub cells: Vec<Hex>,
    pub outdoors: Vec<Listed>,
    /// By cell.
    pub indoors: Vec<Listed>,
    pub scenery: Vec<Scattered>,
    /// How many more rooms the file has there.
    #[serde(skip)]
    pub other_cells: usize,
    /// Each cause once.
    #[serde(skip)]
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct ListedBuilding {
    pub gfxobj: Hex,
    pub position: Position,
}

#[derive(Serialize)]
pub struct Listed {
    pub setup: Hex,
    pub position: Position,
    pub state: Hex,
}

#[derive(Serialize)]
pub struct Scattered {
    pub setup: Hex,
    pub position: Position,
    pub scale: f32,
}

impl Listing {
    /// Of the landblock of any id in it.
    pub fn of(dat: &Dat, place: Hex) -> Result<Self> {
        let id = landblock_of(place);
        let rooms = dat.room_ids(id)?;
        if dat.terrain(id)?.is_none() && rooms.is_empty() {
            return Err(Error::new(format_args!("landblock {id} is not in --dat")));
        }
        let is_dungeon = dat.info(id)?.buildings.is_empty();
        let mut game = Game::new(dat);
        game.load(&[id], if is_dungeon { &rooms } else { &[] })?;

        let placed = game.placed();
        let of_kind = |kind| placed.iter().filter(move |it| it.kind == kind);
        let listed = |it: &Placed| Listed {
            setup: Hex(it.model),
            position: position(it.position),
            state: Hex(it.state.bits()),
        };
        let scattered = |it: &Placed| Scattered {
            setup: Hex(it.model),
            position: position(it.position),
            scale: it.scale,
        };
        let building = |(model, at)| ListedBuilding {
            gfxobj: Hex(model),
            position: position(at),
        };
        let mut indoors: Vec<_> = of_kind(StaticKind::Indoors).map(listed).collect();
        indoors.sort_by_key(|it| it.position.objcell_id);
        let cells: Vec<_> = game.loader.rooms().map(|room| Hex(room.0)).collect();
        let buildings = game.loader.buildings(&game.world, CellId(id.0));
        let skipped = game.loader.take_skipped();
        Ok(Listing {
            id,
            buildings: buildings.into_iter().map(building).collect(),
            other_cells: rooms.len().saturating_sub(cells.len()),
            cells,
            outdoors: of_kind(StaticKind::Outdoors).map(listed).collect(),
            indoors,
            scenery: of_kind(StaticKind::Scenery).map(scattered).collect(),
            skipped: distinct(&skipped).into_iter().cloned().collect(),
        })
    }
}
