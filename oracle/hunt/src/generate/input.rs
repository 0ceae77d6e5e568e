//! A mover's frames: walking, jumping, hitches, and what a server may tell it.

use asheron_formats::is_outdoors;
use asheron_physics::PlaceFlags;
use asheron_scenario::{
    ConstrainTo, Frame, Hex, InterpolateTo, MotionTable, Position, SetPosition,
};
use glam::{DVec2, Vec3};

use super::plan::{Order, Plan, Stroke};

/// Time to land, before the input begins.
const SETTLING_FRAMES: usize = 3;
/// In seconds. Retail ticks at most every 1/30, splits what is over 0.2 and drops what is over 2.
const PACES: [f64; 8] = [0.035, 0.035, 0.04, 0.05, 0.05, 0.07, 0.1, 0.017];
/// In frames a second.
const RATES: [f64; 6] = [250.0, 144.0, 60.0, 30.0, 8.0, 4.0];
/// At a high rate, a stroke has up to so many times its frames.
const MOST_STRETCH: f64 = 4.0;
const HITCHES: [f64; 8] = [0.15, 0.21, 0.25, 0.45, 0.9, 1.9, 2.3, 0.001];

/// What input needs to know of a world.
pub(super) struct Surroundings<'a> {
    /// The way that leads to something, in degrees.
    pub heading: f32,
    /// A place so far to the right, ahead and up from the start, if it is in the world.
    pub place: &'a dyn Fn(Vec3) -> Option<Position>,
    pub target: Option<Hex>,
    pub has_movement_manager: bool,
    /// The mover's, if it goes by keys.
    pub table: Option<&'a MotionTable>,
}

pub(super) fn frames(plan: &Plan, around: &Surroundings<'_>) -> Vec<Frame> {
    let (rate, laps) = (plan.rarities.rate, plan.rarities.laps);
    let (pace, stretch) = match rate.one_in(12) {
        true => {
            let pace = 1.0 / RATES[usize::from(rate.byte()) % RATES.len()];
            (pace, (PACES[0] / pace).clamp(1.0, MOST_STRETCH) as usize)
        }
        false => (plan.pace.pick(&PACES), 1),
    };
    let laps = match laps.one_in(128) {
        true => plan.jitter.between(4.0, 40.0) as usize / stretch,
        false => 1,
    };
    let mut frames = vec![Frame::default(); SETTLING_FRAMES * stretch];
    let mut facing = Some(around.heading);
    let mut pressed = Vec::new();
    let strokes = &plan.strokes[..2 + plan.stroke_count.index(plan.strokes.len() - 1)];
    let laps = (0..laps).flat_map(|lap| (0..strokes.len()).map(move |order| (lap, order)));
    for (lap, order) in laps {
        let stroke = &strokes[order];
        let heading = around.heading + stroke.heading.skew(if order == 0 { 35.0 } else { 180.0 });
        // Every other lap leads back, so that a long run stays among the props.
        let heading = heading + 180.0 * (lap % 2) as f32;
        let (mut held, velocity) = stroke.action(heading, order == 0);
        let mut first = held.clone();
        first.set_velocity = velocity.map(Into::into);
        let is_turning = held.root_omega.is_some() || around.table.is_some();
        if let Some(table) = around.table {
            let keys = stroke.keys(order == 0);
            let commands = keys
                .commands(&pressed)
                .into_iter()
                .chain(stroke.aside(table));
            (first, held, pressed) = (Frame::default(), Frame::default(), keys.hold.clone());
            first.commands = commands.map(Into::into).collect();
        }
        first.set_heading = (facing != Some(heading)).then_some(heading.rem_euclid(360.0));
        stroke.command(&mut first, around);
        let constraint = first.constrain_to;
        frames.push(first);
        let length = stroke.frames.between(24.0, 6.0) as usize * stretch;
        frames.resize(frames.len() + length, held);
        // A server repeats itself, and by then the mover may be asleep.
        let last = frames.len() - 1;
        frames[last].constrain_to = constraint;
        plan.orders[order].give(&mut frames[last - length..], stroke, around);
        if stroke.hitch.one_in(8) {
            let hitch = usize::from(stroke.hitch.byte());
            let index = last - hitch % length;
            frames[index].dt = HITCHES[hitch % HITCHES.len()];
        }
        facing = (!is_turning).then_some(heading);
    }

    let mut noise = fastrand::Rng::with_seed(plan.jitter.byte().into());
    let most = if plan.jitter.one_in(2) { 15 } else { 0 };
    for frame in frames.iter_mut().filter(|frame| frame.dt == 0.0) {
        frame.dt = ((pace * 1e4).round() + f64::from(noise.i8(-most..=most))) / 1e4;
    }
    frames
}

