//! One record as a scenario of one frame, for `explain` and `shrink`.

use asheron_formats::openac::Capture;
use asheron_formats::{Error, Result, Source, WorldLoader};

use super::records::{RecordVerdict, Replayer};
use super::skips::Skips;
use crate::compare::evidence::Evidence;
use crate::compare::options::Options;
use crate::compare::playback::{Playback, incomplete};

/// The records this near to the chosen one are evidence for its blame.
const NEAR: usize = 2000;

/// Record `wanted`, or else the first that diverges, or failing that the first that was checked.
pub fn one_record(
    mut capture: Capture,
    source: &Source,
    wanted: Option<usize>,
    loader: &WorldLoader,
    options: &Options,
) -> Result<Playback> {
    let mut replayer = Replayer::new(source.file_name().unwrap_or("-"), loader, options);
    let mut skips = Skips::default();
    let mut evidence = Evidence::default();
    let (mut chosen, mut fallback) = (wanted, None);
    while let Some(call) = capture.next_call()? {
        match chosen {
            Some(index) if call.index > index.saturating_add(NEAR) => break,
            Some(index) if call.index + NEAR < index => continue,
            _ if call.is_of_zero_length() => continue,
            _ => {}
        }
        match replayer.judge(&call, &mut evidence)? {
            _ if chosen.is_some_and(|index| index != call.index) => {}
            RecordVerdict::Skipped(skip) => skips.add(skip, call.index),
            // It is taken now, since a later record may add a floor to the world.
            RecordVerdict::Diverged(_) => {
                (chosen, fallback) = (Some(call.index), replayer.playback(&call)?)
            }
            _ if fallback.is_none() => fallback = replayer.playback(&call)?,
            _ => {}
        }
    }
    let skips = skips.to_string();
    if chosen.is_none() && fallback.is_some() && !skips.is_empty() && !options.allow_skips {
        return Err(incomplete(&skips));
    }
    if let Some(mut playback) = fallback {
        playback.passing = evidence.agreeing.kept;
        return Ok(playback);
    }
    let length = capture.length;
    Err(Error::new(match wanted {
        Some(index) if index >= length => {
            format!("there is no record {index}: it has {length}, counted from 0")
        }
        _ if skips.is_empty() => "a call of zero length has nothing to replay".to_owned(),
        _ => format!("nothing can be replayed: {skips}"),
    }))
}
