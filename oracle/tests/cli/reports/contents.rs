//! What a report says of each function, and of which build.

use asheron_physics::probe::functions;
use asheron_report::{NamedResult, Report, into_builds};
use serde_json::{Value, json};

use super::{QUIRK, SCENARIO, guilty, list, row, with_a_bug};
use crate::support::*;

fn cell<'a>(report: &'a Value, function: &str) -> &'a Value {
    &row(report, function)["builds"][0]
}

#[test]
fn only_the_guilty_diverge_and_only_what_ran_conforms() {
    let sandbox = with_a_bug();
    let report = sandbox.report(&["bad.json"], 1);
    let (rows, build) = (list(&report["functions"]), &report["builds"][0]);
    assert_eq!(rows.len(), functions().len());
    let is_guilty = |row: &&Value| row["builds"][0]["status"] == "diverges";
    let names: Vec<_> = rows
        .iter()
        .filter(is_guilty)
        .map(|it| &it["name"])
        .collect();
    assert_eq!(names, [guilty().name]);
    let blamed = &cell(&report, guilty().name)["blamed"];
    assert_eq!(*blamed, build["summary"]["diverged"]);

    let bystander = cell(&report, "CPhysicsObj::update_object");
    assert_eq!(bystander["frames"], build["summary"]["checked"]);
    assert_eq!(bystander["status"], "conforms");
    let idle = cell(&report, "CCylSphere::intersects_sphere");
    assert_eq!(idle["frames"], 0);
    assert_eq!(idle["status"], "not-exercised");
    assert_eq!(idle["undecided"], false);
}

#[test]
fn the_stored_evidence_is_what_the_corpus_gives() {
    let listed = Sandbox::new()
        .oracle(&["functions", "--format", "json"])
        .stdout;
    let listed: Value = serde_json::from_str(&listed).unwrap();
    let line = |address: &Value, evidence: &Value| {
        format!(
            "{} {}\n",
            address.as_str().unwrap(),
            evidence.as_str().unwrap()
        )
    };
    let measured = list(&listed)
        .iter()
        .map(|it| line(&it["address"], &it["evidence"][0]));
    let measured: String = measured.collect();
    if std::env::var_os("UPDATE_EVIDENCE").is_some() {
        let path = workspace().join("oracle/report/src/evidence.txt");
        return std::fs::write(path, measured).unwrap();
    }
    let report = json!(Report::new(&[], &[], "").unwrap());
    let rows = list(&report["functions"]).iter();
    let stored: String = rows
        .map(|it| line(&it["address"], &it["evidence"]))
        .collect();
    assert!(
        stored == measured,
        "it is stale: run this test with UPDATE_EVIDENCE=1"
    );
}

#[test]
fn nothing_is_green_without_evidence() {
    let (sandbox, name) = (with_a_bug(), guilty().name);
    sandbox.save("unblamed.json", &["bad.trace.jsonl", "--no-blame"], 1);
    assert_eq!(
        cell(&sandbox.report_of("unblamed.json", None, true), name)["status"],
        "suspected"
    );

    sandbox.save("allowed.json", &["bad.trace.jsonl", "--allow", QUIRK], 0);
    let remark = cell(&sandbox.report_of("allowed.json", None, false), name)["remark"].to_string();
    assert!(remark.contains("allowed"), "{remark}");

    let mut spin = build_trace(SCENARIO);
    spin[1..]
        .iter_mut()
        .for_each(|it| it["state"] = json!({"m_omegaVector": [0, 0, 0]}));
    sandbox.write("spin.trace.jsonl", join_lines(&spin));
    sandbox.save("spin.json", &["spin.trace.jsonl"], 2);
    let report = sandbox.assemble(&[("ours", "spin.json")], None);
    assert_eq!(cell(&json!(report), name)["status"], "not-exercised");
}

#[test]
fn source_is_in_the_page_unless_it_is_somewhere_else() {
    let sandbox = with_a_bug();
    let (suspect, other) = (guilty().name, "CTransition::edge_slide");
    let inside = sandbox.report_of("bad.json", None, true);
    assert_eq!(row(&inside, other)["link"], "#function=0x0050B3D0");
    assert!(
        row(&inside, other)["code"]
            .to_string()
            .contains("fn edge_slide")
    );

    let results = [NamedResult::read(&sandbox.path("bad.json")).unwrap()];
    let url = "https://example.org/{file}";
    let linked = json!(Report::new(&into_builds(&results).unwrap(), &[], url).unwrap());
    assert_eq!(
        row(&linked, other)["link"],
        "https://example.org/transition/edge.rs"
    );
    assert_eq!(row(&linked, other)["code"], json!([]));
    assert_eq!(row(&linked, suspect)["code"], row(&inside, suspect)["code"]);
}

