//! Input as a person would write it: which keys are held, and for how long.

use asheron_physics::Command as Motion;
use serde::Deserialize;

use crate::{Frame, Hex, MotionCommand, MotionParameters};

/// About 30 frames a second, and a length that seldom ends just where a frame of animation does.
const USUAL_DT: f64 = 0.0337;
const MOST_FRAMES: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    Forward,
    Back,
    /// A step to the side.
    Left,
    Right,
    TurnLeft,
    TurnRight,
    Run,
    /// Charges a jump.
    Jump,
}

/// A time for which the keys stay as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    /// Every other key is released.
    #[serde(default)]
    pub hold: Vec<Key>,
    /// It begins with a jump of this extent, from 0 to 1.
    pub jump: Option<f32>,
    pub seconds: f64,
    /// The length of each of its frames.
    pub dt: Option<f64>,
}

impl Key {
    /// Its motion, and the key that works against it.
    fn motion(self) -> Option<(Motion, Key)> {
        Some(match self {
            Key::Forward => (Motion::WALK_FORWARD, Key::Back),
            Key::Back => (Motion::WALK_BACKWARDS, Key::Forward),
            Key::Left => (Motion::SIDESTEP_LEFT, Key::Right),
            Key::Right => (Motion::SIDESTEP_RIGHT, Key::Left),
            Key::TurnLeft => (Motion::TURN_LEFT, Key::TurnRight),
            Key::TurnRight => (Motion::TURN_RIGHT, Key::TurnLeft),
            Key::Run | Key::Jump => return None,
        })
    }

    fn press(self) -> MotionCommand {
        match self.motion() {
            Some((motion, _)) => MotionCommand::DoMotion(MotionParameters::of_key(Hex(motion.0))),
            None if self == Key::Run => MotionCommand::SetHoldRun { val: true },
            None => MotionCommand::ChargeJump {},
        }
    }

    fn release(self) -> MotionCommand {
        match self.motion() {
            Some((motion, _)) => MotionCommand::StopMotion(MotionParameters::new(Hex(motion.0))),
            None if self == Key::Run => MotionCommand::SetHoldRun { val: false },
            None => MotionCommand::FinishJump {},
        }
    }
}

impl Stroke {
    /// What the client makes of the change from the keys that were `held`.
    pub fn commands(&self, held: &[Key]) -> Vec<MotionCommand> {
        let is_replaced = |key: Key| key.motion().is_some_and(|it| self.hold.contains(&it.1));
        let released = held.iter().copied();
        let released = released.filter(|&key| !self.hold.contains(&key) && !is_replaced(key));
        let mut commands: Vec<_> = released.map(Key::release).collect();
        let pressed = self.hold.iter().filter(|key| !held.contains(key));
        commands.extend(pressed.map(|key| key.press()));
        if let Some(extent) = self.jump {
            commands.retain(|it| *it != MotionCommand::FinishJump {});
            commands.extend([MotionCommand::FinishJump {}, MotionCommand::Jump { extent }]);
        }
        commands
    }

    fn length(&self) -> Result<(f64, f64), String> {
        let opposed = |key: &Key| key.motion().is_some_and(|it| self.hold.contains(&it.1));
        if self.hold.iter().any(opposed) {
            return Err("it holds two keys that work against each other".to_owned());
        }
        if self.jump.is_some_and(|it| !(0.0..=1.0).contains(&it)) {
            return Err("`jump` is from 0 to 1".to_owned());
        }
        let dt = self.dt.unwrap_or(USUAL_DT);
        if !(self.seconds > 0.0 && dt > 0.0) {
            return Err("`seconds` and `dt` must be above 0".to_owned());
        }
        Ok((dt, (self.seconds / dt).round().max(1.0)))
    }
}

/// Plain frames, from a start with no key held.
pub fn frames_of(strokes: &[Stroke]) -> Result<Vec<Frame>, String> {
    let (mut frames, mut held) = (Vec::new(), &[][..]);
    for (index, stroke) in strokes.iter().enumerate() {
        let placed = |cause| format!("in entry {index} of `keys`, counted from 0: {cause}");
        let (dt, count) = stroke.length().map_err(placed)?;
        let first = frames.len();
        if first as f64 + count > MOST_FRAMES {
            return Err(placed(format!("there are over {MOST_FRAMES} frames")));
        }
        frames.resize(first + count as usize, Frame::lasting(dt));
        frames[first].commands = stroke.commands(held).into_iter().map(Into::into).collect();
        held = &stroke.hold;
    }
    Ok(frames)
}
