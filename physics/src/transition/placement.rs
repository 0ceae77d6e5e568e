//! `CTransition`: finding room for a mover that is put somewhere.

use super::TransitionState::{self, Adjusted, Collided, Invalid, Ok, Slid};
use super::{InsertType, Transition, Z_FOR_LANDING};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, EPSILON, F32, Frame, Store};
use crate::scene::{Limit, Scene};

/// Retail's stand-in for π here.
#[expect(clippy::approx_constant, reason = "not π, and the difference shows")]
const ROUGH_PI: F32 = F32(3.1416);

#[retail]
impl Transition {
    /// Keeps a trial position that is clear; otherwise forgets what it touched.
    #[retail(
        CTransition::validate_placement_transition,
        0x0050_ADC0,
        0x0050_B890,
        vectors
    )]
    pub fn validate_placement_transition(&mut self, ts: TransitionState) -> TransitionState {
        if self.sphere_path.check_cell.is_none() {
            return Collided;
        }
        if ts == Ok {
            self.sphere_path.accept_check_pos();
        } else if ts != Invalid && self.sphere_path.placement_allows_sliding {
            quirk!(AcePlacementNormalKept => { self.collision_info.collide_object.clear(); return ts });
            self.collision_info.init();
        }
        ts
    }

    /// Tries the trial position in its own cell and then in the others.
    #[retail(CTransition::placement_insert, 0x0050_B1D0, 0x0050_BCA0)]
    pub fn placement_insert(&mut self, scene: &Scene) -> TransitionState {
        self.insert_everywhere(scene)
    }

    /// Retail inlines `placement_insert` once, where it is no call.
    fn insert_everywhere(&mut self, scene: &Scene) -> TransitionState {
        if self.sphere_path.check_cell.is_none() {
            return Collided;
        }
        match self.insert_into_cell(scene, self.sphere_path.check_cell, 3) {
            Ok => self.check_other_cells(scene, self.sphere_path.check_cell),
            blocked => blocked,
        }
    }

    /// Keeps a trial position that is clear. One that was pushed gets one more try, if `adjust`.
    #[retail(CTransition::validate_placement, 0x0050_B210, 0x0050_BCE0)]
    pub fn validate_placement(
        &mut self,
        scene: &Scene,
        ts: TransitionState,
        adjust: bool,
    ) -> TransitionState {
        if self.sphere_path.check_cell.is_none() {
            return Collided;
        }
        if ts == Ok {
            self.sphere_path.accept_check_pos();
        } else if (ts == Adjusted || ts == Slid) && adjust {
            let again = self.placement_insert(scene);
            return self.validate_placement(scene, again, false);
        }
        ts
    }

    #[retail(within = 0x0050_BA50)]
    fn try_spot(&mut self, scene: &Scene) -> bool {
        self.collision_info.sliding_normal_valid = false;
        self.collision_info.drop_contact_plane();
        let ts = self.transitional_insert(scene, 3);
        self.validate_placement_transition(ts) == Ok
    }

    /// Tries the spot, then widening rings round it out to 4 m, or 2 m for a tiny mover.
    #[retail(
        CTransition::find_placement_pos,
        0x0050_BA50,
        0x0050_C520,
        lost_comparison
    )]
    pub fn find_placement_pos(&mut self, scene: &Scene) -> bool {
        self.sphere_path.return_to_curr_pos();
        if self.try_spot(scene) {
            return true;
        }
        if !self.sphere_path.placement_allows_sliding {
            return false;
        }
        let mut spacing = self.sphere_path.local_sphere[0].radius;
        let is_tiny = spacing < 0.125;
        if !is_tiny && spacing < F32(0.48) {
            spacing = F32(0.48);
        }
        let reach = if is_tiny { 2.0 } else { 4.0 };
        let rings = (reach / spacing).ceil();
        if rings <= 1.0 || !scene.allows(Limit::PlacementRings, rings as u32) {
            return false;
        }
        let ring_gap = (reach / rings).store();
        let spots_gained = (ring_gap / spacing * ROUGH_PI).store();
        let (mut distance, mut half_spots) = (F32::ZERO, F32::ZERO);
        for _ in 0..rings as u32 {
            distance = (distance + ring_gap).store();
            let spots = 2 * (spots_gained + half_spots).ceil() as u32;
            half_spots = (spots_gained + half_spots).store();
            let degrees_apart = (360.0 / f64::from(spots)).store();
            let mut bearing = Frame::IDENTITY;
            for spot in 0..spots {
                self.sphere_path.return_to_curr_pos();
                bearing.set_heading((f64::from(spot) * degrees_apart).store());
                let offset = self.adjust_offset((bearing.get_vector_heading() * distance).store());
                self.sphere_path.global_offset = offset;
                if offset.squared_xyz() >= EPSILON * EPSILON {
                    self.sphere_path.add_offset_to_check_pos(offset);
                    if self.try_spot(scene) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Pushes the mover out of the walls, finds it room among objects, and stands it on the floor.
    #[retail(CTransition::find_placement_position, 0x0050_C170, 0x0050_CC40)]
    pub fn find_placement_position(&mut self, scene: &Scene) -> bool {
        self.sphere_path.return_to_curr_pos();
        self.sphere_path.insert_type = InsertType::InitialPlacement;
        let ts = self.insert_everywhere(scene);
        if self.validate_placement(scene, ts, true) != Ok {
            return false;
        }
        self.sphere_path.insert_type = InsertType::Placement;
        if !self.find_placement_pos(scene) {
            return false;
        }
        if self.object_info.step_down {
            let path = &mut self.sphere_path;
            path.walkable_allowance = Z_FOR_LANDING;
            path.save_check_pos();
            path.backup = path.insert_type;
            path.insert_type = InsertType::Transition;
            let radius = path.global_sphere[0].radius;
            let mut drop = self.object_info.step_down_height;
            if path.num_sphere < 2 && radius + radius < drop {
                drop = (radius * 0.5).store();
            }
            let grounded = if radius + radius >= drop {
                self.step_down(scene, drop, Z_FOR_LANDING)
            } else {
                let half = (drop * 0.5).store();
                self.step_down(scene, half, Z_FOR_LANDING)
                    || self.step_down(scene, half, Z_FOR_LANDING)
            };
            if !grounded {
                self.sphere_path.restore_check_pos();
                self.collision_info.drop_contact_plane();
            }
            self.sphere_path.insert_type = self.sphere_path.backup;
            self.sphere_path.walkable = None;
        }
        self.validate_placement(scene, Ok, true) == Ok
    }
}
