//! The long runs and the frame rates leave a fault nowhere to hide.

use asheron_physics::Transient;
use asheron_physics::glam::{Vec3, Vec4};
use asheron_scenario::{Frame, State};

use crate::stage;

/// The oracle's default, in metres and between quaternions.
const TOLERANCE: f32 = 0.0005;

/// The state after each frame from `first` on, and what that one frame gives with faulty input.
fn with_fault(name: &str, first: usize, fault: impl Fn(&mut Frame)) -> Vec<(State, State)> {
    let (mut stage, scenario) = stage(&format!("runs/{name}"));
    let (early, late) = scenario.frames.split_at(first);
    early.iter().for_each(|frame| stage.play(frame).unwrap());
    let both = |frame: &Frame| {
        let (before, mut faulty) = (stage.snapshot(), frame.clone());
        fault(&mut faulty);
        stage.play(&faulty).unwrap();
        let wrong = stage.state();
        stage.restore(&before);
        stage.play(frame).unwrap();
        (stage.state(), wrong)
    };
    late.iter().map(both).collect()
}

fn assert_shows_faults(name: &str, first: usize) {
    let states = with_fault(name, first, |frame| {
        for rate in [&mut frame.root_velocity, &mut frame.root_omega] {
            *rate = rate.map(|rate| rate.map(|part| part * 1.1));
        }
    });
    let shows = |what, test: fn(&State, &State) -> bool| {
        let is_shown = states.iter().any(|(right, wrong)| test(right, wrong));
        assert!(is_shown, "{name} shows no {what} from frame {first} on");
    };
    shows("fast walk", |right, wrong| {
        let [right, wrong] = [right, wrong].map(|it| Vec3::from(it.position.origin.unwrap()));
        right.distance(wrong) > TOLERANCE
    });
    shows("fast turn", |right, wrong| {
        let [right, wrong] = [right, wrong].map(|it| Vec4::from(it.position.quat.unwrap()));
        right.distance(wrong) > TOLERANCE
    });
    shows("jump", |it, _| it.velocity.unwrap()[2] > 1.0);
    shows("fall", |it, _| it.velocity.unwrap()[2] < -1.0);
    shows("wall", |it, _| {
        // The slope has a sliding normal too, on landing, but only along X.
        it.has(Transient::SLIDING) && it.sliding_normal.unwrap()[1].abs() > 0.99
    });
}

#[test]
fn the_long_runs_show_faults_to_their_end() {
    assert_shows_faults("long-run-030", 5800);
    assert_shows_faults("long-run-250", 5000);
}

#[test]
fn every_frame_rate_shows_faults_and_ends_at_the_same_spot() {
    let ends = [4, 30, 60, 144, 250].map(|rate| {
        let name = format!("frame-rate-{rate:03}");
        assert_shows_faults(&name, 0);
        let (mut stage, scenario) = stage(&format!("runs/{name}"));
        for frame in &scenario.frames {
            assert!((frame.dt * f64::from(rate) - 1.0).abs() < 0.01, "{name}");
            stage.play(frame).unwrap();
        }
        Vec3::from(stage.state().position.origin.unwrap())
    });
    assert!(ends.iter().all(|end| end.distance(ends[0]) < 0.25));
}
