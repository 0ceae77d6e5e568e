//! The motion interpreter: keys, jumps, take-off and landing.

use asheron_physics::glam::Vec3;
use asheron_physics::{
    Command, Handle, JumpError, Keys, Motion, Object, Report, State, Transient, Weenie,
    WeenieFlags, World,
};

use crate::support::*;

const SITTING: Command = Command(0x4100_0013);
const CASTING: Command = Command(0x4000_002B);

#[derive(Clone, Copy, Debug, Default)]
struct Athlete {
    is_overloaded: bool,
    is_tired: bool,
}

impl Weenie for Athlete {
    fn is_creature(&self) -> bool {
        true
    }

    fn run_rate(&self) -> Option<f32> {
        Some(2.0)
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        Some(8.0 * extent)
    }

    fn can_jump(&self, _: f32) -> bool {
        !self.is_overloaded
    }

    fn jump_stamina_cost(&self, extent: f32) -> Option<i32> {
        (!self.is_tired).then_some((extent * 10.0) as i32)
    }
}

fn standing(weenie: impl Weenie + 'static) -> (World, Handle) {
    let mut world = field();
    let object = Object::creature(1, BALL, at(12.0, 12.0).facing(90.0), weenie);
    let handle = world.enter_world(&object).unwrap();
    (world, handle)
}

fn holding(forward: Command, run: bool) -> Keys {
    let mut keys = Keys::default();
    keys.forward = forward.into();
    keys.run = run;
    keys
}

/// A sidestep plays at 3.12 / 1.25 / 2 times the run rate, and a running turn at 1.5.
#[test]
fn apply_raw_movement_interprets_all_three_keys() {
    let (mut world, athlete) = standing(Athlete::default());
    let mut keys = holding(Command::WALK_FORWARD, true);
    keys.sidestep = Command::SIDESTEP_LEFT.into();
    keys.turn = Command::TURN_LEFT.into();
    let played = world.object_mut(athlete).unwrap().set_keys(keys).unwrap();
    let motion = |command, speed| Motion { command, speed };
    assert_eq!(played.forward, motion(Command::RUN_FORWARD, 2.0));
    assert_eq!(played.sidestep.command, Command::SIDESTEP_RIGHT);
    assert!((played.sidestep.speed + 2.496).abs() < 1e-6);
    assert_eq!(played.turn, motion(Command::TURN_RIGHT, -1.5));
}

/// Facing east, 4 m/s at a run rate of 2 is 8 m/s along X.
#[test]
fn jump_leaves_walkable_ground_with_the_run_and_the_charge() {
    let (mut world, handle) = standing(Athlete::default());
    let mut athlete = world.object_mut(handle).unwrap();
    athlete.set_keys(holding(Command::WALK_FORWARD, true));
    assert_eq!(athlete.charge_jump(), Ok(false));
    assert_eq!(athlete.jump(0.5), Ok(5));
    let state = athlete.get().state();
    assert_near(state.velocity, Vec3::new(8.0, 0.0, 4.0));
    assert_eq!(state.acceleration, Vec3::new(0.0, 0.0, -9.8));
    assert_eq!(
        state.transient_state,
        Transient::CONTACT | Transient::ACTIVE
    );
    assert!(athlete.allows(Command::TURN_LEFT) && !athlete.allows(Command::WALK_FORWARD));
}

#[test]
fn jump_is_allowed_refuses_in_retail_s_order() {
    let try_jump = |is_overloaded, is_tired, posture, constrained| {
        let (mut world, handle) = standing(Athlete {
            is_overloaded,
            is_tired,
        });
        let mut athlete = world.object_mut(handle).unwrap();
        athlete.set_keys(holding(posture, false));
        if constrained {
            athlete.constrain_to(at(12.0, 31.0), 5.0, 20.0);
        }
        let outcome = athlete.jump(1.0).map_err(|error| error as u32);
        assert_eq!(athlete.get().is_on_ground(), outcome.is_err());
        outcome
    };
    assert_eq!(try_jump(true, true, SITTING, true), Err(71));
    assert_eq!(try_jump(true, true, SITTING, false), Err(73));
    assert_eq!(try_jump(false, true, SITTING, false), Err(72));
    assert_eq!(try_jump(false, true, CASTING, false), Err(72));
    assert_eq!(try_jump(false, true, Command::READY, false), Err(71));
    assert_eq!(try_jump(false, false, Command::READY, false), Ok(10));
}

