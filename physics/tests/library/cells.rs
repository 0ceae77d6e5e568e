//! Which cells an object reaches into.

use asheron_physics::geometry::{
    Building, BuildingPortal, GfxObj, Landblock, Mesh, Part, Setup, Sphere,
};
use asheron_physics::glam::Vec3;
use asheron_physics::{CellId, Frame, Handle, Object, State, World};

use crate::support::*;

fn land_cells_of(world: &World, object: Handle) -> Vec<u32> {
    let shadows = |number| {
        let listed = world.objects_in(CellId(FIELD.0 | number)).iter();
        listed
            .filter(move |&&other| other == object)
            .map(move |_| number)
    };
    (1..=64).flat_map(shadows).collect()
}

fn building(origin: Vec3, stab_lists: &[&[u32]]) -> Building {
    let mut building = Building::default();
    building.gfxobj = MASONRY;
    building.frame = Frame::at(origin);
    for stab_list in stab_lists {
        let mut portal = BuildingPortal::default();
        portal.other_cell = SOUTH_ROOM;
        portal.other_portal = Some(0);
        portal.stab_list = stab_list
            .iter()
            .map(|cell| CellId(FIELD.0 | cell))
            .collect();
        building.portals.push(portal);
    }
    building
}

#[test]
fn an_object_of_many_parts_has_one_shadow_a_cell() {
    let stacked = |level: u16| Part::new(MASONRY, Frame::at(Vec3::Z * f32::from(level)));
    let mut builder = field_builder();
    let tower = Setup::of_parts((0..300).map(stacked).collect());
    builder.add_setup(CUSTOM, &tower).unwrap();
    let mut world = World::new(&builder.build());
    let tower = world
        .add_object(&Object::scenery(CUSTOM, at(23.0, 23.5)))
        .unwrap();
    assert_eq!(land_cells_of(&world, tower), [1, 2, 9, 10]);
}

/// A port that keys each part by id × 256 loses the first of these, and any of the same id.
#[test]
fn ids_that_share_their_low_24_bits_lose_nothing() {
    let mut world = field();
    let walls = [(0x40F6_8221, 4.0), (0xC0F6_8221, 12.0), (0x40F6_8221, 20.0)];
    for (id, x) in walls {
        world
            .add_object(&Object::new(id, WALL, at(x, 12.0)))
            .unwrap();
    }
    let mover = world.enter_world(&monster(1, at(12.0, 2.0))).unwrap();
    let mut mover = world.object_mut(mover).unwrap();
    for (_, x) in walls {
        let resolved = mover
            .resolve_move(at(x, 10.0), at(x, 15.0))
            .unwrap()
            .unwrap();
        assert_near(resolved.position.origin, at(x, 11.5).origin);
    }
}

/// The pole's box spans X = 22.9 to 23.1, and its sphere has a radius just over 2.
#[test]
fn a_billboard_reaches_land_cells_by_its_sphere() {
    for (always_2d, expected) in [(false, &[1][..]), (true, &[1, 9])] {
        let mut pole = GfxObj::from(Mesh::cuboid(
            Vec3::new(-0.1, -0.1, 0.0),
            Vec3::new(0.1, 0.1, 4.0),
        ));
        pole.always_2d = always_2d;
        let mut builder = field_builder();
        builder.add_gfxobj(CUSTOM, &pole).unwrap();
        let setup = Setup::of_parts(vec![Part::new(CUSTOM, Frame::default())]);
        builder.add_setup(CUSTOM, &setup).unwrap();
        let mut world = World::new(&builder.build());
        let pole = world
            .add_object(&Object::scenery(CUSTOM, at(23.0, 12.0)))
            .unwrap();
        assert_eq!(land_cells_of(&world, pole), expected);
    }
}

#[test]
fn a_particle_emitter_is_listed_in_its_own_cell_alone() {
    let mut world = field();
    let post = Object::new(1, POST, at(23.5, 12.0));
    let emitter = flagged(post.clone(), State::PARTICLE_EMITTER);
    let (post, emitter) = (world.add_object(&post), world.add_object(&emitter));
    assert_eq!(land_cells_of(&world, post.unwrap()), [1, 9]);
    assert_eq!(land_cells_of(&world, emitter.unwrap()), [1]);
}

