//! What is measured, and how finely.

use asheron_physics::glam::DVec3;
use asheron_scenario::keys::Key::{Back, Forward, Left, Right, Run, TurnRight};

use super::course::Course;
use super::finding::{Finding, Outcome};
use super::keys::skill;
use super::{air, clock, level, obstacles};

type Experiment = fn(&mut Course<'_>) -> Outcome;

pub(super) struct Quantity {
    pub name: &'static str,
    pub label: &'static str,
    pub address: u32,
    pub measure: Experiment,
    pub unit: &'static str,
    /// Figures are rounded to this many, and agree if they are within one unit of the last.
    decimals: i32,
    /// How far the figure can move, for each metre of the step to which positions are rounded.
    pub blur: f64,
    /// Earlier quantities that move this one's figure when they are wrong.
    pub relies_on: &'static [&'static str],
    /// What stops other experiments, but is this one's own finding.
    pub finds: &'static str,
}

const UPDATE_OBJECT: u32 = 0x0051_5D10;
const UPDATE_PHYSICS: u32 = 0x0051_0700;
const UPDATE_POSITION: u32 = 0x0051_2C30;
const STEP_UP: u32 = 0x0050_B610;
const FLIGHT: &[&str] = &["flight_speed"];

#[rustfmt::skip]
pub(super) const QUANTITIES: [Quantity; 20] = [
    row("flight_speed", "Speed in flight, given 10 m/s", UPDATE_PHYSICS, clock::flight_speed)
        .figure(" m/s", 3, &[]),
    row("report_delay", "Frames that a report is late", UPDATE_OBJECT, clock::report_delay)
        .figure("", 1, FLIGHT),
    row("gravity", "Gravity", 0x0051_0950, air::gravity)
        .figure(" m/s²", 3, FLIGHT).blurred(5.0),
    row("integration", "Integration", UPDATE_PHYSICS, air::integration)
        .figure("", 0, FLIGHT),
    row("terminal_speed", "Terminal speed", UPDATE_PHYSICS, air::terminal_speed)
        .figure(" m/s", 2, FLIGHT).blurred(9.0),
    row("ground", "On level ground", 0x0050_D010, level::ground)
        .finding("falls through the ground"),
    row("friction", "Friction, given 0.95", 0x0050_EE70, level::friction)
        .figure("", 4, FLIGHT),
    row("longest_substep", "Longest sub-step", UPDATE_OBJECT, clock::longest_substep)
        .figure(" s", 3, FLIGHT).blurred(clock::CAP_BLUR),
    row("longest_frame", "Longest frame simulated", UPDATE_OBJECT, clock::longest_frame)
        .figure(" s", 3, FLIGHT),
    row("hitch", "A hitch of 5 s", UPDATE_OBJECT, clock::hitch)
        .figure(" s of it simulated", 3, FLIGHT),
    row("walking_speed", "Walking speed, given 3 m/s", UPDATE_POSITION, level::walking_speed)
        .figure(" m/s", 3, FLIGHT).finding("does not walk"),
    row("drift", "Drift, standing or walking", UPDATE_POSITION, level::drift)
        .figure(" m/s", 3, &[]),
    row("strafing", "Error sideways or backwards", UPDATE_POSITION, level::strafing)
        .figure(" m/s", 3, &[]).blurred(2.0),
    row("walking_lag", "Time to walking speed", UPDATE_POSITION, level::walking_lag)
        .figure(" s", 3, &[]),
    row("turning_speed", "Turning speed, given 1.5 rad/s", UPDATE_POSITION, level::turning_speed)
        .figure(" rad/s", 4, FLIGHT),
    row("step_down", "Step down, given 1.5 m", 0x0050_B6F0, obstacles::step_down)
        .figure(" m", 3, &[]).finding("falls through objects"),
    row("walkable_slope", "Steepest walkable slope", 0x0050_F530, obstacles::walkable_slope)
        .figure("°", 2, &["friction", "step_down"]).finding("walks through the hill"),
    row("step_up", "Step up a cylinder, given 0.6 m", STEP_UP, obstacles::step_up)
        .figure(" m", 3, &["step_down"]).finding("walks through it"),
    row("step_up_polygon", "Step up a box, given 0.3 m", STEP_UP, obstacles::step_up_polygon)
        .figure(" m", 3, &["step_down"]).finding("walks through it"),
    row("cliff", "At a cliff's edge", 0x0050_B3D0, obstacles::cliff),
];

const SEQUENCE: u32 = 0x0052_55D0;
const ADJUST: u32 = 0x0052_8010;
const RUN_KEY: u32 = 0x0052_7BE0;
const RUN_RATE: u32 = 0x006B_0950;
const JUMP_HEIGHT: u32 = 0x006B_09B0;
const LOAD: u32 = 0x004F_CC70;
const TAKE_OFF: u32 = 0x0052_80C0;
const WALK: &[&str] = &["flight_speed", "walking_speed", "key_walk"];
const RUN: &[&str] = &["flight_speed", "walking_speed", "key_walk", "key_run_110"];
const AIR: &[&str] = &["flight_speed", "gravity", "integration"];
const LEAP: &[&str] = &[
    "flight_speed",
    "gravity",
    "integration",
    "key_run_110",
    "key_run_loaded",
    "key_jump_100",
    "key_jump_400",
    "key_jump_loaded",
];

