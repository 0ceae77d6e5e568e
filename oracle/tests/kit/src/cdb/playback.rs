//! The animation of a stand-in client, which may round where `physics` does not.

use asheron_physics::rig::AnimSequence;
use asheron_scenario::{Frame, Stage};
use serde_json::{Value, json};

use super::session::{Session, TICK};

const UPDATE_INTERNAL: u32 = 0x0052_55D0;
const ADVANCE: u32 = 0x0052_52B0;
const APRICOT: u32 = 0x0052_4B40;

/// What the client rounds to `f32`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rounds {
    pub starting_frame: bool,
    pub product: bool,
    pub frame_number: bool,
}

/// The entry to a method of `CSequence`.
pub struct Stop {
    pub function: u32,
    pub quantum: f64,
    pub sequence: Value,
}

impl Session {
    /// Gives each tick the stops of a client that rounds so, starting from the state of `physics`.
    ///
    /// # Panics
    /// If a client that rounds nothing would not end a tick where `physics` does.
    pub fn animated(mut self, rounds: Rounds) -> Self {
        let (world, scenario) = (&self.case.world, &self.case.scenario);
        let mut stage = Stage::new(&world.geometry, &world.file, scenario).unwrap();
        let sequence = |stage: &mut Stage| stage.mover().controls().sequence().unwrap().clone();
        for (frame, calls) in scenario.frames.iter().zip(&self.frames) {
            let (mut commands, mut time) = (frame.clone(), Frame::default());
            std::mem::swap(&mut commands.dt, &mut time.dt);
            stage.play(&commands).unwrap();
            let before = sequence(&mut stage);
            stage.play(&time).unwrap();

            let tick = calls.iter().find(|call| call.function.address == TICK);
            let quantum = tick.unwrap().before["quantum"].as_f64().unwrap();
            let quantum = f64::from(quantum as f32);
            let unrounded = stops(&before, quantum, Rounds::default()).pop().unwrap();
            assert_eq!(
                unrounded.sequence["frame_number"],
                sequence(&mut stage).frame_number
            );
            self.stops.push(stops(&before, quantum, rounds));
        }
        self
    }
}

fn stops(sequence: &AnimSequence, mut quantum: f64, rounds: Rounds) -> Vec<Stop> {
    let round = |does: bool, value: f64| if does { f64::from(value as f32) } else { value };
    let nodes = &sequence.anim_list;
    let stop = |function, quantum, index: usize, frame: f64| {
        let node = json!({
            "framerate": nodes[index].framerate.0,
            "low_frame": nodes[index].low_frame,
            "high_frame": nodes[index].high_frame,
        });
        Stop {
            function,
            quantum,
            sequence: json!({"frame_number": frame, "curr_anim": node}),
        }
    };
    let (mut index, mut frame) = (sequence.curr_anim, sequence.frame_number);
    let mut stops = vec![stop(UPDATE_INTERNAL, quantum, index, frame)];
    loop {
        let node = &nodes[index];
        let rate = f64::from(node.framerate.0);
        frame = round(
            rounds.frame_number,
            frame + round(rounds.product, rate * quantum),
        );
        let (start, end) = (f64::from(node.low_frame), f64::from(node.high_frame + 1));
        let excess = match rate * quantum {
            frames if frames > 0.0 && frame >= end => frame - end,
            frames if frames < 0.0 && frame < start => frame - start,
            _ => break,
        };
        stops.push(stop(ADVANCE, quantum, index, frame));
        (index, quantum) = ((index + 1).min(nodes.len() - 1), excess / rate);
        let is_rounded = rounds.starting_frame && nodes[index].framerate.0 < 0.0;
        frame = round(is_rounded, nodes[index].get_starting_frame());
    }
    stops.push(stop(APRICOT, quantum, index, frame));
    stops
}
