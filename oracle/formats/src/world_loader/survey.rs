//! Loading every landblock of the game's files, to learn what does not load.

use std::collections::BTreeMap;

use asheron_dat::Dat;
use asheron_physics::CellId;
use asheron_physics::loading::StaticKind;
use asheron_scenario::Hex;
use serde::{Serialize, Serializer};

use super::game::Game;
use crate::cells::landblock_of;
use crate::error::Result;

/// The counts are of what loads.
#[derive(Default, Serialize)]
#[serde(tag = "format", rename = "world-check/1")]
pub struct Survey {
    pub landblocks: usize,
    pub cells: usize,
    pub buildings: usize,
    pub static_objects: usize,
    pub scenery: usize,
    #[serde(serialize_with = "values")]
    troubles: BTreeMap<(bool, Option<Hex>, String), Trouble>,
}

/// One reason why things do not load.
#[derive(Clone, Serialize)]
pub struct Trouble {
    /// A record cannot be used. Otherwise the files lack it, and the client goes without it too.
    pub damaged: bool,
    /// The setup or gfxobj, if it is an object or a building that does not load.
    pub setup: Option<Hex>,
    pub cause: String,
    /// In how many cells or landblocks.
    pub count: usize,
    /// The first of them. A landblock's id ends in 0000.
    pub first: Hex,
}

fn values<S: Serializer, K>(map: &BTreeMap<K, Trouble>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}

impl Survey {
    /// How many columns of landblocks the map has, and how many landblocks are in each.
    pub const SIDE: u8 = 255;

    /// Of the columns at these X. `on_landblock` is called after each.
    pub fn of(
        dat: &Dat,
        columns: impl Iterator<Item = u8>,
        on_landblock: impl Fn(),
    ) -> Result<Self> {
        let (mut survey, mut game) = (Survey::default(), Game::new(dat));
        for x in columns {
            for y in 0..Self::SIDE {
                survey.add_landblock(&mut game, Hex(u32::from_be_bytes([x, y, 0, 0])))?;
                on_landblock();
            }
        }
        Ok(survey)
    }

    fn add_landblock(&mut self, game: &mut Game, id: Hex) -> Result<()> {
        let rooms = game.dat.room_ids(id).unwrap_or_else(|error| {
            self.note(true, None, error.to_string(), id);
            Vec::new()
        });
        game.load(&[id], &rooms)?;
        let placed = game.placed();
        let scenery = placed
            .iter()
            .filter(|it| it.kind == StaticKind::Scenery)
            .count();
        self.landblocks += game.loader.landblocks().count();
        self.cells += game.loader.rooms().count();
        self.buildings += game.loader.buildings(&game.world, CellId(id.0)).len();
        self.static_objects += placed.len() - scenery;
        self.scenery += scenery;
        for it in game.loader.take_skipped() {
            let place = Some(Hex(it.cell.0)).filter(|cell| cell.0 & 0xFFFF != 0xFFFF);
            let place = place.unwrap_or(landblock_of(Hex(it.cell.0)));
            self.note(it.is_damage, it.model.map(Hex), it.cause, place);
        }
        Ok(())
    }

    fn note(&mut self, damaged: bool, setup: Option<Hex>, cause: String, first: Hex) {
        self.add(Trouble {
            damaged,
            setup,
            cause,
            count: 1,
            first,
        });
    }

    fn add(&mut self, new: Trouble) {
        let key = (!new.damaged, new.setup, new.cause.clone());
        let more = |known: &mut Trouble| {
            known.count += new.count;
            known.first = known.first.min(new.first);
        };
        self.troubles.entry(key).and_modify(more).or_insert(new);
    }

    /// With that of other columns.
    #[must_use]
    pub fn and(mut self, other: Survey) -> Self {
        self.landblocks += other.landblocks;
        self.cells += other.cells;
        self.buildings += other.buildings;
        self.static_objects += other.static_objects;
        self.scenery += other.scenery;
        other.troubles.into_values().for_each(|it| self.add(it));
        self
    }

    /// Damage comes first.
    pub fn troubles(&self) -> impl Iterator<Item = &Trouble> {
        self.troubles.values()
    }
}
