//! Takes the server's word on where another player is: a glide, a stale update and a teleport.

use asheron_physics::geometry::{Geometry, Landblock, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Error, Handle, Object, Position, ServerUpdate, WeenieFlags, World};

const LANDBLOCK: CellId = CellId(0xA9B4_0000);
const GROUND: f32 = 20.0;
const HUMAN: u32 = 0x0200_0001;

fn on_the_ground(x: f32, y: f32) -> Position {
    Position::outdoors(LANDBLOCK, Vec3::new(x, y, GROUND)).expect("the spot is on the map")
}

fn run(world: &mut World, frames: u32) -> Result<(), Error> {
    for _ in 0..frames {
        world.set_time(world.time() + 0.04);
        world.use_time(&mut ())?;
    }
    Ok(())
}

/// Handles the server's message about an object, and says whether it was taken.
fn receive(world: &mut World, id: u32, update: ServerUpdate) -> Result<bool, Error> {
    match world.find(id).and_then(|handle| world.object_mut(handle)) {
        Some(mut object) => Ok(object.move_or_teleport(update)?),
        None => Ok(false),
    }
}

fn distance(world: &World, object: Handle, to: Position) -> f32 {
    let object = world.object(object).expect("it was not removed");
    object.position().offset_to(&to).length()
}

pub fn main() -> Result<(), Error> {
    let mut geometry = Geometry::builder();
    geometry.add_landblock(LANDBLOCK, &Landblock::level(GROUND))?;
    geometry.add_setup(HUMAN, &Setup::human())?;
    let mut world = World::new(&geometry.build());

    let weenie = WeenieFlags::PLAYER | WeenieFlags::CREATURE;
    let me = Object::creature(0x5000_0001, HUMAN, on_the_ground(5.0, 5.0), weenie);
    let me = world.enter_world(&me)?;
    world.set_player(Some(me));
    let mut friend = Object::creature(0x5000_0002, HUMAN, on_the_ground(12.0, 12.0), weenie);
    friend.teleport_timestamp = 7;
    let (id, friend) = (friend.id, world.enter_world(&friend)?);
    run(&mut world, 1)?;

    // A correction is a glide at twice the running speed, which is 8 m/s here.
    let ahead = on_the_ground(12.0, 16.0);
    assert!(receive(&mut world, id, ServerUpdate::new(ahead, 7))?);
    run(&mut world, 5)?;
    let left = distance(&world, friend, ahead);
    println!("{left:.2} m of 4 m left after 0.2 s");
    assert!((left - 2.4).abs() < 0.01);
    run(&mut world, 10)?;
    assert!(distance(&world, friend, ahead) < 0.05);

    // A higher count is a teleport, and what was sent before it is stale.
    let far = on_the_ground(150.0, 150.0);
    assert!(receive(&mut world, id, ServerUpdate::new(far, 8))?);
    assert!(!receive(&mut world, id, ServerUpdate::new(ahead, 7))?);
    assert!(distance(&world, friend, far) < 0.05);
    Ok(())
}
