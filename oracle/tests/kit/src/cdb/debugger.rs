//! Runs a script against the stand-in client, and writes the log as cdb does.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::client::Client;
use super::syntax::{Command, Expression, parse_line};

const BANNER: &str = "Opened log file 'run.log'\n\nMicrosoft (R) Windows Debugger X86\n\n\
    *** wait with pending attach\nModLoad: 00400000 0096b000   C:\\Games\\Asheron's Call\\acclient.exe\n\
    (1a2c.f04): Break instruction exception - code 80000003 (first chance)\n\
    ntdll!DbgBreakPoint:\n77b2c3d0 cc              int     3\n";
const PROMPT: &str = "0:007> ";

struct Breakpoint {
    address: u32,
    once: bool,
    enabled: bool,
    commands: String,
}

/// Why a list of commands ends before its last.
enum Exit {
    Resume,
    Detach,
    Error(String),
}

pub struct Debugger<'a, 'b> {
    client: &'a mut Client<'b>,
    variables: [u64; 20],
    breakpoints: BTreeMap<usize, Breakpoint>,
    parsed: HashMap<String, Rc<Vec<Command>>>,
    log: String,
}

impl Debugger<'_, '_> {
    /// Gives the log.
    ///
    /// # Panics
    /// If cdb would not understand the script, or the client would not survive it.
    pub fn run(script: &str, client: &mut Client) -> String {
        let mut debugger = Debugger {
            client,
            variables: [0; 20],
            breakpoints: BTreeMap::new(),
            parsed: HashMap::new(),
            log: BANNER.to_owned(),
        };
        for line in script.lines() {
            debugger.log += &format!("{PROMPT}{line}\n");
            match debugger.run_line(line) {
                Some(Exit::Resume) => debugger.go(),
                Some(Exit::Detach) => {
                    assert!(debugger.breakpoints.is_empty(), "breakpoints are left");
                    return (debugger.log + "Detached\nquit:\n").replace('\n', "\r\n");
                }
                _ => {}
            }
        }
        panic!("the script leaves the client stopped at a prompt");
    }

    fn run_line(&mut self, line: &str) -> Option<Exit> {
        if !self.parsed.contains_key(line) {
            let commands = parse_line(line).unwrap_or_else(|error| panic!("{error} in: {line}"));
            self.parsed.insert(line.to_owned(), Rc::new(commands));
        }
        let exit = self.run_all(&self.parsed[line].clone()).err();
        if let Some(Exit::Error(message)) = &exit {
            self.log += &format!("{message}\n");
        }
        exit
    }

    /// Lets the client run until a breakpoint does not resume it, or the user breaks in.
    fn go(&mut self) {
        loop {
            let armed = |address| {
                let mut all = self.breakpoints.iter();
                let hit = all.find(|(_, known)| known.enabled && known.address == address);
                hit.map(|(&id, _)| id)
            };
            let Some(id) = self.client.run_until(armed, &mut self.log) else {
                self.log +=
                    "(1a2c.f10): Break instruction exception - code 80000003 (first chance)\n";
                return;
            };
            let commands = self.breakpoints[&id].commands.clone();
            self.breakpoints
                .retain(|&other, known| other != id || !known.once);
            match self.run_line(&commands) {
                Some(Exit::Resume) => {}
                Some(Exit::Detach) => {
                    panic!("`qd` in a breakpoint's commands is not known to be safe")
                }
                _ => {
                    return self.log +=
                        "eax=00000001 ebx=00000000 ecx=0a3c5f10\nacclient+0x52d60:\n";
                }
            }
        }
    }

    fn run_all(&mut self, commands: &[Command]) -> Result<(), Exit> {
        commands
            .iter()
            .try_for_each(|command| self.run_one(command))
    }

