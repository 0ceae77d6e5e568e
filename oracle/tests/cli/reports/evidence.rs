//! What is made of blame's findings: each result here has them put in by hand.

use asheron_formats::Source;
use asheron_report::terminal::{write_diff, write_report};
use asheron_report::text::Text;
use asheron_report::{junit, markdown};
use asheron_results::{AnyResult, DiffResult, find_functions};
use asheron_scenario::Hex;
use serde_json::{Value, json};

use super::{guilty, row, with_a_bug};
use crate::support::*;

const BYSTANDER: &str = "CPhysicsObj::update_object";

fn address(function: &str) -> String {
    Hex(find_functions(function).unwrap()[0].address).to_string()
}

/// A result with one sure cause of one suspect, in which no function has had a site checked.
fn plain_result(sandbox: &Sandbox) -> Value {
    let mut result: Value = serde_json::from_str(&sandbox.read("bad.json")).unwrap();
    for runs in result["functions"].as_object_mut().unwrap().values_mut() {
        (runs["sites"], runs["checked_sites"], runs["in_doubt"]) =
            (json!(9), json!(0), json!(false));
    }
    let mut cause = result["causes"][0].take();
    cause["suspects"].as_array_mut().unwrap().truncate(1);
    cause["confidence"] = "sure".into();
    (result["causes"], result["unexplained"]) = (json!([cause]), json!(0));
    result
}

impl Sandbox {
    fn cell(&self, result: &Value, function: &str) -> Value {
        self.write("made.json", result.to_string());
        row(&self.report_of("made.json", None, true), function)["builds"][0].clone()
    }

    fn read_back(&self, result: &Value) -> DiffResult {
        self.write("made.json", result.to_string());
        match AnyResult::read(&Source::Disk(self.path("made.json"))).unwrap() {
            AnyResult::Diff(diff) => *diff,
            AnyResult::Hunt(_) => panic!("it is a diff's"),
        }
    }

    /// What the terminal and the Markdown say.
    fn told(&self, result: &Value) -> [String; 2] {
        let diff = self.read_back(result);
        let terminal = Text::of(|out| write_diff(out, &diff, false)).plain();
        [
            terminal,
            markdown(&self.assemble(&[("ours", "made.json")], None)),
        ]
    }
}

#[test]
fn a_function_conforms_only_where_it_mattered_and_nothing_points_at_it() {
    let (sandbox, key) = (with_a_bug(), address(BYSTANDER));
    let mut result = plain_result(&sandbox);
    let assert_is_undecided = |result: &Value, why: &str| {
        let cell = sandbox.cell(result, BYSTANDER);
        assert_eq!(
            json!([cell["status"], cell["undecided"]]),
            json!(["not-exercised", true])
        );
        assert!(cell["remark"].as_str().unwrap().contains(why), "{cell}");
    };
    assert_is_undecided(&result, "mattered in no frame");

    result["functions"][&key]["checked_sites"] = 4.into();
    let cell = sandbox.cell(&result, BYSTANDER);
    assert_eq!(
        json!([cell["status"], cell["checked_sites"], cell["sites"]]),
        json!(["conforms", 4, 9])
    );
    let markdown = sandbox.read("out/report.md");
    assert!(
        markdown.contains("diverges; 0 of 9 sites checked"),
        "{markdown}"
    );
    assert!(
        markdown.contains("Functions that ran, with 4 of "),
        "{markdown}"
    );

    let mut doubted = result.clone();
    doubted["functions"][&key]["in_doubt"] = true.into();
    assert_is_undecided(&doubted, "could be in it");

    // It is too far down to be on the cause's card.
    let mut suspects = vec![result["causes"][0]["suspects"][0].clone(); 9];
    (suspects[8]["function"], suspects[8]["address"]) = (BYSTANDER.into(), key.into());
    result["causes"][0]["suspects"] = suspects.into();
    assert_is_undecided(&result, "a lesser suspect");
}

