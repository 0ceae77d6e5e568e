//! Saved results and baselines, and the reports that are made of them.

#![no_main]

use std::path::Path;

use asheron_formats::Result;
use asheron_report::terminal::{write_diff, write_hunt};
use asheron_report::text::Text;
use asheron_report::{NamedResult, Report, SOURCE_URL, into_builds, junit, markdown, report_page};
use asheron_results::AnyResult;

/// Holds a result against itself, and renders it in every way.
fn render(path: &Path) -> Result<()> {
    let results = [NamedResult::read(path)?];
    let text = Text::of(|out| match &results[0].result {
        AnyResult::Diff(diff) => write_diff(out, diff, true),
        AnyResult::Hunt(hunt) => write_hunt(out, hunt),
    });
    text.plain();
    let itself = Vec::from_iter(NamedResult::read_baseline(path));
    let report = Report::new(&into_builds(&results)?, &into_builds(&itself)?, SOURCE_URL)?;
    for draw in [junit, markdown, report_page] {
        draw(&report);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = render(&asheron_fuzz::file(".json", bytes));
});
