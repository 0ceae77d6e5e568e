//! Descriptions of the game's motion tables and animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use crate::api::error::{require, require_finite};
use crate::math::F32;
use crate::motion::{self, AnimationFile};
use crate::{Command, Error, Frame};

/// The game's files hold the count in a byte.
const MAX_ANIMS: usize = 255;
const MAX_FRAMES: u32 = 65_535;

/// Which animations a kind of object plays for each command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MotionTable {
    /// The stance that it starts in.
    pub default_style: Command,
    /// For each stance, the cycle that it rests in.
    pub style_defaults: BTreeMap<Command, Command>,
    /// What loops, by the [`key`](Self::key) of a stance and a command.
    pub cycles: BTreeMap<u32, MotionData>,
    /// What adds its velocity and spin to a cycle, likewise. Stance 0 is every stance.
    pub modifiers: BTreeMap<u32, MotionData>,
    /// What plays between two commands, by the key of the first and then by the second. As the
    /// first, command 0 is every command.
    pub links: BTreeMap<u32, BTreeMap<Command, MotionData>>,
}

/// One entry of a [`MotionTable`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MotionData {
    /// Played in order. Of a cycle's, only the last loops.
    pub anims: Vec<AnimData>,
    /// In metres a second, in the object's own frame.
    pub velocity: Vec3,
    /// In radians a second, likewise.
    pub omega: Vec3,
    /// For a cycle: 0x1 clears and refuses modifiers, and 0x2 allows it only from the stance's
    /// default.
    pub bitfield: u32,
}

/// A stretch of an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnimData {
    /// One that was never added is passed over, as retail passes over a missing file.
    pub anim_id: u32,
    /// Its first frame.
    pub low_frame: i32,
    /// Its last frame, or −1 for the animation's last.
    pub high_frame: i32,
    /// In frames a second. A negative rate plays it backwards.
    pub framerate: f32,
}

/// What the physics needs of one of the game's animations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnimationFrames {
    /// From 1 to 65,535.
    pub num_frames: u32,
    /// How each frame moves the object. Empty if none does.
    pub pos_frames: Vec<Frame>,
    /// For each frame, the pose of each part. If this is empty, the parts take the setup's pose.
    pub part_frames: Vec<Vec<Frame>>,
}

impl AnimData {
    /// All of an animation.
    pub fn whole(anim_id: u32, framerate: f32) -> Self {
        Self {
            anim_id,
            low_frame: 0,
            high_frame: -1,
            framerate,
        }
    }
}

impl AnimationFrames {
    pub(in crate::api) fn checked(&self) -> Result<AnimationFile, Error> {
        let count = self.num_frames;
        require((1..=MAX_FRAMES).contains(&count), || {
            format!("it has {count} frames, and must have from 1 to {MAX_FRAMES}")
        })?;
        for (list, length) in [
            ("pos_frames", self.pos_frames.len()),
            ("part_frames", self.part_frames.len()),
        ] {
            require(length == 0 || length == count as usize, || {
                format!("it has {count} frames, but {length} {list}")
            })?;
        }
        let mut frames = self.part_frames.iter().flatten().chain(&self.pos_frames);
        require_finite(frames.all(Frame::is_finite), "a frame")?;
        let convert = |frames: &Vec<Frame>| frames.iter().map(|&it| it.into()).collect();
        Ok(AnimationFile {
            num_frames: count as i32,
            pos_frames: convert(&self.pos_frames),
            part_frames: self.part_frames.iter().map(convert).collect(),
        })
    }
}

impl MotionData {
    fn check(&self, what: &str) -> Result<(), Error> {
        let count = self.anims.len();
        require(count <= MAX_ANIMS, || {
            format!("{what} has {count} animations, and may have {MAX_ANIMS}")
        })?;
        let rates_are_finite = self.anims.iter().all(|it| it.framerate.is_finite());
        require_finite(
            rates_are_finite && self.velocity.is_finite() && self.omega.is_finite(),
            what,
        )
    }

    fn build(&self, animations: &BTreeMap<u32, Arc<AnimationFile>>) -> motion::MotionData {
        let anim = |it: &AnimData| motion::AnimData {
            anim_id: it.anim_id,
            anim: animations.get(&it.anim_id).cloned(),
            low_frame: it.low_frame,
            high_frame: it.high_frame,
            framerate: F32(it.framerate),
        };
        motion::MotionData {
            anims: self.anims.iter().map(anim).collect(),
            velocity: self.velocity.into(),
            omega: self.omega.into(),
            bars_modifiers: self.bitfield & 0x1 != 0,
            only_from_default: self.bitfield & 0x2 != 0,
        }
    }
}

impl MotionTable {
    /// The key of a command in a stance, as the game's files have it.
    pub const fn key(style: Command, command: Command) -> u32 {
        motion::key(style, command)
    }

    pub(in crate::api) fn check(&self) -> Result<(), Error> {
        for (kind, entries) in [("cycle", &self.cycles), ("modifier", &self.modifiers)] {
            for (key, data) in entries {
                data.check(&format!("{kind} {key:#010X}"))?;
            }
        }
        for (key, links) in &self.links {
            for (to, data) in links {
                data.check(&format!("the link from {key:#010X} to {:#010X}", to.0))?;
            }
        }
        Ok(())
    }

    pub(in crate::api) fn build(
        &self,
        id: u32,
        animations: &BTreeMap<u32, Arc<AnimationFile>>,
    ) -> motion::MotionTable {
        let entry = |(&key, data): (&u32, &MotionData)| (key, data.build(animations));
        let links = |(&key, links): (&u32, &BTreeMap<Command, MotionData>)| {
            let links = links.iter().map(|(to, data)| entry((&to.0, data)));
            (key, links.collect())
        };
        let defaults = self.style_defaults.iter();
        motion::MotionTable {
            id,
            default_style: self.default_style,
            style_defaults: defaults.map(|(style, &rest)| (style.0, rest)).collect(),
            cycles: self.cycles.iter().map(entry).collect(),
            modifiers: self.modifiers.iter().map(entry).collect(),
            links: self.links.iter().map(links).collect(),
        }
    }
}
