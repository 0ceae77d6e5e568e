//! Objects that play a motion table in a world. The table's own logic is held to the `motion/1` cases.

use asheron_physics::geometry::{AnimData, AnimationFrames, MotionData, MotionTable};
use asheron_physics::glam::Vec3;
use asheron_physics::{
    Action, Character, Command, Error, Frame, Handle, JumpError, Keys, Motion, MotionError, Object,
    Report, ServerMotion, State, World,
};

use crate::keys::{STRIDE, stride, table};
use crate::support::*;

pub const TABLE: u32 = 9;
const WAVE: Command = Command(0x1300_0087);
const CAST: Command = Command(0x1000_006F);

pub fn key(command: Command) -> u32 {
    MotionTable::key(Command::NON_COMBAT, command)
}

/// A second of animation.
pub fn still() -> MotionData {
    MotionData {
        anims: vec![AnimData::whole(STRIDE, 30.0)],
        ..MotionData::default()
    }
}

pub fn world_with(table: &MotionTable) -> World {
    let mut builder = field_builder();
    builder.add_motion_table(TABLE, table).unwrap();
    builder.add_animation(STRIDE, &stride()).unwrap();
    World::new(&builder.build())
}

/// Its run rate is 61/31, and it faces north.
pub fn player_with(table: &MotionTable) -> (World, Handle) {
    let mut world = world_with(table);
    let object = Object::creature(1, HUMAN, at(12.0, 12.0), Character::new(110, 100));
    let player = world.enter_world(&object.with_motion_table(TABLE)).unwrap();
    world.set_player(Some(player));
    (world, player)
}

fn player() -> (World, Handle) {
    let mut table = table();
    table.cycles.insert(key(Command::SITTING), still());
    let actions = [(WAVE, still()), (CAST, still())];
    table.links.insert(key(Command::READY), actions.into());
    player_with(&table)
}

/// Northwards, over two seconds, to within a frame of animation.
#[track_caller]
fn assert_speed(world: &mut World, handle: Handle, expected: f32) {
    let start = origin(world, handle);
    run(world, 50);
    let speed = (origin(world, handle) - start).y / 2.0;
    assert!(
        (speed - expected).abs() < f32::max(0.07, expected / 110.0),
        "{speed} m/s"
    );
}

const RUN: f32 = 7.903;

/// Client 11.6096 sent these two figures in a packet, which WorldBuilder-ACME-Edition recorded.
#[test]
fn a_running_jump_leaves_the_ground_as_a_retail_packet_says() {
    let (mut world, handle) = player();
    world.object_mut(handle).unwrap().hold_run(true).unwrap();
    (world
        .object_mut(handle)
        .unwrap()
        .press(Command::WALK_FORWARD))
    .unwrap();
    run(&mut world, 10);
    let mut player = world.object_mut(handle).unwrap();
    player.charge_jump().unwrap();
    player.jump(0.001).unwrap();
    assert_eq!(
        player.get().state().velocity.as_dvec3().to_array(),
        [0.0, 7.903225898742676, 2.6191601753234863]
    );
}

/// A backstep is 0.65 of the walk's 3.12 m/s.
#[test]
fn the_newest_key_is_in_force_and_the_one_beneath_takes_over() {
    let (mut world, handle) = player();
    let (forward, back) = (Command::WALK_FORWARD, Command::WALK_BACKWARDS);
    for (key, is_down, speed) in [
        (forward, true, 3.12),
        (back, true, -2.028),
        (back, false, 3.12),
        (back, true, -2.028),
        // As a keyboard repeats a key.
        (back, true, -2.028),
        (forward, false, -2.028),
        (back, false, 0.0),
        (back, false, 0.0),
    ] {
        let mut player = world.object_mut(handle).unwrap();
        let outcome = if is_down {
            player.press(key)
        } else {
            player.release(key)
        };
        drop(player);
        assert_eq!(outcome, Ok(()));
        assert_speed(&mut world, handle, speed);
    }
}

#[test]
fn keys_pressed_in_the_air_play_on_landing() {
    let (mut world, handle) = player();
    let listener = Listener::to(&mut world);
    let mut player = world.object_mut(handle).unwrap();
    player.hold_run(true).unwrap();
    player.jump(0.2).unwrap();
    player.press(Command::WALK_FORWARD).unwrap();
    assert_eq!(player.do_motion(WAVE.into()), Err(MotionError::InTheAir));
    drop(player);
    run(&mut world, 5);
    assert_eq!(origin(&world, handle).y, 12.0);
    run(&mut world, 25);
    assert!(listener.take().contains(&(handle, Report::HitGround)));
    assert_speed(&mut world, handle, RUN);
}