    fn run_one(&mut self, command: &Command) -> Result<(), Exit> {
        match command {
            Command::Nothing => {}
            Command::Assign(variable, value) => self.variables[*variable] = self.evaluate(value)?,
            Command::Print(format, arguments) => {
                let mut text = format.clone();
                for argument in arguments {
                    let digits = format!("{:08x}", self.evaluate(argument)? as u32);
                    text = text.replacen("%08x", &digits, 1);
                }
                self.log += &text;
            }
            Command::Dump { address, words } => self.dump(address, words)?,
            Command::If(condition, body) => {
                if self.evaluate(condition)? != 0 {
                    self.run_all(body)?;
                }
            }
            Command::For {
                start,
                condition,
                step,
                body,
            } => {
                self.run_one(start)?;
                while self.evaluate(condition)? != 0 {
                    self.run_all(body)?;
                    self.run_one(step)?;
                }
            }
            Command::Break {
                id,
                once,
                address,
                commands,
            } => {
                let address = self.evaluate(address)? as u32;
                assert!(
                    self.client.begins_instruction(address),
                    "{address:#x} is inside an instruction"
                );
                let mut all = self.breakpoints.iter();
                let replaces = all.any(|(other, known)| other == id || known.address == address);
                assert!(!replaces, "breakpoint {id} replaces another");
                let (once, commands) = (*once, commands.clone());
                self.breakpoints.insert(
                    *id,
                    Breakpoint {
                        address,
                        once,
                        enabled: true,
                        commands,
                    },
                );
            }
            Command::Enable(ids, enabled) => {
                for id in ids {
                    self.breakpoints
                        .get_mut(id)
                        .expect("no such breakpoint")
                        .enabled = *enabled;
                }
            }
            Command::ClearAll => self.breakpoints.clear(),
            Command::Go => return Err(Exit::Resume),
            Command::Detach => return Err(Exit::Detach),
        }
        Ok(())
    }

    fn dump(&mut self, address: &Expression, words: &Expression) -> Result<(), Exit> {
        let (start, words) = (self.evaluate(address)? as u32, self.evaluate(words)?);
        if !(1..=0x4000).contains(&words) {
            return Err(Exit::Error("Range error in 'dd'".to_owned()));
        }
        let addresses: Vec<u32> = (start..).step_by(4).take(words as usize).collect();
        for row in addresses.chunks(8) {
            self.log += &format!("{:08x} ", row[0]);
            for &address in row {
                let word = self.client.image.word(address);
                self.log += &word.map_or(" ????????".to_owned(), |word| format!(" {word:08x}"));
            }
            self.log += "\n";
        }
        Ok(())
    }

    /// Arithmetic is unsigned and 64 bits wide. Only registers are sign-extended.
    fn evaluate(&self, expression: &Expression) -> Result<u64, Exit> {
        Ok(match expression {
            Expression::Number(number) => *number,
            Expression::Variable(variable) => self.variables[*variable],
            Expression::Register(name) => {
                i64::from(self.client.register(name).cast_signed()).cast_unsigned()
            }
            Expression::Read(bytes, address) => {
                let address = self.evaluate(address)? as u32;
                assert!(
                    address.is_multiple_of(*bytes),
                    "{address:#x} is not aligned"
                );
                let word = self.client.image.word(address & !3);
                let word = word.ok_or(Exit::Error("Memory access error at ')'".to_owned()))?;
                (u64::from(word) >> (8 * (address % 4))) & ((1 << (8 * bytes)) - 1)
            }
            Expression::Binary(operator, left, right) => {
                let (left, right) = (self.evaluate(left)?, self.evaluate(right)?);
                match *operator {
                    "|" => left | right,
                    "&" => left & right,
                    "==" => (left == right).into(),
                    "!=" => (left != right).into(),
                    "<" => (left < right).into(),
                    "+" => left.wrapping_add(right),
                    "-" => left.wrapping_sub(right),
                    _ => left.wrapping_mul(right),
                }
            }
        })
    }
}

/// Where the record of a tick begins.
pub fn start_of_tick(log: &str, tick: usize) -> usize {
    log.match_indices("\n#oracle tick").nth(tick).unwrap().0 + 1
}
