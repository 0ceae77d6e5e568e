//! A mover's cost against the size of the world and the number of movers, and a snapshot's cost.

use std::hint::black_box;
use std::time::{Duration, Instant};

use asheron_physics::geometry::{Geometry, Landblock, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Handle, Movement, Object, Position, RootMotion, World};

const HUMAN: u32 = 0x0200_0001;
const TICK: f64 = 0.04;
const MOVER_TICKS: u32 = 100_000;
/// Movers start in pairs, one pair to a land cell, and circle through each other.
const PAIR_GAP: f32 = 1.5;

fn landblock(index: u32) -> u32 {
    (0x40 + index / 10) << 24 | (0x40 + index % 10) << 16
}

fn crowded_world(landblocks: u32, movers: u32) -> (World, Handle) {
    let mut geometry = Geometry::builder();
    geometry
        .add_setup(HUMAN, &Setup::human())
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
        world.enter_world(&object).expect("there is room")
    });
    let last = handles.last().expect("there are movers");
    (world, last)
}

fn best_of_five(mut work: impl FnMut()) -> Duration {
    let rounds = (0..5).map(|_| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    rounds.min().expect("there are rounds")
}

fn main() {
    let mut circle = |_: Handle, root: &mut RootMotion| root.apply(Vec3::Y * 3.12, Vec3::Z * 2.0);
    for (landblocks, movers) in [(1, 10), (100, 10), (100, 1000)] {
        let (mut world, _) = crowded_world(landblocks, movers);
        let time = best_of_five(|| {
            for _ in 0..MOVER_TICKS / movers {
                world.set_time(world.time() + TICK);
                assert_eq!(world.use_time(&mut circle), Ok(true));
            }
        });
        println!(
            "{landblocks:>3} landblocks, {movers:>4} movers: {} ns a mover a frame",
            (time / MOVER_TICKS).as_nanos()
        );
    }

    let (mut world, mover) = crowded_world(100, 1000);
    let scope = world.snapshot_scope(&[mover]);
    let time = best_of_five(|| {
        for _ in 0..MOVER_TICKS {
            let snapshot = black_box(world.snapshot_of(&scope).expect("it is there"));
            assert!(world.restore(&snapshot));
        }
    });
    println!(
        "saving and restoring a mover among 1000: {} ns",
        (time / MOVER_TICKS).as_nanos()
    );
}