#[test]
fn recalc_cross_cells_follows_a_state_that_is_set() {
    let mut world = field();
    let post = world
        .add_object(&Object::new(1, POST, at(12.0, 12.0)))
        .unwrap();
    let mut moved = state(&world, post);
    for (position, expected) in [
        (at(23.5, 12.0), &[1, 9][..]),
        (at(36.0, 12.0), &[9]),
        (at(-12.0, 12.0), &[]),
    ] {
        moved.position = position;
        world.object_mut(post).unwrap().set_state(&moved);
        assert_eq!(land_cells_of(&world, post), expected);
        assert_eq!(world.object(post).unwrap().is_lost(), expected.is_empty());
    }
}

/// The second building loses its cell to the first but still adds to the list. The third is outside
/// the landblock, and is dropped whole.
#[test]
fn add_to_stablist_lists_each_cell_once_in_order() {
    let mut landblock = Landblock::level(GROUND);
    landblock.buildings = vec![
        building(Vec3::splat(10.0), &[&[0x102, 0x100], &[0x100, 0x101]]),
        building(Vec3::splat(12.0), &[&[0x101, 0x103]]),
        building(Vec3::splat(200.0), &[&[0x104]]),
    ];
    let mut builder = shapes();
    builder.add_landblock(FIELD, &landblock).unwrap();
    let expected = [0x102, 0x100, 0x101, 0x103].map(|cell| CellId(FIELD.0 | cell));
    assert_eq!(builder.build().cells_seen_from(FIELD), expected);
}

/// Scenery is registered with `do_not_load_cells`, which ends in `CELLARRAY::remove_cell`.
#[test]
fn scenery_keeps_to_the_rooms_that_its_own_can_see() {
    for sees_north in [true, false] {
        let mut rooms = corridor();
        rooms[0].stab_list.retain(|_| sees_north);
        let mut world = World::new(&with_rooms(shapes(), rooms));
        let post = Object::scenery(POST, inside(SOUTH_ROOM, 103.5));
        let post = world.add_object(&post).unwrap();
        assert_eq!(world.objects_in(SOUTH_ROOM), [post]);
        assert_eq!(world.objects_in(NORTH_ROOM).contains(&post), sees_north);
    }
}

/// The wall is 1 m thick, and the door is at Y = 100.
#[test]
fn parts_reach_into_a_building_only_when_their_box_does() {
    let mut landblock = Landblock::level(GROUND);
    landblock.buildings = vec![building(Vec3::new(110.0, 110.0, GROUND), &[&[]])];
    let mut builder = shapes();
    builder.add_landblock(FIELD, &landblock).unwrap();
    let geometry = with_rooms(builder, corridor());
    for (y, reaches) in [(96.5, false), (98.5, false), (99.5, true)] {
        let mut world = World::new(&geometry);
        let wall = world
            .add_object(&Object::scenery(WALL, at(102.0, y)))
            .unwrap();
        assert_eq!(
            world.objects_in(SOUTH_ROOM).contains(&wall),
            reaches,
            "at {y}"
        );
        assert_eq!(world.objects_in(NORTH_ROOM), []);
    }
}

#[test]
fn a_part_with_no_tree_crosses_a_portal_by_its_drawing_sphere() {
    let sphere = Sphere {
        center: Vec3::ZERO,
        radius: 2.0,
    };
    for drawing_sphere in [Some(sphere), None] {
        let mut rug = GfxObj::from(Mesh::new(vec![Vec3::NEG_ONE, Vec3::ONE], vec![], None));
        rug.drawing_sphere = drawing_sphere;
        let mut builder = shapes();
        builder.add_gfxobj(CUSTOM, &rug).unwrap();
        let setup = Setup::of_parts(vec![Part::new(CUSTOM, Frame::default())]);
        builder.add_setup(CUSTOM, &setup).unwrap();
        let mut world = World::new(&with_rooms(builder, corridor()));
        let rug = Object::scenery(CUSTOM, inside(SOUTH_ROOM, 103.5));
        let rug = world.add_object(&rug).unwrap();
        assert_eq!(
            world.objects_in(NORTH_ROOM).contains(&rug),
            drawing_sphere.is_some()
        );
    }
}

#[test]
fn cache_has_physics_bsp_sets_the_flag_by_the_parts() {
    let mut world = field();
    for (setup, flags) in [(WALL, 0x41_0C08), (POST, 0x40_0C08)] {
        let object = world
            .add_object(&Object::new(1, setup, at(12.0, 12.0)))
            .unwrap();
        assert_eq!(state(&world, object).state.bits(), flags);
    }
}
