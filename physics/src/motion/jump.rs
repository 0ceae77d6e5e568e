//! `CMotionInterp`: jumping, taking off and landing.

use std::fmt;

use super::{Command, MotionInterp, MovementManager};
use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, F32, Store, Vec3};
use crate::object::{PhysicsObj, Report};

/// Why a jump is refused. The numbers are retail's error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JumpError {
    /// The object has no motion interpreter.
    NoInterpreter = 8,
    /// It is not on walkable ground.
    InTheAir = 36,
    /// It lacks the stamina, or the server's constraint holds it.
    CannotMove = 71,
    /// It is sitting, lying, casting or the like.
    WrongPosture = 72,
    /// It carries too much.
    Overloaded = 73,
}

impl fmt::Display for JumpError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoInterpreter => "the object has no motion interpreter",
            Self::InTheAir => "cannot jump while in the air",
            Self::CannotMove => "too tired, or held by the server's constraint",
            Self::WrongPosture => "cannot jump from this posture",
            Self::Overloaded => "too heavily loaded to jump",
        })
    }
}

impl std::error::Error for JumpError {}

/// Fallen, crouching, sitting or sleeping.
fn is_down(command: Command) -> bool {
    matches!(command.0, 0x4000_0008 | 0x4100_0012..=0x4100_0014)
}

#[retail]
impl MotionInterp {
    /// Whether a jump may interrupt a command: not if it is down, reloading, aiming or casting.
    #[retail(CMotionInterp::motion_allows_jump, 0x0052_79E0, vectors)]
    pub fn motion_allows_jump(substate: Command) -> Result<(), JumpError> {
        quirk!(AceFallingForFallen => let substate = swap_falling_and_fallen(substate));
        let is_busy = matches!(
            substate.0,
            0x1000_006F..=0x1000_0078 | 0x1000_0128..=0x1000_0131 | 0x4000_0016..=0x4000_0018 | 0x4000_001E..=0x4000_0039
        );
        if is_busy || is_down(substate) {
            Err(JumpError::WrongPosture)
        } else {
            Ok(())
        }
    }

    /// Whether a jump may be charged.
    #[retail(CMotionInterp::jump_charge_is_allowed, 0x0052_7A50, vectors)]
    pub fn jump_charge_is_allowed(&self) -> Result<(), JumpError> {
        if self
            .weenie_obj
            .as_ref()
            .is_some_and(|weenie| !weenie.can_jump(self.jump_extent.0))
        {
            return Err(JumpError::Overloaded);
        }
        if is_down(self.interpreted_state.forward_command) {
            return Err(JumpError::WrongPosture);
        }
        Ok(())
    }

    /// Starts charging a jump. From a standstill, the keys then aim it without moving the creature.
    #[retail(CMotionInterp::charge_jump, 0x0052_81C0, vectors)]
    pub fn charge_jump(&mut self, physics_obj: &PhysicsObj) -> Result<(), JumpError> {
        let allowed = self.jump_charge_is_allowed();
        quirk!(AceChargeLying => let allowed = allow_lying(self, allowed));
        allowed?;
        let state = &self.interpreted_state;
        if physics_obj.on_ground()
            && state.forward_command == Command::READY
            && state.sidestep_command == Command::NONE
            && state.turn_command == Command::NONE
        {
            self.standing_longjump = 1;
        }
        Ok(())
    }

    /// Whether a jump may be made now, and its cost in stamina.
    #[retail(CMotionInterp::jump_is_allowed, 0x0052_82B0, 0x0052_8EC0, vectors)]
    pub fn jump_is_allowed(
        &self,
        physics_obj: &PhysicsObj,
        extent: F32,
        stamina_cost: &mut i32,
    ) -> Result<(), JumpError> {
        let needs_ground = self.needs_ground(physics_obj);
        quirk!(AceJumpNoWeenie => let needs_ground = needs_ground && self.weenie_obj.is_some());
        if needs_ground && !physics_obj.on_ground() {
            return Err(JumpError::InTheAir);
        }
        if physics_obj.is_fully_constrained() {
            return Err(JumpError::CannotMove);
        }
        let playing = self.pending_motions.front();
        quirk!(AceJumpDuringLink => let playing = playing.filter(|_| self.pending_motions.len() > 1));
        if playing.is_some_and(|playing| playing.forbids_jump) {
            return Err(JumpError::WrongPosture);
        }
        self.jump_charge_is_allowed()?;
        MotionInterp::motion_allows_jump(self.interpreted_state.forward_command)?;
        if let Some(weenie) = &self.weenie_obj {
            *stamina_cost = weenie
                .jump_stamina_cost(extent.0)
                .ok_or(JumpError::CannotMove)?;
        }
        Ok(())
    }

