//! An example port: flight above open terrain, and nothing else. It has one bug, for `oracle diff`
//! to find.

use serde_json::{Value, from_value, json};

use crate::messages::{Frame, Hex, Layer, Scenario, Sphere, State, StatePosition, Vec3};
use crate::protocol::{Failure, Port};

const GRAVITY: u32 = 0x400;
/// ALIGNPATH, HIDDEN, SLEDDING and FROZEN.
const SPECIAL: u32 = 0x100 | 0x4000 | 0x80_0000 | 0x100_0000;
const ACTIVE: Hex = Hex(0x80);
const EPSILON: f32 = 0.0002;
const SMALL_VELOCITY: f32 = 0.25;
const MAX_VELOCITY: f32 = 50.0;
const MIN_QUANTUM: f64 = 1.0 / 30.0;
const MAX_QUANTUM: f64 = 0.2;
const HUGE_QUANTUM: f64 = 2.0;
const CELL_SIZE: f32 = 24.0;
const BLOCK_SIZE: f32 = 192.0;
const NOT_IN_FLIGHT: &str = "a mover that is not in flight";

#[derive(Default)]
pub struct MyPort {
    landblock: u32,
    origin: Vec3,
    velocity: Vec3,
    acceleration: Vec3,
    clock: f64,
    update_time: f64,
    /// How far the mover's spheres reach from its origin.
    reach: f32,
    /// The top of the terrain.
    summit: f32,
}

impl Port for MyPort {
    fn layers(&self) -> &[Layer] {
        &[Layer::Object]
    }

    fn load(&mut self, scenario: &Scenario) -> Result<(), Failure> {
        let (world, mover) = (&scenario.world, &scenario.mover);
        let (object, blocks) = (&mover.object, &world.landblocks);
        let obstacles = world.objects.len() + scenario.objects.len() + world.cells.len();
        require(obstacles == 0, "objects and rooms")?;
        require(blocks.iter().all(|it| it.buildings.is_empty()), "buildings")?;
        require(object.state.0 & SPECIAL == 0, "special movers")?;
        require(mover.transient_state == ACTIVE, NOT_IN_FLIGHT)?;
        let setup = world.setups.iter().find(|setup| setup.id == object.setup);
        let spheres = setup.map_or(&[][..], |setup| &setup.spheres);
        require(!spheres.is_empty(), "a mover without spheres")?;

        let reach = |sphere: &Sphere| length_squared(sphere.center).sqrt() + sphere.radius;
        let heights = blocks.iter().flat_map(|block| &block.heights);
        *self = MyPort {
            landblock: object.position.objcell_id.0 & 0xFFFF_0000,
            origin: object.position.origin,
            velocity: mover.velocity,
            acceleration: (mover.acceleration).unwrap_or(calc_acceleration(object.state)),
            clock: 0.0,
            update_time: 0.0,
            reach: object.scale * spheres.iter().map(reach).fold(0.0, f32::max),
            summit: heights.copied().fold(f32::MIN, f32::max),
        };
        self.require_open_air()
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        let is_plain = frame.set_position.is_none()
            && frame.constrain_to.is_none()
            && frame.interpolate_to.is_none()
            && frame.stick_to_object.is_none()
            && frame.transition_to.is_none();
        require(is_plain, "placement and the position manager")?;
        if let Some(wanted) = frame.set_velocity {
            self.velocity = limited(wanted);
        }
        self.clock += frame.dt;
        self.update_object()?;

        let [x, y, _] = self.origin.map(|metres| (metres / CELL_SIZE) as u32);
        Ok(State {
            position: StatePosition {
                objcell_id: Some(Hex(self.landblock + 8 * x + y + 1)),
                origin: Some(self.origin),
                quat: None,
            },
            velocity: Some(self.velocity),
            acceleration: Some(self.acceleration),
            transient_state: Some(ACTIVE),
            update_time: Some(self.update_time),
            ..State::default()
        })
    }

    fn call(&mut self, address: Hex, input: &Value) -> Result<Value, Failure> {
        let others = "any function but CPhysicsObj::calc_acceleration";
        require(address == Hex(0x0051_0950), others)?;
        let bits = |field: &str| from_value::<Hex>(input["this"][field].clone());
        require(bits("transient_state")?.0 & !ACTIVE.0 == 0, NOT_IN_FLIGHT)?;
        Ok(json!({ "this": { "m_accelerationVector": calc_acceleration(bits("state")?) } }))
    }
}

impl MyPort {
    /// `CPhysicsObj::update_object`
    fn update_object(&mut self) -> Result<(), Failure> {
        let mut remaining = self.clock - self.update_time;
        if remaining <= f64::from(EPSILON) || remaining > HUGE_QUANTUM {
            self.update_time = self.clock;
            return Ok(());
        }
        let is_split = remaining > MAX_QUANTUM;
        while remaining > MAX_QUANTUM {
            self.tick(MAX_QUANTUM)?;
            remaining -= MAX_QUANTUM;
        }
        if !is_split || remaining > MIN_QUANTUM {
            self.tick(remaining)?;
        }
        Ok(())
    }

    fn tick(&mut self, quantum: f64) -> Result<(), Failure> {
        self.update_physics_internal(quantum as f32);
        self.update_time += quantum;
        self.require_open_air()
    }

    /// `CPhysicsObj::UpdatePhysicsInternal`
    fn update_physics_internal(&mut self, quantum: f32) {
        if self.velocity != [0.0; 3] {
            self.velocity = limited(self.velocity);
            if length_squared(self.velocity) - SMALL_VELOCITY < EPSILON {
                self.velocity = [0.0; 3];
            }
            let mean_velocity = add_scaled(self.velocity, self.acceleration, 0.5 * quantum);
            self.origin = add_scaled(self.origin, mean_velocity, quantum);
        }
        self.velocity = add_scaled(self.velocity, self.acceleration, quantum);
    }

    fn require_open_air(&self) -> Result<(), Failure> {
        let [x, y, z] = self.origin;
        let inside = self.reach..BLOCK_SIZE - self.reach;
        require(z - self.reach > self.summit, "touching the ground")?;
        let is_inside = inside.contains(&x) && inside.contains(&y);
        require(is_inside, "leaving the landblock")
    }
}

/// `CPhysicsObj::calc_acceleration`
fn calc_acceleration(state: Hex) -> Vec3 {
    [0.0, 0.0, if state.0 & GRAVITY != 0 { -9.8 } else { 0.0 }]
}

fn limited(velocity: Vec3) -> Vec3 {
    let speed = length_squared(velocity).sqrt();
    if speed > MAX_VELOCITY {
        velocity.map(|axis| axis / speed * MAX_VELOCITY)
    } else {
        velocity
    }
}

fn length_squared(vector: Vec3) -> f32 {
    vector.iter().map(|axis| axis * axis).sum()
}

fn add_scaled(start: Vec3, direction: Vec3, amount: f32) -> Vec3 {
    [0, 1, 2].map(|axis| start[axis] + direction[axis] * amount)
}

fn require(condition: bool, otherwise: &str) -> Result<(), Failure> {
    if condition {
        Ok(())
    } else {
        Err(Failure::Unsupported(otherwise.into()))
    }
}
