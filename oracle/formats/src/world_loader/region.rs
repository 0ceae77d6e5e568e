//! Making a world file of what retail loads, and of the records that were given.

use std::collections::BTreeSet;

use asheron_physics::glam::{Quat, Vec3};
use asheron_physics::loading::StaticKind;
use asheron_scenario::{Building, Drawn, GfxObj, Hex, Node, Object, Part, Pose, Setup, Sphere};

use super::game::{Game, object, pose};
use super::records::Records;
use crate::cells::landblock_of;
use crate::error::{Error, Result};

/// Records, and the files that fill in what they lack.
pub(super) struct Region {
    pub records: Records,
    pub game: Option<Game>,
    pub ornaments: Vec<Object>,
    given_gfxobjs: BTreeSet<Hex>,
}

impl Region {
    pub fn new(records: Records, game: Option<Game>) -> Self {
        Region {
            given_gfxobjs: records.gfxobjs.keys().copied().collect(),
            records,
            game,
            ornaments: Vec::new(),
        }
    }

    /// Adds landblocks and rooms, unless they were given. Their static objects come before any
    /// that were given. With the game's files, the given objects that stand elsewhere go.
    pub fn load(&mut self, landblocks: &[Hex], rooms: &[Hex]) -> Result<()> {
        let Some(game) = &mut self.game else {
            return Ok(());
        };
        game.load(landblocks, rooms)?;
        let (dat, placed) = (game.dat.clone(), game.placed());
        let landblocks: Vec<_> = game.loader.landblocks().map(|id| Hex(id.0)).collect();
        let rooms: Vec<_> = game.loader.rooms().map(|id| Hex(id.0)).collect();
        let mut added = BTreeSet::new();
        for id in landblocks.into_iter().map(landblock_of) {
            let is_new = !self.records.landblocks.contains_key(&id);
            if let Some(mut land) = dat.terrain(id)?.filter(|_| is_new) {
                let info = dat.info(id)?;
                let buildings = info.buildings.into_iter();
                land.buildings = buildings.filter_map(|it| self.shell_of(it)).collect();
                self.records.landblocks.insert(id, land);
                for it in info.restrictions {
                    self.records.restrictions.entry(it.cell).or_insert(it.house);
                }
                added.insert(id);
            }
        }
        for id in rooms {
            // The game's own trees are better than those that we make for a dump.
            let is_new =
                self.records.made_trees.remove(&id) || !self.records.cells.contains_key(&id);
            if let Some((cell, room)) = dat.room(id)?.filter(|_| is_new) {
                self.records.cells.insert(id, cell);
                if room.house != Hex(0) {
                    self.records.restrictions.entry(id).or_insert(room.house);
                }
                added.insert(id);
            }
        }
        let mut objects = Vec::new();
        for it in &placed {
            let cell = Hex(it.position.cell.0);
            let owner = if it.kind == StaticKind::Indoors {
                cell
            } else {
                landblock_of(cell)
            };
            match (added.contains(&owner), it.is_solid) {
                (true, true) => objects.push(object(it)),
                (true, false) => self.ornaments.push(object(it)),
                (false, _) => {}
            }
        }
        objects.append(&mut self.records.objects);
        objects.retain(|object| self.records.has_cell(object.position.objcell_id));
        self.records.objects = objects;
        Ok(())
    }

