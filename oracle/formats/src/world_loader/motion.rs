//! The game's motion tables, as a world file has them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use asheron_dat::Dat;
use asheron_physics::loading::GameFiles;
use asheron_physics::{self as physics, geometry};
use asheron_scenario::{AnimData, AnimationFrames, Hex, MotionData, MotionTable, Pose};

use super::game::pose;
use crate::error::{Error, Result};

fn entry(data: &geometry::MotionData) -> MotionData {
    let anim = |it: &geometry::AnimData| AnimData {
        anim_id: Hex(it.anim_id),
        low_frame: it.low_frame,
        high_frame: it.high_frame,
        framerate: it.framerate,
    };
    MotionData {
        bitfield: data.bitfield,
        velocity: data.velocity.into(),
        omega: data.omega.into(),
        anims: data.anims.iter().map(anim).collect(),
    }
}

fn entries<K: Copy>(
    read: &BTreeMap<K, geometry::MotionData>,
    key: fn(K) -> u32,
) -> BTreeMap<Hex, MotionData> {
    (read.iter().map(|(&at, data)| (Hex(key(at)), entry(data)))).collect()
}

fn animation(read: &geometry::AnimationFrames, with_parts: bool) -> AnimationFrames {
    let poses =
        |frames: &Vec<physics::Frame>| -> Vec<Pose> { frames.iter().copied().map(pose).collect() };
    let has_parts = with_parts && !read.part_frames.is_empty();
    AnimationFrames {
        num_frames: read.num_frames,
        pos_frames: (!read.pos_frames.is_empty()).then(|| poses(&read.pos_frames)),
        part_frames: has_parts.then(|| read.part_frames.iter().map(poses).collect()),
    }
}

/// With its animations. Their poses of parts are most of its size, and matter only if parts collide.
pub(super) fn table(dat: &Dat, id: Hex, with_parts: bool) -> Result<Option<MotionTable>> {
    let mut dat = dat.clone();
    let Some(read) = dat.motion_table(id.0).map_err(Error::new)? else {
        return Ok(None);
    };
    let mut table = MotionTable::default();
    (table.name, table.id) = (format!("game-{id}"), id);
    table.default_style = Hex(read.default_style.0);
    let defaults = read.style_defaults.iter();
    table.style_defaults = defaults
        .map(|(style, rest)| (Hex(style.0), Hex(rest.0)))
        .collect();
    table.cycles = entries(&read.cycles, |key| key);
    table.modifiers = entries(&read.modifiers, |key| key);
    let links = read.links.iter();
    table.links = links
        .map(|(&from, to)| (Hex(from), entries(to, |it| it.0)))
        .collect();
    let links = read.links.values().flat_map(BTreeMap::values);
    let all = links
        .chain(read.cycles.values())
        .chain(read.modifiers.values());
    for id in all.flat_map(|it| &it.anims).map(|it| it.anim_id) {
        if let Entry::Vacant(slot) = table.animations.entry(Hex(id))
            && let Some(frames) = dat.animation(id).map_err(Error::new)?
        {
            slot.insert(animation(&frames, with_parts));
        }
    }
    Ok(Some(table))
}