    /// Jumps, by leaving walkable ground with an extent set.
    #[retail(CMotionInterp::jump, 0x0052_8780, 0x0052_9390)]
    pub fn jump(
        physics_obj: &mut PhysicsObj,
        extent: F32,
        stamina_adjustment: &mut i32,
        cur_time: f64,
    ) -> Result<(), JumpError> {
        let Some(MovementManager::Interpreted(interp)) = &physics_obj.movement_manager else {
            return Err(JumpError::NoInterpreter);
        };
        physics_obj.cancel_moveto();
        let allowed = interp.jump_is_allowed(physics_obj, extent, stamina_adjustment);
        if let Some(MovementManager::Interpreted(interp)) = &mut physics_obj.movement_manager {
            match allowed {
                Ok(()) => interp.jump_extent = extent,
                Err(_) => interp.standing_longjump = 0,
            }
        }
        allowed?;
        physics_obj.set_on_walkable(false, cur_time);
        Ok(())
    }

    /// The upward speed of the jump that was charged; none if none was.
    #[retail(CMotionInterp::get_jump_v_z, 0x0052_7AA0, 0x0052_86B0, vectors)]
    pub fn get_jump_v_z(&self) -> f64 {
        if self.jump_extent < EPSILON {
            return 0.0;
        }
        let extent = if self.jump_extent > 1.0 {
            F32::ONE
        } else {
            self.jump_extent
        };
        match &self.weenie_obj {
            Some(weenie) => weenie.jump_velocity(extent.0).map_or(0.0, f64::from),
            None => 10.0,
        }
    }

    /// The local velocity at take-off: the commands' and the jump's, or with neither the present one.
    #[retail(
        CMotionInterp::get_leave_ground_velocity,
        0x0052_80C0,
        0x0052_8CD0,
        vectors
    )]
    pub fn get_leave_ground_velocity(&self, physics_obj: &PhysicsObj, v: &mut Vec3) {
        self.get_state_velocity(v);
        v.z = self.get_jump_v_z().store();
        if v.is_zero() {
            *v = physics_obj.get_local_physics_velocity();
        }
    }

    /// Has a creature that falls take up its animation again.
    #[retail(CMotionInterp::HitGround, 0x0052_8AC0, 0x0052_96D0, vectors)]
    pub fn hit_ground(&mut self, physics_obj: &mut PhysicsObj) {
        if self.needs_ground(physics_obj) {
            physics_obj.remove_link_animations(self);
            self.apply_current_movement(physics_obj, false, false);
            physics_obj.report(Report::HitGround);
        }
    }

    /// Overwrites the velocity of a creature that falls, on every departure from walkable ground.
    #[retail(CMotionInterp::LeaveGround, 0x0052_8B00, 0x0052_9710, vectors)]
    pub fn leave_ground(&mut self, physics_obj: &mut PhysicsObj, cur_time: f64) {
        if self.needs_ground(physics_obj) {
            let mut local_velocity = Vec3::ZERO;
            self.get_leave_ground_velocity(physics_obj, &mut local_velocity);
            physics_obj.set_local_velocity(local_velocity, cur_time);
            self.standing_longjump = 0;
            self.jump_extent = F32::ZERO;
            physics_obj.remove_link_animations(self);
            self.apply_current_movement(physics_obj, false, false);
            physics_obj.report(Report::LeaveGround);
        }
    }
}
