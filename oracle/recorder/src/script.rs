//! The cdb script.
//!
//! Two breakpoints are always armed: one at the start of every object's tick, and one after the
//! player's update. The rest are armed only between the player's first tick and that point, so the
//! camera and other creatures cost nothing and are never recorded. Only those of a jump stay armed,
//! since it begins between two updates.

use std::{fmt, slice};

use asheron_formats::cdb::MARK;
use clap::ValueEnum;

use crate::client::Client;
use crate::layout::{for_each, plus, when, word_at};
use crate::log::{END, Tag, VERSION};
use crate::offsets::offset_of;
use crate::signatures::{CLOCK, Signature};
use crate::structures::{CELL, FRAME, MOTION, OBJECT, VECTOR};

const UPDATE_OBJECT_INTERNAL: u32 = 0x0051_56B0;
const VALIDATE_TRANSITION: u32 = 0x0050_AA70;
const LAND_ON_SPHERE: u32 = 0x0053_79A0;
const FRAME_COMBINE: u32 = 0x0051_22E0;
const CELL_FIND_OBJ_COLLISIONS: u32 = 0x0052_B750;
const SET_LOCAL_VELOCITY: u32 = 0x0051_14D0;
const SET_HEADING: u32 = 0x0051_4160;
const SET_POSITION: u32 = 0x0051_60C0;
const SEQUENCE_UPDATE_INTERNAL: u32 = 0x0052_55D0;
const ADVANCE_TO_NEXT_ANIMATION: u32 = 0x0052_52B0;
/// `CSequence::update` calls it straight after `update_internal`, and nothing else does.
const APRICOT: u32 = 0x0052_4B40;
const GET_JUMP_HEIGHT: u32 = 0x006B_09B0;
/// The checksum field of the PE header, in an image that was not moved.
const CHECKSUM: &str = "dwo(0x400000+dwo(0x40003c)+0x58)";
/// Registers are sign-extended, and words in memory are not.
const THIS: &str = "(@ecx & 0xffffffff)";
const IS_VIEWER: u32 = 4;
// The debugger's variables. `$t4` is for the loops of a dump.
const RECORDS: &str = "$t0";
const UPDATES: &str = "$t1";
const IS_RIGHT_CLIENT: &str = "$t2";
const IS_IN_CALL: &str = "$t3";
const INDEX: &str = "$t5";
const SUBJECT: &str = "$t6";
/// The last cells whose objects this tick has listed, the newest first.
const LISTED_CELLS: [&str; 4] = ["$t7", "$t8", "$t9", "$t10"];
/// A call's arguments are kept from here on, since the callee may overwrite them on the stack.
const FIRST_ARGUMENT: usize = 11;
const RETURN_ID: usize = 2;
const FIRST_INNER_ID: usize = 3;

// A log gives its depth by position, so a new one goes last.
/// How much is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Depth {
    /// The player's steps by result, and its landings on spheres, for `oracle classify`
    Counters,
    /// All that a replay of each of the player's ticks needs
    Ticks,
    /// The calls of chosen functions, as vectors that need no geometry
    Calls,
    /// The player's frame numbers and jumps, from which `oracle classify` settles the uncertain roundings
    Roundings,
}

/// Its text has CRLF line ends, no blank line and nothing that a user typed.
pub struct Script {
    pub client: Client,
    pub depth: Depth,
    /// For [`Depth::Calls`]; each at most once.
    pub functions: Vec<&'static Signature>,
    /// It stops after this many of the player's updates.
    pub updates: u32,
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines().into_iter();
        lines.try_for_each(|line| write!(f, "{line}\r\n"))
    }
}