#[test]
fn only_a_creature_that_falls_needs_ground_to_jump() {
    let mut world = field();
    let falling = Object::creature(1, BALL, above(12.0, 12.0, 5.0), Athlete::default());
    let mut floating = falling.clone();
    floating.state = Some(State::DEFAULT - State::GRAVITY);
    let thing = Object::new(1, BALL, falling.position);
    for (object, outcome) in [
        (falling, Err("cannot jump while in the air")),
        (floating, Ok(10)),
        (thing, Err("the object has no motion interpreter")),
    ] {
        let handle = world.add_object(&object).unwrap();
        let jumped = world.object_mut(handle).unwrap().jump(1.0);
        assert_eq!(
            jumped.map_err(|error| error.to_string()),
            outcome.map_err(String::from)
        );
    }
}

/// A refused jump ends a standing one, so that the keys move the creature again.
#[test]
fn a_standing_jump_lasts_until_it_is_made_or_refused() {
    let (mut world, handle) = standing(Athlete::default());
    let mut athlete = world.object_mut(handle).unwrap();
    assert_eq!(athlete.charge_jump(), Ok(true));
    athlete.set_keys(holding(CASTING, false));
    assert_eq!(athlete.charge_jump(), Ok(true));
    assert_eq!(athlete.jump(1.0), Err(JumpError::WrongPosture));
    assert_eq!(athlete.charge_jump(), Ok(false));
}

/// 90% of the 50 m outdoors is 45 m.
#[test]
fn is_fully_constrained_holds_beyond_nine_tenths_of_the_maximum() {
    for (distance, outcome) in [(44.9, Ok(10)), (45.1, Err(JumpError::CannotMove))] {
        let (mut world, handle) = standing(Athlete::default());
        let mut athlete = world.object_mut(handle).unwrap();
        athlete.constrain_to_server(at(12.0, 12.0 + distance));
        assert_eq!(athlete.jump(1.0), outcome);
    }
}

/// The second take-off is a walk off the ground at 3.12 m/s, with the first jump's extent forgotten.
#[test]
fn leave_ground_spends_the_jump_and_hit_ground_reports_the_landing() {
    let (mut world, handle) = standing(Athlete::default());
    let listener = Listener::to(&mut world);
    world.object_mut(handle).unwrap().jump(0.5).unwrap();
    assert_eq!(listener.take(), [(handle, Report::LeaveGround)]);
    run(&mut world, 30);
    assert_eq!(listener.take()[0], (handle, Report::HitGround));

    let mut athlete = world.object_mut(handle).unwrap();
    assert!(athlete.get().is_on_ground());
    athlete.set_keys(holding(Command::WALK_FORWARD, false));
    let high_up = above(12.0, 12.0, 5.0).facing(90.0);
    athlete.set_position(high_up, Default::default()).unwrap();
    assert_near(athlete.get().state().velocity, Vec3::new(3.12, 0.0, 0.0));
}

#[test]
fn hit_ground_and_leave_ground_pass_over_what_is_no_creature() {
    let (mut world, handle) = standing(WeenieFlags::empty());
    let listener = Listener::to(&mut world);
    assert_eq!(world.object_mut(handle).unwrap().jump(1.0), Ok(0));
    assert_eq!(state(&world, handle).velocity, Vec3::ZERO);
    world
        .object_mut(handle)
        .unwrap()
        .set_velocity(Vec3::Z * 2.0);
    run(&mut world, 20);
    assert!(world.object(handle).unwrap().is_on_ground());
    let is_of_the_ground = |(_, report)| matches!(report, Report::HitGround | Report::LeaveGround);
    assert!(!listener.take().into_iter().any(is_of_the_ground));
}
