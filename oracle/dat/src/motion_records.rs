//! Motion tables and animations.

use std::collections::BTreeMap;

use asheron_physics::geometry::{AnimData, AnimationFrames, MotionData, MotionTable};
use asheron_physics::glam::Vec3;
use asheron_physics::{Command, Frame};
use asheron_scenario::Hex;

use crate::bytes::Bytes;
use crate::error::Result;

const HAS_POS_FRAMES: u32 = 0x1;
const HAS_VELOCITY: u8 = 0x1;
const HAS_OMEGA: u8 = 0x2;

/// An animation hook: a sound, a particle or the like, whose length follows from its type.
fn skip_hook(bytes: &mut Bytes<'_>) -> Result<()> {
    const REPLACE_OBJECT: u32 = 5;
    let (kind, _direction) = (bytes.u32()?, bytes.u32()?);
    let words = match kind {
        0 | 4 | 17 => 0,
        1 | 2 | 6 | 14..=16 | 18 | 25 => 1,
        12 | 19 | 23 => 2,
        8 | 10 | 20 | 22 | 24 => 3,
        7 | 9 | 11 | 21 => 4,
        3 => 7,
        13 | 26 => 10,
        // A part's index, an id whose top bit says that it has four bytes and not two, and padding.
        REPLACE_OBJECT => u32::from(bytes.array::<4>()?[2] >> 7),
        _ => return Err(format!("an animation hook has the type {kind}")),
    };
    bytes.skip_each(words, 4)
}

/// One frame of an animation, or one placement of a setup.
pub fn part_frames(bytes: &mut Bytes<'_>, parts: u32) -> Result<Vec<Frame>> {
    let frames = bytes.list(parts, Bytes::frame)?;
    bytes.counted(skip_hook)?;
    Ok(frames)
}

pub fn animation(bytes: &mut Bytes<'_>, _: Hex) -> Result<AnimationFrames> {
    let [flags, parts, num_frames] = bytes.words()?;
    let moves = if flags & HAS_POS_FRAMES != 0 {
        num_frames
    } else {
        0
    };
    let pos_frames = bytes.list(moves, Bytes::frame)?;
    let mut poses = bytes.list(num_frames, |bytes| part_frames(bytes, parts))?;
    poses.retain(|pose| !pose.is_empty());
    Ok(AnimationFrames {
        num_frames,
        pos_frames,
        part_frames: poses,
    })
}

fn motion_data(bytes: &mut Bytes<'_>) -> Result<MotionData> {
    let [count, bitfield, flags, _padding] = bytes.array()?;
    let anims = bytes.list(count, |bytes| {
        let [anim_id, low, high] = bytes.words()?;
        Ok(AnimData {
            anim_id,
            low_frame: low.cast_signed(),
            high_frame: high.cast_signed(),
            framerate: bytes.f32()?,
        })
    })?;
    let mut vector = |flag| match flags & flag {
        0 => Ok(Vec3::ZERO),
        _ => bytes.floats().map(Vec3::from_array),
    };
    Ok(MotionData {
        anims,
        velocity: vector(HAS_VELOCITY)?,
        omega: vector(HAS_OMEGA)?,
        bitfield: bitfield.into(),
    })
}

fn map<K: Ord, V>(
    bytes: &mut Bytes<'_>,
    key: fn(u32) -> K,
    value: impl Fn(&mut Bytes<'_>) -> Result<V>,
) -> Result<BTreeMap<K, V>> {
    let entries = bytes.counted(|bytes| Ok((key(bytes.u32()?), value(bytes)?)))?;
    Ok(entries.into_iter().collect())
}

pub fn motion_table(bytes: &mut Bytes<'_>, _: Hex) -> Result<MotionTable> {
    Ok(MotionTable {
        default_style: Command(bytes.u32()?),
        style_defaults: map(bytes, Command, |bytes| bytes.u32().map(Command))?,
        cycles: map(bytes, u32::from, motion_data)?,
        modifiers: map(bytes, u32::from, motion_data)?,
        links: map(bytes, u32::from, |bytes| map(bytes, Command, motion_data))?,
    })
}
