//! A level field, a few shapes with round sizes, and a corridor of rooms.

use std::sync::mpsc::{self, Receiver};

use asheron_physics::geometry::{
    CylSphere, Geometry, GeometryBuilder, IndoorCell, Landblock, Mesh, Part, Portal, Setup, Sphere,
};
use asheron_physics::glam::Vec3;
use asheron_physics::{
    CellId, Frame, Handle, MoverState, Object, Plane, Position, Report, State, WeenieFlags, World,
};

pub const FIELD: CellId = CellId(0xA9B4_0000);
pub const GROUND: f32 = 20.0;
pub const TICK: f64 = 0.04;

pub const HUMAN: u32 = 1;
/// One sphere of radius 0.5 that rests on its origin.
pub const BALL: u32 = 2;
/// A cylsphere of radius 1 and height 4.
pub const POST: u32 = 3;
/// 4 m wide and high, from its origin to 1 m north of it.
pub const WALL: u32 = 4;
/// The id of a setup that a test adds itself.
pub const CUSTOM: u32 = 5;
pub const MASONRY: u32 = 1;

pub const SOUTH_ROOM: CellId = CellId(FIELD.0 | 0x100);
pub const NORTH_ROOM: CellId = CellId(FIELD.0 | 0x101);

pub fn ball(radius: f32) -> Setup {
    let sphere = Sphere {
        center: Vec3::Z * radius,
        radius,
    };
    let mut setup = Setup::default();
    setup.spheres = vec![sphere];
    setup.sorting_sphere = sphere;
    (setup.height, setup.radius) = (2.0 * radius, radius);
    (setup.step_up_height, setup.step_down_height) = (0.1, 0.5);
    setup
}

/// The shapes, with no cell to put them in.
pub fn shapes() -> GeometryBuilder {
    let mut post = Setup::default();
    post.cylspheres = vec![CylSphere {
        low_point: Vec3::ZERO,
        height: 4.0,
        radius: 1.0,
    }];
    let masonry = Mesh::cuboid(Vec3::new(-2.0, 0.0, 0.0), Vec3::new(2.0, 1.0, 4.0));
    let wall = Setup::of_parts(vec![Part::new(MASONRY, Frame::default())]);
    let mut builder = Geometry::builder();
    builder.add_gfxobj(MASONRY, &masonry.into()).unwrap();
    for (id, setup) in [
        (HUMAN, Setup::human()),
        (BALL, ball(0.5)),
        (POST, post),
        (WALL, wall),
    ] {
        builder.add_setup(id, &setup).unwrap();
    }
    builder
}

pub fn field_builder() -> GeometryBuilder {
    let mut builder = shapes();
    builder
        .add_landblock(FIELD, &Landblock::level(GROUND))
        .unwrap();
    builder
}

pub fn field() -> World {
    World::new(&field_builder().build())
}

/// A room 4 m square with only a floor, whose south and north sides lead to a room or outdoors.
pub fn room(corner: Vec3, south: Option<CellId>, north: Option<CellId>) -> IndoorCell {
    let size = Vec3::new(4.0, 4.0, 5.0);
    let mut room = IndoorCell::default();
    room.frame = Frame::at(corner);
    room.mesh = Mesh::cuboid(Vec3::NEG_Z, size.with_z(0.0));
    for normal in Vec3::AXES {
        room.bounds.push(Plane { normal, d: 0.0 });
        room.bounds.push(Plane {
            normal: -normal,
            d: normal.dot(size),
        });
    }
    // Both sides face south, so the room is behind the one and in front of the other.
    for (y, other_cell) in [(0.0, south), (size.y, north)] {
        let first = room.mesh.vertices.len() as u32;
        let corners = [(0.0, 0.0), (size.x, 0.0), (size.x, size.z), (0.0, size.z)];
        room.mesh
            .vertices
            .extend(corners.map(|(x, z)| Vec3::new(x, y, z)));
        let mut portal = Portal::default();
        portal.other_cell = other_cell;
        portal.polygon = (first..first + 4).collect();
        portal.room_is_behind = y == 0.0;
        room.portals.push(portal);
    }
    room
}

/// Two rooms that see each other, from X = 100 to 104 and Y = 100 to 108, just above the field.
pub fn corridor() -> [IndoorCell; 2] {
    let mut south = room(Vec3::new(100.0, 100.0, GROUND), None, Some(NORTH_ROOM));
    let mut north = room(Vec3::new(100.0, 104.0, GROUND), Some(SOUTH_ROOM), None);
    south.stab_list = vec![NORTH_ROOM];
    north.stab_list = vec![SOUTH_ROOM];
    [south, north]
}

pub fn with_rooms(mut builder: GeometryBuilder, [south, north]: [IndoorCell; 2]) -> Geometry {
    builder.add_cell(SOUTH_ROOM, &south).unwrap();
    builder.add_cell(NORTH_ROOM, &north).unwrap();
    builder.build()
}

pub fn at(x: f32, y: f32) -> Position {
    above(x, y, 0.0)
}

pub fn above(x: f32, y: f32, height: f32) -> Position {
    Position::outdoors(FIELD, Vec3::new(x, y, GROUND + height)).unwrap()
}

/// On the corridor's middle line.
pub fn inside(room: CellId, y: f32) -> Position {
    Position::new(room, Vec3::new(102.0, y, GROUND))
}

pub fn monster(id: u32, position: Position) -> Object {
    Object::creature(id, BALL, position, WeenieFlags::CREATURE)
}

pub fn flagged(mut object: Object, flags: State) -> Object {
    object.state = Some(State::DEFAULT | flags);
    object
}

pub fn state(world: &World, handle: Handle) -> MoverState {
    world.object(handle).unwrap().state()
}

pub fn origin(world: &World, handle: Handle) -> Vec3 {
    state(world, handle).position.origin
}

pub fn run(world: &mut World, frames: u32) {
    for _ in 0..frames {
        world.set_time(world.time() + TICK);
        assert_eq!(world.use_time(&mut ()), Ok(true));
    }
}

pub struct Listener(Receiver<(Handle, Report)>);

impl Listener {
    pub fn to(world: &mut World) -> Self {
        let (sender, receiver) = mpsc::channel();
        world.set_reports(move |object, report| sender.send((object, report)).unwrap());
        Self(receiver)
    }

    pub fn take(&self) -> Vec<(Handle, Report)> {
        self.0.try_iter().collect()
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}
