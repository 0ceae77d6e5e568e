//! From a recording's segments to scenarios and `retail` traces, in a world that the user supplies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asheron_formats::{
    Error, Header, Provenance, Record, Result, Source, World, WorldLoader, has_cell,
};
use asheron_physics::State as ObjectState;
use asheron_scenario::{Hex, Object, Scenario, Setup, WorldFile};

use crate::client::Client;
use crate::recording::Recording;
use crate::segments::Segment;

/// A recording's ticks, ready to play.
pub struct RecordedScenarios {
    /// It has no objects of its own: the client's lists say what stood where, scenery included.
    pub world: Arc<World>,
    pub scenarios: Vec<RecordedScenario>,
}

/// A scenario, and its trace.
pub struct RecordedScenario {
    pub scenario: Scenario,
    pub header: Header,
    /// Each with the line of the log that it came from.
    pub frames: Vec<(usize, Record)>,
}

impl RecordedScenarios {
    /// The scenarios are called `name`, with a number after it if there are several.
    /// Ticks whose geometry is missing count as dropped from the recording.
    pub fn new(recording: &mut Recording, name: &str, loader: &WorldLoader) -> Result<Self> {
        if loader.is_empty() {
            let cause = "a log holds no geometry, and its ticks need some: give --dat GAME_FOLDER or --world";
            return Err(Error::new(cause));
        }
        let all = &recording.segments.all;
        let (mut meshed, mut absent) = (Vec::new(), BTreeMap::new());
        for id in setups_with_meshes(recording) {
            match loader.around(&BTreeSet::new(), WorldFile::default(), &[id]) {
                Ok(_) => meshed.push(id),
                Err(error) => _ = absent.insert(id, error.to_string()),
            }
        }
        let cells: BTreeSet<Hex> = all.iter().flat_map(cells_of).collect();
        let given = loader.around(&cells, WorldFile::default(), &meshed)?;
        let (mut file, caveats) = (given.file.clone(), given.caveats.clone());
        file.objects.clear();
        // A log does not say whom a house admits.
        file.restrictions.clear();
        // Shapes and sizes are the client's own. Only the parts come from the world.
        let with_parts = |setup: &Setup| {
            let given = given.file.setups.iter().find(|it| it.id == setup.id);
            let parts = given.map(|it| it.parts.clone()).unwrap_or_default();
            Setup {
                parts,
                ..setup.clone()
            }
        };
        file.setups = recording.setups.values().map(with_parts).collect();

        let mut playable = Vec::new();
        for segment in all {
            let (ticks, line) = (segment.ticks.len(), segment.ticks[0].line);
            match lacking(&file, &absent, segment) {
                Some(what) => recording.dropped_ticks.add(&what, ticks, line),
                None => playable.push(segment),
            }
        }
        let width = playable.len().to_string().len();
        let named = |(number, segment): (usize, &&Segment)| match playable.len() {
            1 => scenario(segment, name.to_owned(), recording.client()),
            _ => scenario(
                segment,
                format!("{name}-{number:0width$}"),
                recording.client(),
            ),
        };
        Ok(RecordedScenarios {
            world: World::with_caveats(file, caveats)?,
            scenarios: (1..).zip(&playable).map(named).collect(),
        })
    }
}

/// What a log's scenarios are called: its file's name up to the first dot.
pub fn name_of(log: &Source) -> String {
    let stem = log.file_name().and_then(|name| name.split('.').next());
    let stem = stem.filter(|stem| !stem.is_empty());
    stem.unwrap_or("recording").to_owned()
}

fn cells_of(segment: &Segment) -> Vec<Hex> {
    let objects = segment.objects().into_iter();
    let of_objects = objects.map(|object| object.position.objcell_id);
    segment.cells.iter().copied().chain(of_objects).collect()
}

fn everything_in(segment: &Segment) -> impl Iterator<Item = Object> {
    segment
        .objects()
        .into_iter()
        .chain([segment.mover.object()])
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
    let objects = recording.segments.all.iter().flat_map(everything_in);
    objects.filter(needs_parts).map(|it| it.setup).collect()
}

fn lacking(world: &WorldFile, absent: &BTreeMap<Hex, String>, segment: &Segment) -> Option<String> {
    let mut cells = cells_of(segment).into_iter();
    match cells.find(|&cell| !has_cell(world, cell)) {
        Some(cell) => Some(format!("cell {cell} is in neither --world nor --dat")),
        None => everything_in(segment).find_map(|object| absent.get(&object.setup).cloned()),
    }
}

fn scenario(segment: &Segment, name: String, client: Client) -> RecordedScenario {
    let mut header = Header::ours(format!("{name}.scenario.json"), Vec::new());
    (header.source, header.client) = (Provenance::Retail, client.into());
    let (ticks, first_line) = (segment.ticks.iter(), segment.ticks[0].line);
    let inputs = ticks.clone().map(|tick| tick.frame.clone()).collect();
    let mut scenario = Scenario::new(name, segment.mover, inputs);
    scenario.about = format!("Recorded in client {client}, from line {first_line} of its log");
    scenario.objects = segment.objects();
    // Of the objects that have no id, the client scales only its scenery.
    for object in &mut scenario.objects {
        object.scenery = object.id == Hex(0) && object.scale != 1.0;
    }
    let frames = ticks.enumerate();
    let frames = frames.map(|(index, it)| (it.line, Record::new(Some(index), it.after, None)));
    RecordedScenario {
        scenario,
        header,
        frames: frames.collect(),
    }
}
