//! Checking records and turning them into what the physics runs on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::mesh::{MAX_BSP_DEPTH, polygon};
use super::{
    AnimationFrames, Building, CylSphere, Geometry, GfxObj, IndoorCell, Landblock, MotionTable,
    Part, Setup, Sphere,
};
use crate::api::error::{require, require_finite};
use crate::cells::{
    self, BldPortal, Cell, CellPortal, CellRef, CellStruct, EnvCell, LandBlock, Landscape, ObjCell,
    Terrain,
};
use crate::math::{self, F32, Sidedness, landdefs};
use crate::motion::AnimationFile;
use crate::object::{self, PartArray, PhysicsObj};
use crate::shapes::{self, CellBsp};
use crate::shortcuts::Bounds;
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
        let vertices = gfxobj.mesh.checked_vertices()?;
        let mut built = object::GfxObj {
            drawing_sphere: gfxobj
                .drawing_sphere
                .map(|sphere| sphere.checked("the drawing sphere"))
                .transpose()?,
            physics_bsp: gfxobj.mesh.build(&vertices, &mut self.landscape.polygons)?,
            always_2d: gfxobj.always_2d,
            ..object::GfxObj::default()
        };
        built.init_end(&vertices);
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
        let sizes = [
            setup.height,
            setup.radius,
            setup.step_up_height,
            setup.step_down_height,
        ];
        require_finite(
            sizes.iter().all(|size| size.is_finite()),
            "a height or the radius",
        )?;
        let part = |part: &Part| {
            require_finite(part.frame.is_finite() && part.scale.is_finite(), "a part")?;
            require(part.scale.z > 0.0, || {
                "a part's scale is not above 0".to_owned()
            })?;
            let gfxobj = self.gfxobj(part.gfxobj)?;
            Ok(object::SetupPart {
                gfxobj,
                frame: part.frame.into(),
                default_scale: part.scale.into(),
            })
        };
        let cylsphere = |&CylSphere {
                             low_point,
                             height,
                             radius,
                         }: &CylSphere| {
            require_finite(height.is_finite(), "a cylsphere")?;
            let base = Sphere {
                center: low_point,
                radius,
            }
            .checked("a cylsphere")?;
            Ok(shapes::CylSphere {
                low_pt: base.center,
                height: F32(height),
                radius: base.radius,
            })
        };
        let built = object::Setup {
            parts: setup.parts.iter().map(part).collect::<Result<_, Error>>()?,
            spheres: setup
                .spheres
                .iter()
                .map(|sphere| sphere.checked("a sphere"))
                .collect::<Result<_, _>>()?,
            cylspheres: setup
                .cylspheres
                .iter()
                .map(cylsphere)
                .collect::<Result<_, Error>>()?,
            sorting_sphere: setup.sorting_sphere.checked("the sorting sphere")?,
            height: F32(setup.height),
            radius: F32(setup.radius),
            step_up_height: F32(setup.step_up_height),
            step_down_height: F32(setup.step_down_height),
            allow_free_heading: setup.allow_free_heading,
        };
        self.setups.insert(id, Arc::new(built));
        Ok(())
    }

    fn building(&self, building: &Building) -> Result<(cells::Building, math::Frame), Error> {
        require_finite(building.frame.is_finite(), "a building's frame")?;
        let setup = object::Setup::of(self.gfxobj(building.gfxobj)?);
        let object = PhysicsObj {
            part_array: Some(PartArray::new(Arc::new(setup))),
            ..PhysicsObj::default()
        };
        let portals = building.portals.iter().map(|portal| BldPortal {
            other_cell_id: portal.other_cell,
            other_portal_id: portal.other_portal.map_or(-1, i32::from),
            stab_list: portal.stab_list.clone(),
        });
        Ok((
            cells::Building {
                object,
                portals: portals.collect(),
            },
            building.frame.into(),
        ))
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
        require_finite(
            landblock.heights.iter().all(|height| height.is_finite()),
            "a height",
        )?;
        let buildings = landblock
            .buildings
            .iter()
            .map(|building| self.building(building))
            .collect::<Result<_, _>>()?;
        let mut block = LandBlock {
            id,
            index: self.landscape.blocks.len(),
            first_cell: self.landscape.cells.len() as u32,
            terrain: Terrain {
                words: landblock.terrain,
            },
            ..LandBlock::default()
        };
        let mut lcell = block.generate(&landblock.heights.map(F32));
        block.init_buildings(&mut lcell, buildings);
        for &(cell, house) in &landblock.restrictions {
            LandBlock::get_landcell(&mut lcell, cell)
                .ok_or(Error::MissingCell(cell))?
                .base
                .restriction_obj = house;
        }
        self.landscape
            .push_landblock(block, lcell.into_iter().map(Cell::Land));
        Ok(())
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
        require_finite(cell.frame.is_finite(), "the cell's frame")?;
        require_finite(
            cell.bounds.iter().all(crate::Plane::is_finite),
            "a plane of the cell BSP tree",
        )?;
        require(cell.bounds.len() <= MAX_BSP_DEPTH, || {
            format!("the cell BSP tree is over {MAX_BSP_DEPTH} levels deep")
        })?;
        let vertices = cell.mesh.checked_vertices()?;
        let portals = cell.portals.iter().map(|portal| {
            Ok(CellPortal {
                other_cell_id: portal.other_cell.unwrap_or(CellPortal::OUTDOORS),
                plane: polygon(&vertices, &portal.polygon)?.plane,
                portal_side: if portal.room_is_behind {
                    Sidedness::Negative
                } else {
                    Sidedness::Positive
                },
            })
        });
        let frame = cell.frame.into();
        let planes: Vec<_> = cell.bounds.iter().map(|&plane| plane.into()).collect();
        let built = EnvCell {
            bounds: Bounds::of(&frame, &planes),
            portals: portals.collect::<Result<_, Error>>()?,
            base: ObjCell {
                this: CellRef {
                    index: self.landscape.cells.len() as u32,
                    id,
                },
                pos: math::Position {
                    objcell_id: id,
                    frame,
                },
                restriction_obj: cell.restriction.unwrap_or(0),
            },
            structure: CellStruct {
                cell_bsp: CellBsp { planes },
                physics_bsp: cell.mesh.build(&vertices, &mut self.landscape.polygons)?,
            },
            stab_list: cell.stab_list.clone(),
            seen_outside: cell.seen_outside,
        };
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
