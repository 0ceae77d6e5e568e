//! From a recording's takes to scenarios and `retail` traces, in a world that the user supplies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asheron_formats::{Atlas, Error, Line, NO_SCENERY, Record, Result, Source, World, has_cell};
use asheron_physics::State as ObjectState;
use asheron_scenario::{Hex, Object, Scenario, Setup, WorldFile};
use serde_json::json;

use crate::client::Client;
use crate::recording::Recording;
use crate::takes::Take;
use crate::ticks::Setups;

/// A recording's ticks, ready to play.
pub struct Replay {
    /// It has no objects of its own: the client's lists say what stood where, scenery included.
    pub world: Arc<World>,
    /// Each scenario, and the lines of its trace under the numbers of the log's.
    pub takes: Vec<(Scenario, Vec<Line>)>,
}

impl Replay {
    /// The scenarios are called `name`, with a number after it if there are several.
    /// Ticks whose geometry is missing count as dropped from the recording.
    pub fn new(recording: &mut Recording, name: &str, atlas: &Atlas) -> Result<Self> {
        if atlas.is_empty() {
            return Err(Error::new(
                "a log holds no geometry, and its ticks need some: give --dat GAME_FOLDER or --world",
            ));
        }
        let all = &recording.takes.all;
        let (mut meshed, mut absent) = (Vec::new(), BTreeMap::new());
        for id in setups_with_meshes(recording) {
            match atlas.around(&BTreeSet::new(), WorldFile::default(), &[id]) {
                Ok(_) => meshed.push(id),
                Err(error) => _ = absent.insert(id, error.to_string()),
            }
        }
        let cells: BTreeSet<Hex> = all.iter().flat_map(cells_of).collect();
        let given = atlas.around(&cells, WorldFile::default(), &meshed)?;
        let (mut file, mut caveats) = (given.file.clone(), given.caveats.clone());
        file.objects.clear();
        caveats.retain(|caveat| caveat != NO_SCENERY);
        add_setups(&mut file, &recording.setups);

        let mut playable = Vec::new();
        for take in all {
            match lacking(&file, &absent, take) {
                Some(what) => {
                    recording
                        .dropped_ticks
                        .add(&what, take.ticks.len(), take.ticks[0].line)
                }
                None => playable.push(take),
            }
        }
        let numbered = |index: usize| match playable.len() {
            1 => name.to_owned(),
            count => format!(
                "{name}-{:0width$}",
                index + 1,
                width = count.to_string().len()
            ),
        };
        let client = recording.client();
        let written = |(index, take)| write(take, numbered(index), client);
        Ok(Replay {
            world: World::with_caveats(file, caveats)?,
            takes: playable.iter().copied().enumerate().map(written).collect(),
        })
    }
}

/// What a log's scenarios are called: its file's name up to the first dot.
pub fn name_of(log: &Source) -> String {
    let stem = log.file_name().and_then(|name| name.split('.').next());
    let stem = stem.filter(|stem| !stem.is_empty());
    stem.unwrap_or("recording").to_owned()
}

fn cells_of(take: &Take) -> Vec<Hex> {
    let objects = take.objects().into_iter();
    let of_objects = objects.map(|object| object.position.objcell_id);
    take.cells.iter().copied().chain(of_objects).collect()
}

fn everything_in(take: &Take) -> impl Iterator<Item = Object> {
    take.objects().into_iter().chain([take.mover.object()])
}

/// The setups whose parts matter: they collide, or their bounds decide which cells scenery is in.
fn setups_with_meshes(recording: &Recording) -> BTreeSet<Hex> {
    let needs_parts = |object: &Object| {
        let state = ObjectState::from_bits_retain(object.state.0);
        let setup = &recording.setups[&object.setup];
        let is_spheres = setup.cylspheres.is_empty() && !setup.spheres.is_empty();
        state.contains(ObjectState::HAS_PHYSICS_BSP)
            || state.contains(ObjectState::STATIC) && is_spheres
    };
    let objects = recording.takes.all.iter().flat_map(everything_in);
    objects
        .filter(needs_parts)
        .map(|object| object.setup)
        .collect()
}

/// Shapes and sizes are the client's own. Only the parts come from the world.
fn add_setups(world: &mut WorldFile, recorded: &Setups) {
    let given = std::mem::take(&mut world.setups).into_iter();
    let mut parts: BTreeMap<_, _> = given.map(|setup| (setup.id, setup.parts)).collect();
    for setup in recorded.values() {
        let parts = parts.remove(&setup.id).unwrap_or_default();
        world.setups.push(Setup {
            parts,
            ..setup.clone()
        });
    }
}

fn lacking(world: &WorldFile, absent: &BTreeMap<Hex, String>, take: &Take) -> Option<String> {
    match cells_of(take)
        .into_iter()
        .find(|&cell| !has_cell(world, cell))
    {
        Some(cell) => Some(format!("cell {cell} is in neither --world nor --dat")),
        None => everything_in(take).find_map(|object| absent.get(&object.setup).cloned()),
    }
}

fn write(take: &Take, name: String, client: Client) -> (Scenario, Vec<Line>) {
    let header = json!({
        "format": "trace/1",
        "scenario": format!("{name}.scenario.json"),
        "source": "retail",
        "client": client.to_string(),
    });
    let first_line = take.ticks[0].line;
    let mut lines = vec![Line {
        number: first_line,
        text: header.to_string(),
    }];
    for (index, tick) in take.ticks.iter().enumerate() {
        let record = Record::new(Some(index), tick.after, None);
        lines.push(Line {
            number: tick.line,
            text: serde_json::to_string(&record).expect("a state is plain data"),
        });
    }
    let frames = take.ticks.iter().map(|tick| tick.frame).collect();
    let mut scenario = Scenario::new(name, take.mover, frames);
    scenario.about = format!("Recorded in client {client}, from line {first_line} of its log");
    scenario.objects = take.objects();
    (scenario, lines)
}
