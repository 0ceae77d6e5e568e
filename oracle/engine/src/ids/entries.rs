//! The objects of a world, and the parts or shapes of each that get a key.

use std::collections::{HashMap, HashSet};

use asheron_formats::Case;
use asheron_physics::State;
use asheron_scenario::{Hex, Object, Setup, WorldFile};

/// An object, as far as keys go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: Hex,
    /// The indices of its parts that have a physics BSP, if it collides by them.
    pub parts: Vec<u32>,
    /// Otherwise, how many cylspheres or spheres it collides by.
    pub shapes: u32,
}

impl Entry {
    /// An object of which only a count is known, which stands for parts and shapes alike.
    pub fn counted(id: Hex, count: u32) -> Self {
        Entry {
            id,
            parts: (0..count).collect(),
            shapes: count,
        }
    }
}

/// A case's objects and its mover, in order of entry.
pub(crate) fn of_case(case: &Case) -> Vec<Entry> {
    let mover = case.scenario.mover.object();
    entries(&case.world.file, case.objects().chain([&mover]))
}

pub(super) fn entries<'a>(
    world: &WorldFile,
    objects: impl Iterator<Item = &'a Object>,
) -> Vec<Entry> {
    let setups = setups_by_id(world);
    let solid = world.gfxobjs.iter().filter(|it| it.physics_bsp.is_some());
    let solid: HashSet<Hex> = solid.map(|gfxobj| gfxobj.id).collect();
    let entry = |object: &Object| {
        let mut entry = Entry::counted(object.id, 0);
        let Some(setup) = setups.get(&object.setup) else {
            return entry;
        };
        if State::from_bits_retain(object.state.0).contains(State::HAS_PHYSICS_BSP) {
            let parts = (0..).zip(&setup.parts);
            let parts = parts.filter(|(_, part)| solid.contains(&part.gfxobj));
            entry.parts = parts.map(|(index, _)| index).collect();
        } else if setup.cylspheres.is_empty() {
            entry.shapes = setup.spheres.len() as u32;
        } else {
            entry.shapes = setup.cylspheres.len() as u32;
        }
        entry
    };
    objects.map(entry).collect()
}

pub(crate) fn setups_by_id(world: &WorldFile) -> HashMap<Hex, &Setup> {
    world.setups.iter().map(|setup| (setup.id, setup)).collect()
}
