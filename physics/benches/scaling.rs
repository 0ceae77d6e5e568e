//! A mover's cost against the size of the world and the number of movers, and a snapshot's cost.

use std::hint::black_box;
use std::time::{Duration, Instant};

use asheron_physics::geometry::{Geometry, Landblock, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Command, Handle, Movement, Object, Position, RootMotion, World};

#[path = "../examples/keys.rs"]
#[expect(dead_code, reason = "only its motion table is wanted")]
mod example;

const HUMAN: u32 = 0x0200_0001;
const TABLE: u32 = 0x0900_0001;
const TICK: f64 = 0.04;
/// Landblocks and movers.
const SIZES: [(u32, u32); 3] = [(1, 10), (100, 10), (100, 1000)];
const ROUNDS: usize = 30;
const MOVER_TICKS: u32 = 20_000;
/// Movers start in pairs, one pair to a land cell, and circle through each other.
const PAIR_GAP: f32 = 1.5;

/// Both walk at 3.12 m/s and turn right at 1.5 radians a second.
#[derive(Clone, Copy, PartialEq)]
enum Drive {
    RootMotion,
    /// With a motion table.
    Keys,
}

fn landblock(index: u32) -> u32 {
    (0x40 + index / 10) << 24 | (0x40 + index % 10) << 16
}

fn crowded_world(landblocks: u32, movers: u32, drive: Drive) -> (World, Handle) {
    let mut geometry = Geometry::builder();
    geometry
        .add_setup(HUMAN, &Setup::human())
        .expect("it is valid");
    geometry
        .add_animation(example::STRIDE, &example::stride())
        .expect("it is valid");
    geometry
        .add_motion_table(TABLE, &example::table())
        .expect("it is valid");
    for index in 0..landblocks {
        geometry
            .add_landblock(CellId(landblock(index)), &Landblock::level(10.0))
            .expect("it is valid");
    }
    let mut world = World::new(&geometry.build());
    let handles = (0..movers).map(|mover| {
        let (block, cell) = (mover / 2 / 64, mover / 2 % 64);
        let x = (cell / 8 * 24 + 10) as f32 + (mover % 2) as f32 * PAIR_GAP;
        let origin = Vec3::new(x, (cell % 8 * 24 + 12) as f32, 10.0);
        let position = Position::new(CellId(landblock(block) + cell + 1), origin);
        let mut object = Object::new(0x8000_0000 + mover, HUMAN, position);
        object.movement = Some(Movement::Interpreted);
        object.motion_table = (drive == Drive::Keys).then_some(TABLE);
        let handle = world.enter_world(&object).expect("there is room");
        if drive == Drive::Keys {
            let mut mover = world.object_mut(handle).expect("it has entered");
            for key in [Command::WALK_FORWARD, Command::TURN_RIGHT] {
                mover.press(key).expect("the table has it");
            }
        }
        handle
    });
    let last = handles.last().expect("there are movers");
    (world, last)
}

fn time_of(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The time of one mover's frame.
fn round(world: &mut World, movers: u32) -> Duration {
    let mut circle = |_: Handle, root: &mut RootMotion| root.apply(Vec3::Y * 3.12, Vec3::Z * -1.5);
    let places = |world: &World| Vec::from_iter(world.objects().map(|it| it.position().origin));
    let before = places(world);
    let time = time_of(|| {
        for _ in 0..MOVER_TICKS / movers {
            world.set_time(world.time() + TICK);
            assert_eq!(world.use_time(&mut circle), Ok(true));
        }
    });
    let all_moved = places(world)
        .iter()
        .zip(&before)
        .all(|(new, old)| new != old);
    assert!(all_moved, "a mover that stands still costs less");
    time / MOVER_TICKS
}

fn main() {
    // The worlds take turns, so that a slow spell of the machine falls on all alike.
    let mut worlds = SIZES.map(|(landblocks, movers)| {
        [Drive::RootMotion, Drive::Keys].map(|drive| {
            let (world, _) = crowded_world(landblocks, movers, drive);
            (world, movers, Duration::MAX)
        })
    });
    for _ in 0..ROUNDS {
        for (world, movers, best) in worlds.as_flattened_mut() {
            *best = round(world, *movers).min(*best);
        }
    }
    for ((landblocks, movers), pair) in SIZES.into_iter().zip(worlds) {
        let [root_motion, keys] = pair.map(|(_, _, best)| best.as_nanos());
        println!(
            "{landblocks:>3} landblocks, {movers:>4} movers: a mover's frame takes \
             {root_motion} ns by root motion, {keys} ns by keys"
        );
    }

    let (mut world, mover) = crowded_world(100, 1000, Drive::RootMotion);
    let scope = world.snapshot_scope(&[mover]);
    let rounds = (0..ROUNDS).map(|_| {
        time_of(|| {
            for _ in 0..MOVER_TICKS {
                let snapshot = black_box(world.snapshot_of(&scope).expect("it is there"));
                assert!(world.restore(&snapshot));
            }
        })
    });
    let best = rounds.min().expect("there are rounds");
    println!(
        "saving and restoring a mover among 1000: {} ns",
        (best / MOVER_TICKS).as_nanos()
    );
}
