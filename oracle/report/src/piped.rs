//! Traces that came on standard input, put where a report's commands can read them.

use std::path::{Path, absolute};

use asheron_formats::{Result, unwritable, write_files};
use asheron_results::DiffResult;
use asheron_results::picture::PipedTrace;
use xxhash_rust::xxh3::xxh3_64;

/// Writes the result's copies under the report's `folder`, and points its causes at them.
pub fn keep_piped_traces(diff: &mut DiffResult, folder: &Path) -> Result<()> {
    for picture in &mut diff.pictures {
        let cause = diff.causes.get_mut(picture.cause);
        let Some((PipedTrace { scenario, trace }, cause)) = picture.piped.take().zip(cause) else {
            continue;
        };
        // Named by what it holds, so that it replaces nothing else.
        let hash = xxh3_64([&*scenario, &trace].concat().as_bytes());
        let own = folder.join("inputs").join(format!("{hash:016x}"));
        let own = absolute(&own).map_err(unwritable(&own))?;
        let path = own.join("piped.trace.jsonl");
        cause.example.input = path.display().to_string();
        write_files(&[
            (own.join(PipedTrace::SCENARIO_FILE), scenario),
            (path, trace),
        ])?;
    }
    Ok(())
}
