//! Checking one record, and turning it into what the physics runs on.

use super::mesh::{MAX_BSP_DEPTH, polygon};
use super::{Building, CylSphere, GfxObj, IndoorCell, Landblock, Setup, Sphere};
use crate::api::error::{require, require_finite};
use crate::cells::{
    self, BldPortal, Cell, CellPortal, CellRef, CellStruct, EnvCell, LandBlock, Landscape, ObjCell,
    Polygons, Terrain,
};
use crate::math::{self, F32, Sidedness};
use crate::object;
use crate::shapes::{self, CellBsp};
use crate::shortcuts::Bounds;
use crate::{CellId, Error};

impl GfxObj {
    pub(in crate::api) fn build(
        &self,
        id: u32,
        polygons: &mut Polygons,
    ) -> Result<object::GfxObj, Error> {
        let vertices = self.mesh.checked_vertices()?;
        let mut built = object::GfxObj {
            id,
            drawing_sphere: self
                .drawing_sphere
                .map(|sphere| sphere.checked("the drawing sphere"))
                .transpose()?,
            physics_bsp: self.mesh.build(&vertices, polygons)?,
            always_2d: self.always_2d,
            ..object::GfxObj::default()
        };
        built.init_end(&vertices);
        Ok(built)
    }
}

impl Setup {
    /// Its parts are checked, and left out.
    pub(in crate::api) fn build_shape(&self) -> Result<object::Setup, Error> {
        let sizes = [
            self.height,
            self.radius,
            self.step_up_height,
            self.step_down_height,
        ];
        require_finite(
            sizes.iter().all(|size| size.is_finite()),
            "a height or the radius",
        )?;
        for part in &self.parts {
            require_finite(part.frame.is_finite() && part.scale.is_finite(), "a part")?;
            require(part.scale.z > 0.0, || {
                "a part's scale is not above 0".to_owned()
            })?;
        }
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
        Ok(object::Setup {
            spheres: self
                .spheres
                .iter()
                .map(|sphere| sphere.checked("a sphere"))
                .collect::<Result<_, _>>()?,
            cylspheres: self
                .cylspheres
                .iter()
                .map(cylsphere)
                .collect::<Result<_, Error>>()?,
            sorting_sphere: self.sorting_sphere.checked("the sorting sphere")?,
            height: F32(self.height),
            radius: F32(self.radius),
            step_up_height: F32(self.step_up_height),
            step_down_height: F32(self.step_down_height),
            allow_free_heading: self.allow_free_heading,
            ..object::Setup::default()
        })
    }
}

impl Building {
    pub(in crate::api) fn checked_frame(&self) -> Result<math::Frame, Error> {
        require_finite(self.frame.is_finite(), "a building's frame")?;
        Ok(self.frame.into())
    }

    pub(in crate::api) fn build_portals(&self) -> Vec<BldPortal> {
        let portals = self.portals.iter().map(|portal| BldPortal {
            other_cell_id: portal.other_cell,
            other_portal_id: portal.other_portal.map_or(-1, i32::from),
            stab_list: portal.stab_list.clone(),
        });
        portals.collect()
    }
}

impl Landblock {
    /// Adds it with these buildings, which were made of its own.
    pub(in crate::api) fn add_to(
        &self,
        landscape: &mut Landscape,
        id: CellId,
        buildings: Vec<(cells::Building, math::Frame)>,
    ) -> Result<(), Error> {
        require_finite(
            self.heights.iter().all(|height| height.is_finite()),
            "a height",
        )?;
        let (index, first_cell) = landscape.next_block();
        let mut block = LandBlock {
            id,
            index,
            first_cell,
            terrain: Terrain {
                words: self.terrain,
            },
            ..LandBlock::default()
        };
        let mut lcell = block.generate(&self.heights.map(F32));
        block.init_buildings(&mut lcell, buildings);
        for &(cell, house) in &self.restrictions {
            LandBlock::get_landcell(&mut lcell, cell)
                .ok_or(Error::MissingCell(cell))?
                .base
                .restriction_obj = house;
        }
        landscape.push_landblock(block, lcell.into_iter().map(Cell::Land));
        Ok(())
    }
}

impl IndoorCell {
    pub(in crate::api) fn build(
        &self,
        this: CellRef,
        polygons: &mut Polygons,
    ) -> Result<EnvCell, Error> {
        require_finite(self.frame.is_finite(), "the cell's frame")?;
        require_finite(
            self.bounds.iter().all(crate::Plane::is_finite),
            "a plane of the cell BSP tree",
        )?;
        require(self.bounds.len() <= MAX_BSP_DEPTH, || {
            format!("the cell BSP tree is over {MAX_BSP_DEPTH} levels deep")
        })?;
        let vertices = self.mesh.checked_vertices()?;
        let portals = self.portals.iter().map(|portal| {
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
        let frame = self.frame.into();
        let planes: Vec<_> = self.bounds.iter().map(|&plane| plane.into()).collect();
        Ok(EnvCell {
            bounds: Bounds::of(&frame, &planes),
            portals: portals.collect::<Result<_, Error>>()?,
            base: ObjCell {
                this,
                pos: math::Position {
                    objcell_id: this.id,
                    frame,
                },
                restriction_obj: self.restriction.unwrap_or(0),
            },
            structure: CellStruct {
                cell_bsp: CellBsp { planes },
                physics_bsp: self.mesh.build(&vertices, polygons)?,
            },
            stab_list: self.stab_list.clone(),
            seen_outside: self.seen_outside,
        })
    }
}
