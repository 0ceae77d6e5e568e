//! Resolves one move against a wall, as a port that runs its own tick does.

use asheron_physics::geometry::{Geometry, Landblock, Mesh, Part, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Error, Frame, Object, Position, World};

const LANDBLOCK: CellId = CellId(0xA9B4_0000);
const GROUND: f32 = 20.0;
const HUMAN: u32 = 0x0200_0001;
const WALL: u32 = 0x0200_0002;
const MASONRY: u32 = 0x0100_0001;

fn on_the_ground(x: f32, y: f32) -> Position {
    Position::outdoors(LANDBLOCK, Vec3::new(x, y, GROUND)).expect("the spot is on the map")
}

pub fn main() -> Result<(), Error> {
    let masonry = Mesh::cuboid(Vec3::new(-8.0, 0.0, 0.0), Vec3::new(8.0, 1.0, 4.0));
    let wall = Setup::of_parts(vec![Part::new(MASONRY, Frame::default())]);
    let mut geometry = Geometry::builder();
    geometry.add_landblock(LANDBLOCK, &Landblock::level(GROUND))?;
    geometry.add_gfxobj(MASONRY, &masonry.into())?;
    geometry.add_setup(WALL, &wall)?;
    geometry.add_setup(HUMAN, &Setup::human())?;

    let mut world = World::new(&geometry.build());
    world.add_object(&Object::scenery(WALL, on_the_ground(12.0, 14.0)))?;
    let player = world.enter_world(&Object::new(0x5000_0001, HUMAN, on_the_ground(12.0, 12.0)))?;
    let mut player = world.object_mut(player).expect("it was not removed");

    // North-east, into the wall's face at Y = 14.
    let from = player.get().position();
    let mut to = from;
    to.origin += Vec3::new(3.0, 3.0, 0.0);

    let resolved = player
        .resolve_move(from, to)?
        .expect("the first step is clear");
    let end = resolved.position.origin;
    println!("asked for {}, and got {end}", to.origin);
    assert!((end.x - 15.0).abs() < 0.01, "it slides along the wall");
    assert!(end.y > 13.0 && end.y <= 14.0 - 0.48);
    assert_eq!(resolved.sliding_normal, Some(Vec3::NEG_Y));
    assert!(resolved.on_walkable);
    assert_eq!(player.get().position(), from, "resolving moves nothing");

    let made = player.move_to(to)?.expect("the first step is clear");
    assert_eq!(made.position, resolved.position);
    assert_eq!(player.get().position(), resolved.position);
    Ok(())
}
