//! What the targets share. For a parser any error is a good answer: only panics and hangs count.

mod movement;

use std::io::Write;

use asheron_analysis::diff as compare;
use asheron_engine::compare::Options;
use asheron_formats::{Library, Source};
use asheron_hunt::generate::Plan;
use asheron_hunt::plan_offset;
use tempfile::TempPath;

pub use self::movement::movement;

/// Keeps plans at their full length, which libFuzzer would take minutes to grow into, and makes one
/// in four afresh, since a wedge runs no code that a wall does not. A scenario before the plan stays.
pub fn mutate_plan(bytes: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mut start = plan_offset(&bytes[..size]);
    let mut kept = size - start;
    if rng.u8(..4) == 0 || start + Plan::BYTES > max_size {
        (start, kept) = (0, 0);
    }
    let length = Plan::BYTES.min(max_size);
    let plan = &mut bytes[start..start + length];
    rng.fill(&mut plan[kept.min(length)..]);
    start + libfuzzer_sys::fuzzer_mutate(plan, length, length)
}

/// A file with this ending, which is deleted when it is dropped.
pub fn file(ending: &str, bytes: &[u8]) -> TempPath {
    let file = tempfile::Builder::new().suffix(ending).tempfile();
    let mut file = file.expect("the temporary folder is writable");
    file.write_all(bytes).expect("the disk has room");
    file.into_temp_path()
}

/// As `oracle diff FILE`.
pub fn diff(ending: &str, bytes: &[u8]) {
    let file = file(ending, bytes);
    let sources = vec![Ok(Source::Disk(file.to_path_buf()))];
    compare(sources, &Library::default(), &Options::default(), |_| ());
}
