//! `CLandCell` and `CSortCell`: 24 m of terrain, and the building that stands in it.

use super::{Building, CellArray, CellRef, ObjCell, WaterType, outside_cells};
use crate::annotation::{retail, shortcut};
use crate::math::{CellId, F32, Position, Sidedness, Store, Vec3, landdefs};
use crate::object::{PhysicsPart, State};
use crate::scene::Scene;
use crate::shapes::{Polygon, Sphere};
use crate::transition::{ObjectState, Transition, TransitionState};

#[derive(Clone, Debug)]
pub struct LandCell {
    pub base: ObjCell,
    pub polygons: [Polygon; 2],
    pub water_type: WaterType,
    /// The landblock's place in the landscape.
    pub block: usize,
    pub building: Option<Box<Building>>,
}

#[retail]
impl LandCell {
    /// The loaded land cell of an id.
    #[retail(CLandCell::Get, 0x0053_2DB0, 0x0053_3AF0)]
    #[inline]
    pub fn get(scene: &Scene, cell_id: CellId) -> Option<CellRef> {
        let cell = scene.landscape.get_landcell(cell_id);
        if cell.is_none() {
            scene.note_missing(cell_id);
        }
        cell
    }

    /// The triangle that a point is over.
    #[retail(CLandCell::find_terrain_poly, 0x0053_2CF0, 0x0053_3A30)]
    #[shortcut(mostly = triangle_under)]
    #[inline(always)]
    pub fn find_terrain_poly(&self, origin: Vec3) -> Option<&Polygon> {
        self.polygons
            .iter()
            .find(|polygon| polygon.point_in_poly2d(origin, Sidedness::Positive))
    }

    /// Whether a point is over the cell, at any height.
    #[retail(CLandCell::point_in_cell, 0x0053_2D40, 0x0053_3A80)]
    pub fn point_in_cell(&self, point: Vec3) -> bool {
        self.find_terrain_poly(point).is_some()
    }

    /// Tests the terrain, then the building, then the objects.
    #[retail(CLandCell::find_collisions, 0x0053_2D60, 0x0053_3AA0, relay)]
    #[inline(always)]
    pub fn find_collisions(&self, scene: &Scene, transition: &mut Transition) -> TransitionState {
        let mut ts = self.find_env_collisions(scene, transition);
        if ts == TransitionState::Ok {
            ts = self.find_building_collisions(scene, transition);
        }
        if ts == TransitionState::Ok {
            ts = self.base.find_obj_collisions(scene, transition);
        }
        ts
    }

    /// Tests the terrain under the foot. A landblock that is all water is a wall.
    #[retail(CLandCell::find_env_collisions, 0x0053_2F20, 0x0053_3C60, relay)]
    #[inline(always)]
    pub fn find_env_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        let entry = self.base.check_entry_restrictions(scene, transition);
        if entry != TransitionState::Ok {
            return entry;
        }
        let Transition {
            object_info: object,
            sphere_path: path,
            collision_info: collisions,
            ..
        } = transition;
        let id = self.base.this.id;
        let block_offset = landdefs::get_block_offset(path.check_pos.objcell_id, id);
        let low_point = (path.global_low_point - block_offset).store();
        let Some(ground) = self.find_terrain_poly(low_point) else {
            return TransitionState::Ok;
        };
        if self.get_block_water_type(scene) == WaterType::Entire
            && !object.state.contains(ObjectState::IS_VIEWER)
            && !object.object.state.contains(State::MISSILE)
        {
            return TransitionState::Collided;
        }
        let water_depth = self.get_water_depth(scene, low_point).store();
        let foot = path.global_sphere[0];
        let foot = Sphere {
            center: (foot.center - block_offset).store(),
            ..foot
        };
        let is_water = u32::from(self.water_type != WaterType::Dry);
        object.validate_walkable(
            foot,
            &ground.plane,
            is_water,
            water_depth,
            path,
            collisions,
            id,
        )
    }

    /// Gives a barred mover the normal of the cell's side that it came from.
    #[retail(
        CLandCell::handle_move_restriction,
        0x0053_3070,
        0x0053_3DB0,
        lost_comparison
    )]
    pub fn handle_move_restriction(&self, transition: &mut Transition) -> bool {
        let half = landdefs::CELL_LENGTH / 2.0;
        let offset = self.base.pos.get_offset(&transition.sphere_path.curr_pos);
        let (x, y) = if !(offset.y >= -half) {
            (0.0, -1.0)
        } else if offset.y > half {
            (0.0, 1.0)
        } else if offset.x < -half {
            (-1.0, 0.0)
        } else {
            (1.0, 0.0)
        };
        transition
            .collision_info
            .set_collision_normal(Vec3::new(F32(x), F32(y), F32::ZERO));
        true
    }

    /// Lists the land cells and the building's rooms that spheres reach.
    #[retail(CLandCell::find_transit_cells, 0x0053_3800, 0x0053_4540)]
    #[inline]
    pub fn find_transit_cells(
        &self,
        scene: &Scene,
        p: &Position,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
        hits_interior_cell: &mut bool,
    ) {
        outside_cells::add_all_outside_cells(scene, p, sphere, cell_array);
        self.find_building_transit_cells(scene, sphere, cell_array, hits_interior_cell);
    }

    /// Lists the land cells and the building's rooms that parts reach.
    #[retail(CLandCell::find_transit_cells, 0x0053_3840, 0x0053_4580)]
    pub fn find_transit_cells_for_parts(
        &self,
        scene: &Scene,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        outside_cells::add_all_outside_cells_for_parts(scene, parts, cell_array);
        self.find_building_transit_cells_for_parts(scene, parts, cell_array);
    }

    /// Takes a building, unless the cell has one.
    #[retail(CSortCell::add_building, 0x0053_4030, 0x0053_4D70, loading)]
    pub fn add_building(&mut self, object: Building) {
        if self.building.is_none() {
            self.building = Some(Box::new(object));
        }
    }

    /// Lists the rooms of the cell's building that spheres reach.
    #[retail(CSortCell::find_transit_cells, 0x0053_4060, 0x0053_4DA0)]
    #[inline]
    fn find_building_transit_cells(
        &self,
        scene: &Scene,
        sphere: &[Sphere],
        cell_array: &mut CellArray,
        hits_interior_cell: &mut bool,
    ) {
        if let Some(building) = &self.building {
            building.find_building_transit_cells(scene, sphere, cell_array, hits_interior_cell);
        }
    }

    /// Lists the rooms of the cell's building that parts reach.
    #[retail(CSortCell::find_transit_cells, 0x0053_4080, 0x0053_4DC0)]
    fn find_building_transit_cells_for_parts(
        &self,
        scene: &Scene,
        parts: &[PhysicsPart],
        cell_array: &mut CellArray,
    ) {
        if let Some(building) = &self.building {
            building.find_building_transit_cells_for_parts(scene, parts, cell_array);
        }
    }

    /// Tests the cell's building.
    #[retail(CSortCell::find_collisions, 0x0053_40A0, 0x0053_4DE0, relay)]
    #[inline]
    fn find_building_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        match &self.building {
            Some(building) => building.find_building_collisions(scene, transition),
            None => TransitionState::Ok,
        }
    }
}
