//! Telling a misspelt name from an unrelated one. Ignoring it would leave a field unchecked.

use asheron_scenario::MotionOutput;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::lines::Line;

/// Each key of a frame, after the path of its object, with the other words that ports have for it.
const KEYS: [(&str, &str, &[&str]); 17] = [
    ("", "state", &[]),
    ("", "calls", &[]),
    ("", "objects", &["others", "movers"]),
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
    (STATE, "state", &["physics_state"]),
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
    /// What stands between its quotes, and whether that is a key. Most lines need no second parse.
    fn words(&self) -> impl Iterator<Item = (&str, bool)> {
        let mut quotes = memchr::memchr_iter(b'"', self.text.as_bytes());
        std::iter::from_fn(move || {
            let (start, end) = (quotes.next()? + 1, quotes.next()?);
            let is_a_key = self.text[end + 1..].trim_start().starts_with(':');
            Some((&self.text[start..end], is_a_key))
        })
    }

    /// Fails if this frame has an unknown key, and lacks a known one that it resembles.
    pub fn check_spelling(&self) -> Result<()> {
        let is_usual = |(word, is_a_key): (&str, bool)| {
            !is_a_key
                || word.starts_with("0x")
                || word == "frame"
                || KEYS.iter().any(|it| it.1 == word)
        };
        if self.words().all(is_usual) && self.text.contains("\"m_position\"") {
            return Ok(());
        }
        let frame: Value = self.parse()?;
        let others = frame
            .get("objects")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        let mut others = others.map(|(_, state)| serde_json::json!({ "state": state }));
        let checked = check_frame(&frame).and_then(|()| others.try_for_each(|it| check_frame(&it)));
        checked.map_err(|error| error.at_line(self.number))
    }

    /// The same for the output of a tick, which stands under this name.
    pub fn check_motion_spelling(&self, name: &str) -> Result<()> {
        let keys = self.words().filter(|it| it.1).map(|it| it.0);
        let mut keys = keys.skip_while(|key| *key != name).skip(1);
        if keys.all(|key| MotionOutput::KEYS.contains(&key)) {
            return Ok(());
        }
        let line: Value = self.parse()?;
        (line.get(name).map_or(Ok(()), check_output)).map_err(|it| it.at_line(self.number))
    }
}

fn check_frame(frame: &Value) -> Result<()> {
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
            let is_unknown = |key: &&String| !KEYS.iter().any(|it| (it.0, it.1) == (place, key));
            let names = || synonyms.iter().chain([&known]);
            let is_like = |key: &&String| names().any(|name| resembles(key, name));
            if let Some(key) = keys(place).filter(is_unknown).find(is_like) {
                let within = if place == path { "" } else { "m_position." };
                return Err(misspelt(key, &format!("{within}{known}")));
            }
        }
    }
    Ok(())
}

fn check_output(value: &Value) -> Result<()> {
    match value {
        Value::Array(items) => items.iter().try_for_each(check_output),
        Value::Object(fields) => fields.iter().try_for_each(|(key, field)| {
            if MotionOutput::KEYS.contains(&key.as_str()) {
                return check_output(field);
            }
            let is_meant = |known: &&&str| !fields.contains_key(**known) && resembles(key, known);
            (MotionOutput::KEYS.iter().find(is_meant)).map_or(Ok(()), |it| Err(misspelt(key, it)))
        }),
        _ => Ok(()),
    }
}