#[test]
fn set_keys_plays_them_and_may_be_called_in_every_frame() {
    let mut keys = Keys::default();
    (keys.forward, keys.run) = (Command::WALK_FORWARD.into(), true);
    keys.turn = Command::TURN_LEFT.into();
    let ends = [1, 20].map(|calls| {
        let (mut world, handle) = player();
        for _ in 0..calls {
            world.object_mut(handle).unwrap().set_keys(keys).unwrap();
            run(&mut world, 20 / calls);
        }
        world.object(handle).unwrap().position()
    });
    assert_eq!(ends[0], ends[1]);
    // An arc of 1.8 radians, whose radius is 7.9 m/s over 2.25 rad/s.
    let expected = Vec3::new(12.0 - 4.31, 12.0 + 3.42, GROUND);
    assert!(ends[0].origin.distance(expected) < 0.35, "{:?}", ends[0]);
}

#[test]
fn a_new_weenie_changes_a_run_under_way() {
    let (mut world, handle) = player();
    let mut player = world.object_mut(handle).unwrap();
    player.press(Command::WALK_FORWARD).unwrap();
    player.hold_run(true).unwrap();
    player.set_weenie(Character::new(0, 0)).unwrap();
    drop(player);
    assert_speed(&mut world, handle, 4.0);
    (world.object_mut(handle).unwrap().stop_completely()).unwrap();
    assert_speed(&mut world, handle, 0.0);
}

#[test]
fn an_action_stops_the_keys_and_forbids_a_jump_until_it_has_played() {
    let (mut world, handle) = player();
    let mut player = world.object_mut(handle).unwrap();
    player.press(Command::WALK_FORWARD).unwrap();
    player.press(CAST).unwrap();
    assert_eq!(player.jump(1.0), Err(JumpError::WrongPosture));
    drop(player);
    run(&mut world, 24);
    assert!(world.object(handle).unwrap().has_motions_pending());
    run(&mut world, 2);
    assert!(!world.object(handle).unwrap().has_motions_pending());
    assert_speed(&mut world, handle, 0.0);
    assert!(world.object_mut(handle).unwrap().jump(1.0).is_ok());
}

#[test]
fn a_posture_outlasts_the_release_of_a_key() {
    let (mut world, handle) = player();
    let mut player = world.object_mut(handle).unwrap();
    for key in [
        Command::WALK_BACKWARDS,
        Command::WALK_FORWARD,
        Command::SITTING,
    ] {
        player.press(key).unwrap();
    }
    player.release(Command::WALK_FORWARD).unwrap();
    drop(player);
    assert_speed(&mut world, handle, 0.0);
}

#[test]
fn the_server_moves_a_monster_at_its_scale() {
    let mut world = world_with(&table());
    let mut object = monster(2, at(12.0, 12.0)).with_motion_table(TABLE);
    object.scale = 1.5;
    let handle = world.enter_world(&object).unwrap();
    let mut motion = ServerMotion::default();
    motion.forward = Motion {
        command: Command::RUN_FORWARD,
        speed: 2.0,
    };
    (world
        .object_mut(handle)
        .unwrap()
        .play_server_motion(&motion))
    .unwrap();
    assert_speed(&mut world, handle, 12.0);
    let stopped = world
        .object_mut(handle)
        .unwrap()
        .stop_motion(Command::RUN_FORWARD);
    assert_eq!(stopped, Ok(()));
    assert_speed(&mut world, handle, 0.0);
}

#[test]
fn a_held_key_takes_over_once_the_servers_action_has_played() {
    let (mut world, handle) = player();
    let mut motion = ServerMotion::default();
    motion.actions = vec![Action {
        motion: WAVE.into(),
        stamp: 1,
        autonomous: false,
    }];
    let mut player = world.object_mut(handle).unwrap();
    player.press(Command::WALK_FORWARD).unwrap();
    player.play_server_motion(&motion).unwrap();
    drop(player);
    run(&mut world, 24);
    assert_eq!(origin(&world, handle).y, 12.0);
    run(&mut world, 3);
    assert_speed(&mut world, handle, 3.12);
}

#[test]
fn a_snapshot_holds_the_keys_and_the_animation() {
    let (mut world, handle) = player();
    (world
        .object_mut(handle)
        .unwrap()
        .press(Command::WALK_FORWARD))
    .unwrap();
    run(&mut world, 7);
    let snapshot = world.snapshot(handle).unwrap();
    let mut go_on = || {
        assert!(world.restore(&snapshot));
        run(&mut world, 9);
        let played = world.object(handle).unwrap().animation();
        (world
            .object_mut(handle)
            .unwrap()
            .release(Command::WALK_FORWARD))
        .unwrap();
        (played, state(&world, handle))
    };
    let first = go_on();
    assert_eq!(
        first.0.map(|(id, frame)| (id, frame as u32)),
        Some((STRIDE, 19))
    );
    assert_eq!(go_on(), first);
}

