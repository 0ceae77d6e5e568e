//! `CommandInterpreter`: from the keys that are held to commands. The mouse, auto-run and the
//! messages to the server are the game's.

use std::mem;

use super::{Command, MotionError, MovementFlags, MovementManager, MovementParameters};
use crate::annotation::retail;
use crate::object::PhysicsObj;

/// The held keys of one kind, the newest last.
#[derive(Clone, Debug, Default)]
struct CommandList(Vec<Command>);

#[retail(animation)]
impl CommandList {
    fn head(&self) -> Option<Command> {
        self.0.last().copied()
    }

    /// Notes a key that has gone down.
    #[retail(CommandList::AddCommand, 0x006B_4B80)]
    fn add_command(&mut self, command: Command) {
        self.0.push(command);
    }

    /// Forgets a key, and says whether it was the newest.
    #[retail(CommandList::RemoveCommand, 0x006B_4960)]
    fn remove_command(&mut self, command: Command) -> bool {
        let Some(place) = self.0.iter().rposition(|&held| held == command) else {
            return false;
        };
        self.0.remove(place);
        place == self.0.len()
    }
}

#[derive(Clone, Debug)]
pub struct CommandInterpreter {
    substate_list: CommandList,
    turn_list: CommandList,
    sidestep_list: CommandList,
    hold_run: bool,
    /// A posture, such as sitting, has replaced what the held keys would play.
    transient_state: bool,
    pub controlled_by_server: bool,
    action_stamp: u32,
}

impl Default for CommandInterpreter {
    fn default() -> Self {
        Self {
            substate_list: CommandList::default(),
            turn_list: CommandList::default(),
            sidestep_list: CommandList::default(),
            hold_run: false,
            transient_state: false,
            controlled_by_server: true,
            action_stamp: 1,
        }
    }
}

fn is_dead(player: &mut PhysicsObj) -> bool {
    let interp = player.interpreter();
    interp.is_some_and(|it| it.interpreted_state.forward_command == Command::DEAD)
}

#[retail(animation)]
impl CommandInterpreter {
    /// Takes an object's keyboard out for the length of a call, and gives it one if it has none.
    pub fn lend<T>(
        player: &mut PhysicsObj,
        call: impl FnOnce(&mut Self, &mut PhysicsObj) -> T,
    ) -> T {
        let mut keyboard = mem::take(&mut **player.keyboard.get_or_insert_default());
        let result = call(&mut keyboard, player);
        **player.keyboard.get_or_insert_default() = keyboard;
        result
    }

    fn lists(&self) -> [&CommandList; 3] {
        [&self.substate_list, &self.turn_list, &self.sidestep_list]
    }

    pub fn holds(&self, command: Command) -> bool {
        self.lists().iter().any(|list| list.0.contains(&command))
    }

    /// Forgets every held key.
    #[retail(CommandInterpreter::ClearAllCommands, 0x006B_31A0)]
    pub fn clear_all_commands(&mut self) {
        self.substate_list.0.clear();
        self.turn_list.0.clear();
        self.sidestep_list.0.clear();
    }

    /// The list that a command's key is kept in, if it is one that is held.
    #[retail(CommandInterpreter::WhichList, 0x006B_3950)]
    fn which_list(&mut self, cmd: Command) -> Option<&mut CommandList> {
        match cmd {
            Command::TURN_RIGHT | Command::TURN_LEFT => Some(&mut self.turn_list),
            Command::SIDESTEP_RIGHT | Command::SIDESTEP_LEFT => Some(&mut self.sidestep_list),
            _ if cmd.is_substate() && cmd.is_held() => Some(&mut self.substate_list),
            _ => None,
        }
    }

    /// Notes a key that has gone down, or a posture.
    #[retail(CommandInterpreter::AddCommand, 0x006B_39A0)]
    fn add_command(&mut self, cmd: Command) {
        if let Some(list) = self.which_list(cmd) {
            list.add_command(cmd);
            self.transient_state = false;
        } else if cmd.is_substate() && cmd != Command::READY {
            self.transient_state = true;
        }
    }

    /// Forgets a key that has come up. If it was in force, gives the command to start or stop.
    #[retail(CommandInterpreter::NukeCommand, 0x006B_3A20)]
    fn nuke_command(&mut self, cmd: Command) -> Option<(Command, bool)> {
        let in_a_posture = self.transient_state;
        let list = self.which_list(cmd)?;
        if !list.remove_command(cmd) || in_a_posture {
            return None;
        }
        match list.head() {
            Some(beneath) => Some((beneath, true)),
            None => Some((cmd, false)),
        }
    }

