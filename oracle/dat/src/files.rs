//! The game's own data files, read a record at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::Cursor;
use std::path::Path;

use asheron_physics::geometry::HeightTable;
use asheron_scenario::{Cell, GfxObj, Hex, Landblock, Setup};

use crate::archive::{Archive, DataSet, OLDER_FORMAT, damaged};
use crate::bytes::Bytes;
use crate::cell_records::{LandblockInfo, Static, env_cell, landblock, landblock_info};
use crate::error::Error;
use crate::portal_records::{environment, gfxobj, height_table, setup};

const PORTAL_FILE: &str = "client_portal.dat";
const CELL_FILE: &str = "client_cell_1.dat";
const REGION: Hex = Hex(0x1300_0000);

/// `client_portal.dat` and `client_cell_1.dat`.
pub struct Dat {
    portal: Archive,
    cell: Archive,
    heights: HeightTable,
}

/// All that one landblock's records hold.
#[derive(Default)]
pub struct Block {
    /// Its buildings' `gfxobj` may be a setup.
    pub land: Option<Landblock>,
    pub statics: Vec<Static>,
    pub rooms: Vec<(Cell, Vec<Static>)>,
}

impl Dat {
    /// Opens the two files of the game's folder, whatever the letter case of their names.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let portal = open_archive(folder, PORTAL_FILE, DataSet::Portal)?;
        Dat::of(portal, open_archive(folder, CELL_FILE, DataSet::Cell)?)
    }

    /// The same over the files' contents.
    pub fn from_bytes(portal: Vec<u8>, cell: Vec<u8>) -> Result<Self, Error> {
        let open = |name: &str, bytes, data_set| {
            Archive::open(name.to_owned(), Box::new(Cursor::new(bytes)), data_set)
        };
        let portal = open(PORTAL_FILE, portal, DataSet::Portal)?;
        Dat::of(portal, open(CELL_FILE, cell, DataSet::Cell)?)
    }

    fn of(mut portal: Archive, cell: Archive) -> Result<Self, Error> {
        Ok(Dat {
            heights: portal.require(REGION, height_table)?,
            portal,
            cell,
        })
    }

    pub fn gfxobj(&mut self, id: Hex) -> Result<GfxObj, Error> {
        self.portal.require(id, gfxobj)
    }

    pub fn setup(&mut self, id: Hex) -> Result<Setup, Error> {
        self.portal.require(id, setup)
    }

    /// The landblock whose id ends in 0000. It is empty if the files have none.
    pub fn block(&mut self, id: Hex) -> Result<Block, Error> {
        let terrain = |bytes: &mut Bytes<'_>, _| landblock(bytes, id, &self.heights);
        let land = self.cell.read(Hex(id.0 | 0xFFFF), terrain)?;
        let info = self.info(id)?;
        let buildings = info.buildings;
        Ok(Block {
            land: land.map(|land| Landblock { buildings, ..land }),
            statics: info.statics,
            rooms: self.rooms(id, info.rooms)?,
        })
    }

    pub fn has_buildings(&mut self, landblock: Hex) -> Result<bool, Error> {
        Ok(!self.info(landblock)?.buildings.is_empty())
    }

    fn info(&mut self, landblock: Hex) -> Result<LandblockInfo, Error> {
        let info = self.cell.read(Hex(landblock.0 | 0xFFFE), landblock_info)?;
        Ok(info.unwrap_or_default())
    }

    fn rooms(&mut self, landblock: Hex, count: u32) -> Result<Vec<(Cell, Vec<Static>)>, Error> {
        let mut environments = HashMap::new();
        let mut rooms = Vec::new();
        for id in (0..count).map(|index| Hex(landblock.0 + 0x100 + index)) {
            // The client fetched cells from the server as it went, so a file may have only some.
            let Some(room) = self.cell.read(id, env_cell)? else {
                continue;
            };
            let shapes = match environments.entry(room.environment) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => {
                    slot.insert(self.portal.require(room.environment, environment)?)
                }
            };
            let Some(cell) = shapes.get(room.shape).and_then(|it| room.with_shape(it)) else {
                return Err(self.cell.error(damaged(format!(
                    "cell {id} does not fit environment {}; are both files of one version?",
                    room.environment
                ))));
            };
            rooms.push((cell, room.statics));
        }
        Ok(rooms)
    }
}

fn open_archive(folder: &Path, name: &str, data_set: DataSet) -> Result<Archive, Error> {
    // The game's installer and Windows care nothing for letter case.
    let find = |name: &str| {
        let mut entries = folder.read_dir().ok()?.flatten();
        let entry = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?;
        Some(entry.path())
    };
    let Some(path) = find(name) else {
        let cause = if !folder.is_dir() {
            format!("--dat needs the folder that holds {PORTAL_FILE} and {CELL_FILE}")
        } else if find("portal.dat").or_else(|| find("cell.dat")).is_some() {
            OLDER_FORMAT.to_owned()
        } else if find(&format!("{name}.gz")).is_some() {
            format!("{name} is gzipped here: unpack it first")
        } else {
            format!("there is no {name} here: --dat needs the folder of acclient.exe")
        };
        return Err(Error::new(folder.display(), cause));
    };
    let file = File::open(&path).map_err(|error| {
        let cause = format!("cannot be read: {error}; if the game has it open, use a copy");
        Error::new(path.display(), cause)
    })?;
    Archive::open(path.display().to_string(), Box::new(file), data_set)
}
