//! `CSequence`: the list of animations that an object is to play.

use std::collections::VecDeque;

use super::{AnimData, AnimSequenceNode, Guard, Sequence};
use crate::annotation::retail;
use crate::math::{F32, Frame, real};
use crate::scene::Limit;

/// `CSequence`. Retail's `first_cyclic` is always the last node: it loops, and the rest are links.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct AnimSequence {
    pub anim_list: VecDeque<AnimSequenceNode>,
    /// An index into the list, unless that is empty.
    pub curr_anim: usize,
    pub frame_number: f64,
    pub physics: Sequence,
    pub guard: Guard,
}

#[retail(animation)]
impl AnimSequence {
    /// Makes a sequence with nothing to play.
    #[retail(CSequence::CSequence, 0x0052_49F0, 0x0052_55F0)]
    pub fn empty() -> Box<Self> {
        Box::new(Self {
            anim_list: VecDeque::new(),
            curr_anim: 0,
            frame_number: 0.0,
            physics: Sequence::default(),
            guard: Guard::default(),
        })
    }

    pub fn first_cyclic(&self) -> Option<usize> {
        self.anim_list.len().checked_sub(1)
    }

    /// Whether there is anything to play.
    #[retail(CSequence::has_anims, 0x0052_4BD0, 0x0052_57D0)]
    pub fn has_anims(&self) -> bool {
        !self.anim_list.is_empty()
    }

    /// The pose of each part, if the animation that is playing has poses.
    #[retail(CSequence::get_curr_animframe, 0x0052_4970)]
    pub fn get_curr_animframe(&self) -> Option<&[Frame]> {
        let poses = &self.anim_list.get(self.curr_anim)?.anim.part_frames;
        let frame = real::floor_to_int(self.frame_number);
        poses.get(frame as usize).map(Vec::as_slice)
    }

    /// Adds an animation, which becomes the one that loops. A missing one is passed over.
    #[retail(CSequence::append_animation, 0x0052_5510, 0x0052_6110)]
    pub fn append_animation(&mut self, new_data: AnimData) {
        if let Some(node) = AnimSequenceNode::new(new_data) {
            if self.anim_list.is_empty() {
                self.frame_number = node.get_starting_frame();
            }
            self.anim_list.push_back(node);
        }
    }

    /// Scales the frame rate of the animation that loops.
    #[retail(CSequence::multiply_cyclic_animation_fr, 0x0052_4940, 0x0052_5540)]
    pub fn multiply_cyclic_animation_fr(&mut self, multiplier: F32) {
        if let Some(cyclic) = self.anim_list.back_mut() {
            cyclic.multiply_framerate(multiplier);
        }
    }

    /// Drops the animation that loops, even in the middle of a stride.
    #[retail(CSequence::remove_cyclic_anims, 0x0052_4E40, 0x0052_5A40)]
    pub fn remove_cyclic_anims(&mut self) {
        if self.anim_list.pop_back().is_some() && self.curr_anim == self.anim_list.len() {
            self.curr_anim = self.curr_anim.saturating_sub(1);
            self.frame_number = match self.anim_list.back() {
                Some(previous) => previous.get_ending_frame(),
                None => 0.0,
            };
        }
    }

    /// Drops the link before the cycle, and if it was playing skips to the cycle.
    #[retail(within = 0x0052_4BE0)]
    fn remove_last_link(&mut self) {
        let link = self.anim_list.len() - 2;
        self.anim_list.remove(link);
        if self.curr_anim == link {
            self.frame_number = self.anim_list[link].get_starting_frame();
        } else if self.curr_anim > link {
            self.curr_anim -= 1;
        }
    }

    /// Drops up to a number of links, the newest first.
    #[retail(CSequence::remove_link_animations, 0x0052_4BE0, 0x0052_57E0)]
    pub fn remove_link_animations(&mut self, n: u32) {
        let Some(links) = self.first_cyclic() else {
            if n != 0 {
                self.guard.note(Limit::LostAnimation);
            }
            return;
        };
        for _ in 0..links.min(n as usize) {
            self.remove_last_link();
        }
    }

    /// Drops every link.
    #[retail(CSequence::remove_all_link_animations, 0x0052_4CA0, 0x0052_58A0)]
    pub fn remove_all_link_animations(&mut self) {
        while self.anim_list.len() > 1 {
            self.remove_last_link();
        }
    }

    /// Drops every animation.
    #[retail(CSequence::clear_animations, 0x0052_4DC0, 0x0052_59C0)]
    pub fn clear_animations(&mut self) {
        self.anim_list.clear();
        self.curr_anim = 0;
        self.frame_number = 0.0;
    }

    /// Drops the animations that have been played.
    #[retail(CSequence::apricot, 0x0052_4B40, 0x0052_5740)]
    #[inline]
    pub fn apricot(&mut self) {
        while self.curr_anim > 0 {
            self.anim_list.pop_front();
            self.curr_anim -= 1;
        }
    }
}
