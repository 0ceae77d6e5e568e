//! Telling a misspelt name from an unrelated one. Ignoring it would leave a field unchecked.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::lines::Line;
use crate::trace::TRANSITION_STATES;

/// Each key of a frame, after the path of its object, with the other words that ports have for it.
const KEYS: [(&str, &str, &[&str]); 15] = [
    ("", "state", &[]),
    ("", "calls", &[]),
    (STATE, "m_position", &["pos"]),
    (STATE, "m_velocityVector", &["vel"]),
    (STATE, "m_accelerationVector", &["accel"]),
    (STATE, "m_omegaVector", &["angular_velocity"]),
    (STATE, "cached_velocity", &[]),
    (STATE, "transient_state", &["transient", "transient_flags"]),
    (STATE, "contact_plane", &[]),
    (STATE, "contact_plane_cell_id", &["contact_cell_id"]),
    (STATE, "sliding_normal", &["slide_normal"]),
    (STATE, "update_time", &[]),
    (POSITION, "objcell_id", &["cell", "cell_id", "objcell"]),
    (POSITION, "origin", &["pos", "position"]),
    (POSITION, "quat", &["quaternion", "rotation", "orientation"]),
];
const STATE: &str = "/state";
const POSITION: &str = "/state/m_position";

/// Whether two names differ only in style, or by a slip of the keys.
pub fn resembles(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| {
        let name = name.to_ascii_lowercase();
        let bare = name.trim_start_matches("m_").trim_end_matches("vector");
        bare.replace(|letter: char| !letter.is_alphanumeric(), "")
    });
    let slips = (other.len() / 6).min(2);
    strsim::osa_distance(&one, &other) <= slips
}

pub fn misspelt(written: &str, meant: &str) -> Error {
    Error::new(format_args!(
        "{written:?} is unknown and {meant:?} is absent: if it is that, write it so; if not, give it an unlike name"
    ))
}

impl Line {
    /// Fails if this frame has an unknown key, and lacks a known one that it resembles.
    pub fn check_spelling(&self) -> Result<()> {
        // Most lines need no second parse.
        let is_usual = |word: &str| {
            word.starts_with("0x") || word == "frame" || TRANSITION_STATES.contains(&word)
        };
        let mut quotes = memchr::memchr_iter(b'"', self.text.as_bytes());
        let mut words = std::iter::from_fn(|| Some(&self.text[quotes.next()? + 1..quotes.next()?]));
        let is_plain = words.all(|word| is_usual(word) || KEYS.iter().any(|key| key.1 == word));
        if is_plain && self.text.contains("\"m_position\"") {
            return Ok(());
        }
        let frame: Value = self.parse()?;
        let keys = |path| {
            let object = frame.pointer(path).and_then(Value::as_object);
            object.into_iter().flat_map(|object| object.keys())
        };
        for (path, known, synonyms) in KEYS {
            if keys(path).any(|key| key == known) {
                continue;
            }
            // A part of the position may also have been put beside it.
            let places = [path]
                .into_iter()
                .chain((path == POSITION).then_some(STATE));
            for place in places {
                let is_unknown =
                    |key: &&String| !KEYS.iter().any(|it| (it.0, it.1) == (place, key));
                let names = || synonyms.iter().chain([&known]);
                let is_like = |key: &&String| names().any(|name| resembles(key, name));
                if let Some(key) = keys(place).filter(is_unknown).find(is_like) {
                    let within = if place == path { "" } else { "m_position." };
                    return Err(misspelt(key, &format!("{within}{known}")).at_line(self.number));
                }
            }
        }
        Ok(())
    }
}
