//! Motion tables in the terms of `asheron-physics`.

use std::collections::BTreeMap;

use asheron_physics::geometry::{self, GeometryBuilder};
use asheron_physics::{Command, Error};

use super::convert::frame;
use super::{Record, StageError};
use crate::{AnimData, AnimationFrames, Hex, MotionData, MotionTable, Pose};

fn entry(data: &MotionData) -> geometry::MotionData {
    let anim = |it: &AnimData| geometry::AnimData {
        anim_id: it.anim_id.0,
        low_frame: it.low_frame,
        high_frame: it.high_frame,
        framerate: it.framerate,
    };
    geometry::MotionData {
        anims: data.anims.iter().map(anim).collect(),
        velocity: data.velocity.into(),
        omega: data.omega.into(),
        bitfield: data.bitfield,
    }
}

fn entries<K: Ord>(
    given: &BTreeMap<Hex, MotionData>,
    key: fn(u32) -> K,
) -> BTreeMap<K, geometry::MotionData> {
    let pairs = given.iter();
    pairs.map(|(at, data)| (key(at.0), entry(data))).collect()
}

fn animation(given: &AnimationFrames) -> geometry::AnimationFrames {
    let frames = |poses: &Vec<Pose>| poses.iter().copied().map(frame).collect();
    geometry::AnimationFrames {
        num_frames: given.num_frames,
        pos_frames: given.pos_frames.as_ref().map(frames).unwrap_or_default(),
        part_frames: given.part_frames.iter().flatten().map(frames).collect(),
    }
}

fn add_table(builder: &mut GeometryBuilder, given: &MotionTable) -> Result<(), Error> {
    let (defaults, links) = (given.style_defaults.iter(), given.links.iter());
    let table = geometry::MotionTable {
        default_style: Command(given.default_style.0),
        style_defaults: (defaults.map(|(style, rest)| (Command(style.0), Command(rest.0))))
            .collect(),
        cycles: entries(&given.cycles, |key| key),
        modifiers: entries(&given.modifiers, |key| key),
        links: (links.map(|(from, to)| (from.0, entries(to, Command)))).collect(),
    };
    builder.add_motion_table(given.id.0, &table)?;
    for (id, frames) in &given.animations {
        let added = builder.add_animation(id.0, &animation(frames));
        added.map_err(|cause| Error::Invalid(format!("animation {id}: {cause}")))?;
    }
    Ok(())
}

pub fn add(builder: &mut GeometryBuilder, tables: &[MotionTable]) -> Result<(), StageError> {
    for (index, table) in tables.iter().enumerate() {
        add_table(builder, table).map_err(StageError::at(Record::MotionTable(index), table.id))?;
    }
    Ok(())
}
