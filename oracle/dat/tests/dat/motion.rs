//! Motion tables and animations, against the same in JSON.

use std::collections::BTreeMap;

use asheron_physics::geometry::MotionData;
use asheron_physics::loading::GameFiles;
use asheron_scenario::{Hex, MotionTable, Pose, to_physics};
use asheron_testkit::bundled;

use crate::scenery;

fn assert_same(read: Vec<(u32, &MotionData)>, given: &BTreeMap<Hex, asheron_scenario::MotionData>) {
    assert_eq!(read.len(), given.len());
    for (key, read) in read {
        let given = &given[&Hex(key)];
        assert_eq!(
            (read.bitfield, read.velocity, read.omega),
            (given.bitfield, given.velocity.into(), given.omega.into())
        );
        let read = read
            .anims
            .iter()
            .map(|it| (it.anim_id, it.low_frame, it.high_frame, it.framerate));
        let given = given
            .anims
            .iter()
            .map(|it| (it.anim_id.0, it.low_frame, it.high_frame, it.framerate));
        assert!(read.eq(given), "{key:#X}");
    }
}

#[test]
fn the_players_table_and_its_animations_come_back_equal() {
    let given: MotionTable = serde_json::from_str(&bundled("motion/tables/human.json")).unwrap();
    let mut dat = scenery();
    assert_eq!(
        dat.setup(0x0200_0001)
            .unwrap()
            .unwrap()
            .default_motion_table,
        given.id.0
    );
    let read = dat.motion_table(given.id.0).unwrap().unwrap();
    assert_eq!(read.default_style.0, given.default_style.0);
    let defaults = read
        .style_defaults
        .iter()
        .map(|(style, rest)| (Hex(style.0), Hex(rest.0)));
    assert!(defaults.eq(given.style_defaults));
    for (read, given) in [
        (&read.cycles, &given.cycles),
        (&read.modifiers, &given.modifiers),
    ] {
        assert_same(read.iter().map(|(&key, data)| (key, data)).collect(), given);
    }
    assert_eq!(read.links.len(), given.links.len());
    for (&from, links) in &read.links {
        let links = links.iter().map(|(to, data)| (to.0, data));
        assert_same(links.collect(), &given.links[&Hex(from)]);
    }

    assert_eq!(given.animations.len(), 68);
    let frames = |poses: Vec<Pose>| poses.into_iter().map(to_physics::frame).collect::<Vec<_>>();
    for (id, given) in given.animations {
        let read = dat.animation(id.0).unwrap().unwrap();
        assert_eq!(read.num_frames, given.num_frames);
        assert_eq!(
            read.pos_frames,
            frames(given.pos_frames.unwrap_or_default())
        );
        assert_eq!(read.part_frames.len(), read.num_frames as usize);
    }
}

#[test]
fn every_kind_of_hook_is_stepped_over() {
    let read = scenery().animation(0x0300_0001).unwrap().unwrap();
    assert_eq!(read.part_frames.len(), read.num_frames as usize);
    let mut rotations = read.part_frames.iter().flatten().map(|it| it.rotation);
    assert!(rotations.all(|it| it.is_normalized()));
}
