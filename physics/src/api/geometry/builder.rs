//! Collecting records into a geometry.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{AnimationFrames, Geometry, GfxObj, IndoorCell, Landblock, MotionTable, Setup};
use crate::api::error::require;
use crate::cells::{self, CellRef, Landscape};
use crate::math::landdefs;
use crate::motion::AnimationFile;
use crate::object::{self, PartArray, PhysicsObj};
use crate::{CellId, Error};

/// Collects a [`Geometry`]. Add a gfxobj before the setups and landblocks that name it.
#[derive(Debug, Default)]
pub struct GeometryBuilder {
    gfxobjs: BTreeMap<u32, Arc<object::GfxObj>>,
    setups: BTreeMap<u32, Arc<object::Setup>>,
    landscape: Landscape,
    animations: BTreeMap<u32, Arc<AnimationFile>>,
    motion_tables: BTreeMap<u32, MotionTable>,
}

fn require_new(is_new: bool) -> Result<(), Error> {
    require(is_new, || "the same id is given twice".to_owned())
}

fn require_id(id: u32) -> Result<(), Error> {
    require(id != 0, || "its id is 0, which means none".to_owned())
}

impl GeometryBuilder {
    /// Adds a solid.
    ///
    /// # Errors
    /// As for every record: a repeated id, an index out of range, a number that is not finite, a
    /// missing gfxobj, or a BSP tree over 200 levels deep.
    pub fn add_gfxobj(&mut self, id: u32, gfxobj: &GfxObj) -> Result<(), Error> {
        require_new(!self.gfxobjs.contains_key(&id))?;
        let built = gfxobj.build(id, &mut self.landscape.polygons)?;
        self.gfxobjs.insert(id, Arc::new(built));
        Ok(())
    }

    fn gfxobj(&self, id: u32) -> Result<Arc<object::GfxObj>, Error> {
        self.gfxobjs
            .get(&id)
            .cloned()
            .ok_or(Error::MissingGfxObj(id))
    }

    /// Adds the shape of an object.
    ///
    /// # Errors
    /// See [`Self::add_gfxobj`].
    pub fn add_setup(&mut self, id: u32, setup: &Setup) -> Result<(), Error> {
        require_new(!self.setups.contains_key(&id))?;
        let mut built = setup.build_shape()?;
        for part in &setup.parts {
            built.parts.push(object::SetupPart {
                gfxobj: self.gfxobj(part.gfxobj)?,
                frame: part.frame.into(),
                default_scale: part.scale.into(),
            });
        }
        self.setups.insert(id, Arc::new(built));
        Ok(())
    }

    /// Adds terrain and its buildings. Only the landblock's part of `id` counts.
    ///
    /// # Errors
    /// See [`Self::add_gfxobj`]; also a landblock off the map.
    pub fn add_landblock(&mut self, id: CellId, landblock: &Landblock) -> Result<(), Error> {
        let id = CellId(id.0 | 0xFFFF);
        require(landdefs::inbound_valid_cellid(id), || {
            "the landblock is off the map".to_owned()
        })?;
        require_new(self.landscape.block_of(id).is_none())?;
        let mut buildings = Vec::new();
        for (index, building) in landblock.buildings.iter().enumerate() {
            let frame = building.checked_frame()?;
            let setup = object::Setup::of(self.gfxobj(building.gfxobj)?);
            let object = PhysicsObj {
                part_array: Some(PartArray::new(Arc::new(setup))),
                ..PhysicsObj::default()
            };
            let portals = building.build_portals();
            buildings.push((
                cells::Building {
                    object,
                    portals,
                    index,
                },
                frame,
            ));
        }
        landblock.add_to(&mut self.landscape, id, buildings)
    }

    /// Adds a room. Its landblock's terrain, and the rooms next to it, need not be there.
    ///
    /// # Errors
    /// See [`Self::add_gfxobj`]; also an id that is not an indoor cell's.
    pub fn add_cell(&mut self, id: CellId, cell: &IndoorCell) -> Result<(), Error> {
        require(matches!(id.number(), 0x100..=0xFFFD), || {
            "an indoor cell's id ends in 0100 to FFFD".to_owned()
        })?;
        require_new(self.landscape.env_cell(id).is_none())?;
        let index = self.landscape.next_room();
        let built = cell.build(CellRef { index, id }, &mut self.landscape.polygons)?;
        self.landscape.push_env_cell(built);
        Ok(())
    }

    /// Adds an animation, before or after the motion tables that name it.
    ///
    /// # Errors
    /// As for every record, or it has no frames, over 65,535, or lists of another length.
    pub fn add_animation(&mut self, id: u32, animation: &AnimationFrames) -> Result<(), Error> {
        require_id(id)?;
        require_new(!self.animations.contains_key(&id))?;
        self.animations.insert(id, Arc::new(animation.checked()?));
        Ok(())
    }

    /// Adds a motion table.
    ///
    /// # Errors
    /// As for every record, or an entry has over 255 animations.
    pub fn add_motion_table(&mut self, id: u32, table: &MotionTable) -> Result<(), Error> {
        require_id(id)?;
        require_new(!self.motion_tables.contains_key(&id))?;
        table.check()?;
        self.motion_tables.insert(id, table.clone());
        Ok(())
    }

    /// Finishes.
    pub fn build(self) -> Geometry {
        let tables = self.motion_tables.iter();
        let tables = tables.map(|(&id, table)| (id, Arc::new(table.build(id, &self.animations))));
        Geometry {
            motion_tables: Arc::new(tables.collect()),
            landscape: Arc::new(self.landscape),
            setups: Arc::new(self.setups),
        }
    }
}
