//! The records in the terms that the loader of `physics` asks for.

use asheron_physics::CellId;
use asheron_physics::geometry::{AnimationFrames, GfxObj, MotionTable};
use asheron_physics::loading::{
    CellRecord, Degrade, GameFiles, GfxObjRecord, LandblockRecord, Read, SceneObject, SetupRecord,
};
use asheron_scenario::{Hex, to_physics};

use crate::archive::DataSet;
use crate::error::Error;
use crate::files::Dat;
use crate::{motion_records, portal_records, region_records};

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

impl GameFiles for Dat {
    fn scene_types(&mut self) -> Result<Vec<Vec<Vec<u32>>>, String> {
        Ok(self.region_scenes()?)
    }

    fn scene(&mut self, id: u32) -> Read<Vec<SceneObject>> {
        Ok(self.portal(id, region_records::scene)?)
    }

    fn landblock(&mut self, id: CellId) -> Read<LandblockRecord> {
        let Some(mut land) = self.terrain(Hex(id.0))? else {
            return Ok(None);
        };
        let info = self.info(land.id)?;
        land.buildings = info.buildings;
        let landblock = to_physics::landblock(&land);
        let mut landblock = landblock.map_err(|cause| self.refusal(DataSet::Cell, id.0, cause))?;
        let restrictions = info.restrictions.iter();
        (landblock.restrictions).extend(restrictions.map(|it| (CellId(it.cell.0), it.house.0)));
        let statics = info.statics;
        Ok(Some(LandblockRecord { landblock, statics }))
    }

    fn cell(&mut self, id: CellId) -> Read<CellRecord> {
        let Some((shape, room)) = self.room(Hex(id.0))? else {
            return Ok(None);
        };
        let cell = to_physics::indoor_cell(&shape);
        let mut cell =
            cell.map_err(|cause| self.refusal(DataSet::Portal, room.environment.0, cause))?;
        cell.restriction = Some(room.house.0).filter(|&house| house != 0);
        let statics = room.statics;
        Ok(Some(CellRecord { cell, statics }))
    }

    fn setup(&mut self, id: u32) -> Read<SetupRecord> {
        let file = self.portal(id, portal_records::setup)?;
        Ok(file.map(|file| SetupRecord {
            setup: to_physics::setup(&file.setup),
            placements: file.placements,
            default_animation: file.default_animation,
            default_script: file.default_script,
            default_motion_table: file.default_motion_table,
            // Release 0.1.0 loaded setups of spheres alone, and files made for it have them.
            may_lack_parts: file.setup.parts.is_empty() && self.is_handmade(),
        }))
    }

    fn gfxobj(&mut self, id: u32) -> Read<GfxObjRecord> {
        let Some(file) = self.portal(id, portal_records::gfxobj)? else {
            return Ok(None);
        };
        let (solid, degrades) = (&file.gfxobj, file.degrades);
        let mesh = to_physics::mesh(
            &solid.vertices,
            &solid.physics_polygons,
            solid.physics_bsp.as_ref(),
        );
        let mut gfxobj =
            GfxObj::from(mesh.map_err(|cause| self.refusal(DataSet::Portal, id, cause))?);
        gfxobj.drawing_sphere = file.drawing_sphere.map(to_physics::sphere);
        Ok(Some(GfxObjRecord { gfxobj, degrades }))
    }

    fn degrades(&mut self, id: u32) -> Read<Vec<Degrade>> {
        Ok(self.portal(id, portal_records::degrades)?)
    }

    fn motion_table(&mut self, id: u32) -> Read<MotionTable> {
        Ok(self.portal(id, motion_records::motion_table)?)
    }

    fn animation(&mut self, id: u32) -> Read<AnimationFrames> {
        Ok(self.portal(id, motion_records::animation)?)
    }
}
