//! Pictures of a saved hunt's findings, for a report.

use std::path::Path;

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
    let first = hunt.findings.iter_mut().take(MAX_PICTURES);
    for finding in first.filter(|finding| finding.is_open()) {
        finding.picture = draw(finding, folder);
    }
}

fn draw(finding: &Finding, folder: &Path) -> Option<Picture> {
    let written = finding.trace.as_ref()?;
    let mut places = [moved_to(folder, written), written.clone()].into_iter();
    let playback = read_trace(&places.find(|path| path.is_file())?)?;
    let options = Options::default();
    let frame = playback.first_divergence(&options).ok()??.frame;
    picture::of_frame(&playback, frame, finding.suspects.first(), &options).ok()?
}
