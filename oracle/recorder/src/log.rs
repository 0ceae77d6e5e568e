//! Picking our records out of all else that a cdb log holds.
//!
//! ```text
//! #oracle root 0000002a 0019fb40
//! 0019fb40  3f800000 00000000 00000000 00000000 3f800000 00000000 00000000 00000000
//! #end
//! ```

use asheron_formats::Line;

use crate::layout::{Flaw, Memory};

pub const END: &str = "#end";
/// Changes whenever a record does. A new depth's records leave older logs as they were.
pub const VERSION: u32 = 1;
/// Far more than any record dumps.
const MAX_RECORD_WORDS: usize = 1 << 16;
/// How cdb says that it gave a command up, or why the client stopped.
const COMPLAINTS: [&str; 7] = [
    "Syntax error",
    "Memory access error",
    "Range error",
    "Bad register error",
    "Couldn't resolve error",
    "Unable to insert breakpoint",
    "Access violation",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Tag {
    /// The version, the depth, the checksum that the script is for, and the one that it found.
    Start,
    /// How many updates were recorded, and how many were asked for.
    Done,
    /// After the player's update: the player.
    Update,
    /// A step's `TransitionState`.
    Step,
    Landing,
    /// Before a tick: the player, and the quantum.
    Tick,
    /// The frame that the tick's animation and corrections add.
    Root,
    Cell,
    /// The next object of the last cell.
    Object,
    /// The local velocity with which the player leaves the ground.
    TakeOff,
    /// The game turned or placed the player.
    Steered,
    /// A function's address in the registry, then its arguments.
    Call,
    /// `eax`.
    Return,
    /// Before the animation plays: the quantum and `frame_number`, each as two words.
    Play,
    /// The frame rate, low frame and high frame of an animation that has run out.
    Advance,
    /// After it: `frame_number`, then the same of the animation that it is now in.
    Played,
    /// The arguments of `GetJumpHeight`.
    Jump,
    /// The upward speed with which the player leaves the ground.
    Rise,
}

pub struct Record {
    pub line: usize,
    pub tag: Tag,
    /// Counted from 0 by the script, so that a lost record shows.
    pub number: u32,
    pub words: Vec<u32>,
    pub memory: Memory,
}

impl Record {
    pub fn opened_by(line: &Line) -> Option<Record> {
        let mut parts = line.text.split_whitespace().skip(1);
        Some(Record {
            line: line.number,
            tag: parts.next()?.parse().ok()?,
            number: word(parts.next()?)?,
            words: parts.map(word).collect::<Option<_>>()?,
            memory: Memory::default(),
        })
    }

    pub fn words<const N: usize>(&self) -> Result<[u32; N], Flaw> {
        self.words[..].try_into().map_err(|_| DAMAGED)
    }

    /// Segments a line of `dd`, and passes over any other.
    pub fn add_dump(&mut self, text: &str) {
        let mut parts = text.split_whitespace();
        let Some(start) = parts.next().and_then(word) else {
            return;
        };
        for (index, part) in (0..).zip(parts.take(MAX_RECORD_WORDS)) {
            // What cdb cannot read it shows as question marks.
            let Some(value) = word(part) else { return };
            if self.memory.0.len() < MAX_RECORD_WORDS {
                self.memory.0.insert(start.wrapping_add(4 * index), value);
            }
        }
    }
}

pub const DAMAGED: Flaw = "a record is damaged or cut off";

/// Eight hex digits. A 64-bit debugger may put eight more before them, with or without a backtick.
fn word(text: &str) -> Option<u32> {
    let digits = text.get(text.len().checked_sub(8)?..)?;
    let is_whole = matches!(text.len(), 8 | 16 | 17) && !digits.starts_with('+');
    u32::from_str_radix(digits, 16).ok().filter(|_| is_whole)
}

pub fn is_complaint(line: &Line) -> bool {
    COMPLAINTS.iter().any(|known| line.text.contains(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_reads_back_in_any_letter_case() {
        assert_eq!(Tag::TakeOff.to_string(), "take-off");
        assert_eq!("TAKE-OFF".parse(), Ok(Tag::TakeOff));
    }

    #[test]
    fn a_word_is_whole_or_nothing() {
        for text in ["BF800000", "ffffffffbf800000", "ffffffff`bf800000"] {
            assert_eq!(word(text), Some(0xBF80_0000));
        }
        for text in ["bf8000", "bf8000000", "????????", "+f800000", "bf8000é"] {
            assert_eq!(word(text), None);
        }
    }
}
