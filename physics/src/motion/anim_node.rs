//! `AnimSequenceNode`: a stretch of one animation, at a frame rate.

use std::sync::Arc;

use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, F32, Frame, Store, real};

/// `CAnimation`. Each list is empty, or has an entry for every frame.
#[derive(Debug)]
pub struct AnimationFile {
    pub num_frames: i32,
    pub pos_frames: Vec<Frame>,
    pub part_frames: Vec<Vec<Frame>>,
}

/// A stretch as a motion table gives it.
#[derive(Clone, Debug)]
pub struct AnimData {
    pub anim_id: u32,
    /// What retail would load for that id.
    pub anim: Option<Arc<AnimationFile>>,
    pub low_frame: i32,
    pub high_frame: i32,
    pub framerate: F32,
}

#[retail(animation)]
impl AnimData {
    /// The same stretch at a multiple of its frame rate.
    #[retail("operator*", 0x0052_5D00, 0x0052_6900)]
    pub fn times(&self, lhs: F32) -> Self {
        Self {
            framerate: (self.framerate * lhs).store(),
            ..self.clone()
        }
    }
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct AnimSequenceNode {
    pub anim_id: u32,
    pub anim: Arc<AnimationFile>,
    pub low_frame: i32,
    pub high_frame: i32,
    pub framerate: F32,
}

#[retail(animation)]
impl AnimSequenceNode {
    /// Makes a node, unless its animation is missing.
    #[retail(AnimSequenceNode::AnimSequenceNode, 0x0052_5F90, 0x0052_6B90)]
    pub fn new(data: AnimData) -> Option<Self> {
        quirk!(AceMissingAnimation => let data = with_any_animation(data));
        let mut node = Self {
            anim_id: data.anim_id,
            anim: data.anim?,
            low_frame: data.low_frame,
            high_frame: data.high_frame,
            framerate: data.framerate,
        };
        node.set_animation_id();
        Some(node)
    }

    /// Fits the stretch into its animation. A negative end, low or high, is the last frame.
    #[retail(AnimSequenceNode::set_animation_id, 0x0052_5D60, 0x0052_6960)]
    pub fn set_animation_id(&mut self) {
        let last = self.anim.num_frames - 1;
        quirk!(AceNegativeLowFrame => if self.low_frame < 0 { return fit_high_frame(self, last) });
        if self.low_frame < 0 || self.low_frame > last {
            self.low_frame = last;
        }
        if self.high_frame < 0 || self.high_frame > last {
            self.high_frame = last;
        }
        if self.low_frame > self.high_frame {
            self.high_frame = self.low_frame;
        }
    }

    /// Scales the frame rate. A negative factor also swaps the ends.
    #[retail(AnimSequenceNode::multiply_framerate, 0x0052_5BE0, 0x0052_67E0)]
    pub fn multiply_framerate(&mut self, multiplier: F32) {
        if multiplier < 0.0 {
            std::mem::swap(&mut self.low_frame, &mut self.high_frame);
        }
        self.framerate = (multiplier * self.framerate).store();
    }

    /// Where play begins. It is declared `float`, but the listing shows no rounding, here or at the end.
    #[retail(AnimSequenceNode::get_starting_frame, 0x0052_5C80, 0x0052_6880)]
    pub fn get_starting_frame(&self) -> f64 {
        if self.framerate < 0.0 {
            f64::from(self.high_frame + 1) - EPSILON
        } else {
            f64::from(self.low_frame)
        }
    }

    /// Where play ends.
    #[retail(AnimSequenceNode::get_ending_frame, 0x0052_5CB0, 0x0052_68B0)]
    pub fn get_ending_frame(&self) -> f64 {
        if self.framerate < 0.0 {
            f64::from(self.low_frame)
        } else {
            f64::from(self.high_frame + 1) - EPSILON
        }
    }

    /// How one frame moves the object, if the animation says.
    #[retail(AnimSequenceNode::get_pos_frame, 0x0052_5C10, 0x0052_6810)]
    #[inline]
    pub fn get_pos_frame(&self, frame: i32) -> Option<&Frame> {
        self.anim.pos_frames.get(frame as usize)
    }

    /// The same for the frame that a fractional number lies in.
    #[retail(AnimSequenceNode::get_pos_frame, 0x0052_47B0, 0x0052_53B0)]
    pub fn get_pos_frame_at(&self, frame_number: f64) -> Option<&Frame> {
        self.get_pos_frame(real::floor_to_int(frame_number))
    }
}
