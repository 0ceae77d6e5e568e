//! A capture from OpenAC: each record against retail's transition, and each pair against its ladder.

mod check;
mod console;
mod ladder;
mod one_record;
mod records;
mod skips;
mod unseen;
mod wedges;

pub use check::check_capture;
pub use console::read_consoles;
pub use one_record::one_record;
pub use skips::{Skip, Skips};
