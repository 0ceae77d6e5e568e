//! JSON that is indented down to some depth, and has each deeper value on one line.
//!
//! Results and reports get committed, where a line for every coordinate would bury what changed.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

pub fn shallow_json(value: &impl Serialize, depth: usize) -> String {
    let formatter = Shallow {
        pretty: PrettyFormatter::new(),
        levels_left: depth as isize,
    };
    let mut json = Serializer::with_formatter(Vec::new(), formatter);
    value.serialize(&mut json).expect("it is plain data");
    String::from_utf8(json.into_inner()).expect("JSON is UTF-8") + "\n"
}

struct Shallow {
    pretty: PrettyFormatter<'static>,
    /// Below 0 inside a value that takes one line.
    levels_left: isize,
}

/// Hands a method on to the pretty formatter or the compact one, and moves a level before or after.
macro_rules! choose {
    ($($method:ident($($first:ident)?) $before:literal $after:literal;)+) => {$(
        fn $method<W: ?Sized + Write>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.levels_left -= $before;
            let is_pretty = self.levels_left >= 0;
            self.levels_left += $after;
            match is_pretty {
                true => self.pretty.$method(out $(, $first)?),
                false => serde_json::ser::CompactFormatter.$method(out $(, $first)?),
            }
        }
    )+};
}

impl Formatter for Shallow {
    choose! {
        begin_array() 1 0;
        end_array() 0 1;
        begin_array_value(first) 0 0;
        end_array_value() 0 0;
        begin_object() 1 0;
        end_object() 0 1;
        begin_object_key(first) 0 0;
        begin_object_value() 0 0;
        end_object_value() 0 0;
    }
}
