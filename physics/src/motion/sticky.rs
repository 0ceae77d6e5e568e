//! `StickyManager`: keeping an attacker at arm's length from its target, and facing it.

use crate::annotation::{Fields, retail};
use crate::math::{EPSILON, F32, Frame, Position, Store, Vec3};
use crate::object::PhysicsObj;
use crate::scene::Scene;

/// The gap kept between the two objects' radii.
const STICKY_RADIUS: F32 = F32(0.3);
/// In seconds.
const STICKY_TIME: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default, Fields)]
pub struct StickyManager {
    #[field(hex)]
    pub target_id: u32,
    target_radius: F32,
    target_position: Position,
    initialized: bool,
    sticky_timeout_time: f64,
}

#[retail]
impl StickyManager {
    /// Retail repeats this in place, so it is no call of `HandleExitWorld`.
    /// Retail has a copy wherever it lets go. Ports share one, as this does.
    #[retail(within = 0x0055_5610)]
    fn release(&mut self) {
        self.target_id = 0;
        self.initialized = false;
    }

    /// Starts following an object, once its position is heard.
    #[retail(StickyManager::StickTo, 0x0055_5710, 0x0055_6330, vectors)]
    pub fn stick_to(&mut self, target_id: u32, target_radius: F32, cur_time: f64) {
        self.target_id = target_id;
        self.target_radius = target_radius;
        self.initialized = false;
        self.sticky_timeout_time = cur_time + STICKY_TIME;
    }

    /// Hears where an object is, or that it has gone.
    #[retail(StickyManager::HandleUpdateTarget, 0x0055_5780, 0x0055_63A0, vectors)]
    pub fn handle_update_target(&mut self, object_id: u32, target_position: Option<Position>) {
        if object_id != self.target_id {
            return;
        }
        if let Some(position) = target_position {
            self.initialized = true;
            self.target_position = position;
        } else if self.target_id != 0 {
            self.release();
        }
    }

    /// Stops following.
    #[retail(StickyManager::HandleExitWorld, 0x0055_5400, vectors)]
    pub fn handle_exit_world(&mut self) {
        if self.target_id != 0 {
            self.release();
        }
    }

    /// Stops following when the time is up.
    #[retail(StickyManager::UseTime, 0x0055_5610, vectors)]
    pub fn use_time(&mut self, cur_time: f64) {
        if self.target_id != 0 && cur_time > self.sticky_timeout_time {
            self.release();
        }
    }

    /// Replaces a tick's root motion with a level move towards the target, and a turn to face it.
    #[retail(StickyManager::adjust_offset, 0x0055_5430, 0x0055_6050)]
    pub fn adjust_offset(
        &self,
        scene: &Scene,
        physics_obj: &mut PhysicsObj,
        offset: &mut Frame,
        quantum: f64,
    ) {
        if self.target_id == 0 || !self.initialized {
            return;
        }
        let here = physics_obj.position;
        let target = physics_obj
            .get_object(scene, self.target_id)
            .map_or(self.target_position, |target| target.position);
        let mut direction = here.globaltolocalvec(here.get_offset(&target)).horizontal();
        let radius = physics_obj.get_radius().store();
        let gap = (Position::cylinder_distance_no_z(radius, &here, self.target_radius, &target)
            - STICKY_RADIUS)
            .store();
        if direction.normalize_check_small() {
            direction = Vec3::ZERO;
        }
        let mut speed = physics_obj.get_minterp(scene.cur_time).get_max_speed() * 5.0;
        if speed < EPSILON {
            speed = 15.0;
        }
        // A mover that overlaps its target by more than a tick's reach goes further in, not out.
        let reach = speed * quantum;
        let distance = if reach >= gap.abs() {
            gap.wide()
        } else {
            reach
        };
        offset.origin = (direction * distance).store();

        let turn = here.heading(&target).store() - here.frame.get_heading();
        let mut degrees = if turn.abs() < EPSILON {
            F32::ZERO
        } else {
            turn.store()
        };
        if degrees < -EPSILON {
            degrees = (degrees + 360.0).store();
        }
        offset.set_heading(degrees);
    }
}
