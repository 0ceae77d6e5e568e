//! Walks, runs and jumps by keys, and draws at 144 frames a second what moves at 30.

use std::error::Error;

use asheron_physics::geometry::{
    AnimData, AnimationFrames, Geometry, Landblock, MotionData, MotionTable, Setup,
};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Character, Command, Handle, Limit, Object, Position, World};

const LANDBLOCK: CellId = CellId(0xA9B4_0000);
const HUMAN: u32 = 0x0200_0001;
const TABLE: u32 = 0x0900_0001;
pub const STRIDE: u32 = 0x0300_0001;

/// A game reads its tables and animations from its data files. This one is invented.
pub fn table() -> MotionTable {
    let moving = |velocity, omega, bitfield| MotionData {
        anims: vec![AnimData::whole(STRIDE, 30.0)],
        velocity,
        omega,
        bitfield,
    };
    let key = |command| MotionTable::key(Command::NON_COMBAT, command);
    let cycles = [
        (Command::READY, Vec3::ZERO),
        (Command::FALLING, Vec3::ZERO),
        (Command::WALK_FORWARD, Vec3::Y * 3.12),
        (Command::RUN_FORWARD, Vec3::Y * 4.0),
    ];
    let cycles = cycles.map(|(command, velocity)| (key(command), moving(velocity, Vec3::ZERO, 0)));
    let turn = moving(Vec3::ZERO, Vec3::Z * -1.5, 0);
    MotionTable {
        default_style: Command::NON_COMBAT,
        style_defaults: [(Command::NON_COMBAT, Command::READY)].into(),
        cycles: cycles.into(),
        modifiers: [(key(Command::TURN_RIGHT), turn)].into(),
        links: [].into(),
    }
}

pub fn stride() -> AnimationFrames {
    AnimationFrames {
        num_frames: 30,
        ..AnimationFrames::default()
    }
}

/// The game's loop, for a second. Gives how far the player was seen to go, and how high.
fn play(world: &mut World, player: Handle) -> Result<(f32, f32), Limit> {
    let mut drawn = Vec::new();
    for _ in 0..144 {
        world.set_time(world.time() + 1.0 / 144.0);
        world.use_time(&mut ())?;
        let player = world.object(player).expect("it was not removed");
        drawn.push(player.position_at(world.time()).origin);
    }
    let highest = drawn.iter().map(|it| it.z).fold(f32::MIN, f32::max);
    Ok((drawn[143].y - drawn[0].y, highest))
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let mut geometry = Geometry::builder();
    geometry.add_landblock(LANDBLOCK, &Landblock::level(0.0))?;
    geometry.add_setup(HUMAN, &Setup::human())?;
    geometry.add_animation(STRIDE, &stride())?;
    geometry.add_motion_table(TABLE, &table())?;
    let mut world = World::new(&geometry.build());

    let start = Position::outdoors(LANDBLOCK, Vec3::new(12.0, 12.0, 0.0)).ok_or("off the map")?;
    let object = Object::creature(0x5000_0001, HUMAN, start, Character::new(200, 200));
    let player = world.enter_world(&object.with_motion_table(TABLE))?;
    world.set_player(Some(player));
    let gone = "the player was removed";

    (world.object_mut(player).ok_or(gone)?).press(Command::WALK_FORWARD)?;
    let (walked, _) = play(&mut world, player)?;

    world.object_mut(player).ok_or(gone)?.hold_run(true)?;
    let (ran, _) = play(&mut world, player)?;

    world.object_mut(player).ok_or(gone)?.jump(0.5)?;
    let (_, height) = play(&mut world, player)?;

    // It lands, skids for a while, and runs on by itself.
    play(&mut world, player)?;
    play(&mut world, player)?;
    let (ran_on, _) = play(&mut world, player)?;
    println!("walked {walked:.1} m, ran {ran:.1} m, jumped {height:.1} m, ran on {ran_on:.1} m");
    assert!((2.8..3.2).contains(&walked) && (9.0..9.8).contains(&ran));
    assert!((1.4..1.6).contains(&height) && (9.0..9.8).contains(&ran_on));

    (world.object_mut(player).ok_or(gone)?).release(Command::WALK_FORWARD)?;
    play(&mut world, player)?;
    assert_eq!(play(&mut world, player)?.0, 0.0);
    Ok(())
}
