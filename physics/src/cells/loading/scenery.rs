//! `CLandBlock`: scattering trees and rocks over the terrain.

use super::ObjectDesc;
use super::block::Block;
use super::object_desc::Vertex;
use super::statics::{self, StaticKind};
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::cells::{LandBlock, LandCell};
use crate::math::landdefs::{self, BLOCK_LENGTH, CELL_LENGTH};
use crate::math::real::floor_to_int;
use crate::math::{EPSILON, Store, Vec3};
use crate::scene::Scene;

/// How far a road reaches from its middle.
const ROAD: f64 = 5.0;

#[retail(loading)]
impl LandBlock {
    /// Whether a point of the landblock is on a road, by which corners of its cell have one.
    #[retail(CLandBlock::on_road, 0x0052_FFF0, 0x0053_0D30, lost_comparison)]
    fn on_road(&self, point: Vec3) -> bool {
        let ix = floor_to_int(point.x / CELL_LENGTH);
        let iy = floor_to_int(point.y / CELL_LENGTH);
        let has_road = |step: i32| self.terrain.words[(9 * ix + iy + step) as usize] & 3 != 0;
        let x = point.x - f64::from(ix) * CELL_LENGTH;
        let y = point.y - f64::from(iy) * CELL_LENGTH;
        let (west, east) = (x < ROAD, x > CELL_LENGTH - ROAD);
        let (south, north) = (y < ROAD, y > CELL_LENGTH - ROAD);
        // South-west, north-west, south-east and north-east.
        match [0, 1, 9, 10].map(has_road) {
            [false, false, false, false] => false,
            [true, false, false, false] => x + y < ROAD,
            [false, true, false, false] => CELL_LENGTH + x - y < ROAD,
            [false, false, true, false] => CELL_LENGTH - x + y < ROAD,
            [false, false, false, true] => 2.0 * CELL_LENGTH - x - y < ROAD,
            [true, false, false, true] => (x - y).abs() < ROAD,
            [false, true, true, false] => (x + y - CELL_LENGTH).abs() < ROAD,
            [true, true, false, false] => west,
            [false, false, true, true] => east,
            [true, false, true, false] => south,
            [false, true, false, true] => north,
            [true, true, true, false] => west || south,
            [true, true, false, true] => west || north,
            [true, false, true, true] => east || south,
            [false, true, true, true] => east || north,
            [true, true, true, true] => true,
        }
    }
}

#[retail(loading)]
impl LandCell {
    /// Whether a building's origin is in the cell.
    #[retail(CSortCell::has_building, 0x0053_4000, 0x0053_4D40)]
    fn has_building(&self) -> bool {
        self.building.is_some()
    }
}

#[retail(loading)]
impl Block {
    /// Picks a scene for each of the 81 vertices, and makes what falls inside the landblock.
    #[retail(CLandBlock::get_land_scenes, 0x0053_0460, 0x0053_11A0)]
    pub fn get_land_scenes(&mut self, scene: &mut Scene, db: &mut Database) {
        let (Some(region), Some(land)) = (db.region(self.id), self.land(scene)) else {
            return;
        };
        let words = land.terrain.words;
        let (mut block_x, mut block_y) = (0, 0);
        landdefs::blockid_to_lcoord(self.id, &mut block_x, &mut block_y);
        for i in 0..9 {
            for j in 0..9 {
                let word = usize::from(words[(9 * i + j) as usize]);
                let (terrain, scene_type) = (word >> 2 & 0x1F, word >> 11);
                if scene_type >= region.num_scene_type(terrain) {
                    continue;
                }
                let vertex = Vertex {
                    x: (block_x + i) as u32,
                    y: (block_y + j) as u32,
                };
                let count = region.scene_count(terrain, scene_type);
                let index = floor_to_int(vertex.roll_for_scene() * count as f64) as usize;
                let scene_id = region.get_scene(terrain, scene_type, index);
                let Some(objects) = db.scene(scene_id, self.id) else {
                    continue;
                };
                for (k, desc) in (0..).zip(objects.iter()) {
                    if vertex.roll(k, 23_399) < desc.freq && !desc.weenie_obj {
                        let mut point = desc.place(vertex, k);
                        point.x = (f64::from(i) * CELL_LENGTH + point.x).store();
                        point.y = (f64::from(j) * CELL_LENGTH + point.y).store();
                        self.scatter(scene, db, desc, (vertex, k), point);
                    }
                }
            }
        }
    }

    /// Makes one object of a scene, if it may stand at the point.
    #[retail(within = 0x0053_0460)]
    fn scatter(
        &mut self,
        scene: &mut Scene,
        db: &mut Database,
        desc: &ObjectDesc,
        (vertex, k): (Vertex, u32),
        mut point: Vec3,
    ) -> Option<()> {
        let is_inside =
            point.x >= 0.0 && point.y >= 0.0 && point.x < BLOCK_LENGTH && point.y < BLOCK_LENGTH;
        if !is_inside || self.land(scene)?.on_road(point) {
            return None;
        }
        let cell = self.cell_under(scene, point)?;
        if cell.has_building() {
            return None;
        }
        let (plane, cell) = (cell.find_terrain_poly(point)?.plane, cell.base.this);
        if !desc.check_slope(plane.normal.z) {
            return None;
        }
        plane.set_height(&mut point);
        let frame = if desc.align {
            desc.obj_align(&plane, point)
        } else {
            desc.get_obj_frame(vertex, k, point)
        };
        let mut object = statics::make(db, desc.obj_id, cell.id)?;
        object.set_initial_frame(&frame);
        if !object.obj_within_block() {
            return None;
        }
        statics::enter(&mut object, scene, cell, &frame);
        object.set_scale_static(desc.scale_obj(vertex, k).store());
        self.add_static_object(statics::keep(object, scene, db, StaticKind::Scenery)?);
        Some(())
    }

    /// Puts the scenery back on the ground, if that has moved.
    #[retail(CLandBlock::adjust_scene_obj_height, 0x0052_FEF0, 0x0053_0C30)]
    pub fn adjust_scene_obj_height(&self, scene: &mut Scene) {
        for it in self.static_objects.iter().skip(self.listed.len()) {
            let Some(object) = scene.objects.get(it.handle) else {
                continue;
            };
            let mut frame = object.position.frame;
            let cell = object.cell.and_then(|cell| scene.cell(cell).as_land());
            if let Some(walkable) = cell.and_then(|cell| cell.find_terrain_poly(frame.origin)) {
                walkable.plane.set_height(&mut frame.origin);
            }
            if (frame.origin.z - object.position.frame.origin.z).abs() > EPSILON
                && let Some(mut object) = scene.objects.take(it.handle)
            {
                object.set_initial_frame(&frame);
                scene.objects.put_back(object);
            }
        }
    }
}
