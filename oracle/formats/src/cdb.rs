//! Telling the log of a script from `oracle record` from other files.

use crate::lines::Lines;
use crate::source::Source;

/// The first word of each record.
pub const MARK: &str = "#oracle";
/// cdb's banner and its list of modules come to a few hundred lines.
const MAX_PREAMBLE_BYTES: usize = 1 << 20;

pub fn starts_with_word(text: &str, mark: &str) -> bool {
    let first = text.split_whitespace().next();
    first.is_some_and(|first| first.eq_ignore_ascii_case(mark))
}

/// Standard input is never looked at, since it can be read only once.
pub fn is_recording(source: &Source) -> bool {
    let begins = |text| begins_recording(&mut Lines::new(text));
    *source != Source::Stdin && source.open().is_ok_and(begins)
}

/// The same, of lines that are still to be read afterwards.
pub fn begins_recording(lines: &mut Lines) -> bool {
    let is_json = lines.comes_within(1, |line| line.text.starts_with('{'));
    !is_json && lines.comes_within(MAX_PREAMBLE_BYTES, |it| starts_with_word(&it.text, MARK))
}
