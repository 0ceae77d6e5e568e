//! Making a world of some landblocks, as the client does when it loads them.

use std::collections::BTreeSet;

use asheron_dat::{Block, Dat, Static, UNMOVED};
use asheron_physics::State;
use asheron_physics::glam::{Quat, Vec3};
use asheron_scenario::{Building, Hex, Node, Object, Part, Position, Setup};

use super::given::Records;
use crate::error::{Error, Result};

const CELL_METRES: f32 = 24.0;

/// Records, and the files that fill in what they lack.
pub(super) struct Region<'a> {
    pub records: Records,
    pub dat: Option<&'a mut Dat>,
}

impl Region<'_> {
    /// Adds landblocks. Their static objects come before any that were given, outdoor ones first.
    pub fn load(&mut self, landblocks: &BTreeSet<Hex>) -> Result<()> {
        let (mut outdoors, mut indoors) = (Vec::new(), Vec::new());
        for &id in landblocks {
            let Some(dat) = &mut self.dat else { break };
            let Block {
                land,
                statics,
                rooms,
            } = dat.block(id)?;
            if let Some(mut land) = land.filter(|_| !self.records.landblocks.contains_key(&id)) {
                for building in &mut land.buildings {
                    self.reduce_to_shell(building)?;
                }
                self.records.landblocks.insert(id, land);
                for placed in statics {
                    if let Some(cell) = land_cell(id, placed.pose.origin) {
                        outdoors.extend(self.static_object(placed, cell)?);
                    }
                }
            }
            for (cell, statics) in rooms {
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
        self.records
            .objects
            .splice(0..0, outdoors.into_iter().chain(indoors));
        Ok(())
    }

    /// Loads the shapes that objects and buildings name, and `setups`. All other shapes go.
    pub fn complete(mut self, setups: &[Hex]) -> Result<Records> {
        let in_use = self.records.objects.iter().map(|object| object.setup);
        let setups: BTreeSet<Hex> = in_use.chain(setups.iter().copied()).collect();
        let buildings = self
            .records
            .landblocks
            .values()
            .flat_map(|land| &land.buildings);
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
        if shell.frame != UNMOVED {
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
            parts: vec![Part {
                gfxobj: id,
                frame: UNMOVED,
                scale: [1.0; 3],
            }],
            spheres: Vec::new(),
            cylspheres: Vec::new(),
            sorting_sphere: bounds.unwrap_or_default(),
            height: 0.0,
            radius: 0.0,
            step_up_height: 0.0,
            step_down_height: 0.0,
            allow_free_heading: false,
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
        self.dat.as_deref_mut().ok_or_else(|| {
            Error::new(format_args!(
                "{kind} {id} is in no world: add it with --world or --dat"
            ))
        })
    }
}

fn is_gfxobj(id: Hex) -> bool {
    id.0 >> 24 == 1
}

/// The cell under a point. `None` outside the landblock, where the client drops a static object.
pub fn land_cell(landblock: Hex, origin: [f32; 3]) -> Option<Hex> {
    let index = |metres: f32| {
        let cells = (f64::from(metres) / f64::from(CELL_METRES)).floor();
        (0.0..8.0).contains(&cells).then_some(cells as u32)
    };
    Some(Hex(landblock.0
        + 8 * index(origin[0])?
        + index(origin[1])?
        + 1))
}
