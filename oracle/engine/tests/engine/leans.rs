//! Errors that are close in each frame, and add up.

use std::sync::atomic::{AtomicU32, Ordering};

use asheron_engine::compare::{Options, Playback};
use asheron_results::{Patch, Tolerance};
use asheron_scenario::State;
use asheron_testkit::core_cases;

use super::support::{build, case, check, played, toss, total};

/// It moves the mover by what `push` gives for each frame's number.
fn pushing(push: impl Fn(u32) -> [f32; 2] + Send + Sync + 'static) -> Options {
    let frames = AtomicU32::new(0);
    build(Patch::RETAIL, move |replay, frame| {
        let mut state = played(replay, frame);
        let [x, y] = push(frames.fetch_add(1, Ordering::Relaxed));
        state.position.origin = state
            .position
            .origin
            .map(|it| [it[0] + x, it[1] + y, it[2]]);
        replay.set_state(&state);
        state
    })
}

#[test]
fn a_steady_push_diverges_with_its_rate() {
    let frames = case("walk-01").scenario.frames;
    let per_minute = 60.0 * frames.len() as f64 / frames.iter().map(|it| it.dt).sum::<f64>();
    for [x, y] in [[0.0004, 0.0], [-0.0001, 0.0], [0.00015, 0.00015]] {
        let checks = check(["walk-01"], &pushing(move |_| [x, y]));
        assert_eq!(checks[0].summary.diverged, frames.len(), "{x}");
        assert_eq!(checks[0].divergence.as_ref().unwrap().frame, 0);
        let lean = &checks[0].leans[0];
        let ratio = lean.total / lean.seconds * 60.0 / (f64::from(libm::hypotf(x, y)) * per_minute);
        assert!((0.9..1.1).contains(&ratio), "{lean}");
        assert!(lean.to_string().contains("cm a minute"), "{lean}");
    }
}

#[test]
fn errors_of_that_size_that_cancel_out_are_close() {
    let to_and_fro = |frame: u32| [if frame % 4 < 2 { 0.0004 } else { -0.0004 }, 0.0];
    let counts = total(&check(["walk-01"], &pushing(to_and_fro)));
    assert!(counts.diverged == 0 && counts.close > 20, "{counts:?}");
}

#[test]
fn a_float_step_that_always_falls_one_way_is_rounding_and_no_lean() {
    let step = 100_f32.next_up() - 100.0;
    let counts = total(&check(
        ["walk-01", "walk-02"],
        &pushing(move |_| [2.0 * step, 0.0]),
    ));
    assert!(counts.diverged == 0 && counts.close > 20, "{counts:?}");
}

#[test]
fn scatter_hides_no_lean_and_makes_none() {
    let pushes: [fn(u32) -> [f32; 2]; 3] = [
        |frame| [if frame % 4 == 0 { -0.0002 } else { 0.00045 }, 0.0],
        |frame| [0.0003, if frame % 2 == 0 { 0.0003 } else { -0.0003 }],
        // Just past the tolerance, where a nudge excuses each frame.
        |_| [0.00051, 0.0],
    ];
    for push in pushes {
        assert!(!check(["walk-01"], &pushing(push))[0].leans.is_empty());
    }
    let scattering = build(Patch::RETAIL, |replay, frame| {
        let mut state = played(replay, frame);
        state.position.origin.as_mut().unwrap()[0] += if toss(replay) { 0.0003 } else { -0.0003 };
        replay.set_state(&state);
        state
    });
    let checks = check(core_cases().iter().map(|it| &it.scenario.name), &scattering);
    assert!(
        checks
            .iter()
            .flat_map(|it| &it.leans)
            .all(|it| it.field != "origin")
    );
}

#[test]
fn a_spin_that_creeps_up_diverges() {
    let options = build(Patch::RETAIL, |replay, frame| {
        let mut state = played(replay, frame);
        state.omega.as_mut().unwrap()[2] += 0.00015;
        replay.set_state(&state);
        state
    });
    assert_eq!(
        check(["walk-01"], &options)[0].leans[0].field,
        "m_omegaVector"
    );
}

#[test]
fn a_wider_tolerance_lets_more_add_up() {
    let options = Options {
        tolerance: "position=0.01".parse::<Tolerance>().unwrap(),
        ..pushing(|_| [0.0004, 0.0])
    };
    assert_eq!(total(&check(["walk-01"], &options)).diverged, 0);
}

#[test]
fn turning_or_walking_a_thousandth_too_fast_diverges() {
    for (turn, fast, field) in [
        (1.001, 1.0, "quat"),
        (0.9992, 1.0, "quat"),
        (1.0, 1.001, "origin"),
    ] {
        let options = build(Patch::RETAIL, move |replay, mut frame| {
            frame.root_omega = frame.root_omega.map(|it| it.map(|part| part * turn));
            frame.root_velocity = frame.root_velocity.map(|it| it.map(|part| part * fast));
            played(replay, frame)
        });
        let checks = check(["free-heading-04", "free-heading-05", "walk-01"], &options);
        let mut leans = checks.iter().flat_map(|it| &it.leans);
        assert!(leans.any(|it| it.field == field), "{turn} {fast}");
    }
}

#[test]
fn one_frame_of_a_lean_diverges_when_it_is_asked_about_alone() {
    let options = pushing(|_| [0.0003, 0.0]);
    let mut port = options.build.as_ref().unwrap().build();
    let playback = Playback::of_build(&mut *port, case("walk-01").into()).unwrap();
    assert_eq!(
        playback.first_divergence(&options).unwrap().unwrap().frame,
        0
    );
    for frame in [0, 2, 30] {
        let judged = playback.frame(frame, &options).unwrap();
        assert_eq!((judged.verdict.diverged, judged.verdict.total()), (1, 1));
        assert_eq!(judged.divergence.unwrap().frame, frame);
    }
}

#[test]
fn with_positions_alone_float_steps_do_not_add_up_and_a_push_does() {
    let step = 100_f32.next_up() - 100.0;
    for (push, diverges) in [(2.0 * step, false), (0.0002, true)] {
        let options = build(Patch::RETAIL, move |replay, frame| {
            let mut state = played(replay, frame);
            state.position.origin.as_mut().unwrap()[0] += push;
            replay.set_state(&state);
            State::at(state.position)
        });
        let counts = total(&check(["walk-01"], &options));
        assert!(f64::from(push) * counts.total() as f64 > options.tolerance.position);
        assert_eq!(counts.diverged > 0, diverges, "{push}");
    }
}
