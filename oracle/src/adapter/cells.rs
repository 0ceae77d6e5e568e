//! What a build's own loader registers in each cell, against what retail's does.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use asheron_builds::{Build, Loaded, Registration};
use asheron_formats::{Error, Result, WorldLoader, landblock_of};
use asheron_physics::State;
use asheron_physics::glam::Vec3;
use asheron_report::text::{Text, bold, red};
use asheron_results::Outcome;
use asheron_results::values::{count, join};
use asheron_scenario::{Hex, Object, WorldFile};
use serde::Serialize;

/// How far from retail's an origin may be, in metres, and still name the same object.
const SAME_PLACE: f32 = 0.01;
const SCATTERING: &str =
    "for scenery, CLandBlock::get_land_scenes: `oracle world list` prints retail's";
const SUSPECTS: &str =
    "your loader, then CPhysicsObj::calc_cross_cells_static and CPhysicsObj::add_shadows_to_cells";

#[derive(Default, Serialize)]
#[serde(tag = "format", rename = "cells/1")]
pub struct Cells {
    pub outcome: Outcome,
    /// Counts an object once for each landblock that it reaches into.
    checked: usize,
    /// The build's entries that cannot be judged: for models that retail's side lacks, or near damage.
    skipped: usize,
    differences: Vec<Misplaced>,
    /// What retail's side has gone without.
    #[serde(skip)]
    pub caveats: BTreeSet<String>,
}

/// An object that the build does not register as retail does.
#[derive(Serialize)]
struct Misplaced {
    setup: Hex,
    /// Where it stands.
    objcell_id: Hex,
    origin: [f32; 3],
    /// The client scatters it by formula.
    scenery: bool,
    /// Retail has no such object. Its `objcell_id` is then the first cell that the build has it in.
    extra: bool,
    missing_from: Vec<Hex>,
    wrongly_in: Vec<Hex>,
    /// Solid parts that are in no cell.
    missing_parts: Vec<usize>,
}

pub fn compare_cells(
    build: &mut dyn Build,
    loader: &WorldLoader,
    landblocks: &[Hex],
    allow_skips: bool,
) -> Result<Cells> {
    let mut cells = Cells::default();
    for &landblock in landblocks {
        let retail = Loaded::new(loader, landblock)?;
        let theirs = build.landblock(landblock);
        let theirs = theirs.map_err(|why| Error::new(format_args!("{landblock}: {why}")))?;
        cells.add(landblock, &retail, &theirs);
        cells.caveats.extend(retail.world.caveats.iter().cloned());
    }
    if cells.checked == 0 && cells.agree() {
        let cause = "nothing was checked: retail has no solid static object there";
        return Err(Error::new(cause));
    }
    cells.outcome = Outcome::of(!cells.agree(), cells.skipped > 0 && !allow_skips);
    Ok(cells)
}

impl Cells {
    fn agree(&self) -> bool {
        self.differences.is_empty()
    }

    fn add(&mut self, landblock: Hex, retail: &Loaded, theirs: &[Registration]) {
        let is_here = |cell: &Hex| landblock_of(*cell) == landblock;
        let mut by_setup: HashMap<Hex, Vec<usize>> = HashMap::new();
        let theirs: Vec<_> = theirs.iter().filter(|it| is_here(&it.cell)).collect();
        for (index, entry) in theirs.iter().enumerate() {
            by_setup.entry(model(entry.setup)).or_default().push(index);
        }
        let mut is_known = vec![false; theirs.len()];

        let entries_of = |object: &Object| -> Vec<usize> {
            let candidates = by_setup
                .get(&model(object.setup))
                .into_iter()
                .flatten()
                .copied();
            candidates
                .filter(|&index| is_at(object, theirs[index].origin))
                .collect()
        };

        let world = &retail.world.file;
        for group in Lookalikes::of(retail) {
            let Lookalikes { object, cells } = &group;
            let found = entries_of(object);
            let expected: BTreeSet<Hex> = cells.iter().copied().filter(is_here).collect();
            if expected.is_empty() && found.is_empty() {
                continue;
            }
            self.checked += 1;
            found.iter().for_each(|&index| is_known[index] = true);
            let actual: BTreeSet<Hex> = found.iter().map(|&index| theirs[index].cell).collect();
            let parts: Option<BTreeSet<_>> = found.iter().map(|&it| theirs[it].part).collect();
            let is_solid = solid_parts(world, object);

            let mut misplaced = Misplaced {
                setup: object.setup,
                objcell_id: object.position.objcell_id,
                origin: object.position.origin,
                scenery: object.scenery,
                extra: false,
                missing_from: expected.difference(&actual).copied().collect(),
                wrongly_in: Vec::new(),
                missing_parts: Vec::new(),
            };
            // Retail goes by the drawn shape of a part that is not solid, which a world may lack.
            if retail.world.from_game.is_some()
                || !is_solid.contains(&false)
                || goes_by_cylspheres(world, object)
            {
                misplaced.wrongly_in.extend(actual.difference(&expected));
            }
            // A part of an object that overhangs may lie wholly in the next landblock.
            if let Some(parts) = parts.filter(|it| !it.is_empty() && *cells == expected) {
                let is_missing = |part: &usize| is_solid[*part] && !parts.contains(part);
                misplaced.missing_parts = (0..is_solid.len()).filter(is_missing).collect();
            }
            let mut places = misplaced.missing_from.iter().chain(&misplaced.wrongly_in);
            if places.any(|&cell| retail.world.is_damaged_near(cell)) {
                self.skipped += found.len().max(1);
            } else if misplaced.faults().next().is_some() {
                self.differences.push(misplaced);
            }
        }
        // These are known, and their cells are not compared.
        let ornaments = retail.world.from_game.iter().flat_map(|it| &it.ornaments);
        let movable = world
            .objects
            .iter()
            .filter(|it| it.state.0 & State::STATIC.bits() == 0);
        for index in ornaments.chain(movable).flat_map(entries_of) {
            is_known[index] = true;
        }
        let unknown = theirs
            .iter()
            .zip(is_known)
            .filter(|(_, is_known)| !is_known);
        self.add_extras(retail, unknown.map(|(&entry, _)| entry));
    }

