//! Motion tables on which retail would crash or hang.

use asheron_physics::geometry::{AnimData, AnimationFrames, Geometry, MotionData, MotionTable};
use asheron_physics::glam::Vec3;
use asheron_physics::{Command, Error, Frame, Limit, Motion, MotionError, ServerMotion};
use fastrand::Rng;

use crate::keys::{STRIDE, stride, table};
use crate::motion_tables::{TABLE, key, player_with, still, world_with};
use crate::support::*;

const TURN: Command = Command::TURN_RIGHT;
const SIDESTEP: Command = Command::SIDESTEP_RIGHT;

fn with_bits(bitfield: u32) -> MotionData {
    MotionData {
        bitfield,
        ..still()
    }
}

/// What the last of some commands gives, when the others have passed no limit.
fn last_of(table: &MotionTable, commands: &[Command]) -> Result<(), MotionError> {
    let (mut world, handle) = player_with(table);
    let mut player = world.object_mut(handle).unwrap();
    let (&last, others) = commands.split_last().unwrap();
    for &command in others {
        player.do_motion(command.into()).unwrap();
    }
    player.do_motion(last.into())
}

#[test]
fn cycles_that_replace_each_other_for_ever_are_refused() {
    let mut table = table();
    table
        .cycles
        .extend([TURN, SIDESTEP].map(|it| (key(it), still())));
    let refusal = last_of(&table, &[TURN, SIDESTEP]).unwrap_err();
    assert_eq!(refusal, MotionError::Limit(Limit::Modifiers));
    assert!(refusal.to_string().contains("without bit 0x2"));
}

/// The table has a turn for one stance only, and the stance changes under a turn and a sidestep.
/// Only the sidestep is applied again, and so nothing finds that the turn has no entry.
#[test]
fn a_modifier_that_cannot_be_stopped_is_refused() {
    let mut table = table();
    table.style_defaults.insert(STYLES[1], Command::READY);
    table
        .cycles
        .insert(MotionTable::key(STYLES[1], Command::READY), still());
    table
        .modifiers
        .insert(MotionTable::key(Command::NONE, SIDESTEP), still());
    let (mut world, handle) = player_with(&table);
    let mut player = world.object_mut(handle).unwrap();
    for command in [TURN, SIDESTEP, STYLES[1]] {
        player.do_motion(command.into()).unwrap();
    }
    let refusal = Err(MotionError::Limit(Limit::Modifiers));
    assert_eq!(player.stop_completely(), refusal);
}

/// Back at rest, the sidestep can be the cycle, and clears the turn that was to be applied next.
#[test]
fn a_modifier_that_clears_the_others_is_refused() {
    let mut table = table();
    table.cycles.insert(key(SIDESTEP), with_bits(3));
    table.modifiers.insert(key(SIDESTEP), still());
    let commands = [Command::WALK_FORWARD, TURN, SIDESTEP, Command::READY];
    let refusal = Err(MotionError::Limit(Limit::LostModifier));
    assert_eq!(last_of(&table, &commands), refusal);
}

#[test]
fn cutting_an_empty_cycle_short_is_refused() {
    let mut table = table();
    table
        .cycles
        .insert(key(Command::SITTING), MotionData::default());
    let refusal = Err(MotionError::Limit(Limit::EmptyCycle));
    assert_eq!(last_of(&table, &[Command::SITTING, Command::DEAD]), refusal);

    table
        .cycles
        .insert(key(Command::READY), MotionData::default());
    let object = monster(1, at(12.0, 12.0)).with_motion_table(TABLE);
    let entered = world_with(&table).enter_world(&object);
    assert_eq!(entered, Err(Error::Limit(Limit::EmptyCycle)));
}

/// The second sit drops the links that lead to it, of which none was ever there.
#[test]
fn dropping_links_whose_animations_are_missing_is_refused() {
    let missing = MotionData {
        anims: vec![AnimData::whole(77, 30.0); 2],
        ..MotionData::default()
    };
    let mut table = table();
    let (sit, crouch) = (Command::SITTING, Command::CROUCH);
    table
        .cycles
        .extend([sit, crouch].map(|it| (key(it), missing.clone())));
    let refusal = Err(MotionError::Limit(Limit::LostAnimation));
    assert_eq!(last_of(&table, &[sit, crouch, sit]), refusal);
}

#[test]
fn a_tick_of_too_many_frames_is_refused() {
    let (mut world, handle) = player_with(&table());
    let motion = Motion {
        command: Command::READY,
        speed: 1e30,
    };
    world.object_mut(handle).unwrap().do_motion(motion).unwrap();
    world.set_time(TICK);
    assert_eq!(world.use_time(&mut ()), Err(Limit::AnimationFrames));
}