    /// Takes a key that has gone down or come up.
    #[retail(CommandInterpreter::HandleKeyboardCommand, 0x006B_3690)]
    pub fn handle_keyboard_command(
        &mut self,
        player: &mut PhysicsObj,
        cmd: Command,
        start: bool,
        cur_time: f64,
    ) -> Result<(), MotionError> {
        if self.controlled_by_server && !start {
            self.nuke_command(cmd);
            return Ok(());
        }
        self.take_control_from_server(player, cur_time);
        if start {
            self.add_command(cmd);
            return self.move_player(player, cmd, true, cur_time);
        }
        match self.nuke_command(cmd) {
            Some((next, starts)) => self.move_player(player, next, starts, cur_time),
            None => Ok(()),
        }
    }

    /// Starts or stops a command. An action first stops everything, and the dead do nothing.
    #[retail(CommandInterpreter::MovePlayer, 0x006B_3F40)]
    fn move_player(
        &mut self,
        player: &mut PhysicsObj,
        cmd: Command,
        start: bool,
        cur_time: f64,
    ) -> Result<(), MotionError> {
        if is_dead(player) {
            self.clear_all_commands();
            return Ok(());
        }
        let mut params = MovementParameters::standard();
        if !start {
            return player.stop_motion(cmd, &params, cur_time);
        }
        params.bitfield.insert(MovementFlags::AUTONOMOUS);
        params.action_stamp = self.action_stamp;
        if cmd.is_action() {
            self.clear_all_commands();
            player.stop_completely(cur_time);
        }
        player.do_motion(cmd, &params, cur_time)?;
        if cmd.is_action() {
            self.action_stamp = self.action_stamp.wrapping_add(1);
        }
        Ok(())
    }

    /// Takes the run key's state.
    #[retail(CommandInterpreter::SetHoldRun, 0x006B_3370)]
    pub fn set_hold_run(&mut self, player: &mut PhysicsObj, new_value: bool, cur_time: f64) {
        self.hold_run = new_value;
        player.require_minterp(cur_time);
        MovementManager::lend(player, |interp, object| {
            interp.set_hold_run(object, new_value, true);
        });
    }

    /// Stops what the server began, and plays the held keys again.
    #[retail(CommandInterpreter::TakeControlFromServer, 0x006B_32D0)]
    pub fn take_control_from_server(&mut self, player: &mut PhysicsObj, cur_time: f64) {
        if !self.controlled_by_server || is_dead(player) {
            return;
        }
        self.controlled_by_server = false;
        player.last_move_was_autonomous = true;
        player.stop_completely(cur_time);
        if let Some(manager) = &mut player.position_manager {
            manager.stop_interpolating();
        }
        self.set_hold_run(player, self.hold_run, cur_time);
        self.apply_current_movement(player, cur_time);
    }

    /// Plays the newest key of each kind, and stops the kinds that have none.
    #[retail(CommandInterpreter::ApplyCurrentMovement, 0x006B_3430)]
    fn apply_current_movement(&mut self, player: &mut PhysicsObj, cur_time: f64) {
        let [forward, turn, sidestep] = self.lists().map(CommandList::head);
        let standing = (!self.transient_state).then_some(Command::READY);
        let mut play = |cmd: Command, start: bool| {
            self.move_player(player, cmd, start, cur_time).ok();
        };
        if let Some(cmd) = forward.or(standing) {
            play(cmd, true);
        }
        if turn.is_none() {
            play(Command::SIDESTEP_RIGHT, false);
        }
        play(turn.unwrap_or(Command::TURN_RIGHT), turn.is_some());
        play(
            sidestep.unwrap_or(Command::SIDESTEP_RIGHT),
            sidestep.is_some(),
        );
    }

    /// Once the server's commands have played, lets a key that is still held take over.
    #[retail(CommandInterpreter::UseTime, 0x006B_3BF0)]
    pub fn use_time(&mut self, player: &mut PhysicsObj, cur_time: f64) {
        let holds_any = self.lists().iter().any(|list| list.head().is_some());
        if self.controlled_by_server && !player.motions_pending() && holds_any {
            self.take_control_from_server(player, cur_time);
        }
    }
}
