//! `use_time`, many movers, threads, and changing the geometry.

use std::sync::Barrier;
use std::thread;

use asheron_physics::geometry::{Geometry, Landblock};
use asheron_physics::glam::{Quat, Vec3};
use asheron_physics::{CellId, Frame, Handle, MoverState, Object, RootMotion, Transient, World};

use crate::support::*;

fn runs_at(world: &mut World, time: f64) -> bool {
    world.set_time(time);
    world.use_time(&mut ()).unwrap()
}

#[test]
fn use_time_waits_for_a_thirtieth_of_a_second() {
    let mut world = field();
    assert!(!runs_at(&mut world, 0.0333));
    assert!(runs_at(&mut world, 1.0 / 30.0));
    assert!(!runs_at(&mut world, 0.06));
    assert!(runs_at(&mut world, 0.07));
}

/// Whenever the time since the last pass is not at least 0, that pass is taken to be now.
#[test]
fn use_time_starts_again_from_a_clock_that_went_wrong() {
    let mut world = field();
    assert!(runs_at(&mut world, 9.0));
    assert!(!runs_at(&mut world, 1.0));
    assert!(runs_at(&mut world, 1.04));
    assert!(!runs_at(&mut world, f64::NAN));
    assert!(!runs_at(&mut world, 5.0));
    assert!(runs_at(&mut world, 5.04));
}

#[test]
fn use_time_takes_objects_with_ids_by_bucket_and_the_newest_first() {
    let mut world = field();
    let mut enter = |id, x| world.enter_world(&monster(id, at(x, 12.0))).unwrap();
    let [gone, second, _, third] = [enter(5, 2.0), enter(9, 4.0), enter(0, 6.0), enter(1, 8.0)];
    world.remove_object(gone);
    // 0x0C ^ 0x05 is 9, so this shares the second one's bucket. Bit 7 does not count.
    let last = world.enter_world(&monster(0x058C, at(2.0, 12.0))).unwrap();
    assert!(world.object(gone).is_none(), "its slot is another's now");

    let mut order = Vec::new();
    world.set_time(TICK);
    world
        .use_time(&mut |handle, _: &mut RootMotion| order.push(handle))
        .unwrap();
    assert_eq!(order, [third, last, second]);
}

#[test]
fn objects_over_96_m_from_the_player_sleep() {
    let mut world = field();
    let [player, near, far] = [(1, 2.0), (2, 98.0), (3, 99.5)]
        .map(|(id, x)| world.enter_world(&monster(id, at(x, 12.0))).unwrap());
    world.set_player(Some(player));
    world.object_mut(near).unwrap().set_active(false);
    run(&mut world, 1);
    let is_awake = |handle| {
        state(&world, handle)
            .transient_state
            .contains(Transient::ACTIVE)
    };
    assert!(is_awake(near) && !is_awake(far));
}

#[test]
fn position_frames_add_up_in_the_frame_of_the_one_before() {
    let mut world = field();
    let dancer = world.enter_world(&monster(1, at(12.0, 12.0))).unwrap();
    let step_and_turn_right = Frame {
        origin: Vec3::Y,
        rotation: Quat::from_rotation_z(-90_f32.to_radians()),
    };
    world.set_time(TICK);
    let mut dance = |_, root: &mut RootMotion| {
        assert_eq!(root.quantum(), TICK as f32);
        root.append(step_and_turn_right);
        root.append(Frame::at(Vec3::Y * 2.0));
    };
    world.use_time(&mut dance).unwrap();
    assert_near(origin(&world, dancer), at(14.0, 13.0).origin);
    assert!((world.object(dancer).unwrap().heading() - 90.0).abs() < 0.01);
}

/// A ring of monsters round the corner of four cells, all walking to its middle.
fn stampede(geometry: &Geometry, size: u16, mut each_frame: impl FnMut(&World)) -> Vec<MoverState> {
    let mut world = World::new(geometry);
    for index in 0..size {
        let degrees = f32::from(index) * 360.0 / f32::from(size);
        let (east, north) = libm::sincosf(degrees.to_radians());
        let start = at(24.0 - 7.0 * east, 24.0 - 7.0 * north).facing(degrees);
        world
            .enter_world(&monster(u32::from(index) + 1, start))
            .unwrap();
    }
    let mut walk = |_: Handle, root: &mut RootMotion| root.apply(Vec3::Y * 4.0, Vec3::ZERO);
    for frame in 1..=50 {
        world.set_time(f64::from(frame) * TICK);
        world.use_time(&mut walk).unwrap();
        each_frame(&world);
    }
    world.objects().map(|object| object.state()).collect()
}

#[test]
fn many_movers_crowd_together_and_never_overlap() {
    let mut closest = f32::MAX;
    let states = stampede(&field_builder().build(), 24, |world| {
        let positions: Vec<_> = world.objects().map(|object| object.position()).collect();
        for (index, one) in positions.iter().enumerate() {
            for other in &positions[..index] {
                closest = closest.min(one.offset_to(other).length());
            }
        }
    });
    assert!(
        (0.999..1.01).contains(&closest),
        "two came within {closest} m"
    );
    for state in states {
        assert!(state.position.offset_to(&at(24.0, 24.0)).length() < 5.0);
    }
}

#[test]
fn worlds_on_two_threads_share_a_geometry_and_do_not_meet() {
    let geometry = field_builder().build();
    let sizes = [5, 8];
    let alone = sizes.map(|size| stampede(&geometry, size, |_| {}));
    let in_step = Barrier::new(2);
    let together = thread::scope(|scope| {
        let (geometry, in_step) = (&geometry, &in_step);
        let wait = move |_: &World| {
            in_step.wait();
        };
        sizes
            .map(|size| scope.spawn(move || stampede(geometry, size, wait)))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(together, alone);
}

#[test]
fn objects_move_on_to_a_new_geometry() {
    let west = CellId(0xA8B4_0000);
    let mut world = field();
    let post = world
        .add_object(&Object::scenery(POST, at(0.5, 12.0)))
        .unwrap();
    let waiting = world.enter_world(&monster(1, at(-5.0, 12.0))).unwrap();
    let before = world.snapshot(waiting).unwrap();

    let mut both = field_builder();
    both.add_landblock(west, &Landblock::level(GROUND)).unwrap();
    world.set_geometry(&both.build()).unwrap();
    assert!(!world.restore(&before));
    assert_eq!(world.objects_in(at(-5.0, 12.0).cell), [post, waiting]);
    let resolved = world.object_mut(waiting).unwrap().move_to(at(3.0, 12.0));
    assert_near(
        resolved.unwrap().unwrap().position.origin,
        at(-1.0, 12.0).origin,
    );

    world.set_geometry(&field_builder().build()).unwrap();
    assert!(world.object(waiting).unwrap().is_lost());
    assert_eq!(world.objects_in(at(0.5, 12.0).cell), [post]);
}

#[test]
fn a_snapshot_does_not_bring_back_what_was_removed() {
    let mut world = field();
    let first = world.enter_world(&monster(1, at(12.0, 12.0))).unwrap();
    let snapshot = world.snapshot(first).unwrap();
    world.remove_object(first);
    let second = world.enter_world(&monster(2, at(5.0, 5.0))).unwrap();
    assert!(!world.restore(&snapshot));
    assert_near(origin(&world, second), at(5.0, 5.0).origin);
}
