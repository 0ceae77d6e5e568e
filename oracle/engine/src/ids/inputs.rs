//! The objects that `oracle ids` is given.

use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result, Source, is_json_lines};
use asheron_scenario::{Hex, Object, Scenario, WorldFile, WorldSource};
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::entries::{Entry, entries, setups_by_id};

const MAX_PARTS: u32 = 4096;
const MAX_LISTED_PARTS: u64 = 10_000_000;

/// The sets of objects that can be in one table at once. The first has those of all worlds and
/// lists, which a client may have loaded together. A scenario's meet no others.
pub fn read_groups(paths: &[PathBuf]) -> Result<Vec<Vec<Entry>>> {
    let mut groups = vec![Vec::new()];
    for path in paths {
        for source in sources(path)? {
            read_into(&mut groups, &source).map_err(|error| error.in_file(&source))?;
        }
    }
    Ok(groups)
}

fn sources(path: &Path) -> Result<Vec<Source>> {
    if !path.is_dir() {
        return Ok(vec![Source::from_argument(path)]);
    }
    let mut sources = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry.map_err(Error::new)?;
        let name = entry.file_name().to_string_lossy().to_ascii_lowercase();
        let name = name.trim_end_matches(".gz");
        let is_ours = name.ends_with(".scenario.json") || name.ends_with(".world.json");
        if is_ours && !name.starts_with('.') {
            sources.push(Source::Disk(entry.into_path()));
        }
    }
    Ok(sources)
}

/// Tells the kinds of input apart, and reads one.
fn read_into(groups: &mut Vec<Vec<Entry>>, source: &Source) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Outline {
        mover: Option<IgnoredAny>,
    }

    if is_json_lines(source) {
        return Err(Error::new(
            "a trace or capture lists no objects: give its scenario, its world or the console log",
        ));
    }
    let text = source.read_document()?;
    if !text.trim_start().starts_with('{') {
        return list(&text).map(|entries| groups[0].extend(entries));
    }
    if source.parse_text::<Outline>(&text)?.mover.is_none() {
        return checked(&source.parse_text(&text)?, &[]).map(|entries| groups[0].extend(entries));
    }
    let mut scenario: Scenario = source.parse_text(&text)?;
    let world = match scenario.world {
        Some(WorldSource::Inline(world)) => world,
        Some(WorldSource::Path(path)) => {
            let file = source.beside(&path);
            file.parse_text(&file.read_document()?)?
        }
        None => return Err(Error::new("the scenario has no \"world\"")),
    };
    scenario.objects.push(scenario.mover.object());
    checked(&world, &scenario.objects).map(|entries| groups.push(entries))
}

/// An object whose parts cannot be counted must not pass as one that has none.
fn checked(world: &WorldFile, more: &[Object]) -> Result<Vec<Entry>> {
    let setups = setups_by_id(world);
    let objects = || world.objects.iter().chain(more);
    match objects().find(|object| !setups.contains_key(&object.setup)) {
        Some(object) => Err(Error::new(format_args!(
            "object {}: its setup {} is not in the world",
            object.id, object.setup
        ))),
        None => Ok(entries(world, objects())),
    }
}

/// An id a line, then its number of parts if that is not 1.
fn list(text: &str) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut total = 0;
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(lines) {
        let listed = listed(line).map_err(|cause| Error::new(cause).at_line(number))?;
        let Some((id, count)) = listed else { continue };
        total += u64::from(count);
        if total > MAX_LISTED_PARTS {
            let cause = format!("the list is past the limit of {MAX_LISTED_PARTS} parts");
            return Err(Error::new(cause).at_line(number));
        }
        entries.push(Entry::counted(id, count));
    }
    Ok(entries)
}

fn listed(line: &str) -> Result<Option<(Hex, u32)>, String> {
    let data = line.split('#').next().unwrap_or_default();
    let words = data.split([' ', '\t', ',', ';']);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let (id, count) = match words[..] {
        [] => return Ok(None),
        [id] => (id, "1"),
        [id, count] => (id, count),
        _ => return Err("expected an id and its number of parts, as in `0x40F68221 3`".to_owned()),
    };
    let id = id.parse()?;
    match count.parse() {
        Ok(count @ ..=MAX_PARTS) => Ok(Some((id, count))),
        _ => Err(format!(
            "{count:?} is not a number of parts from 0 to {MAX_PARTS}"
        )),
    }
}
