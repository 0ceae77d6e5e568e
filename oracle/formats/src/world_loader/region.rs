//! Making a world of some landblocks, as the client does when it loads them.

use std::collections::BTreeSet;

use asheron_dat::{Dat, Static};
use asheron_physics::State;
use asheron_physics::glam::{Quat, Vec3};
use asheron_scenario::{Building, Hex, Node, Object, Part, Pose, Position, Setup};

use super::records::Records;
use crate::cells::land_cell;
use crate::error::{Error, Result};

/// Records, and the files that fill in what they lack.
pub(super) struct Region<'a> {
    pub records: Records,
    pub dat: Option<&'a mut Dat>,
}

impl Region<'_> {
    /// Adds landblocks. Their static objects come before any that were given, outdoor ones first.
    /// With the game's files, the given objects that stand elsewhere go.
    pub fn load(&mut self, landblocks: &BTreeSet<Hex>) -> Result<()> {
        if self.dat.is_none() {
            return Ok(());
        }
        let (mut outdoors, mut indoors) = (Vec::new(), Vec::new());
        for &id in landblocks {
            let block = self.dat("landblock", id)?.block(id)?;
            let is_new = !self.records.landblocks.contains_key(&id);
            if let Some(mut land) = block.land.filter(|_| is_new) {
                for building in &mut land.buildings {
                    self.reduce_to_shell(building)?;
                }
                self.records.landblocks.insert(id, land);
                for placed in block.statics {
                    if let Some(cell) = land_cell(id, placed.pose.origin) {
                        outdoors.extend(self.static_object(placed, cell)?);
                    }
                }
            }
            for (cell, statics) in block.rooms {
                // The game's own trees are better than those that we make for a dump.
                let is_dump = self.records.made_trees.remove(&cell.id);
                if is_dump || !self.records.cells.contains_key(&cell.id) {
                    for placed in statics {
                        indoors.extend(self.static_object(placed, cell.id)?);
                    }
                    self.records.cells.insert(cell.id, cell);
                }
            }
        }
        let mut objects = [outdoors, indoors, std::mem::take(&mut self.records.objects)].concat();
        objects.retain(|object| self.records.has_cell(object.position.objcell_id));
        self.records.objects = objects;
        Ok(())
    }

    /// Loads the shapes that objects and buildings name, and `setups`. All other shapes go.
    pub fn complete(mut self, setups: &[Hex]) -> Result<Records> {
        let in_use = self.records.objects.iter().map(|object| object.setup);
        let setups: BTreeSet<Hex> = in_use.chain(setups.iter().copied()).collect();
        let landblocks = self.records.landblocks.values();
        let buildings = landblocks.flat_map(|land| &land.buildings);
        let mut gfxobjs: BTreeSet<Hex> = buildings.map(|building| building.gfxobj).collect();
        for &id in &setups {
            gfxobjs.extend(self.setup(id)?.parts.iter().map(|part| part.gfxobj));
        }
        for &id in &gfxobjs {
            self.load_gfxobj(id)?;
        }
        let mut records = self.records;
        records.setups.retain(|id, _| setups.contains(id));
        records.gfxobjs.retain(|id, _| gfxobjs.contains(id));
        (records.made_trees).retain(|id| gfxobjs.contains(id) || records.cells.contains_key(id));
        Ok(records)
    }

    /// `None` for an ornament, which has nothing to collide with.
    fn static_object(&mut self, placed: Static, cell: Hex) -> Result<Option<Object>> {
        let setup = self.setup(placed.model)?;
        let is_solid = |part: &Part| self.records.gfxobjs[&part.gfxobj].physics_bsp.is_some();
        let mut state = State::DEFAULT | State::STATIC;
        if setup.parts.iter().any(is_solid) {
            state |= State::HAS_PHYSICS_BSP;
        } else if setup.spheres.is_empty() && setup.cylspheres.is_empty() {
            return Ok(None);
        }
        Ok(Some(Object {
            id: Hex(0),
            setup: placed.model,
            position: Position {
                objcell_id: cell,
                origin: placed.pose.origin,
                quat: placed.pose.quat,
            },
            state: Hex(state.bits()),
            scale: 1.0,
            weenie: None,
            motion_table: None,
            transient_state: None,
        }))
    }

    /// Only the first part of a building collides.
    fn reduce_to_shell(&mut self, building: &mut Building) -> Result<()> {
        if is_gfxobj(building.gfxobj) {
            return self.load_gfxobj(building.gfxobj);
        }
        let model = building.gfxobj;
        let shell = self.setup(model)?.parts.first().copied();
        let shell =
            shell.ok_or_else(|| Error::new(format_args!("building {model} has no parts")))?;
        building.gfxobj = shell.gfxobj;
        if shell.frame != Pose::IDENTITY {
            let rotation = |[w, x, y, z]: [f32; 4]| Quat::from_xyzw(x, y, z, w);
            let turn = rotation(building.frame.quat);
            let origin = Vec3::from(building.frame.origin) + turn * Vec3::from(shell.frame.origin);
            let [x, y, z, w] = (turn * rotation(shell.frame.quat)).to_array();
            (building.frame.origin, building.frame.quat) = (origin.into(), [w, x, y, z]);
        }
        Ok(())
    }

    /// Loads a setup and its parts. As in the client, a gfxobj's id stands for a setup of it alone.
    fn setup(&mut self, id: Hex) -> Result<Setup> {
        let setup = match self.records.setups.get(&id) {
            Some(known) => known.clone(),
            None if is_gfxobj(id) => self.simple_setup(id)?,
            None => self.dat("setup", id)?.setup(id)?,
        };
        for part in &setup.parts {
            self.load_gfxobj(part.gfxobj)?;
        }
        Ok(self.records.setups.entry(id).or_insert(setup).clone())
    }

    fn simple_setup(&mut self, id: Hex) -> Result<Setup> {
        self.load_gfxobj(id)?;
        let bounds = match self.records.gfxobjs[&id].physics_bsp {
            Some(Node::Branch { sphere, .. } | Node::Leaf { sphere, .. }) => sphere,
            None => None,
        };
        Ok(Setup {
            id,
            parts: vec![Part::of(id)],
            sorting_sphere: bounds.unwrap_or_default(),
            ..Setup::default()
        })
    }

    fn load_gfxobj(&mut self, id: Hex) -> Result<()> {
        if !self.records.gfxobjs.contains_key(&id) {
            let gfxobj = self.dat("gfxobj", id)?.gfxobj(id)?;
            self.records.gfxobjs.insert(id, gfxobj);
        }
        Ok(())
    }

    fn dat(&mut self, kind: &str, id: Hex) -> Result<&mut Dat> {
        let absent = || format!("{kind} {id} is in no world: add it with --world or --dat");
        self.dat.as_deref_mut().ok_or_else(|| Error::new(absent()))
    }
}

fn is_gfxobj(id: Hex) -> bool {
    id.0 >> 24 == 1
}
