//! The least that a build must do to get a verdict: spawn, step and report a position.
//!
//! Its physics is free fall, with nothing to land on. Try it:
//!
//! ```text
//! cargo build --release --example smallest_build
//! oracle diff --live target/release/examples/smallest_build
//! ```

use std::error::Error;
use std::io::stdin;

use serde_json::{Value, from_value, json};

const GRAVITY: [f32; 3] = [0.0, 0.0, -9.8];

fn main() -> Result<(), Box<dyn Error>> {
    let mut origin = [0.0_f32; 3];
    let mut velocity = [0.0_f32; 3];
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let reply = if request.get("hello").is_some() {
            json!({ "protocol": "oracle/1" })
        } else if let Some(scenario) = request.get("load") {
            origin = from_value(scenario["mover"]["position"]["origin"].clone())?;
            velocity = from_value(scenario["mover"]["m_velocityVector"].clone())?;
            json!({ "ok": true })
        } else if let Some(frame) = request.get("step") {
            let dt: f32 = from_value(frame["dt"].clone())?;
            // Retail's first frame from rest goes nowhere, since it only now sees a velocity.
            let is_moving = velocity != [0.0; 3];
            for axis in 0..3 {
                if is_moving {
                    origin[axis] += velocity[axis] * dt + 0.5 * GRAVITY[axis] * dt * dt;
                }
                velocity[axis] += GRAVITY[axis] * dt;
            }
            json!({ "state": { "m_position": { "origin": origin } } })
        } else {
            json!({ "unsupported": "only hello, load and step" })
        };
        println!("{reply}");
    }
    Ok(())
}
