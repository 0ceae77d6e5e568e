//! Walks the player up a staircase that is one object of eight parts.

use asheron_physics::geometry::{Geometry, Landblock, Mesh, Part, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Error, Frame, Object, Position, RootMotion, WeenieFlags, World};

const LANDBLOCK: CellId = CellId(0xA9B4_0000);
const GROUND: f32 = 20.0;
const HUMAN: u32 = 0x0200_0001;
const STAIRCASE: u32 = 0x0200_0002;
const STAIR: u32 = 0x0100_0001;

const STAIRS: u8 = 8;
const RISE: f32 = 0.3;
const TREAD: f32 = 0.6;
const WALKING_SPEED: f32 = 3.12;

fn geometry() -> Result<Geometry, Error> {
    let slab = Mesh::cuboid(Vec3::new(-1.5, 0.0, 0.0), Vec3::new(1.5, 6.0, RISE));
    let stair = |index| {
        let corner = Vec3::new(0.0, TREAD, RISE) * f32::from(index);
        Part::new(STAIR, Frame::at(corner))
    };
    let mut geometry = Geometry::builder();
    geometry.add_landblock(LANDBLOCK, &Landblock::level(GROUND))?;
    geometry.add_gfxobj(STAIR, &slab.into())?;
    geometry.add_setup(
        STAIRCASE,
        &Setup::of_parts((0..STAIRS).map(stair).collect()),
    )?;
    geometry.add_setup(HUMAN, &Setup::human())?;
    Ok(geometry.build())
}

fn on_the_ground(x: f32, y: f32) -> Position {
    Position::outdoors(LANDBLOCK, Vec3::new(x, y, GROUND)).expect("the spot is on the map")
}

pub fn main() -> Result<(), Error> {
    let mut world = World::new(&geometry()?);
    world.add_object(&Object::scenery(STAIRCASE, on_the_ground(12.0, 14.0)))?;
    let weenie = WeenieFlags::PLAYER | WeenieFlags::CREATURE;
    let start = on_the_ground(12.0, 12.0);
    let player = world.enter_world(&Object::creature(0x5000_0001, HUMAN, start, weenie))?;
    world.set_player(Some(player));

    // Walking is the animation's doing: it never passes through the velocity.
    let mut walk = |_, root: &mut RootMotion| root.apply(Vec3::Y * WALKING_SPEED, Vec3::ZERO);
    for frame in 1..=75 {
        world.set_time(f64::from(frame) * 0.04);
        world.use_time(&mut walk)?;
        let player = world.object(player).expect("it was not removed");
        assert!(player.is_on_ground(), "a stair is a step, never a hop");
    }

    let end = world.object(player).expect("it was not removed").position();
    let climbed = end.origin.z - GROUND;
    println!("climbed {climbed:.2} m in 3 s");
    assert!((climbed - RISE * f32::from(STAIRS)).abs() < 0.01);
    Ok(())
}
