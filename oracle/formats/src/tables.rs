//! Finding motion tables: beside a case, or in the corpus.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use asheron_scenario::{Hex, MotionTable, Record, Stage, StageError, WorldFile};

use crate::case::World;
use crate::error::{Error, Result};
use crate::lines::Lines;
use crate::source::Source;

/// The bundled tables that are meant to be like the game's.
pub const HUMAN_TABLE: Hex = Hex(0x09F0_0001);
pub const MONSTER_TABLE: Hex = Hex(0x09F0_0002);
pub const DOOR_TABLE: Hex = Hex(0x09F0_0003);

/// The world of the bundled motion cases.
pub fn bundled_tables() -> &'static Arc<World> {
    static WORLD: LazyLock<Arc<World>> = LazyLock::new(|| {
        let paths = asheron_corpus::motion_files("tables").map(|(path, _)| path.to_owned());
        load(&Vec::from_iter(paths.map(Source::Bundled))).expect("the corpus is valid")
    });
    &WORLD
}

pub fn bundled_table(id: Hex) -> Option<&'static MotionTable> {
    (bundled_tables().file.motion_tables.iter()).find(|it| it.id == id)
}

/// The world of a motion case.
pub fn world_of_tables(tables: Vec<MotionTable>) -> Result<Arc<World>, StageError> {
    let file = WorldFile::of_a_motion_case(tables);
    let geometry = Stage::geometry(&file)?;
    Ok(World::built(file, geometry))
}

/// The table at `path`, with every other in its folder, since a case may switch.
pub(crate) fn with_its_neighbours(path: &Path) -> Result<Arc<World>> {
    let is_wanted = |it: &Source| match it {
        Source::Disk(other) if other.parent() == path.parent() => {
            other.file_name() == path.file_name() || is_motion_table(it)
        }
        _ => false,
    };
    let files = Source::walk(path.parent().unwrap_or(Path::new("."))).flatten();
    load(&Vec::from_iter(files.filter(is_wanted)))
}

pub(crate) fn is_motion_table(file: &Source) -> bool {
    const HEAD_BYTES: usize = 4096;
    let mut lines = (file.stem(".json").and_then(|_| file.open().ok()))
        .map(Lines::new)
        .unwrap_or_default();
    lines.comes_within(HEAD_BYTES, |line| line.text.contains("\"motion-table/"))
}

fn load(files: &[Source]) -> Result<Arc<World>> {
    let tables = files.iter().map(Source::parse::<MotionTable>);
    world_of_tables(tables.collect::<Result<_>>()?).map_err(|error| match error.record {
        Record::MotionTable(index) => files[index].error_at("\"id\"", error),
        _ => Error::new(error),
    })
}
