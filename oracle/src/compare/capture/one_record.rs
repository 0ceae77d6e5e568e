//! One record as a scenario of one frame, for `explain` and `shrink`.

use super::replay::Replayer;
use super::{Skips, Verdict};
use crate::compare::{Evidence, Options, Playback};
use crate::read::openac::Capture;
use crate::read::{Atlas, Source};
use crate::{Error, Result};

/// Record `wanted`, or else the first that diverges, or failing that the first that was checked.
pub(crate) fn one_record(
    mut capture: Capture,
    source: &Source,
    wanted: Option<usize>,
    atlas: &Atlas,
    options: &Options,
) -> Result<Playback> {
    let mut replayer = Replayer::new(source.file_name().unwrap_or("-"), atlas, options);
    let mut skips = Skips::default();
    let mut fallback = None;
    while let Some(call) = capture.next_call()? {
        if wanted.is_some_and(|index| index != call.index) {
            continue;
        }
        if !call.is_of_zero_length() {
            match replayer.judge(&call, &mut Evidence::default())? {
                Verdict::Skipped(skip) => skips.add(skip, call.index),
                Verdict::Diverged(_) => {
                    fallback = Some(call);
                    break;
                }
                _ => drop(fallback.get_or_insert(call)),
            }
        }
        if wanted.is_some() {
            break;
        }
    }
    if let Some(playback) = fallback
        .map(|call| replayer.playback(&call))
        .transpose()?
        .flatten()
    {
        return Ok(playback);
    }
    let (length, skips) = (capture.length, skips.to_string());
    Err(Error::new(match wanted {
        Some(index) if index >= length => {
            format!("there is no record {index}: it has {length}, counted from 0")
        }
        _ if skips.is_empty() => "a call of zero length has nothing to replay".to_owned(),
        _ => format!("nothing can be replayed: {skips}"),
    }))
}