#[test]
fn records_that_cannot_be_right_are_refused_as_they_are_added() {
    let cause = |outcome: Result<(), Error>| outcome.unwrap_err().to_string();
    let animation = |num_frames, pos_frames| {
        let given = AnimationFrames {
            num_frames,
            pos_frames,
            ..stride()
        };
        cause(Geometry::builder().add_animation(STRIDE, &given))
    };
    assert!(animation(0, vec![]).starts_with("it has 0 frames"));
    assert!(animation(u32::MAX, vec![]).ends_with("from 1 to 65535"));
    assert!(animation(2, vec![Frame::default()]).ends_with("but 1 pos_frames"));
    assert!(animation(1, vec![Frame::at(Vec3::NAN)]).ends_with("not finite"));

    let with_cycle = |anims| {
        let mut table = table();
        table.cycles.insert(3, MotionData { anims, ..still() });
        cause(Geometry::builder().add_motion_table(TABLE, &table))
    };
    let too_many = with_cycle(vec![AnimData::whole(STRIDE, 30.0); 256]);
    assert_eq!(
        too_many,
        "cycle 0x00000003 has 256 animations, and may have 255"
    );
    assert!(with_cycle(vec![AnimData::whole(STRIDE, f32::INFINITY)]).ends_with("not finite"));
    assert!(cause(Geometry::builder().add_motion_table(0, &table())).contains("id is 0"));
}

const STYLES: [Command; 2] = [Command::NON_COMBAT, Command(0x8000_003C)];
const COMMANDS: [Command; 10] = [
    STYLES[0],
    STYLES[1],
    Command::READY,
    Command::WALK_FORWARD,
    Command::FALLING,
    Command::DEAD,
    TURN,
    SIDESTEP,
    Command(0x1000_0051),
    Command(u32::MAX),
];

fn wild(rng: &mut Rng) -> f32 {
    let odd = [0.0, -0.0, 1e-5, -3.0, 900.0, f32::MAX];
    [1.0, rng.choice(odd).unwrap()][rng.usize(..2)]
}

fn wild_table(rng: &mut Rng) -> MotionTable {
    let entry = |rng: &mut Rng| {
        let anim = |rng: &mut Rng| AnimData {
            anim_id: STRIDE + rng.u32(..5) / 4,
            low_frame: rng.i32(-2..40),
            high_frame: rng.i32(-2..40),
            framerate: wild(rng),
        };
        MotionData {
            anims: (0..rng.usize(..8).div_ceil(3)).map(|_| anim(rng)).collect(),
            velocity: Vec3::Y * wild(rng),
            omega: Vec3::Z * wild(rng),
            bitfield: rng.u32(..4),
        }
    };
    let mut table = table();
    table
        .style_defaults
        .insert(STYLES[1], rng.choice(COMMANDS).unwrap());
    for _ in 0..20 {
        let mut key =
            || MotionTable::key(rng.choice(STYLES).unwrap(), rng.choice(COMMANDS).unwrap());
        let [cycle, modifier, from] = [key(), key(), key()];
        table.cycles.insert(cycle, entry(rng));
        table.modifiers.insert(modifier, entry(rng));
        let to = rng.choice(COMMANDS).unwrap();
        table.links.entry(from).or_default().insert(to, entry(rng));
    }
    table
}

#[test]
fn no_table_and_no_command_causes_a_panic_or_a_hang() {
    let mut limits = Vec::new();
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut world = world_with(&wild_table(rng));
        let object = monster(1, at(12.0, 12.0)).with_motion_table(TABLE);
        let Ok(handle) = world.enter_world(&object) else {
            continue;
        };
        for _ in 0..40 {
            let command = rng.choice(COMMANDS).unwrap();
            let speed = [wild(rng), f32::NAN][rng.usize(..20) / 19];
            let mut message = ServerMotion::default();
            message.forward = Motion { command, speed };
            let mut object = world.object_mut(handle).unwrap();
            let outcome = match rng.u8(..9) {
                0..3 => object.do_motion(message.forward),
                3 => object.stop_motion(command),
                4 => object.press(command),
                5 => object.release(command),
                6 => object.stop_completely(),
                7 => object.play_server_motion(&message),
                _ => object
                    .jump(speed)
                    .map_or(Ok(()), |_| object.hold_run(rng.bool())),
            };
            drop(object);
            world.set_time(world.time() + TICK);
            limits.extend(world.use_time(&mut ()).err().map(MotionError::Limit));
            limits.extend(outcome.err());
        }
    }
    for limit in [
        Limit::Modifiers,
        Limit::LostModifier,
        Limit::EmptyCycle,
        Limit::AnimationFrames,
    ] {
        assert!(limits.contains(&MotionError::Limit(limit)), "{limit:?}");
    }
}
