//! Nudging a frame's inputs by a few float steps, as a port's 32-bit arithmetic would.

use asheron_scenario::{Frame, State};
use fastrand::Rng;
use serde_json::Value;

/// How many nudged runs may be tried on one frame or vector.
pub const TRIALS: u64 = 64;
const MAX_STEPS: i8 = 4;

/// One trial's nudges, which are the same on every run.
pub struct Nudge {
    rng: Rng,
    steps: i8,
}

impl Nudge {
    pub fn new(trial: u64) -> Self {
        Nudge {
            rng: Rng::with_seed(trial),
            steps: 1 + (trial % MAX_STEPS as u64) as i8,
        }
    }

    pub fn state(&mut self, mut state: State) -> State {
        self.vector(&mut state.position.origin);
        self.vector(&mut state.position.quat);
        self.vector(&mut state.velocity);
        self.vector(&mut state.sliding_normal);
        self.vector(&mut state.contact_plane);
        state
    }

    pub fn frame(&mut self, mut frame: Frame) -> Frame {
        self.vector(&mut frame.set_velocity);
        self.vector(&mut frame.root_velocity);
        self.vector(&mut frame.root_offset);
        self.vector(&mut frame.transition_to);
        frame
    }

    /// The floats of a function vector's `in`. Doubles are left as they are.
    pub fn json(&mut self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                let singles = fields
                    .iter_mut()
                    .filter(|(name, _)| !name.ends_with("_time"));
                singles.for_each(|(_, field)| self.json(field));
            }
            Value::Number(number) if number.is_f64() => {
                *value = self
                    .float(number.as_f64().unwrap_or_default() as f32)
                    .into();
            }
            _ => {}
        }
    }

    fn vector<const N: usize>(&mut self, vector: &mut Option<[f32; N]>) {
        *vector = vector.map(|parts| parts.map(|part| self.float(part)));
    }

    /// Zero stays: it is exact in every port, and retail tests for it.
    fn float(&mut self, float: f32) -> f32 {
        let steps = self.rng.i8(-self.steps..=self.steps);
        let step = if steps < 0 {
            f32::next_down
        } else {
            f32::next_up
        };
        if float == 0.0 {
            float
        } else {
            (0..steps.abs()).fold(float, |float, _| step(float))
        }
    }
}