    /// Loads the shapes that objects and buildings name, and `setups`. All other shapes go.
    pub fn complete(&mut self, setups: &[Hex]) -> Result<()> {
        let in_use = self.records.objects.iter().map(|object| object.setup);
        let setups: BTreeSet<Hex> = in_use.chain(setups.iter().copied()).collect();
        let landblocks = self.records.landblocks.values();
        let buildings = landblocks.flat_map(|land| &land.buildings);
        let mut gfxobjs: BTreeSet<Hex> = buildings.map(|building| building.gfxobj).collect();
        for &id in &setups {
            if !self.records.setups.contains_key(&id) {
                let setup = self.setup(id)?;
                self.records.setups.insert(id, setup);
            }
            gfxobjs.extend(
                self.records.setups[&id]
                    .parts
                    .iter()
                    .map(|part| part.gfxobj),
            );
        }
        for &id in &gfxobjs {
            if !self.records.gfxobjs.contains_key(&id) {
                self.load_gfxobj(id)?;
            }
        }
        let records = &mut self.records;
        records.setups.retain(|id, _| setups.contains(id));
        records.gfxobjs.retain(|id, _| gfxobjs.contains(id));
        records.drawn.retain(|id, _| gfxobjs.contains(id));
        (records.made_trees).retain(|id| gfxobjs.contains(id) || records.cells.contains_key(id));
        Ok(())
    }

    /// Only the first part of a building collides. `None` if the loader has skipped it.
    fn shell_of(&mut self, mut building: Building) -> Option<Building> {
        let shell = self
            .game
            .as_mut()?
            .model(building.gfxobj)
            .ok()?
            .parts
            .first()?
            .part;
        building.gfxobj = Hex(shell.gfxobj);
        let Pose {
            origin,
            quat: [w, x, y, z],
        } = building.frame;
        let (origin, turn) = (Vec3::from(origin), Quat::from_xyzw(x, y, z, w));
        if pose(shell.frame) != Pose::IDENTITY {
            building.frame = pose(asheron_physics::Frame {
                origin: origin + turn * shell.frame.origin,
                rotation: turn * shell.frame.rotation,
            });
        }
        (origin.is_finite() && turn.is_finite()).then_some(building)
    }

    /// As in the client, a gfxobj's id stands for a setup of it alone.
    fn setup(&mut self, id: Hex) -> Result<Setup> {
        let of_gfxobj = |sorting_sphere| Setup {
            id,
            parts: vec![Part::of(id)],
            sorting_sphere,
            ..Setup::default()
        };
        let is_gfxobj = id.0 >> 24 == 1;
        if is_gfxobj && self.given_gfxobjs.contains(&id) {
            let bounds = match self.records.gfxobjs[&id].physics_bsp {
                Some(Node::Branch { sphere, .. } | Node::Leaf { sphere, .. }) => sphere,
                None => None,
            };
            return Ok(of_gfxobj(bounds.unwrap_or_default()));
        }
        if is_gfxobj {
            let sphere = self.game("gfxobj", id)?.model(id)?.sorting_sphere;
            let (center, radius) = (sphere.center.into(), sphere.radius);
            return Ok(of_gfxobj(Sphere { center, radius }));
        }
        let game = self.game("setup", id)?;
        let mut setup = game.dat.setup_file(id)?.setup;
        // A mover needs only its spheres.
        if !setup.parts.is_empty() {
            for (part, made) in setup.parts.iter_mut().zip(game.model(id)?.parts) {
                part.frame = pose(made.part.frame);
            }
        }
        Ok(setup)
    }

    /// A world has no degrade tables, so an id gets the solid that collides in its place.
    fn load_gfxobj(&mut self, id: Hex) -> Result<()> {
        let game = self.game("gfxobj", id)?;
        let parts = game.model(id)?.parts;
        let (solid, always_2d) = parts
            .first()
            .map_or((id, false), |it| (Hex(it.solid), it.always_2d));
        let file = game.dat.gfxobj_file(solid)?;
        let sphere = file.drawing_sphere;
        if always_2d || sphere.is_some() {
            self.records.drawn.entry(id).or_insert(Drawn {
                gfxobj: id,
                sphere,
                always_2d,
            });
        }
        self.records
            .gfxobjs
            .insert(id, GfxObj { id, ..file.gfxobj });
        Ok(())
    }

    fn game(&mut self, kind: &str, id: Hex) -> Result<&mut Game> {
        let absent = || format!("{kind} {id} is in no world: add it with --world or --dat");
        self.game.as_mut().ok_or_else(|| Error::new(absent()))
    }
}
