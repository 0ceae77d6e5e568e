//! `PositionManager`: the three ways in which the server steers an object.

use super::constraint::ConstraintManager;
use super::interpolation::InterpolationManager;
use super::sticky::StickyManager;
use crate::annotation::{Fields, retail};
use crate::math::{F32, Frame, Position};
use crate::object::PhysicsObj;
use crate::scene::Scene;
use crate::transition::Transition;

/// Each manager is made when it is first needed. While one runs, this is out of its object.
#[derive(Clone, Debug, Default, Fields)]
pub struct PositionManager {
    interpolation_manager: Option<InterpolationManager>,
    sticky_manager: Option<StickyManager>,
    constraint_manager: Option<ConstraintManager>,
}

#[retail]
impl PositionManager {
    /// After a tick: gives up a glide that has failed, and a target followed too long.
    #[retail(PositionManager::UseTime, 0x0055_5160, 0x0055_5D80)]
    pub fn use_time(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        physics_obj: &mut PhysicsObj,
    ) {
        if let Some(interpolation) = &mut self.interpolation_manager {
            interpolation.use_time(scene, pool, physics_obj);
        }
        if let Some(sticky) = &mut self.sticky_manager {
            sticky.use_time(scene.cur_time);
        }
    }

    /// Lets the glide, then the target, then the constraint change a tick's root motion.
    #[retail(PositionManager::adjust_offset, 0x0055_5190, 0x0055_5DB0)]
    pub fn adjust_offset(
        &mut self,
        scene: &Scene,
        physics_obj: &mut PhysicsObj,
        offset: &mut Frame,
        quantum: f64,
    ) {
        let is_sticky = self.get_sticky_object_id() != 0;
        if let Some(interpolation) = &mut self.interpolation_manager {
            interpolation.adjust_offset(physics_obj, offset, quantum, is_sticky, scene.cur_time);
        }
        if let Some(sticky) = &self.sticky_manager {
            sticky.adjust_offset(scene, physics_obj, offset, quantum);
        }
        if let Some(constraint) = &mut self.constraint_manager {
            constraint.adjust_offset(Some(physics_obj), offset);
        }
    }

    /// Starts gliding to a position.
    #[retail(PositionManager::InterpolateTo, 0x0055_51F0, 0x0055_5E10, vectors)]
    pub fn interpolate_to(
        &mut self,
        physics_obj: &mut PhysicsObj,
        is_player_object: bool,
        p: &Position,
        keep_heading: bool,
    ) {
        self.interpolation_manager
            .get_or_insert_default()
            .interpolate_to(physics_obj, is_player_object, p, keep_heading);
    }

    /// Stops gliding.
    #[retail(PositionManager::StopInterpolating, 0x0055_5220, 0x0055_5E40, vectors)]
    pub fn stop_interpolating(&mut self) {
        if let Some(interpolation) = &mut self.interpolation_manager {
            interpolation.stop_interpolating();
        }
    }

    /// Starts following an object.
    #[retail(PositionManager::StickTo, 0x0055_5230, 0x0055_5E50, vectors)]
    pub fn stick_to(&mut self, object_id: u32, radius: F32, cur_time: f64) {
        self.sticky_manager
            .get_or_insert_default()
            .stick_to(object_id, radius, cur_time);
    }

    /// Stops following.
    #[retail(PositionManager::UnStick, 0x0055_51E0, 0x0055_5E00, vectors)]
    pub fn un_stick(&mut self) {
        if let Some(sticky) = &mut self.sticky_manager {
            sticky.handle_exit_world();
        }
    }

    /// The id of the object being followed, or 0.
    #[retail(PositionManager::GetStickyObjectID, 0x0055_5270, vectors)]
    pub fn get_sticky_object_id(&self) -> u32 {
        self.sticky_manager
            .as_ref()
            .map_or(0, |sticky| sticky.target_id)
    }

    /// Hears where an object is, or that it has gone.
    #[retail(PositionManager::HandleUpdateTarget, 0x0055_53D0, 0x0055_5FF0, vectors)]
    pub fn handle_update_target(&mut self, object_id: u32, target_position: Option<Position>) {
        if let Some(sticky) = &mut self.sticky_manager {
            sticky.handle_update_target(object_id, target_position);
        }
    }

    /// Ties the object to a position.
    #[retail(PositionManager::ConstrainTo, 0x0055_5280, vectors)]
    pub fn constrain_to(
        &mut self,
        physics_obj: &PhysicsObj,
        p: &Position,
        start_distance: F32,
        max_distance: F32,
    ) {
        self.constraint_manager
            .get_or_insert_default()
            .constrain_to(physics_obj, p, start_distance, max_distance);
    }

    /// Lifts the constraint.
    #[retail(PositionManager::UnConstrain, 0x0055_52B0, 0x0055_5ED0, vectors)]
    pub fn un_constrain(&mut self) {
        if let Some(constraint) = &mut self.constraint_manager {
            constraint.un_constrain();
        }
    }

    /// Whether the constraint has all but stopped the object.
    #[retail(PositionManager::IsFullyConstrained, 0x0055_52C0, vectors)]
    pub fn is_fully_constrained(&self) -> bool {
        self.constraint_manager
            .as_ref()
            .is_some_and(ConstraintManager::is_fully_constrained)
    }
}