impl Script {
    fn lines(&self) -> Vec<String> {
        let (client, depth, count) = (self.client, self.depth, self.updates);
        let (checksum, updates) = (hex(client.checksum()), hex(count));
        let mut opening = Vec::from([VERSION, depth as u32, client.checksum()].map(hex));
        opening.push(CHECKSUM.to_owned());
        let variables = [RECORDS, UPDATES, IS_RIGHT_CLIENT, IS_IN_CALL];
        let mut lines = vec![
            format!("* oracle record: {depth} of client {client}, for {count} updates"),
            ".expr /s masm".to_owned(),
            variables.map(clear).join("; "),
            record(Tag::Start, &opening, []),
            format!("r {IS_RIGHT_CLIENT} = ({CHECKSUM} == {checksum})"),
        ];

        // At another build's address, a breakpoint could land inside an instruction.
        let guarded = |commands: String| when(&format!("@{IS_RIGHT_CLIENT}"), &commands);
        let inner = self.inner_breakpoints();
        let ids = FIRST_INNER_ID..FIRST_INNER_ID + inner.len();
        let ids: Vec<_> = ids.map(|id| id.to_string()).collect();
        for (id, (function, commands)) in ids.iter().zip(inner) {
            let set = breakpoint(id, &hex(client.entry(function)), &resumed(&commands));
            lines.push(guarded(format!("{set}; bd {id}")));
        }
        for (id, (function, commands)) in
            (FIRST_INNER_ID + ids.len()..).zip(self.jump_breakpoints())
        {
            let entry = hex(client.entry(function));
            lines.push(guarded(breakpoint(
                &id.to_string(),
                &entry,
                &resumed(&commands),
            )));
        }
        let ids = ids.join(" ");
        let tick = hex(client.entry(UPDATE_OBJECT_INTERNAL));
        let updated = hex(client.player_updated());
        lines.extend([
            guarded(breakpoint("0", &updated, &self.after_update(&ids))),
            guarded(breakpoint("1", &tick, &resumed(&self.before_tick(&ids)))),
            guarded("g".to_owned()),
            // Whatever stopped the client, it is left running and without our breakpoints.
            "bc *".to_owned(),
            record(Tag::Done, &[format!("@{UPDATES}"), updates], []),
            "qd".to_owned(),
        ]);
        lines
    }

    /// Read at every hit, since each login makes a new object.
    fn player(&self) -> String {
        format!("dwo({})", hex(self.client.player_object()))
    }

    fn for_the_player(&self, commands: &str) -> String {
        when(&format!("{THIS} == {}", self.player()), commands)
    }

    /// The camera's sweeps name the player as their object too.
    fn is_players_sweep(&self, object_info: &str) -> String {
        let member = |name| word_at(object_info, offset_of("OBJECTINFO", name));
        let (object, state, player) = (member("object"), member("state"), self.player());
        format!("({object} == {player}) & (({state} & {IS_VIEWER:#x}) == 0x0)")
    }

    fn before_tick(&self, inner_ids: &str) -> String {
        let mut commands = Vec::new();
        if self.depth == Depth::Ticks {
            let player = self.player();
            let dumps = OBJECT.dump(&player).into_iter().chain(MOTION.dump(&player));
            commands.push(record(Tag::Tick, &[player.clone(), argument(0)], dumps));
            commands.extend(LISTED_CELLS.map(clear));
        }
        commands.push(format!("be {inner_ids}"));
        self.for_the_player(&commands.join("; "))
    }

    /// At the limit this does not resume, and so the script goes on past its `g`.
    fn after_update(&self, inner_ids: &str) -> String {
        let player = self.player();
        let dumps = match self.depth {
            Depth::Ticks => MOTION.dump(&player),
            _ => Vec::new(),
        };
        let commands = [
            format!("bd {inner_ids}"),
            clear(IS_IN_CALL),
            record(Tag::Update, &[player], dumps),
            increment(UPDATES),
            when(&format!("@{UPDATES} < {}", hex(self.updates)), "gc"),
        ];
        commands.join("; ")
    }

