//! Experiments on how a build cuts time into ticks. All the others rely on them.

use asheron_builds::Failure;
use asheron_physics::glam::DVec3;
use asheron_scenario::Frame;

use super::course::{Course, DT, end, travels, waiting};
use super::finding::Finding::{Number, Words};
use super::finding::{Outcome, Stop, require};
use super::layout::Layout;
use super::level::{SKID, skid};

const SHORT: f64 = 0.004;
const HITCH: f64 = 5.0;
const THROW: f32 = 10.0;
/// Frames that are left out of a throw, since their reports may be late.
const LEAD: usize = 8;
/// How many seconds a metre of rounding can move the cap that is found.
pub(super) const CAP_BLUR: f64 = 9.0;

/// A level flight at a steady speed, which is a clock: its Y is the time that has been simulated.
fn throw(course: &mut Course<'_>, frames: Vec<Frame>) -> Outcome<Vec<DVec3>> {
    let layout = Layout {
        is_weightless: true,
        height: 150.0,
        velocity: [0.0, THROW, 0.0],
        ..Layout::default()
    };
    let path = course.run(layout, frames)?;
    Ok(path.iter().map(|it| *it / f64::from(THROW)).collect())
}

/// What printing can do to a time that is read from a throw.
fn blur(course: &Course<'_>) -> f64 {
    course.grain() / f64::from(THROW)
}

/// How much of one frame of `dt` seconds is simulated.
fn simulated(course: &mut Course<'_>, dt: f64) -> Outcome<f64> {
    Ok(throw(course, waiting(dt, 1))?[1].y)
}

fn is_whole(course: &mut Course<'_>, dt: f64) -> Outcome<bool> {
    Ok(simulated(course, dt)? > 0.998 * dt - blur(course))
}

/// The least and the most that is simulated in a run of frames of `dt`.
fn spread(course: &mut Course<'_>, dt: f64) -> Outcome<[f64; 2]> {
    let times = travels(&throw(course, waiting(dt, 8 * LEAD))?[LEAD..]);
    Ok([f64::min, f64::max].map(|pick| times.iter().copied().fold(times[0], pick)))
}

/// How many frames late the build reports a throw.
fn delay(course: &mut Course<'_>) -> Outcome<usize> {
    let path = throw(course, waiting(course.short, LEAD))?;
    let last = travels(&path)[LEAD - 1];
    require(last > 0.0, "does not move")?;
    let missing = (LEAD as f64 - path[LEAD].y / last).round() as usize;
    Ok(course.delay + missing.min(LEAD))
}

/// Finds the build's printing, delay and longest tick, and chooses a frame that is beneath that.
pub(super) fn calibrate(course: &mut Course<'_>) -> Result<(), Failure> {
    course.cap = show_digits(course).and_then(|()| find_cap(course));
    match &course.cap {
        Ok(Some(cap)) => {
            let beneath = 0.95 * cap - CAP_BLUR * course.grain();
            course.dt = beneath.min(DT).max(course.short);
        }
        Err(Stop::Failed(broken @ Failure::Broken(_))) => return Err(broken.clone()),
        _ => {}
    }
    Ok(())
}

/// A flight through no round numbers, which would pass for short printing.
fn show_digits(course: &mut Course<'_>) -> Outcome<()> {
    let layout = Layout {
        is_weightless: true,
        height: 50.123_455,
        velocity: [1.234_567, 7.654_321, 0.0],
        ..Layout::default()
    };
    course.run(layout, waiting(DT, LEAD)).map(drop)
}