impl Order {
    /// What the server keeps saying, or a place that it sends the mover to with any flags.
    fn give(&self, frames: &mut [Frame], stroke: &Stroke, around: &Surroundings<'_>) {
        let at = |share: f32| {
            let ahead = stroke.speed.between(-3.0, 9.0) * share;
            (around.place)(Vec3::new(stroke.heading.skew(3.0), ahead, 0.01))
        };
        let detail = self.detail;
        match self.kind.index(128) {
            // A stream of corrections, which queue up.
            124 | 125 if around.has_movement_manager => {
                let length = frames.len() as f32;
                let every = detail.pick(&[1, 2, 5, 12]);
                for (index, frame) in frames.iter_mut().enumerate().step_by(every) {
                    frame.interpolate_to = at(1.0 + index as f32 / length).map(|position| {
                        let keep_heading = detail.byte() % 2 == 1;
                        InterpolateTo {
                            position,
                            keep_heading,
                        }
                    });
                }
            }
            126 => {
                let flags = [
                    PlaceFlags::PLACEMENT,
                    PlaceFlags::TELEPORT,
                    PlaceFlags::SLIDE,
                ];
                let flags = (0..)
                    .zip(flags)
                    .filter(|(bit, _)| detail.byte() >> bit & 1 == 1);
                let flags = Hex(flags.map(|(_, flag)| flag.bits()).sum());
                frames[0].set_position = at(1.0).map(|mut position| {
                    position.origin[2] += detail.pick(&[0.0, 0.0, -0.3, 1.0, 3.0]);
                    SetPosition { position, flags }
                });
            }
            127 => {
                let start_distance = detail.between(0.0, 3.0);
                frames[0].constrain_to = at(0.5).map(|position| ConstrainTo {
                    position,
                    start_distance,
                    max_distance: start_distance + stroke.lift.between(0.5, 6.0),
                });
            }
            _ => {}
        }
    }
}

impl Stroke {
    /// The root motion of each frame, and a velocity to begin with.
    fn action(&self, heading: f32, is_first: bool) -> (Frame, Option<Vec3>) {
        let speed = self
            .speed
            .pick(&[4.0, 4.0, 3.12, 3.12, 1.5, 6.0, 8.0, 12.0]);
        let walk = |x: f32, y: f32| Frame::walking(0.0, [x, y, 0.0]);
        let throw = |ahead: f32, up: f32| {
            let way = DVec2::from_angle((90.0 - f64::from(heading)).to_radians());
            let level = (way * f64::from(ahead) * 1e3).round() / 1e3;
            (Frame::default(), Some(level.as_vec2().extend(up)))
        };
        let jump = self.lift.between(4.0, 8.5);
        // The first stroke always sets off towards what is there.
        match self.action.index(if is_first { 13 } else { 18 }) {
            0..6 => (walk(0.0, speed), None),
            6..10 => throw(self.speed.between(4.5, 1.0), jump),
            10 => throw(self.speed.between(3.0, 20.0), 0.0),
            11 => throw(self.speed.between(8.0, 55.0), self.lift.skew(30.0)),
            12 => {
                let mut turning = walk(0.0, speed);
                turning.root_omega = Some([0.0, 0.0, self.lift.between(-2.5, 2.5)]);
                (turning, None)
            }
            13 => throw(0.0, self.lift.between(1.0, 9.0)),
            14 => (walk(self.lift.between(-3.0, 3.0), speed / 2.0), None),
            15 => (walk(0.0, -2.0), None),
            _ => (Frame::default(), None),
        }
    }

    fn command(&self, frame: &mut Frame, around: &Surroundings<'_>) {
        if !self.command.one_in(16) {
            return;
        }
        let at = Vec3::new(
            self.heading.skew(1.0),
            self.frames.between(0.5, 4.5),
            self.lift.skew(1.5).abs() + 0.01,
        );
        let Some(mut position) = (around.place)(at) else {
            return;
        };
        // The server's cell may be a room behind its origin.
        if self.hitch.one_in(3) && !is_outdoors(position.objcell_id) {
            let behind = (around.place)(at - Vec3::Y * 2.0).map(|it| it.objcell_id);
            let room = behind.filter(|&cell| !is_outdoors(cell));
            position.objcell_id = room.unwrap_or(position.objcell_id);
        }
        let place = |flags: PlaceFlags| {
            let flags = Hex(flags.bits());
            Some(SetPosition { position, flags })
        };
        match self.command.byte() % 8 {
            0..3 => frame.set_position = place(PlaceFlags::PLACEMENT | PlaceFlags::SLIDE),
            3 => {
                frame.teleport_hook = true;
                frame.set_position = place(PlaceFlags::TELEPORT);
            }
            4 => {
                frame.constrain_to = Some(ConstrainTo {
                    position,
                    start_distance: 1.0,
                    max_distance: 4.0,
                });
            }
            5 if around.has_movement_manager => {
                frame.interpolate_to = Some(InterpolateTo {
                    position,
                    keep_heading: self.speed.one_in(2),
                });
            }
            6 if around.has_movement_manager => frame.stick_to_object = around.target,
            _ => (frame.unconstrain, frame.unstick_from_object) = (true, true),
        }
    }
}
