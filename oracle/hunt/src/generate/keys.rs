//! A mover that goes by its keys and its motion table.

use asheron_formats::{HUMAN_TABLE, bundled_table};
use asheron_physics::Command as Motion;
use asheron_scenario::keys::{self, Key};
use asheron_scenario::{
    Hex, InterpretedState, MotionCommand, MotionParameters, MotionTable, Mover, Weenie, WorldFile,
};

use super::plan::{Character, Stroke};

/// Gives the world a bundled table, unless it has it.
pub(super) fn require_table(world: &mut WorldFile, id: Hex) {
    if world.motion_tables.iter().all(|it| it.id != id) {
        (world.motion_tables).extend(bundled_table(id).cloned());
    }
}

impl Character {
    pub fn embody(&self, mover: &mut Mover, world: &mut WorldFile) {
        if !(self.has_keys.one_in(12) && mover.has_movement_manager) {
            return;
        }
        require_table(world, HUMAN_TABLE);
        mover.motion_table = Some(HUMAN_TABLE);
        mover.weenie = mover.weenie.map(|it| Weenie {
            is_the_player: true,
            run_skill: self.run_skill.pick(&[200, 0, 50, 110, 350, 799, 800, 900]),
            jump_skill: self.jump_skill.between(300.0, 0.0) as i32,
            burden: self.burden.pick(&[0, 0, 0, 14_000, 18_000, 24_000, 31_000]),
            stamina: if self.stamina.one_in(8) { 0 } else { 100 },
            ..it
        });
    }
}

impl Stroke {
    /// The keys that come to about what its root motion would.
    pub fn keys(&self, is_first: bool) -> keys::Stroke {
        let side = self.lift.pick(&[Key::Left, Key::Right]);
        let turn = self.hitch.pick(&[Key::TurnLeft, Key::TurnRight]);
        let (mut hold, jumps) = match self.action.index(if is_first { 13 } else { 18 }) {
            0..6 => (vec![Key::Forward], false),
            6..10 => (vec![Key::Forward], true),
            10 => (vec![Key::Forward, side], self.lift.byte() % 2 == 1),
            11 => (vec![side, turn, Key::Forward], false),
            12 => (vec![Key::Forward, turn], false),
            13 => (vec![Key::Jump, Key::Forward], false),
            14 => (vec![side], self.lift.byte() % 2 == 1),
            15 => (vec![Key::Back], self.lift.one_in(4)),
            _ => (Vec::new(), self.lift.one_in(2)),
        };
        hold.extend((!self.speed.one_in(3)).then_some(Key::Run));
        keys::Stroke {
            hold,
            jump: jumps.then(|| self.lift.between(1.0, 0.0)),
            ..keys::Stroke::default()
        }
    }

    /// Now and then: a stance, a posture or an action of the table, or the server takes over.
    pub fn aside(&self, table: &MotionTable) -> Option<MotionCommand> {
        let linked = table.links.values().flat_map(|to| to.keys());
        let motions: Vec<Hex> = linked.copied().collect();
        match self.command.index(16) {
            11..13 if !motions.is_empty() => {
                let motion = self.frames.pick(&motions);
                Some(MotionCommand::DoMotion(MotionParameters::of_key(motion)))
            }
            13 => Some(MotionCommand::StopCompletely {}),
            14 => Some(MotionCommand::from_the_server(InterpretedState {
                forward_command: Hex(Motion::RUN_FORWARD.0),
                forward_speed: self.speed.between(0.5, 3.0),
                ..InterpretedState::default()
            })),
            _ => None,
        }
    }
}
