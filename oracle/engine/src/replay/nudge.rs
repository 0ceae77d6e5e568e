//! Nudging a frame's inputs by a few float steps, as a port's 32-bit arithmetic would.

use asheron_results::Field;
use asheron_scenario::{Frame, State};
use fastrand::Rng;
use serde_json::Value;

use super::printing::Printing;

/// How many nudged runs may be tried on one frame or vector.
pub const TRIALS: u64 = 64;
const MAX_STEPS: i8 = 4;
/// In frames of animation, for each second and in all.
const DRIFT: f64 = 8e-5;
const MOST_DRIFT: f64 = 5e-3;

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

    /// The state is known only as well as it was printed.
    pub fn state(&mut self, mut state: State, printing: Printing) -> State {
        self.printed(&mut state.position.origin, Field::Origin, printing);
        self.printed(&mut state.position.quat, Field::Quat, printing);
        self.printed(&mut state.velocity, Field::Velocity, printing);
        self.printed(&mut state.sliding_normal, Field::SlidingNormal, printing);
        self.printed(&mut state.contact_plane, Field::ContactPlane, printing);
        state
    }

    fn printed<const N: usize>(
        &mut self,
        vector: &mut Option<[f32; N]>,
        field: Field,
        printing: Printing,
    ) {
        self.vector(vector);
        for part in vector.iter_mut().flatten().filter(|part| **part != 0.0) {
            let error = printing.error(field, (*part).into()) as f32;
            if error > part.abs() * f32::EPSILON {
                *part += error * (2.0 * self.rng.f32() - 1.0);
            }
        }
    }

    pub fn frame(&mut self, mut frame: Frame) -> Frame {
        self.vector(&mut frame.set_velocity);
        self.vector(&mut frame.root_velocity);
        self.vector(&mut frame.root_offset);
        self.vector(&mut frame.transition_to);
        frame
    }

    /// How far a port's animation may have run ahead by this time, in frames of it. That is the drift
    /// of a 32-bit frame number, which covers the two roundings that the listing leaves uncertain too.
    pub fn animation(&mut self, seconds: f64) -> f64 {
        let most = (DRIFT * (0.5 + seconds)).min(MOST_DRIFT);
        let way = if self.steps % 2 == 0 { 1.0 } else { -1.0 };
        way * most * (1.0 - self.rng.f64().powi(2))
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
