//! Geometry and objects that cannot be right are refused, with the cause.

use std::fmt::Debug;

use asheron_physics::geometry::{
    Bsp, Building, CylSphere, GfxObj, HeightTable, IndoorCell, Landblock, Mesh, Part, Setup, Sphere,
};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Error, Frame, Object, Plane, Position};

use crate::support::*;

/// A way to spoil a good record, and the cause that is then given.
type Fault<T> = (fn(&mut T), &'static str);

#[track_caller]
fn assert_refused<T: Clone, R: Debug>(
    good: T,
    faults: &[Fault<T>],
    mut add: impl FnMut(&T) -> Result<R, Error>,
) {
    for (spoil, cause) in faults {
        let mut bad = good.clone();
        spoil(&mut bad);
        let message = add(&bad).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
    }
    add(&good).expect("a refusal leaves the id free");
}

fn leaf(polygon: u32, radius: f32) -> Bsp {
    Bsp::Leaf {
        solid: true,
        sphere: Sphere {
            center: Vec3::ZERO,
            radius,
        },
        polygons: vec![polygon],
    }
}

fn chain(levels: usize, d: f32) -> Bsp {
    (1..levels).fold(leaf(0, 1.0), |below, _| Bsp::Node {
        plane: Plane { normal: Vec3::Z, d },
        sphere: Sphere::default(),
        positive: Some(Box::new(below)),
        negative: None,
    })
}

#[test]
fn bad_meshes_are_refused() {
    let mut good = Mesh::cuboid(Vec3::ZERO, Vec3::ONE);
    good.bsp = Some(chain(200, 0.0));
    let faults: &[Fault<Mesh>] = &[
        (
            |mesh| mesh.vertices[3].y = f32::NAN,
            "a vertex has a number that is not finite",
        ),
        (
            |mesh| mesh.polygons[1][2] = 8,
            "names vertex 8, but there are only 8",
        ),
        (|mesh| mesh.polygons[1].truncate(2), "only 2 vertices"),
        (
            |mesh| mesh.bsp = Some(leaf(6, 1.0)),
            "names polygon 6, but there are only 6",
        ),
        (
            |mesh| mesh.bsp = Some(leaf(0, -1.0)),
            "a BSP sphere has a negative radius",
        ),
        (
            |mesh| mesh.bsp = Some(chain(2, f32::INFINITY)),
            "a BSP plane",
        ),
        (
            |mesh| mesh.bsp = Some(chain(201, 0.0)),
            "over 200 levels deep",
        ),
    ];
    let mut builder = shapes();
    assert_refused(good, faults, |mesh| {
        builder.add_gfxobj(CUSTOM, &mesh.clone().into())
    });
}

#[test]
fn bad_setups_are_refused() {
    let mut good = Setup::human();
    good.parts = vec![Part::new(MASONRY, Frame::default())];
    good.cylspheres = vec![CylSphere::default()];
    let faults: &[Fault<Setup>] = &[
        (
            |setup| setup.parts[0].gfxobj = 9,
            "there is no gfxobj 0x00000009",
        ),
        (|setup| setup.parts[0].scale.z = 0.0, "scale is not above 0"),
        (
            |setup| setup.parts[0].frame.origin.x = f32::NAN,
            "a part has",
        ),
        (
            |setup| setup.spheres[1].radius = -1.0,
            "a sphere has a negative radius",
        ),
        (|setup| setup.cylspheres[0].height = f32::NAN, "a cylsphere"),
        (
            |setup| setup.sorting_sphere.radius = f32::NAN,
            "the sorting sphere",
        ),
        (|setup| setup.step_up_height = f32::INFINITY, "a height"),
    ];
    let mut builder = shapes();
    assert_refused(good, faults, |setup| builder.add_setup(CUSTOM, setup));
}

#[test]
fn bad_landblocks_are_refused() {
    let faults: &[Fault<(CellId, Landblock)>] = &[
        (|(id, _)| *id = CellId(0xFF00_0000), "off the map"),
        (|(_, block)| block.heights[80] = f32::NAN, "a height"),
        (
            |(_, block)| block.buildings.push(Building::default()),
            "no gfxobj",
        ),
        (
            |(_, block)| block.restrictions.push((SOUTH_ROOM, 1)),
            "there is no cell 0xA9B40100",
        ),
    ];
    let mut builder = shapes();
    assert_refused((FIELD, Landblock::level(GROUND)), faults, |(id, block)| {
        builder.add_landblock(*id, block)
    });
}

#[test]
fn bad_rooms_are_refused() {
    let faults: &[Fault<(CellId, IndoorCell)>] = &[
        (
            |(id, _)| *id = CellId(FIELD.0 | 0x40),
            "ends in 0100 to FFFD",
        ),
        (
            |(_, room)| room.frame.origin.z = f32::NAN,
            "the cell's frame",
        ),
        (|(_, room)| room.bounds[0].d = f32::NAN, "a plane"),
        (
            |(_, room)| room.bounds.resize(201, Plane::default()),
            "over 200 levels",
        ),
        (
            |(_, room)| room.portals[0].polygon[0] = 99,
            "names vertex 99",
        ),
    ];
    let mut builder = shapes();
    assert_refused(
        (SOUTH_ROOM, room(Vec3::ZERO, None, None)),
        faults,
        |(id, room)| builder.add_cell(*id, room),
    );
}

#[test]
fn an_id_is_given_once() {
    let mut builder = field_builder();
    builder
        .add_cell(SOUTH_ROOM, &IndoorCell::default())
        .unwrap();
    for again in [
        builder.add_gfxobj(MASONRY, &GfxObj::default()),
        builder.add_setup(BALL, &Setup::default()),
        builder.add_landblock(CellId(FIELD.0 | 7), &Landblock::level(0.0)),
        builder.add_cell(SOUTH_ROOM, &IndoorCell::default()),
    ] {
        assert_eq!(again.unwrap_err().to_string(), "the same id is given twice");
    }
}

#[test]
fn bad_objects_are_refused_and_leave_nothing_behind() {
    let faults: &[Fault<Object>] = &[
        (|object| object.setup = 9, "there is no setup 0x00000009"),
        (|object| object.scale = 0.0, "the scale is 0"),
        (|object| object.position.origin.x = f32::NAN, "the position"),
        (
            |object| object.position.cell = SOUTH_ROOM,
            "there is no cell 0xA9B40100",
        ),
    ];
    let mut world = field();
    assert_refused(monster(1, at(12.0, 12.0)), faults, |object| {
        world.add_object(object)
    });
    assert_eq!(world.objects().count(), 1);
}

#[test]
fn set_height_table_takes_heights_from_0_to_800() {
    let mut heights = std::array::from_fn(|index| 2.0 * index as f32);
    heights[255] = 800.0;
    let mut indices = [0; 81];
    (indices[1], indices[80]) = (21, 255);
    let looked_up = HeightTable::new(&heights).unwrap().heights(&indices);
    assert_eq!(
        [looked_up[0], looked_up[1], looked_up[80]],
        [0.0, 42.0, 800.0]
    );
    for bad in [-0.001, 800.001, f32::NAN] {
        heights[255] = bad;
        assert!(HeightTable::new(&heights).is_none());
    }
}

#[test]
fn positions_are_measured_across_landblocks() {
    let here = at(190.0, 12.0);
    let there = at(194.0, 30.0).facing(90.0);
    assert_eq!(
        (here.cell, there.cell),
        (CellId(0xA9B4_0039), CellId(0xAAB4_0002))
    );
    assert_eq!(there.origin, Vec3::new(2.0, 30.0, GROUND));
    assert_eq!(here.offset_to(&there), Vec3::new(4.0, 18.0, 0.0));
    assert_eq!(here.origin_of(&there), Vec3::new(194.0, 30.0, GROUND));
    assert_near(
        here.offset_to_point(&there, Vec3::Y),
        Vec3::new(5.0, 18.0, 0.0),
    );
    assert_eq!(Position::outdoors(CellId(0), Vec3::NEG_X), None);
}