    /// Each function's address in the registry, and what is done on entering it.
    fn inner_breakpoints(&self) -> Vec<(u32, String)> {
        match self.depth {
            Depth::Counters => {
                // It returns OK whatever happened, so its argument is the step's result.
                let step = record(Tag::Step, &[argument(0)], []);
                let step = when(&self.is_players_sweep("@ecx"), &step);
                let landing = record(Tag::Landing, &[], []);
                let landing = when(&self.is_players_sweep(&argument(0)), &landing);
                vec![(VALIDATE_TRANSITION, step), (LAND_ON_SPHERE, landing)]
            }
            Depth::Ticks => {
                let take_off = record(Tag::TakeOff, &[argument(0)], VECTOR.dump(&argument(0)));
                let steered = self.for_the_player(&record(Tag::Steered, &[], []));
                vec![
                    (FRAME_COMBINE, self.root_motion()),
                    (CELL_FIND_OBJ_COLLISIONS, self.objects_of_cell()),
                    (SET_LOCAL_VELOCITY, self.for_the_player(&take_off)),
                    (SET_HEADING, steered.clone()),
                    (SET_POSITION, steered),
                ]
            }
            Depth::Calls => {
                let entry = |function: &&Signature| (function.address, self.call(function));
                self.functions.iter().map(entry).collect()
            }
            Depth::Roundings => self.animation_breakpoints(),
        }
    }

    fn animation_breakpoints(&self) -> Vec<(u32, String)> {
        let parts = word_at(&self.player(), offset_of("CPhysicsObj", "part_array"));
        let sequence = plus(&parts, offset_of("CPartArray", "sequence"));
        let frame_number = offset_of("CSequence", "frame_number");
        let frame_number = [0, 4].map(|half| word_at(THIS, frame_number + half));
        let node = word_at(THIS, offset_of("CSequence", "curr_anim"));
        let node = ["framerate", "low_frame", "high_frame"]
            .map(|member| word_at(&node, offset_of("AnimSequenceNode", member)));
        let quantum = [0, 1].map(argument);
        let of_the_player = |tag, words: &[&[String]]| {
            when(
                &format!("{THIS} == {sequence}"),
                &record(tag, &words.concat(), []),
            )
        };
        vec![
            (
                SEQUENCE_UPDATE_INTERNAL,
                of_the_player(Tag::Play, &[&quantum, &frame_number]),
            ),
            (
                ADVANCE_TO_NEXT_ANIMATION,
                of_the_player(Tag::Advance, &[&node]),
            ),
            (APRICOT, of_the_player(Tag::Played, &[&frame_number, &node])),
        ]
    }

    /// The client works out a jump's height only for the player, and then takes off.
    fn jump_breakpoints(&self) -> Vec<(u32, String)> {
        if self.depth != Depth::Roundings {
            return Vec::new();
        }
        let speed = word_at(&argument(0), offset_of("Vector3", "z"));
        let rise = self.for_the_player(&record(Tag::Rise, &[speed], []));
        let jump = record(Tag::Jump, &[0, 1, 2, 3].map(argument), []);
        vec![(GET_JUMP_HEIGHT, jump), (SET_LOCAL_VELOCITY, rise)]
    }

    /// A tick combines the player's frame with its offset first, and then this is in the way.
    fn root_motion(&self) -> String {
        let frame = offset_of("CPhysicsObj", "m_position.frame");
        let is_players_frame = format!("{} == {}+{frame:#x}", argument(0), self.player());
        let root = record(Tag::Root, &[argument(1)], FRAME.dump(&argument(1)));
        when(&is_players_frame, &format!("{root}; bd {FIRST_INNER_ID}"))
    }

