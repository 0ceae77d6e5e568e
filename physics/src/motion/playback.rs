//! `CSequence`: playing for a time. Movement comes in whole frames of animation.

use super::{AnimHooks, AnimSequence, AnimSequenceNode, Sequence};
use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, Frame, real};
use crate::scene::Limit;

#[retail(animation)]
impl Sequence {
    /// Moves on by one frame of an animation, and by the velocity and spin for as long as it lasts.
    #[retail(within = 0x0052_55D0)]
    #[inline]
    fn play_frame(
        &self,
        node: &AnimSequenceNode,
        pos_frame: Option<&Frame>,
        quantum: f64,
        retval: &mut Frame,
    ) {
        if let Some(pos_frame) = pos_frame {
            let so_far = *retval;
            retval.combine_animated(&so_far, pos_frame);
        }
        if node.framerate.abs() > EPSILON {
            quirk!(AceLongQuaternion => return spin_by_length(self, pos_frame, false).apply_physics(retval, 1.0 / node.framerate, quantum));
            self.apply_physics(retval, 1.0 / node.framerate, quantum);
        }
    }

    /// Takes a frame of an animation back. The velocity and spin still go the way that time does.
    #[retail(within = 0x0052_55D0)]
    fn rewind_frame(
        &self,
        node: &AnimSequenceNode,
        pos_frame: Option<&Frame>,
        quantum: f64,
        retval: &mut Frame,
    ) {
        if let Some(pos_frame) = pos_frame {
            let so_far = *retval;
            retval.subtract1(&so_far, pos_frame);
        }
        if node.framerate.abs() > EPSILON {
            quirk!(AceLongQuaternion => return spin_by_length(self, pos_frame, true).apply_physics(retval, 1.0 / node.framerate, quantum));
            self.apply_physics(retval, 1.0 / node.framerate, quantum);
        }
    }
}

/// The time that it takes to play some frames.
#[retail(within = 0x0052_55D0)]
fn time_of(frames: f64, node: &AnimSequenceNode) -> f64 {
    if node.framerate.abs() <= EPSILON {
        0.0
    } else {
        frames / node.framerate
    }
}

#[retail(animation)]
impl AnimSequence {
    /// Plays for a time. With no animation, the velocity and spin apply smoothly.
    #[retail(CSequence::update, 0x0052_5B80, 0x0052_6780)]
    pub fn update(&mut self, hook_obj: &mut AnimHooks, quantum: f64, retval: &mut Frame) {
        if self.anim_list.is_empty() {
            self.physics.apply_physics(retval, quantum, quantum);
        } else {
            self.guard.restart();
            self.update_internal(hook_obj, quantum, retval);
            self.apricot();
        }
    }

    /// Plays each frame that the time crosses, and goes on to the next animation with what is left.
    #[retail(CSequence::update_internal, 0x0052_55D0, 0x0052_61D0)]
    pub fn update_internal(
        &mut self,
        hook_obj: &mut AnimHooks,
        mut quantum: f64,
        retval: &mut Frame,
    ) {
        while self.guard.allows(Limit::AnimationFrames) {
            let node = &self.anim_list[self.curr_anim];
            let (low, high) = (f64::from(node.low_frame), f64::from(node.high_frame));
            let frame_quantum = node.framerate * quantum;
            let mut frame = real::floor_to_int(self.frame_number);
            let mut time_left = None;
            self.frame_number += frame_quantum;
            if frame_quantum > 0.0 {
                if high < real::floor(self.frame_number) {
                    time_left = Some(time_of((self.frame_number - high - 1.0).max(0.0), node));
                    self.frame_number = high;
                }
                while real::floor(self.frame_number) > f64::from(frame)
                    && self.guard.allows(Limit::AnimationFrames)
                {
                    (self.physics).play_frame(node, node.get_pos_frame(frame), quantum, retval);
                    frame += 1;
                }
            } else if frame_quantum >= 0.0 {
                if quantum.abs() > EPSILON {
                    self.physics.apply_physics(retval, quantum, quantum);
                }
            } else {
                if low > real::floor(self.frame_number) {
                    time_left = Some(time_of((self.frame_number - low).min(0.0), node));
                    self.frame_number = low;
                }
                while real::floor(self.frame_number) < f64::from(frame)
                    && self.guard.allows(Limit::AnimationFrames)
                {
                    (self.physics).rewind_frame(node, node.get_pos_frame(frame), quantum, retval);
                    frame -= 1;
                }
            }
            let Some(time_left) = time_left else {
                return;
            };
            if self.anim_list.len() > 1 {
                hook_obj.add_anim_hook();
            }
            self.advance_to_next_animation(quantum, retval);
            quantum = time_left;
        }
    }

    /// Goes on to the next animation, or round the last again. In negative time it goes back.
    ///
    /// One that plays backwards is left by taking a frame back, and one that plays forwards is
    /// entered by playing its first.
    #[retail(CSequence::advance_to_next_animation, 0x0052_52B0, 0x0052_5EB0)]
    pub fn advance_to_next_animation(&mut self, quantum: f64, retval: &mut Frame) {
        let (goes_back, last) = (quantum < 0.0, self.anim_list.len() - 1);
        let old = &self.anim_list[self.curr_anim];
        if goes_back && old.framerate >= 0.0 || !goes_back && old.framerate < 0.0 {
            let pos_frame = old.get_pos_frame_at(self.frame_number);
            self.physics.rewind_frame(old, pos_frame, quantum, retval);
        }
        self.curr_anim = if goes_back {
            self.curr_anim.checked_sub(1).unwrap_or(last)
        } else {
            last.min(self.curr_anim + 1)
        };
        let new = &self.anim_list[self.curr_anim];
        self.frame_number = if goes_back {
            new.get_ending_frame()
        } else {
            new.get_starting_frame()
        };
        if goes_back && new.framerate < 0.0 || !goes_back && new.framerate > 0.0 {
            let pos_frame = new.get_pos_frame_at(self.frame_number);
            self.physics.play_frame(new, pos_frame, quantum, retval);
        }
    }
}
