//! `CPhysicsObj`: the calls that reach its position manager and its movement manager.

use super::PhysicsObj;
use crate::annotation::{quirk, retail};
use crate::math::{F32, Position, Store};
use crate::motion::{MovementManager, PositionManager};
use crate::scene::Scene;

#[retail]
impl PhysicsObj {
    /// Retail's `MakePositionManager`, which also wakes the object. The caller puts it back.
    fn take_position_manager(&mut self, cur_time: f64) -> Box<PositionManager> {
        quirk!(AceConstraintAsleep => if let Some(manager) = self.position_manager.take() {
            return manager;
        });
        self.body.set_active(true, cur_time);
        self.position_manager.take().unwrap_or_default()
    }

    /// As in retail, asking for the movement manager makes one, which wakes the object.
    pub fn get_minterp(&mut self, cur_time: f64) -> &mut MovementManager {
        if matches!(self.movement_manager, None | Some(MovementManager::Empty)) {
            self.require_minterp(cur_time);
        }
        self.movement_manager.get_or_insert(MovementManager::Empty)
    }

    /// Starts gliding to a position.
    #[retail(CPhysicsObj::InterpolateTo, 0x0051_04F0, 0x0051_0FC0)]
    pub fn interpolate_to(&mut self, scene: &Scene, p: &Position, keep_heading: bool) {
        let mut manager = self.take_position_manager(scene.cur_time);
        manager.interpolate_to(self, scene.player == Some(self.handle), p, keep_heading);
        self.position_manager = Some(manager);
    }

    /// Ties the object to a position: it slows from one distance travelled and stops at another.
    #[retail(CPhysicsObj::ConstrainTo, 0x0051_0520, 0x0051_0FF0, vectors)]
    pub fn constrain_to(
        &mut self,
        p: &Position,
        start_distance: F32,
        max_distance: F32,
        cur_time: f64,
    ) {
        let mut manager = self.take_position_manager(cur_time);
        manager.constrain_to(self, p, start_distance, max_distance);
        self.position_manager = Some(manager);
    }

    /// Follows another object for a second. Retail's target manager answers at once, as here.
    pub fn stick_to_object(&mut self, scene: &Scene, object_id: u32) {
        let mut manager = self.take_position_manager(scene.cur_time);
        if let Some(target) = self.get_object(scene, object_id) {
            manager.stick_to(object_id, target.get_radius().store(), scene.cur_time);
            manager.handle_update_target(object_id, Some(target.position));
        }
        self.position_manager = Some(manager);
    }

    /// The id of the object being followed, or 0.
    #[retail(CPhysicsObj::get_sticky_object_id, 0x0050_EAF0, 0x0050_F5C0, vectors)]
    pub fn get_sticky_object_id(&self) -> u32 {
        self.position_manager
            .as_ref()
            .map_or(0, |manager| manager.get_sticky_object_id())
    }

    /// Whether the constraint has all but stopped the object.
    #[retail(CPhysicsObj::IsFullyConstrained, 0x0050_EC60, 0x0050_F730, vectors)]
    pub fn is_fully_constrained(&self) -> bool {
        self.position_manager
            .as_ref()
            .is_some_and(|manager| manager.is_fully_constrained())
    }

    /// How far off the server's position may be before the object jumps there instead of gliding.
    #[retail(
        CPhysicsObj::GetAutonomyBlipDistance,
        0x0050_EB70,
        0x0050_F640,
        vectors
    )]
    pub fn get_autonomy_blip_distance(&self, is_player_object: bool) -> f64 {
        if !self.position.objcell_id.is_indoors() {
            100.0
        } else if is_player_object {
            25.0
        } else {
            20.0
        }
    }

    /// The distance at which the server's constraint begins to slow the object.
    #[retail(
        CPhysicsObj::GetStartConstraintDistance,
        0x0050_EBC0,
        0x0050_F690,
        vectors
    )]
    pub fn get_start_constraint_distance(&self) -> f64 {
        if self.position.objcell_id.is_indoors() {
            5.0
        } else {
            10.0
        }
    }

    /// The distance at which it stops the object.
    #[retail(
        CPhysicsObj::GetMaxConstraintDistance,
        0x0050_EC10,
        0x0050_F6E0,
        vectors
    )]
    pub fn get_max_constraint_distance(&self) -> f64 {
        if self.position.objcell_id.is_indoors() {
            20.0
        } else {
            50.0
        }
    }
}
