//! A report as JUnit's XML: a suite for each build, and a case for each check.

use std::collections::BTreeSet;
use std::time::Duration;

use asheron_results::baseline::Changes;
use asheron_results::{Outcome, Verdict};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::model::{Build, CheckRow, Report};

pub fn junit(report: &Report) -> String {
    let mut xml = quick_junit::Report::new("oracle");
    xml.add_test_suites(report.builds.iter().map(suite));
    xml.to_string().expect("a string takes any text")
}

fn suite(build: &Build) -> TestSuite {
    let mut suite = TestSuite::new(legal(&build.name));
    suite.set_time(Duration::ZERO);
    suite.add_property(("verdict".to_owned(), legal(&build.headline)));
    suite.set_system_out(legal(&build.basis.join("\n")));
    let mut taken = BTreeSet::new();
    let mut add = |class: &'static str, name: &str, status| {
        // Viewers keep one case of each name.
        let name = match taken.insert((class, name.to_owned())) {
            true => name.to_owned(),
            false => format!("{name} ({})", suite.tests + 1),
        };
        let mut case = TestCase::new(legal(&name), status);
        case.set_classname(class).set_time(Duration::ZERO);
        suite.add_test_case(case);
    };
    for (place, check) in build.checks.iter().enumerate() {
        let class = match check.unit {
            "frame" => "oracle.scenarios",
            "call" => "oracle.vectors",
            _ => "oracle.captures",
        };
        add(class, &check.name, status(build, place, check));
    }
    let worse = build.baseline.iter().flat_map(Changes::worse);
    for change in worse.filter(|change| change.check.is_none()) {
        let status = saying(failure(), &change.text, "");
        add("oracle.baseline", &change.subject, status);
    }
    // A hunt's findings are the causes that count no frames.
    for card in build.causes.iter().filter(|card| card.cause.frames == 0) {
        let status = match (&build.baseline, build.verdict) {
            (None, Verdict::Diverged) => failure(),
            _ => TestCaseStatus::skipped(),
        };
        let status = saying(status, &card.cause.why, "");
        add("oracle.findings", &card.title, status);
    }
    // No viewer takes a skipped case for a fault.
    let is_short = build.outcome == Outcome::Incomplete && build.errors.is_empty();
    for error in build
        .errors
        .iter()
        .chain(is_short.then_some(&build.headline))
    {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        add(
            "oracle.inputs",
            "could not be checked",
            saying(status, error, ""),
        );
    }
    suite
}

/// What the baseline covers neither fails nor passes.
fn status(build: &Build, place: usize, check: &CheckRow) -> TestCaseStatus {
    let worse = build.baseline.iter().flat_map(Changes::worse);
    let worse = worse.filter(|change| change.check == Some(place));
    let worse: Vec<_> = worse.map(|change| &*change.text).collect();
    let (detail, skipped) = (&check.detail, TestCaseStatus::skipped());
    let (status, message) = match (check.verdict, &build.baseline) {
        _ if !worse.is_empty() => (failure(), worse.join("; ")),
        (Verdict::Conforms, _) => return TestCaseStatus::success(),
        (Verdict::Skipped, _) => (skipped, detail.clone()),
        (Verdict::Diverged, None) => (failure(), detail.clone()),
        (Verdict::Diverged, Some(_)) => (skipped, format!("No worse than the baseline. {detail}")),
    };
    let mut text = format!("Input: {}", check.input);
    if !check.call_diff.is_empty() {
        text += "\nCalls, with - for retail and + for the build:\n";
        text += &check.call_diff.join("\n");
    }
    saying(status, &message, &text)
}

fn failure() -> TestCaseStatus {
    TestCaseStatus::non_success(NonSuccessKind::Failure)
}

fn saying(mut status: TestCaseStatus, message: &str, more: &str) -> TestCaseStatus {
    status.set_message(legal(message));
    status.set_description(legal(&format!("{message}\n{more}")));
    status
}

/// XML 1.0 has no way to write these two, and `quick_junit` drops only control characters.
fn legal(text: &str) -> String {
    text.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
