//! Cells that players enter only by leave of a house.

use asheron_physics::geometry::Landblock;
use asheron_physics::glam::Vec3;
use asheron_physics::{Object, Position, Resolution, Weenie, WeenieFlags, World};

use crate::support::*;

const HOUSE: u32 = 0x7000_0001;
const OWNER: u32 = 0x5000_0001;

#[derive(Debug)]
struct House;

impl Weenie for House {
    fn admits(&self, guest: &dyn Weenie) -> bool {
        guest.guest_id() == OWNER
    }
}

#[derive(Debug)]
enum Guest {
    Owner,
    Admin,
}

impl Weenie for Guest {
    fn is_player(&self) -> bool {
        true
    }

    fn can_bypass_move_restrictions(&self) -> bool {
        matches!(self, Self::Admin)
    }

    fn guest_id(&self) -> u32 {
        if matches!(self, Self::Owner) {
            OWNER
        } else {
            0
        }
    }
}

/// The yard is the cell from 24 to 48 m on both axes, and the north room is private too.
fn estate() -> World {
    let mut landblock = Landblock::level(GROUND);
    landblock.restrictions = vec![(at(36.0, 36.0).cell, HOUSE)];
    let mut builder = shapes();
    builder.add_landblock(FIELD, &landblock).unwrap();
    let mut rooms = corridor();
    rooms[1].restriction = Some(HOUSE);
    let mut world = World::new(&with_rooms(builder, rooms));
    world
        .add_object(&Object::creature(HOUSE, POST, at(5.0, 5.0), House))
        .unwrap();
    world
}

fn walk(world: &mut World, weenie: impl Weenie + 'static, from: Position, by: Vec3) -> Resolution {
    let walker = world
        .enter_world(&Object::creature(1, BALL, from, weenie))
        .unwrap();
    let mut to = from;
    to.origin += by;
    world
        .object_mut(walker)
        .unwrap()
        .move_to(to)
        .unwrap()
        .unwrap()
}

/// From 13 m out, the second step of 0.5 m is the first whose sphere crosses the border.
#[test]
fn a_land_cell_s_handle_move_restriction_gives_the_side_that_was_met() {
    let middle = at(36.0, 36.0).origin;
    for side in [Vec3::NEG_Y, Vec3::Y, Vec3::NEG_X, Vec3::X] {
        let start = middle + side * 13.0;
        let barred = walk(
            &mut estate(),
            WeenieFlags::PLAYER,
            at(start.x, start.y),
            side * -3.0,
        );
        assert_eq!(barred.collision_normal, Some(side));
        assert_near(barred.position.origin, middle + side * 12.5);
    }
}

/// With no normal given, `validate_transition` supplies straight up.
#[test]
fn a_room_s_handle_move_restriction_gives_no_normal() {
    let barred = walk(
        &mut estate(),
        WeenieFlags::PLAYER,
        inside(SOUTH_ROOM, 102.25),
        Vec3::Y * 3.0,
    );
    assert_eq!(barred.collision_normal, Some(Vec3::Z));
    assert_near(barred.position.origin, inside(SOUTH_ROOM, 103.25).origin);
}

#[test]
fn check_entry_restrictions_lets_in_guests_admins_and_all_but_players() {
    let (gate, inwards) = (at(36.0, 23.0), Vec3::Y * 3.0);
    for entered in [
        walk(&mut estate(), Guest::Owner, gate, inwards),
        walk(&mut estate(), Guest::Admin, gate, inwards),
        walk(&mut estate(), WeenieFlags::CREATURE, gate, inwards),
    ] {
        assert_near(entered.position.origin, at(36.0, 26.0).origin);
    }
}

#[test]
fn check_entry_restrictions_bars_even_the_owner_until_the_house_is_known() {
    let mut world = estate();
    world.remove_object(world.find(HOUSE).unwrap());
    let barred = walk(&mut world, Guest::Owner, at(36.0, 23.0), Vec3::Y * 3.0);
    assert_eq!(barred.collision_normal, Some(Vec3::Z));
    assert_near(barred.position.origin, at(36.0, 23.5).origin);
}
