//! `InterpolationManager`: gliding to where the server says an object is.

use std::collections::VecDeque;

use crate::annotation::{Fields, retail};
use crate::math::{EPSILON, F32, Frame, Position, Store};
use crate::object::{PhysicsObj, SetPositionError, Transient};
use crate::scene::Scene;
use crate::transition::Transition;

const BIG_DISTANCE: F32 = F32(999_999.0);
/// Within this, a position is reached.
const ARRIVAL: F32 = F32(0.05);
/// For an object whose movement manager gives no speed.
const MAX_INTERPOLATED_VELOCITY: F32 = F32(7.5);
const MAX_QUEUE: usize = 20;

/// Retail's queue can also hold velocity and jump nodes, but nothing in the client adds one.
#[derive(Clone, Debug, Fields)]
pub struct InterpolationManager {
    position_queue: VecDeque<Position>,
    keep_heading: bool,
    frame_counter: u32,
    /// The distance left when progress was last measured.
    original_distance: F32,
    progress_quantum: F32,
    node_fail_counter: u32,
    blipto_position: Position,
}

impl Default for InterpolationManager {
    fn default() -> Self {
        Self {
            position_queue: VecDeque::new(),
            keep_heading: false,
            frame_counter: 0,
            original_distance: BIG_DISTANCE,
            progress_quantum: F32::ZERO,
            node_fail_counter: 0,
            blipto_position: Position::default(),
        }
    }
}

#[retail]
impl InterpolationManager {
    /// Empties the queue.
    #[retail(
        InterpolationManager::StopInterpolating,
        0x0055_5950,
        0x0055_6570,
        vectors
    )]
    pub fn stop_interpolating(&mut self) {
        self.position_queue.clear();
        self.frame_counter = 0;
        self.progress_quantum = F32::ZERO;
        self.node_fail_counter = 0;
        self.original_distance = BIG_DISTANCE;
    }

    /// Goes on to the next position. If the last has failed, it is kept to jump to.
    #[retail(InterpolationManager::NodeCompleted, 0x0055_59A0, 0x0055_65C0, vectors)]
    pub fn node_completed(&mut self, physics_obj: &PhysicsObj, success: bool) {
        self.frame_counter = 0;
        self.progress_quantum = F32::ZERO;
        let done = self.position_queue.pop_front();
        if let Some(next) = self.position_queue.front() {
            self.original_distance = physics_obj.position.distance(next).store();
            return;
        }
        self.original_distance = BIG_DISTANCE;
        if success {
            self.stop_interpolating();
        } else if let Some(done) = done {
            self.blipto_position = done;
        }
    }

    #[retail(within = 0x0055_5B20)]
    fn enqueue(&mut self, physics_obj: &PhysicsObj, mut node: Position) {
        if self.keep_heading {
            node.frame.set_heading(physics_obj.get_heading().store());
        }
        self.position_queue.push_back(node);
    }

    /// Queues a position. One too far off is jumped to after the next tick; one reached only turns.
    #[retail(InterpolationManager::InterpolateTo, 0x0055_5B20, 0x0055_6740, vectors)]
    pub fn interpolate_to(
        &mut self,
        physics_obj: &mut PhysicsObj,
        is_player_object: bool,
        p: &Position,
        keep_heading: bool,
    ) {
        let last = self.position_queue.back().unwrap_or(&physics_obj.position);
        if !(physics_obj.get_autonomy_blip_distance(is_player_object) >= last.distance(p).store()) {
            // This goes by the `keep_heading` of the call before.
            self.enqueue(physics_obj, *p);
            self.node_fail_counter = 4;
        } else if physics_obj.position.distance(p) > ARRIVAL {
            while self
                .position_queue
                .back()
                .is_some_and(|tail| !(tail.distance(p) >= ARRIVAL))
            {
                self.position_queue.pop_back();
            }
            while self.position_queue.len() >= MAX_QUEUE {
                self.position_queue.pop_front();
            }
            self.keep_heading = keep_heading;
            self.enqueue(physics_obj, *p);
        } else {
            if !keep_heading {
                physics_obj.set_heading(p.frame.get_heading().store());
            }
            self.stop_interpolating();
        }
    }

    /// Replaces a grounded object's root motion with a move towards the first position, at twice
    /// its speed. Every fifth tick, a glide that has made under 30% of that speed fails.
    #[retail(InterpolationManager::adjust_offset, 0x0055_5D30, 0x0055_6950, vectors)]
    pub fn adjust_offset(
        &mut self,
        physics_obj: &mut PhysicsObj,
        offset: &mut Frame,
        quantum: f64,
        is_sticky: bool,
        cur_time: f64,
    ) {
        let Some(&node) = self.position_queue.front() else {
            return;
        };
        if !physics_obj
            .body
            .transient_state
            .contains(Transient::CONTACT)
        {
            return;
        }
        let distance = physics_obj.position.distance(&node);
        if distance < ARRIVAL {
            self.node_completed(physics_obj, true);
            return;
        }
        let curr_distance = distance.store();
        let mut max_speed =
            (physics_obj.get_minterp(cur_time).get_adjusted_max_speed() * 2.0).store();
        if max_speed < EPSILON {
            max_speed = MAX_INTERPOLATED_VELOCITY;
        }
        self.progress_quantum = (quantum + self.progress_quantum).store();
        self.frame_counter += 1;
        if self.frame_counter >= 5 {
            let progress = (self.original_distance - curr_distance).store();
            let is_getting_on =
                progress >= EPSILON && progress / self.progress_quantum / max_speed >= F32(0.3);
            if !is_sticky && !is_getting_on {
                let is_close_enough = curr_distance < 0.2;
                if !is_close_enough {
                    self.node_fail_counter += 1;
                }
                self.node_completed(physics_obj, is_close_enough);
                return;
            }
            self.frame_counter = 0;
            self.progress_quantum = F32::ZERO;
            self.original_distance = curr_distance;
        }

        let mut adjustment = node.subtract2(&physics_obj.position);
        let reach = (max_speed * quantum).store();
        let length = adjustment.origin.magnitude();
        if length <= ARRIVAL {
            self.node_completed(physics_obj, true);
        }
        if length.store() > reach {
            adjustment.origin.scale((reach / length.store()).store());
        }
        if self.keep_heading {
            adjustment.set_heading(F32::ZERO);
        }
        *offset = adjustment;
    }

    /// Jumps to the last position when four have failed, or any has and none is left.
    #[retail(InterpolationManager::UseTime, 0x0055_5F20, 0x0055_6B40)]
    pub fn use_time(
        &mut self,
        scene: &mut Scene,
        pool: &mut Transition,
        physics_obj: &mut PhysicsObj,
    ) {
        if self.node_fail_counter > 3
            || self.node_fail_counter > 0 && self.position_queue.is_empty()
        {
            let last = self.position_queue.back().unwrap_or(&self.blipto_position);
            if physics_obj.set_position_simple(scene, pool, last, true) == SetPositionError::Ok {
                self.stop_interpolating();
            }
        }
    }
}