/// For a build that offers `keys`.
#[rustfmt::skip]
pub(super) const BY_KEYS: [Quantity; 17] = [
    row("key_walk", "Walk", SEQUENCE, |it| skill(110).speed(it, &[Forward], DVec3::Y))
        .figure(" m/s", 2, &["flight_speed", "walking_speed"]),
    row("key_run_110", "Run, skill 110", RUN_RATE, |it| skill(110).speed(it, &[Run, Forward], DVec3::Y))
        .figure(" m/s", 2, WALK),
    row("key_run_800", "Run, skill 800", RUN_RATE, |it| skill(800).speed(it, &[Run, Forward], DVec3::Y))
        .figure(" m/s", 2, WALK),
    row("key_run_850", "Run, skill 850", RUN_RATE, |it| skill(850).speed(it, &[Run, Forward], DVec3::Y))
        .figure(" m/s", 2, RUN),
    row("key_run_loaded", "Run, skill 400, load 1.5", LOAD, |it| skill(400).carrying(1.5).speed(it, &[Run, Forward], DVec3::Y))
        .figure(" m/s", 2, RUN),
    row("key_backstep", "Backstep", ADJUST, |it| skill(110).speed(it, &[Back], DVec3::NEG_Y))
        .figure(" m/s", 2, WALK),
    row("key_backstep_400", "Backstep with the run key, skill 400", RUN_KEY, |it| skill(400).speed(it, &[Run, Back], DVec3::NEG_Y))
        .figure(" m/s", 2, &["key_walk", "key_run_110", "key_backstep"]),
    row("key_sidestep_right", "Sidestep to the right", ADJUST, |it| skill(110).speed(it, &[Right], DVec3::X))
        .figure(" m/s", 2, WALK),
    row("key_sidestep_left", "Sidestep to the left", ADJUST, |it| skill(110).speed(it, &[Left], DVec3::NEG_X))
        .figure(" m/s", 2, WALK),
    row("key_sidestep_400", "Sidestep with the run key, skill 400", RUN_KEY, |it| skill(400).speed(it, &[Run, Left], DVec3::NEG_X))
        .figure(" m/s", 2, &["key_walk", "key_run_110", "key_sidestep_left"]),
    row("key_turn", "Turn, walking", 0x0052_2860, |it| skill(110).turning(it, &[Forward, TurnRight]))
        .figure(" rad/s", 2, &["turning_speed", "key_walk"]),
    row("key_turn_running", "Turn, running", RUN_KEY, |it| skill(110).turning(it, &[Run, Forward, TurnRight]))
        .figure(" rad/s", 2, &["key_walk", "key_turn"]),
    row("key_jump_100", "Height of a full jump, skill 100", JUMP_HEIGHT, |it| skill(100).jump_height(it, 1.0))
        .figure(" m", 2, AIR).blurred(3.0).finding("does not jump"),
    row("key_jump_400", "Height of half a jump, skill 400", JUMP_HEIGHT, |it| skill(400).jump_height(it, 0.5))
        .figure(" m", 2, AIR).blurred(3.0),
    row("key_jump_loaded", "Height of a full jump, skill 400, load 1.5", LOAD, |it| skill(400).carrying(1.5).jump_height(it, 1.0))
        .figure(" m", 2, &["gravity", "integration", "key_jump_100", "key_jump_400"]).blurred(3.0),
    row("key_leap_110", "Length of a full running jump, skill 110", TAKE_OFF, |it| skill(110).jump_distance(it, 1.0))
        .figure(" m", 2, LEAP).blurred(8.0),
    row("key_leap_loaded", "Length of a full running jump, skill 400, load 1.5", TAKE_OFF, |it| skill(400).carrying(1.5).jump_distance(it, 1.0))
        .figure(" m", 2, LEAP).blurred(8.0),
];

const fn row(
    name: &'static str,
    label: &'static str,
    address: u32,
    measure: Experiment,
) -> Quantity {
    Quantity {
        name,
        label,
        address,
        measure,
        unit: "",
        decimals: 0,
        blur: 1.0,
        relies_on: &[],
        finds: "",
    }
}

impl Quantity {
    const fn figure(mut self, unit: &'static str, decimals: i32, on: &'static [&str]) -> Self {
        (self.unit, self.decimals, self.relies_on) = (unit, decimals, on);
        self
    }

    const fn blurred(mut self, blur: f64) -> Self {
        self.blur = blur;
        self
    }

    const fn finding(mut self, words: &'static str) -> Self {
        self.finds = words;
        self
    }

    pub fn round(&self, finding: Finding) -> Finding {
        let scale = libm::pow(10.0, f64::from(self.decimals));
        match finding {
            Finding::Number(number) => Finding::Number((number * scale).round() / scale + 0.0),
            words => words,
        }
    }

    pub fn tolerance(&self) -> f64 {
        libm::pow(10.0, f64::from(-self.decimals))
    }
}