#[test]
fn a_function_diverges_if_its_cause_is_sure_or_named_and_no_guess() {
    let sandbox = with_a_bug();
    let known = plain_result(&sandbox);
    let mut unnamed = known.clone();
    unnamed["causes"][0]["suspects"][0]["quirk"] = Value::Null;
    let mut headed = unnamed.clone();
    headed["causes"][0]["headline"] = "Your build has no friction".into();
    for (mut result, when_likely) in [
        (known, "diverges"),
        (headed, "diverges"),
        (unnamed, "suspected"),
    ] {
        for (confidence, status) in [
            ("sure", "diverges"),
            ("likely", when_likely),
            ("guess", "suspected"),
        ] {
            result["causes"][0]["confidence"] = confidence.into();
            assert_eq!(sandbox.cell(&result, guilty().name)["status"], status);
        }
    }
}

#[test]
fn a_result_that_counts_no_sites_clears_nothing_and_is_a_sound_baseline() {
    let sandbox = with_a_bug();
    let mut now = plain_result(&sandbox);
    now["functions"][address(BYSTANDER)]["checked_sites"] = 4.into();
    let mut old = now.clone();
    for runs in old["functions"].as_object_mut().unwrap().values_mut() {
        let is_new = |key: &str| ["sites", "checked_sites", "in_doubt"].contains(&key);
        runs.as_object_mut().unwrap().retain(|key, _| !is_new(key));
    }
    let cell = sandbox.cell(&old, BYSTANDER);
    assert_eq!(
        json!([cell["status"], cell["undecided"]]),
        json!(["not-exercised", true])
    );
    assert!(cell["remark"].as_str().unwrap().contains("again"), "{cell}");

    sandbox
        .write("old.json", old.to_string())
        .write("now.json", now.to_string());
    let report = sandbox.report_of("now.json", Some("old.json"), false);
    let cell = &row(&report, BYSTANDER)["builds"][0];
    assert_eq!(
        json!([cell["status"], cell["was"]]),
        json!(["conforms", null])
    );
}

#[test]
fn a_headline_leads_advice_ends_and_what_is_no_function_has_no_address() {
    let (sandbox, headline, advice) = (
        with_a_bug(),
        "Your build is a frame late",
        "Report it sooner.",
    );
    let mut result = plain_result(&sandbox);
    let cause = &mut result["causes"][0];
    (cause["headline"], cause["advice"]) = (headline.into(), advice.into());
    let suspect = asheron_results::Suspect::outside("the adapter", "It lags.".to_owned());
    cause["suspects"] = json!([suspect]);
    for text in sandbox.told(&result) {
        let parts = [
            headline,
            "the adapter",
            "It lags.",
            "--suspect 'the adapter'",
            advice,
        ];
        let places = parts.map(|part| text.find(part).unwrap_or_else(|| panic!("{part}: {text}")));
        assert!(places.is_sorted() && !text.contains("0x00000000"), "{text}");
    }
}

#[test]
fn frames_without_any_cause_are_called_unexplained_and_fail() {
    let sandbox = with_a_bug();
    let mut result = plain_result(&sandbox);
    (result["causes"], result["exhibits"]) = (json!([]), json!([]));
    result["unexplained"] = result["summary"]["diverged"].clone();
    assert_eq!(sandbox.cell(&result, guilty().name)["status"], "suspected");
    let report = sandbox.assemble(&[("ours", "made.json")], None);
    assert!(junit(&report).contains("failures=\"1\""));
    let brief = Text::of(|out| write_report(out, &report)).plain();
    for text in sandbox.told(&result).iter().chain([&brief]) {
        assert!(text.contains(" unexplained"), "{text}");
    }
}

#[test]
fn a_stored_patch_is_read_if_it_still_resolves() {
    let sandbox = with_a_bug();
    let mut result = plain_result(&sandbox);
    let first = |result: &Value| {
        sandbox
            .read_back(result)
            .causes
            .remove(0)
            .suspects
            .remove(0)
    };
    let written = first(&result);
    assert_eq!(written.stand_in().unwrap().spelling(), super::QUIRK);

    let suspect = result["causes"][0]["suspects"][0].as_object_mut().unwrap();
    suspect.retain(|key, _| key != "patch" && key != "reproduces");
    assert_eq!(first(&result), written, "as the first release wrote it");

    let suspect = &mut result["causes"][0]["suspects"][0];
    (suspect["quirk"], suspect["reproduces"]) = (Value::Null, true.into());
    suspect["patch"] = "0x0050B3D0:logic-000000:flip".into();
    let stale = first(&result);
    assert_eq!((stale.patch, stale.reproduces), (None, false));
}
