//! The game's two files, read a record at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use asheron_physics::geometry::HeightTable;
use asheron_scenario::{Cell, Hex, Landblock};

use crate::archive::{Archive, DataSet, OLDER_FORMAT, Parser, damaged};
use crate::bytes::Bytes;
use crate::cell_records::{EnvCell, LandblockInfo, env_cell, landblock, landblock_info, neighbour};
use crate::error::Error;
use crate::portal_records::{CellStruct, GfxObjFile, SetupFile, environment, gfxobj, setup};
use crate::region_records::{SceneTypes, height_table, scene_types};

const PORTAL_FILE: &str = "client_portal.dat";
const CELL_FILE: &str = "client_cell_1.dat";
const REGION: Hex = Hex(0x1300_0000);
const ENVIRONMENTS_KEPT: usize = 1024;

/// `client_portal.dat` and `client_cell_1.dat`. Give it to a
/// [`Loader`](asheron_physics::loading::Loader). A clone shares the open files.
#[derive(Clone)]
pub struct Dat(Arc<Mutex<Files>>);

struct Files {
    portal: Archive,
    cell: Archive,
    heights: HeightTable,
    /// Damage to these spoils only the outdoors.
    scene_types: Result<SceneTypes, Error>,
    environments: HashMap<Hex, Vec<CellStruct>>,
}

impl Dat {
    /// Opens the two files of the game's folder, whatever the letter case of their names.
    ///
    /// # Errors
    /// Either is missing or is not what its name says, or the region cannot be read.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let portal = open_archive(folder, PORTAL_FILE, DataSet::Portal)?;
        Dat::of(portal, open_archive(folder, CELL_FILE, DataSet::Cell)?)
    }

    /// The same over the files' contents.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn from_bytes(portal: Vec<u8>, cell: Vec<u8>) -> Result<Self, Error> {
        let open = |name: &str, bytes, data_set| {
            Archive::open(name.to_owned(), Box::new(Cursor::new(bytes)), data_set)
        };
        let portal = open(PORTAL_FILE, portal, DataSet::Portal)?;
        Dat::of(portal, open(CELL_FILE, cell, DataSet::Cell)?)
    }

    fn of(mut portal: Archive, cell: Archive) -> Result<Self, Error> {
        Ok(Dat(Arc::new(Mutex::new(Files {
            heights: portal.require(REGION, height_table)?,
            scene_types: portal.require(REGION, scene_types),
            portal,
            cell,
            environments: HashMap::new(),
        }))))
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn portal<T>(&self, id: u32, parse: impl Parser<T>) -> Result<Option<T>, Error> {
        self.files().portal.read(Hex(id), parse)
    }

    /// The error of a record that was read, and cannot be right.
    pub(crate) fn refusal(&self, file: DataSet, id: u32, cause: impl ToString) -> Error {
        let cause = damaged(format!("record {}: {}", Hex(id), cause.to_string()));
        match file {
            DataSet::Portal => self.files().portal.error(cause),
            DataSet::Cell => self.files().cell.error(cause),
        }
    }

    pub(crate) fn region_scenes(&self) -> Result<SceneTypes, Error> {
        self.files().scene_types.clone()
    }

    /// The game's own region has scenes, so files without any were made by hand.
    pub(crate) fn is_handmade(&self) -> bool {
        let has_none = |types: &SceneTypes| types.iter().flatten().all(Vec::is_empty);
        self.files().scene_types.as_ref().is_ok_and(has_none)
    }
}

/// Records as a world file has them. These serve the oracle, and may change in any release.
#[doc(hidden)]
impl Dat {
    pub fn gfxobj_file(&self, id: Hex) -> Result<GfxObjFile, Error> {
        self.files().portal.require(id, gfxobj)
    }

    pub fn setup_file(&self, id: Hex) -> Result<SetupFile, Error> {
        self.files().portal.require(id, setup)
    }

    /// The landblock of any id in it, without its buildings.
    pub fn terrain(&self, id: Hex) -> Result<Option<Landblock>, Error> {
        let Files { cell, heights, .. } = &mut *self.files();
        let terrain = |bytes: &mut Bytes<'_>, _| landblock(bytes, neighbour(id, 0), heights);
        cell.read(neighbour(id, 0xFFFF), terrain)
    }

    pub fn info(&self, landblock: Hex) -> Result<LandblockInfo, Error> {
        let info = self
            .files()
            .cell
            .read(neighbour(landblock, 0xFFFE), landblock_info)?;
        Ok(info.unwrap_or_default())
    }

    /// Every room that the file has in a landblock, whether or not anything leads to it.
    pub fn room_ids(&self, landblock: Hex) -> Result<Vec<Hex>, Error> {
        let [first, last] = [0x100, 0xFFFD].map(|number| neighbour(landblock, number).0);
        self.files().cell.ids(first..=last)
    }

    pub fn room(&self, id: Hex) -> Result<Option<(Cell, EnvCell)>, Error> {
        let files = &mut *self.files();
        let Some(room) = files.cell.read(id, env_cell)? else {
            return Ok(None);
        };
        if files.environments.len() > ENVIRONMENTS_KEPT {
            files.environments.clear();
        }
        let shapes = match files.environments.entry(room.environment) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(files.portal.require(room.environment, environment)?)
            }
        };
        match shapes.get(room.shape).and_then(|it| room.with_shape(it)) {
            Some(cell) => Ok(Some((cell, room))),
            None => Err(files.cell.error(damaged(format!(
                "cell {id} does not fit environment {}; are both files of one version?",
                room.environment
            )))),
        }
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