#[test]
fn layers_that_are_not_the_builds_own_are_not_exercised() {
    let sandbox = Sandbox::new();
    sandbox.write_trace("good", SCENARIO, &[]);
    let mut result = sandbox.diff(&["good.trace.jsonl"], 0);
    result["layers"] = json!(["transition"]);
    sandbox.write("good.json", result.to_string());
    let report = sandbox.report_of("good.json", None, false);
    let conforms = |row: &&Value| row["builds"][0]["status"] == "conforms";
    let conforming: Vec<_> = list(&report["functions"]).iter().filter(conforms).collect();
    assert!(conforming.len() > 10);
    assert!(conforming.iter().all(|row| row["layer"] == "transition"));
    let markdown = sandbox.read("out/report.md");
    assert!(markdown.contains("own layers: transition"), "{markdown}");
}

#[test]
fn results_of_one_name_are_merged_and_others_stand_side_by_side() {
    let sandbox = with_a_bug();
    sandbox.write_trace("good", SCENARIO, &[]);
    sandbox.save("good.json", &["good.trace.jsonl"], 0);
    let name = "CSphere.slide_sphere.0x00536F40.jsonl";
    sandbox.write(name, bundled(&format!("vectors/{name}.gz")));
    let vectors = sandbox.save("vectors.json", &[name], 0);
    let hunt = "hunt fsf --quirk acdream-no-fsf --seed 1 --cases 0 -o found --replay";
    let finding = "findings/fsf-acdream-no-fsf.scenario.json";
    sandbox.write(finding, bundled(finding));
    let hunt: Vec<_> = hunt.split(' ').chain([finding]).collect();
    sandbox.oracle(&hunt).expect(1, &[]);

    let results = ["a=bad.json", "good.json", "a=vectors.json", "a=found"];
    let report = sandbox.report(&results, 1);
    let [ours, theirs] = list(&report["builds"]) else {
        panic!("there are two builds");
    };
    assert_eq!([&ours["name"], &theirs["name"]], ["a", "good"]);
    assert_eq!(theirs["verdict"], "conforms");
    let causes = list(&ours["causes"]);
    let quirks: Vec<_> = causes
        .iter()
        .map(|it| &it["suspects"][0]["quirk"])
        .collect();
    assert_eq!(quirks, [QUIRK, "acdream-no-fsf"]);
    assert!(causes.iter().all(|cause| cause["exhibit"].is_object()));
    let cells = list(&row(&report, guilty().name)["builds"]).iter();
    let statuses: Vec<_> = cells.map(|cell| &cell["status"]).collect();
    assert_eq!(statuses, ["diverges", "conforms"]);
    let mut rows = list(&report["functions"]).iter();
    let row = rows.find(|row| row["address"] == "0x00536F40").unwrap();
    assert_eq!(row["builds"][0]["vectors"], vectors["summary"]["checked"]);

    sandbox
        .oracle(&["report", "a=bad.json", "a=good.json", "-o", "out"])
        .expect(2, &["good.json", "already has a result for \"kerb-01\""]);
}

#[test]
#[ignore = "slow: blame on four traces, twice"]
fn the_bytes_are_the_same_on_any_number_of_threads_and_in_two_steps() {
    let sandbox = Sandbox::new();
    for scenario in [SCENARIO, "wedge-02", "ledge-01", "friction-01"] {
        let quirks = [QUIRK, "acdream-no-fsf"];
        sandbox.write_trace(&format!("traces/{scenario}"), scenario, &quirks);
    }
    let [one, four] = ["1", "4"].map(|jobs| {
        let arguments = [
            "diff",
            "traces",
            "--format=json",
            "-j",
            jobs,
            "--report",
            jobs,
        ];
        sandbox.oracle(&arguments).expect(1, &[]).stdout
    });
    assert!(one == four, "the results differ");
    assert!(sandbox.read_report("1") == sandbox.read_report("4"));
    sandbox.write("result.json", one);
    sandbox.report(&["your build=result.json"], 1);
    assert!(sandbox.read_report("out") == sandbox.read_report("1"));
}

#[test]
fn junit_has_a_case_for_each_check_and_a_diff_of_the_calls() {
    let sandbox = Sandbox::new();
    sandbox.write_trace("traces/good", "friction-01", &[]);
    sandbox.write_trace("traces/bad", SCENARIO, &[]);
    let live = format!("\"{ORACLE}\" serve --quirk {QUIRK}");
    let phrases = [
        "tests=\"2\" skipped=\"0\" errors=\"0\" failures=\"1\"",
        "name=\"friction-01\" classname=\"oracle.scenarios\" time=\"0.000\"/>",
        "<failure message=\"First diverges at frame ",
        "Calls, with - for retail and + for the build:",
    ];
    let run = sandbox.oracle(&["diff", "traces", "--live", &live, "--format", "junit"]);
    let xml = run.expect(1, &phrases).stdout;
    assert!(
        xml.lines().any(|line| line.starts_with(['-', '+'])),
        "{xml}"
    );
}