    /// One more of a model that the game's files put here is wrong. Any other may be the server's.
    fn add_extras<'a>(&mut self, retail: &Loaded, entries: impl Iterator<Item = &'a Registration>) {
        let models: BTreeSet<Hex> = retail.world.models_from_game().map(model).collect();
        let mut extras: BTreeMap<_, BTreeSet<Hex>> = BTreeMap::new();
        for it in entries {
            if !models.contains(&model(it.setup)) || retail.world.is_damaged_near(it.cell) {
                self.skipped += 1;
            } else {
                extras
                    .entry((it.setup, it.origin.map(f32::to_bits)))
                    .or_default()
                    .insert(it.cell);
            }
        }
        for ((setup, origin), cells) in extras {
            self.differences.push(Misplaced {
                setup,
                objcell_id: cells.first().copied().unwrap_or_default(),
                origin: origin.map(f32::from_bits),
                scenery: false,
                extra: true,
                missing_from: Vec::new(),
                wrongly_in: cells.into_iter().collect(),
                missing_parts: Vec::new(),
            });
        }
    }

    pub fn write(&self, out: &mut Text) {
        for it in &self.differences {
            let [x, y, z] = it.origin;
            let place = format!("{} {x:.2} {y:.2} {z:.2}", it.objcell_id);
            let remark = match (it.scenery, it.extra) {
                (true, _) => ", scenery",
                (_, true) => ", which retail does not make",
                _ => "",
            };
            out.line(format!("{} {} at {place}{remark}", red('✗'), it.setup));
            for (fault, items) in it.faults() {
                out.line(format!("    {fault}: {items}"));
            }
        }
        if !self.agree() {
            out.line(format!("\n  {}  {SUSPECTS}", bold("Suspect")));
            if self.differences.iter().any(|it| it.scenery || it.extra) {
                out.line(format!("           {SCATTERING}"));
            }
            out.line("");
        }
        if self.skipped > 0 {
            let skipped = count(self.skipped, "registration");
            out.line(format!(
                "skipped: {skipped} of models that retail's side lacks here, or near a damaged record"
            ));
        }
        let objects = count(self.checked, "solid object");
        let skips = match self.skipped {
            0 => String::new(),
            some => format!(
                "; {}, which only --allow-skips accepts",
                count(some, "skip")
            ),
        };
        let extras = self.differences.iter().filter(|it| it.extra).count();
        let mut line = match self.differences.len() - extras {
            0 => format!("{objects}, registered as in retail{skips}"),
            some => format!("{some} of {objects} not registered as in retail"),
        };
        if extras > 0 {
            line += &format!("; {} that retail does not make", count(extras, "object"));
        }
        out.outcome(self.outcome, line);
    }
}

impl Misplaced {
    fn faults(&self) -> impl Iterator<Item = (&'static str, String)> {
        let faults = [
            ("missing from", join(&self.missing_from)),
            ("wrongly in", join(&self.wrongly_in)),
            ("solid parts in no cell", join(&self.missing_parts)),
        ];
        faults.into_iter().filter(|(_, items)| !items.is_empty())
    }
}

/// Objects with one setup and origin, such as a prop of each of several copies of a room. A
/// build's list cannot tell them apart, so they count as one.
struct Lookalikes<'a> {
    object: &'a Object,
    cells: BTreeSet<Hex>,
}

impl<'a> Lookalikes<'a> {
    fn of(retail: &'a Loaded) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let mut by_setup: HashMap<Hex, Vec<usize>> = HashMap::new();
        for (object, cells) in retail.world.file.objects.iter().zip(&retail.cells) {
            if object.state.0 & State::STATIC.bits() == 0 {
                continue;
            }
            let alike = by_setup.entry(object.setup).or_default();
            let is_twin = |&index: &usize| is_at(groups[index].object, object.position.origin);
            match alike.iter().copied().find(is_twin) {
                Some(index) => groups[index].cells.extend(cells),
                None => {
                    alike.push(groups.len());
                    let cells = cells.clone();
                    groups.push(Lookalikes { object, cells });
                }
            }
        }
        groups
    }
}

/// In the game's lists, an id with no top byte is that of a setup.
fn model(id: Hex) -> Hex {
    if id.0 >> 24 == 0 {
        Hex(id.0 | 0x0200_0000)
    } else {
        id
    }
}

fn is_at(object: &Object, origin: [f32; 3]) -> bool {
    Vec3::from(object.position.origin).distance(origin.into()) <= SAME_PLACE
}

fn solid_parts(world: &WorldFile, object: &Object) -> Vec<bool> {
    let has_tree = |id: Hex| {
        let mut gfxobjs = world.gfxobjs.iter();
        gfxobjs.any(|it| it.id == id && it.physics_bsp.is_some())
    };
    let setup = world.setups.iter().find(|it| it.id == object.setup);
    let parts = setup.into_iter().flat_map(|setup| &setup.parts);
    parts.map(|part| has_tree(part.gfxobj)).collect()
}

fn goes_by_cylspheres(world: &WorldFile, object: &Object) -> bool {
    let mut setups = world.setups.iter();
    object.state.0 & State::HAS_PHYSICS_BSP.bits() == 0
        && setups.any(|it| it.id == object.setup && !it.cylspheres.is_empty())
}
