//! Pictures of a saved hunt's findings, for a report.

use std::path::{Path, absolute};

use asheron_analysis::picture;
use asheron_engine::compare::Options;
use asheron_formats::Source;
use asheron_results::hunt::{Finding, HuntResult};
use asheron_results::picture::Picture;

use crate::folder::{moved_to, read_trace};

/// Each is played again for its picture.
const MAX_PICTURES: usize = 24;

/// A trace is sought beside `source`, which the hunt was read from, and then where it was written.
pub fn draw_findings(hunt: &mut HuntResult, source: &Source) {
    let folder = match source {
        Source::Disk(path) => path.parent().unwrap_or(path),
        _ => Path::new(""),
    };
    for trace in hunt.findings.iter_mut().flat_map(|it| &mut it.trace) {
        let mut places = [moved_to(folder, trace), trace.clone()].into_iter();
        // A report's commands are run from anywhere.
        if let Some(Ok(found)) = places.find(|path| path.is_file()).map(absolute) {
            *trace = found;
        }
    }
    let first = hunt.findings.iter_mut().take(MAX_PICTURES);
    for finding in first.filter(|finding| finding.is_open()) {
        finding.picture = draw(finding);
    }
}

fn draw(finding: &Finding) -> Option<Picture> {
    let playback = read_trace(finding.trace.as_ref().filter(|path| path.is_file())?)?;
    let options = Options::default();
    let frame = playback.first_divergence(&options).ok()??.frame;
    picture::of_frame(&playback, frame, finding.suspects.first(), &options).ok()?
}