fn find_cap(course: &mut Course<'_>) -> Outcome<Option<f64>> {
    let [least, most] = spread(course, SHORT)?;
    require(most > SHORT / 10.0, "does not move")?;
    // A build may put short frames off, as retail's main loop does, or have ticks of one length.
    let (mut fixed, blur) = (None, blur(course));
    if least > most / 100.0 {
        course.short = SHORT;
    } else if spread(course, 1.5 * most)?[0] < 1.01 * most + blur {
        let usual = most.recip().round().recip();
        let is_usual = (usual - most).abs() < 5e-6 + blur;
        let tick = *fixed.insert(if is_usual { usual } else { most + 2e-6 + blur });
        course.short = tick * (1.0 + 1e-6);
    }
    course.delay = delay(course)?;
    let share = simulated(course, course.short)? / course.short;
    let is_on_time = (share - 1.0).abs() < 2e-3 + 2.0 * blur / course.short;
    require(is_on_time, "does not keep its given speed")?;
    if fixed.is_some() {
        return Ok(fixed);
    }
    cap_by_friction(course).or_else(|stop| match stop {
        Stop::Failed(Failure::Broken(_)) => Err(stop),
        // Time that is dropped or put off still shows.
        _ if is_whole(course, DT)? => Err(stop),
        _ => {
            let whole = course.bisect([course.short, DT], 1e-5, is_whole)?;
            simulated(course, whole).map(Some)
        }
    })
}

/// Friction acts once a tick, so a frame is one tick if a skid keeps one speed through it.
fn cap_by_friction(course: &mut Course<'_>) -> Outcome<Option<f64>> {
    let short = course.short;
    let rate = -libm::log(skid(course, short, &[])?.kept);
    require(rate > 0.3, "has too little friction to count ticks by")?;
    let mut noise = 0.0;
    let mut is_one_tick = |course: &mut Course<'_>, dt: f64| {
        let travels = skid(course, short, &[dt, short])?.travels;
        let [before, during, after] = [(SKID, short), (SKID + 1, dt), (SKID + 2, short)]
            .map(|(frame, dt)| travels[frame] / dt);
        // What rounding and printing can do to the ratio of two speeds.
        noise = (4.5e-5 + 2.0 * course.grain()) / travels[SKID + 2].max(1e-3);
        // Friction may come before the move, as in retail, or after it.
        let is_braked_once = |ratio: f64| (libm::log(ratio) + rate * short).abs() < noise;
        let is_steady = is_braked_once(after / during) || is_braked_once(during / before);
        Ok(is_steady && is_whole(course, dt)?)
    };
    // Upwards, since a frame that is far too long may be dropped or cut to one tick.
    let mut low = short;
    while is_one_tick(course, 1.5 * low)? {
        low *= 1.5;
        if low > 1.0 {
            return Ok(None);
        }
    }
    let longest = course.bisect([low, 1.5 * low], 2e-5, is_one_tick)?;
    let cap = match is_whole(course, 1.01 * longest)? {
        true => longest - noise / rate,
        false => simulated(course, 1.01 * longest)?,
    };
    require(cap > 1.02 * short, "is not braked once a tick")?;
    Ok(Some(cap))
}

pub(super) fn flight_speed(course: &mut Course<'_>) -> Outcome {
    let frames = course.frames_in(1.0);
    let time = end(&throw(course, waiting(course.dt, frames))?).y;
    let share = time / (frames as f64 * course.dt);
    Ok(Number(share * f64::from(THROW)))
}

pub(super) fn report_delay(course: &mut Course<'_>) -> Outcome {
    Ok(Number(delay(course)? as f64))
}

pub(super) fn longest_substep(course: &mut Course<'_>) -> Outcome {
    Ok(course.cap.clone()?.map_or(Words("no limit"), Number))
}

/// More than a build that simulates a long frame may put off to the next.
const LEFTOVER: f64 = 0.25;

fn is_simulated(course: &mut Course<'_>, dt: f64) -> Outcome<bool> {
    Ok(simulated(course, dt)? > SHORT / 2.0)
}

pub(super) fn longest_frame(course: &mut Course<'_>) -> Outcome {
    let longest = match hitch(course)? {
        Number(_) => HITCH,
        _ if is_simulated(course, HITCH)? => return Ok(Words("no limit")),
        _ => course.bisect([0.0, HITCH], 1e-4, is_simulated)?,
    };
    let time = simulated(course, longest)?;
    let is_cut = time < longest - LEFTOVER;
    Ok(Number(if is_cut { time } else { longest }))
}

pub(super) fn hitch(course: &mut Course<'_>) -> Outcome {
    require(is_simulated(course, course.dt)?, "does not move")?;
    Ok(match simulated(course, HITCH)? {
        time if time <= SHORT / 2.0 => Words("is dropped"),
        time if time > HITCH - LEFTOVER => Words("is simulated"),
        time => Number(time),
    })
}
