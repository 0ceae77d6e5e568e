//! New inputs from old ones.

use asheron_physics::probe::ToValue;
use fastrand::Rng;
use serde_json::Value;

/// These have to agree with the lengths of lists, or with a polygon's plane.
const FIXED: [&str; 6] = [
    "num_sphere",
    "_num_sphere",
    "sphere_num",
    "sphere_number",
    "num_collide_object",
    "vertices",
];

/// One parent, with some of its values nudged and some taken from another.
pub(super) fn variation(parents: &[Value], rng: &mut Rng) -> Value {
    let mut child = parents[rng.usize(..parents.len())].clone();
    let mate = &parents[rng.usize(..parents.len())];
    let rate = 0.05 + 0.6 * rng.f64() * rng.f64();
    Variation { rng, rate }.visit("", &mut child, mate);
    child
}

struct Variation<'a> {
    rng: &'a mut Rng,
    /// The chance that any one value changes.
    rate: f64,
}

impl Variation<'_> {
    fn visit(&mut self, key: &str, value: &mut Value, mate: &Value) {
        match value {
            Value::Object(fields) => {
                // A polygon without a plane is about to be given one.
                let is_free = fields.len() == 1;
                for (key, field) in fields {
                    if !FIXED.contains(&key.as_str()) || is_free && key == "vertices" {
                        self.visit(key, field, &mate[key]);
                    }
                }
            }
            Value::Array(items) if !items.iter().all(Value::is_f64) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.visit(key, item, &mate[index]);
                }
            }
            _ if self.rng.f64() >= self.rate => {}
            _ if self.rng.bool() && mate != value && is_alike(mate, value) => *value = mate.clone(),
            _ => self.nudge(key, value),
        }
    }

    fn nudge(&mut self, key: &str, value: &mut Value) {
        if let Value::Array(items) = value {
            let reals: Vec<_> = items.iter().filter_map(Value::as_f64).collect();
            let nudged = self.nudge_list(key, &reals);
            *value = nudged.into_iter().map(single).collect();
        } else if let Some(integer) = value.as_i64() {
            *value = self.nudge_integer(integer).into();
        } else if let Some(real) = value.as_f64() {
            *value = single(self.nudge_real(real));
        } else if let Some(bits) = value.as_str().and_then(|text| text.strip_prefix("0x"))
            && let Ok(bits) = u32::from_str_radix(bits, 16)
            && key.ends_with("state")
        {
            *value = format!("0x{:08X}", bits ^ 1 << self.rng.u32(..13)).into();
        }
    }

    fn nudge_integer(&mut self, integer: i64) -> i64 {
        match integer {
            0 | 1 => 1 - integer,
            _ => {
                let reach = integer.abs() / 4 + 1;
                integer + self.rng.i64(-reach..=reach)
            }
        }
    }

    /// By anything from a ten-thousandth to a whole unit.
    fn nudge_real(&mut self, real: f64) -> f64 {
        let reach = libm::pow(10.0, -4.0 * self.rng.f64());
        real + reach * (2.0 * self.rng.f64() - 1.0)
    }

    /// A normal or quaternion of unit length keeps it.
    fn nudge_list(&mut self, key: &str, reals: &[f64]) -> Vec<f64> {
        let mut nudged: Vec<_> = reals.iter().map(|&real| self.nudge_real(real)).collect();
        let span = reals.len().min(if key == "quat" { 4 } else { 3 });
        let length = |reals: &[f64]| reals[..span].iter().map(|r| r * r).sum::<f64>().sqrt();
        if (length(reals) - 1.0).abs() < 1e-3 {
            let new_length = length(&nudged);
            nudged[..span].iter_mut().for_each(|r| *r /= new_length);
        }
        nudged
    }
}

fn is_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => one.len() == other.len(),
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

fn single(real: f64) -> Value {
    (real as f32).to_value()
}