    /// The objects that a sweep tests in a cell, in its order.
    fn objects_of_cell(&self) -> String {
        let cell = format!("@{}", LISTED_CELLS[0]);
        let member = |name| word_at(&cell, offset_of("CObjCell", name));
        let shadow = format!("dwo({}+@{INDEX}*0x4)", member("shadow_object_list.data"));
        let object = format!("@{SUBJECT}");
        let parent = word_at(&object, offset_of("CPhysicsObj", "parent"));
        let physobj = word_at(&shadow, offset_of("CShadowObj", "physobj"));
        let is_obstacle = format!("({parent} == 0x0) & ({object} != {})", self.player());
        let listing = record(Tag::Object, slice::from_ref(&object), OBJECT.dump(&object));
        let each = format!("r {SUBJECT} = {physobj}; {}", when(&is_obstacle, &listing));

        let older = LISTED_CELLS.windows(2).rev();
        let mut commands: Vec<_> = older
            .map(|pair| format!("r {} = @{}", pair[1], pair[0]))
            .collect();
        commands.extend([
            format!("r {} = {THIS}", LISTED_CELLS[0]),
            record(Tag::Cell, slice::from_ref(&cell), CELL.dump(&cell)),
            for_each(INDEX, &member("num_shadow_objects"), &each),
        ]);
        let is_new = LISTED_CELLS
            .map(|listed| format!("({THIS} != @{listed})"))
            .join(" & ");
        let condition = format!("{is_new} & {}", self.is_players_sweep(&argument(0)));
        when(&condition, &commands.join("; "))
    }

    /// One call is followed at a time, so one breakpoint and one set of variables serve its return.
    fn call(&self, function: &Signature) -> String {
        let mut commands = vec![format!("r {IS_IN_CALL} = 0x1")];
        let mut words = vec![hex(function.address)];
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (index, parameter) in function.parameters.iter().enumerate() {
            let source = match index {
                _ if parameter.name == CLOCK.name => hex(self.client.cur_time()),
                0 => THIS.to_owned(),
                _ => argument(index - 1),
            };
            let number = FIRST_ARGUMENT + index;
            let word = format!("@$t{number}");
            commands.push(format!("r $t{number} = {source}"));
            before.extend(
                parameter
                    .before
                    .and_then(|layout| layout.dump_behind(&word)),
            );
            after.extend(parameter.after.and_then(|layout| layout.dump_behind(&word)));
            words.push(word);
        }
        let result = record(Tag::Return, &["(@eax & 0xffffffff)".to_owned()], after);
        let on_return = resumed(&format!("{result}; {}", clear(IS_IN_CALL)));
        commands.extend([
            record(Tag::Call, &words, before),
            breakpoint(&format!("{RETURN_ID} /1"), "dwo(@esp)", &on_return),
        ]);
        when(&format!("@{IS_IN_CALL} == 0x0"), &commands.join("; "))
    }
}

/// The commands that print a numbered record. It starts a line, whatever was printed before it.
fn record(tag: Tag, words: &[String], dumps: impl IntoIterator<Item = String>) -> String {
    let specifiers = " %08x".repeat(words.len() + 1);
    let format = format!("\\n{MARK} {tag}{specifiers}\\n");
    let arguments: String = words.iter().map(|word| format!(", {word}")).collect();
    let mut commands = vec![format!(".printf \"{format}\", @{RECORDS}{arguments}")];
    commands.extend(dumps);
    commands.extend([format!(".printf \"{END}\\n\""), increment(RECORDS)]);
    commands.join("; ")
}

fn breakpoint(id: &str, address: &str, commands: &str) -> String {
    let escaped = commands.replace('\\', "\\\\").replace('"', "\\\"");
    format!("bp{id} {address} \"{escaped}\"")
}

/// Resuming ends a breakpoint's commands, so it comes last.
fn resumed(commands: &str) -> String {
    format!("{commands}; gc")
}

/// A word of the stack's arguments, at a function's first instruction.
fn argument(index: usize) -> String {
    format!("dwo(@esp+{:#x})", 4 + 4 * index)
}

fn clear(variable: &str) -> String {
    format!("r {variable} = 0x0")
}

fn increment(variable: &str) -> String {
    format!("r {variable} = @{variable}+0x1")
}

fn hex(number: u32) -> String {
    format!("{number:#x}")
}
