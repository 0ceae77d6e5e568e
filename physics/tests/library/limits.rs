//! Where retail would loop for too long, the library refuses and carries on.

use asheron_physics::geometry::{Part, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{Error, Frame, Limit, Object, State, World};

use crate::support::*;

fn field_with_a_ball_of(radius: f32) -> World {
    let mut builder = field_builder();
    builder.add_setup(CUSTOM, &ball(radius)).unwrap();
    World::new(&builder.build())
}

#[test]
fn a_move_takes_at_most_10_000_steps() {
    let mut world = field();
    let from = above(12.0, 12.0, 1.0);
    let mover = world.add_object(&Object::new(1, BALL, from)).unwrap();
    let mut mover = world.object_mut(mover).unwrap();
    let refusal = mover.move_to(above(12.0, 12.0, 5001.5)).unwrap_err();
    assert_eq!(refusal, Limit::Steps);
    assert!(refusal.to_string().contains("over 10000 steps"));
    assert_eq!(mover.get().position(), from);
    mover.move_to(above(12.0, 12.0, 5001.0)).unwrap();
    assert_eq!(mover.get().position(), above(12.0, 12.0, 5001.0));
}

#[test]
fn one_mover_past_a_limit_does_not_hold_the_others_up() {
    let mut world = field_with_a_ball_of(0.0);
    let movers = [CUSTOM, BALL].map(|setup| {
        let object = Object::new(setup, setup, above(12.0, 12.0, 9.0));
        let handle = world.add_object(&object).unwrap();
        world
            .object_mut(handle)
            .unwrap()
            .set_velocity(Vec3::X * 25.0);
        handle
    });
    world.set_time(TICK);
    assert_eq!(world.use_time(&mut ()), Err(Limit::Steps));
    assert_eq!(movers.map(|mover| origin(&world, mover).x), [12.0, 13.0]);
    world.remove_object(movers[0]);
    run(&mut world, 1);
}

#[test]
fn the_search_for_room_takes_at_most_200_rings() {
    let mut world = field_with_a_ball_of(0.009);
    world
        .add_object(&Object::scenery(POST, at(12.0, 12.0)))
        .unwrap();
    let refusal = world
        .enter_world(&Object::new(1, CUSTOM, at(12.0, 12.0)))
        .unwrap_err();
    assert_eq!(refusal, Error::Limit(Limit::PlacementRings));
    assert!(refusal.to_string().contains("over 200 rings"));
    assert_eq!(world.find(1), None);
    world
        .enter_world(&Object::new(1, CUSTOM, at(15.0, 12.0)))
        .unwrap();
}

#[test]
fn an_object_spans_at_most_32_cells() {
    for (length, outcome) in [(32.0, Ok(())), (33.0, Err(Error::Limit(Limit::ObjectSpan)))] {
        let ends = [0.0, length * 24.0].map(|x| Part::new(MASONRY, Frame::at(Vec3::X * x)));
        let mut builder = field_builder();
        builder
            .add_setup(CUSTOM, &Setup::of_parts(ends.into()))
            .unwrap();
        let mut world = World::new(&builder.build());
        let object = flagged(
            Object::new(1, CUSTOM, at(12.0, 12.0)),
            State::HAS_PHYSICS_BSP,
        );
        assert_eq!(world.add_object(&object).map(drop), outcome);
        assert_eq!(world.objects().count(), usize::from(outcome.is_ok()));
    }
}
