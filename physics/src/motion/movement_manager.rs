//! `MovementManager`: what a creature does on landing and on leaving the ground.

use super::MotionInterp;
use crate::annotation::retail;
use crate::math::{F32, Vec3};
use crate::object::PhysicsObj;

#[derive(Clone, Debug)]
pub enum MovementManager {
    /// Retail's: speeds follow from the keys held and from the weenie.
    Interpreted(Box<MotionInterp>),
    /// Retail's, before it has made its interpreter.
    Empty,
    /// For a game that works its speeds out itself.
    Given {
        max_speed: F32,
        adjusted_max_speed: F32,
        leave_ground_velocity: Option<Vec3>,
    },
}

#[retail]
impl MovementManager {
    pub fn get_max_speed(&self) -> f64 {
        match self {
            Self::Interpreted(interp) => interp.get_max_speed(),
            Self::Empty => MotionInterp::default().get_max_speed(),
            Self::Given { max_speed, .. } => max_speed.wide(),
        }
    }

    pub fn get_adjusted_max_speed(&self) -> f64 {
        match self {
            Self::Interpreted(interp) => interp.get_adjusted_max_speed(),
            Self::Empty => MotionInterp::default().get_adjusted_max_speed(),
            Self::Given {
                adjusted_max_speed, ..
            } => adjusted_max_speed.wide(),
        }
    }

    /// Tells an object's motion interpreter that it has landed.
    #[retail(MovementManager::HitGround, 0x0052_4300, 0x0052_4F00)]
    pub fn hit_ground(physics_obj: &mut PhysicsObj) {
        let mut manager = physics_obj.movement_manager.take();
        if let Some(Self::Interpreted(interp)) = &mut manager {
            interp.hit_ground(physics_obj);
        }
        physics_obj.movement_manager = manager;
    }

    /// Gives an object that has left walkable ground its take-off velocity.
    #[retail(MovementManager::LeaveGround, 0x0052_4320, 0x0052_4F20)]
    pub fn leave_ground(physics_obj: &mut PhysicsObj, cur_time: f64) {
        let mut manager = physics_obj.movement_manager.take();
        match &mut manager {
            Some(Self::Interpreted(interp)) => interp.leave_ground(physics_obj, cur_time),
            Some(Self::Given {
                leave_ground_velocity: Some(velocity),
                ..
            }) => physics_obj.set_local_velocity(*velocity, cur_time),
            _ => {}
        }
        physics_obj.movement_manager = manager;
    }
}
