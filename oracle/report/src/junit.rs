//! A report as JUnit's XML: a suite for each build, and a case for each check.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::io::Write;

use asheron_results::Verdict;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::gate::{Change, Changes};
use crate::model::{Build, CheckRow, Report};

const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

struct Case {
    class: &'static str,
    name: String,
    /// Unless it passes: the element that says how it ends, and its message.
    ending: Option<(&'static str, String)>,
    text: String,
}

pub fn write_junit(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let suites: Vec<_> = (report.builds.iter()).map(|it| (it, cases(it))).collect();
    let mut xml = Writer::new_with_indent(out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let all = xml
        .create_element("testsuites")
        .with_attribute(("name", "oracle"));
    all.write_inner_content(|xml| {
        (suites.iter()).try_for_each(|(build, cases)| write_suite(xml, &build.name, cases))
    })?;
    writeln!(xml.get_mut())
}

fn write_suite(xml: &mut Writer<&mut dyn Write>, build: &str, cases: &[Case]) -> io::Result<()> {
    let count = |element: &str| {
        let endings = cases.iter().filter_map(|case| case.ending.as_ref());
        endings.filter(|(it, _)| *it == element).count().to_string()
    };
    let suite = xml.create_element("testsuite").with_attributes([
        ("name", &*legal(build)),
        ("tests", &cases.len().to_string()),
        ("failures", &count(FAILURE)),
        ("errors", &count(ERROR)),
        ("skipped", &count(SKIPPED)),
        ("time", "0"),
    ]);
    suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))?;
    Ok(())
}

fn write_case(xml: &mut Writer<&mut dyn Write>, case: &Case) -> io::Result<()> {
    let element = xml.create_element("testcase").with_attributes([
        ("classname", case.class),
        ("name", &legal(&case.name)),
        ("time", "0"),
    ]);
    let Some((ending, message)) = &case.ending else {
        return element.write_empty().map(drop);
    };
    element.write_inner_content(|xml| {
        let ending = xml.create_element(*ending);
        let ending = ending.with_attribute(("message", &*legal(message)));
        let text = legal(&format!("{message}\n{}", case.text));
        ending.write_text_content(BytesText::new(&text)).map(drop)
    })?;
    Ok(())
}

/// XML 1.0 has no way to write these, even escaped.
fn legal(text: &str) -> String {
    let is_illegal =
        |it: char| it.is_control() && it != '\n' || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_illegal, "\u{FFFD}")
}

fn cases(build: &Build) -> Vec<Case> {
    let mut worse: BTreeMap<Option<usize>, Vec<&Change>> = BTreeMap::new();
    for change in build.baseline.iter().flat_map(Changes::worse) {
        worse.entry(change.check).or_default().push(change);
    }
    let of_check = |(place, check)| {
        let worse = worse.get(&Some(place)).map_or(&[][..], Vec::as_slice);
        of_check(build, place, check, worse)
    };
    let mut cases: Vec<Case> = build.checks.iter().enumerate().map(of_check).collect();
    let mut add = |class, name: &str, ending, message: &str| {
        cases.push(Case {
            class,
            name: name.to_owned(),
            ending: Some((ending, message.to_owned())),
            text: String::new(),
        });
    };
    for change in worse.get(&None).into_iter().flatten() {
        add("oracle.baseline", &change.subject, FAILURE, &change.text);
    }
    // A hunt's findings are the causes that count no frames.
    for card in build.causes.iter().filter(|card| card.frames == 0) {
        let ending = match (&build.baseline, build.verdict) {
            (None, Verdict::Diverged) => FAILURE,
            _ => SKIPPED,
        };
        add("oracle.findings", &card.title, ending, &card.why);
    }
    for error in &build.errors {
        add("oracle.inputs", "could not be checked", ERROR, error);
    }

    // Viewers keep one case of each name.
    let mut taken = BTreeSet::new();
    for (place, case) in cases.iter_mut().enumerate() {
        if !taken.insert((case.class, case.name.clone())) {
            case.name += &format!(" ({})", place + 1);
        }
    }
    cases
}

/// What the baseline covers neither fails nor passes.
fn of_check(build: &Build, place: usize, check: &CheckRow, worse: &[&Change]) -> Case {
    let detail = &check.detail;
    let ending = match (check.verdict, &build.baseline) {
        _ if !worse.is_empty() => {
            let texts: Vec<_> = worse.iter().map(|change| &*change.text).collect();
            Some((FAILURE, texts.join("; ")))
        }
        (Verdict::Conforms, _) => None,
        (Verdict::Skipped, _) => Some((SKIPPED, detail.clone())),
        (Verdict::Diverged, None) => Some((FAILURE, detail.clone())),
        (Verdict::Diverged, Some(changes)) if changes.unmatched.contains(&place) => {
            Some((SKIPPED, format!("Not in the baseline. {detail}")))
        }
        (Verdict::Diverged, Some(_)) => {
            Some((SKIPPED, format!("No worse than the baseline. {detail}")))
        }
    };
    let mut lines = vec![format!("Input: {}", check.input)];
    if !check.call_diff.is_empty() {
        lines.push("Calls, with - for retail and + for the build:".to_owned());
        lines.extend(check.call_diff.iter().cloned());
    }
    Case {
        class: match check.unit {
            "frame" => "oracle.scenarios",
            "call" => "oracle.vectors",
            _ => "oracle.captures",
        },
        name: check.name.clone(),
        ending,
        text: lines.join("\n"),
    }
}