/// The wall slides 6 m east in the door's 30 frames.
#[test]
fn a_door_blocks_where_its_animation_has_put_it() {
    let pose = |frame| vec![Frame::at(Vec3::X * 0.2 * frame as f32)];
    let slide = AnimationFrames {
        part_frames: (0..30).map(pose).collect(),
        ..stride()
    };
    let stretch = |low_frame, high_frame, framerate| MotionData {
        anims: vec![AnimData {
            anim_id: 7,
            low_frame,
            high_frame,
            framerate,
        }],
        ..MotionData::default()
    };
    let (shut, open) = (key(Command::OFF), key(Command::ON));
    let door = MotionTable {
        default_style: Command::NON_COMBAT,
        style_defaults: [(Command::NON_COMBAT, Command::OFF)].into(),
        cycles: [(shut, stretch(0, 0, 0.0)), (open, stretch(29, 29, 0.0))].into(),
        links: [(shut, [(Command::ON, stretch(0, -1, 30.0))].into())].into(),
        modifiers: [].into(),
    };
    let mut builder = field_builder();
    builder.add_animation(7, &slide).unwrap();
    builder.add_animation(STRIDE, &stride()).unwrap();
    builder.add_motion_table(TABLE, &table()).unwrap();
    builder.add_motion_table(8, &door).unwrap();
    let mut world = World::new(&builder.build());
    let mut door = Object::new(2, WALL, at(12.0, 14.0)).with_motion_table(8);
    door.state = Some(State::HAS_PHYSICS_BSP);
    let door = world.add_object(&door).unwrap();
    let walker = monster(1, at(12.0, 12.0)).with_motion_table(TABLE);
    let walker = world.enter_world(&walker).unwrap();
    (world
        .object_mut(walker)
        .unwrap()
        .press(Command::WALK_FORWARD))
    .unwrap();

    run(&mut world, 50);
    assert!((13.3..13.6).contains(&origin(&world, walker).y));
    (world
        .object_mut(door)
        .unwrap()
        .do_motion(Command::ON.into()))
    .unwrap();
    run(&mut world, 5);
    assert!(origin(&world, walker).y < 13.6);
    run(&mut world, 20);
    // Square on, the sliding normal cancels each step, so nothing is tested until a step back.
    let back = Command::WALK_BACKWARDS;
    world.object_mut(walker).unwrap().press(back).unwrap();
    run(&mut world, 3);
    world.object_mut(walker).unwrap().release(back).unwrap();
    run(&mut world, 30);
    assert!(origin(&world, walker).y > 16.0);
}

#[test]
fn position_at_replays_the_last_update_but_not_a_teleport() {
    let (mut world, handle) = player();
    let mut player = world.object_mut(handle).unwrap();
    player.press(Command::WALK_FORWARD).unwrap();
    player.press(Command::TURN_RIGHT).unwrap();
    drop(player);
    run(&mut world, 3);
    let before = world.object(handle).unwrap().position();
    run(&mut world, 1);
    let (now, player) = (world.time(), world.object(handle).unwrap());
    let after = player.position();
    assert!(before.origin.distance(after.origin) > 0.1);
    for (ticks, share) in [
        (-1.0, 0.0),
        (0.0, 0.0),
        (0.25, 0.25),
        (1.0, 1.0),
        (9.0, 1.0),
    ] {
        let drawn = player.position_at(now + ticks * TICK);
        assert_near(drawn.origin, before.origin.lerp(after.origin, share));
        let rotation = before.rotation.lerp(after.rotation, share);
        assert!(drawn.rotation.abs_diff_eq(rotation, 1e-5));
    }
    let mut player = world.object_mut(handle).unwrap();
    (player.set_position(at(50.0, 50.0), Default::default())).unwrap();
    assert_eq!(player.get().position_at(now), player.get().position());
}

#[test]
fn keys_need_a_motion_table_that_the_geometry_has() {
    let mut world = world_with(&table());
    let lost = monster(1, at(12.0, 12.0)).with_motion_table(5);
    assert_eq!(world.enter_world(&lost), Err(Error::MissingMotionTable(5)));
    let handle = world.enter_world(&monster(1, at(12.0, 12.0))).unwrap();
    let mut monster = world.object_mut(handle).unwrap();
    assert_eq!(
        monster.press(Command::WALK_FORWARD),
        Err(MotionError::NoTable)
    );
    assert_eq!(
        monster.set_motion_table(5),
        Err(Error::MissingMotionTable(5))
    );
    monster.set_motion_table(TABLE).unwrap();
    assert_eq!(
        monster.press(Command::SITTING),
        Err(MotionError::NotInTable)
    );
    monster.press(Command::WALK_FORWARD).unwrap();
    drop(monster);
    assert_speed(&mut world, handle, 3.12);
}
