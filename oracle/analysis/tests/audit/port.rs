//! A port that is `physics` with faults put in.

use asheron_analysis::audit::{Audit, audit};
use asheron_builds::{Failure, Launcher, Port};
use asheron_engine::replay::Replay;
use asheron_formats::{Case, Layer, Result, World};
use asheron_physics::State as PhysicsState;
use asheron_physics::probe::{Alteration, Probe, Site, SiteKind, Switch, sites};
use asheron_physics::quirks::Quirk;
use asheron_results::Patch;
use asheron_scenario::{Frame, Scenario, State, WorldFile};

/// Audits a port whose faults are words: a quirk's name, or `KEY[=NUMBER]`. A key in capitals is
/// a constant of `physics`.
pub fn audit_of(faults: &str) -> Result<Audit> {
    let faults = faults.to_owned();
    let make = move || {
        let mut port = Faulty {
            faults: faults.clone(),
            replay: None,
            states: Vec::new(),
            owed: 0.0,
            patch: Patch::RETAIL,
        };
        port.patch = port.patch();
        port
    };
    audit(&mut *Launcher::in_process(make).build())
}

struct Faulty {
    faults: String,
    patch: Patch,
    replay: Option<Replay>,
    /// At the start, and after each frame.
    states: Vec<State>,
    /// Time that has been put off.
    owed: f64,
}

impl Faulty {
    fn get(&self, key: &str) -> Option<f64> {
        let number = |word: &str| match word.split_once('=').unwrap_or((word, "1")) {
            (own, number) if own == key => Some(match number.strip_prefix("1/") {
                Some(rate) => 1.0 / rate.parse::<f64>().unwrap(),
                None => number.parse().unwrap(),
            }),
            _ => None,
        };
        self.faults.split(' ').find_map(number)
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    fn patch(&self) -> Patch {
        let mutation = |site: &'static Site| {
            Some(Switch {
                site,
                alteration: Alteration::Set(self.get(site.text)?),
                visit: None,
                within: None,
            })
        };
        let is_constant = |site: &&Site| matches!(site.kind, SiteKind::Value(_));
        let quirks = Quirk::ALL.iter().copied();
        Patch {
            quirks: quirks.filter(|it| self.has(it.name())).collect(),
            mutations: sites()
                .iter()
                .filter(is_constant)
                .filter_map(mutation)
                .collect(),
            ..Patch::RETAIL
        }
    }

    /// The ticks that it makes of a frame.
    fn ticks(&mut self, dt: f64) -> Vec<f64> {
        self.owed += dt;
        let time = self.owed;
        if let Some(tick) = self.get("fixed") {
            self.owed %= tick;
            return vec![tick; (time / tick) as usize];
        }
        if self.has("main-loop") && time < 1.0 / 30.0 {
            return Vec::new();
        }
        self.owed = 0.0;
        match ["drop", "split", "divide"].map(|key| self.get(key)) {
            [Some(cap), ..] => vec![time.min(cap)],
            [_, Some(cap), _] => [vec![cap; (time / cap) as usize], vec![time % cap]].concat(),
            [.., Some(cap)] => vec![time / (time / cap).ceil(); (time / cap).ceil() as usize],
            _ => vec![time],
        }
    }

    fn printed(&self, number: f32) -> f32 {
        match ["decimals", "digits"].map(|key| self.get(key).map(|it| it as usize)) {
            [Some(decimals), _] => format!("{number:.decimals$}").parse().unwrap(),
            [_, Some(digits)] => format!("{number:.*e}", digits - 1).parse().unwrap(),
            _ => number,
        }
    }
}

impl Port for Faulty {
    fn layers(&self) -> &[Layer] {
        Layer::ALL
    }

    fn load(&mut self, scenario: &Scenario, world: &WorldFile) -> Result<(), Failure> {
        let (mut scenario, mut world) = (scenario.clone(), world.clone());
        if self.has("declines-objects") && !scenario.objects.is_empty() {
            return Err(Failure::Unsupported("objects".to_owned()));
        }
        let set = |key, field: &mut f32| *field = self.get(key).map_or(*field, |it| it as f32);
        let mover = &mut scenario.mover;
        // A mutation acts only in frames.
        if mover.state.0 & PhysicsState::GRAVITY.bits() != 0 {
            mover.acceleration = self.get("GRAVITY").map(|it| [0.0, 0.0, it as f32]);
        }
        set("friction", &mut mover.friction);
        set("step-down", &mut world.setups[0].step_down_height);
        world.setups[0].step_up_height += self.get("step-up").unwrap_or(0.0) as f32;
        for height in &mut world.landblocks[0].heights {
            set("terrain", height);
        }
        scenario.objects.retain(|_| !self.has("no-objects"));
        let case = Case::new(scenario, World::new(world)?);
        let mut replay = Replay::new(&case, &self.patch)?;
        if let Some(seed) = self.get("32-bit") {
            replay.watch(Some(Probe::new().jittering(seed as u64)));
        }
        (self.states, self.owed, self.replay) = (vec![replay.state()], 0.0, Some(replay));
        Ok(())
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        if self
            .get("frames")
            .is_some_and(|it| self.states.len() > it as usize)
        {
            return Err(Failure::Unsupported("not yet".to_owned()));
        }
        let [fast, turn, veer, push, north, late] =
            ["fast", "turn", "veer", "push", "north", "late"]
                .map(|key| self.get(key).unwrap_or(0.0) as f32);
        let mut frame = frame.clone();
        let gain = |key, part: f32| part * self.get(key).unwrap_or(1.0) as f32;
        frame.root_velocity = frame.root_velocity.map(|[x, y, z]| {
            let x = gain(if x < 0.0 { "left" } else { "right" }, x);
            let y = if y < 0.0 { gain("back", y) } else { y };
            [x * (1.0 + fast) + y * veer, y * (1.0 + fast) - x * veer, z]
        });
        frame.root_omega = frame.root_omega.map(|it| it.map(|it| it * (1.0 + turn)));
        let mut replay = self.replay.take().unwrap();
        for dt in self.ticks(frame.dt) {
            frame.dt = dt;
            replay.play(&frame).unwrap();
        }
        let mut state = replay.state();
        let before = self.states[self.states.len() - 1].position.origin.unwrap();
        let origin = state.position.origin.as_mut().unwrap();
        *origin = [origin[0] + push, origin[1] + north, origin[2]];
        let is_stuck = self.has("stuck") || self.has("stuck-on-blocks") && before[2] > 10.1;
        if is_stuck && frame.root_velocity.is_some() || self.has("frozen") {
            *origin = before;
        }
        if state != replay.state() {
            replay.set_state(&State::at(state.position));
        }
        self.replay = Some(replay);
        self.states.push(state);

        let reported = self.states[(self.states.len() - 1).saturating_sub(late as usize)];
        let mut state = State::default();
        let origin = reported.position.origin.filter(|_| !self.has("no-origin"));
        state.position.origin = origin.map(|it| it.map(|part| self.printed(part)));
        Ok(state)
    }
}
