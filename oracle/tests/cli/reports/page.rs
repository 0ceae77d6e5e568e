//! The page in a browser, used by keyboard.

use asheron_physics::probe::functions;
use serde_json::Value;

use super::browser::Browser;
use super::{QUIRK, SCENARIO, guilty};
use crate::support::*;

const ROWS: &str = ".functions tbody tr";

/// Where the first sphere of a side is drawn, from the side.
fn place(browser: &mut Browser, side: &str) -> Value {
    browser.ask(
        &format!("figure .{side} .sphere"),
        "all[0].cx.baseVal.value",
    )
}

fn search_and_sort(browser: &mut Browser) {
    assert_eq!(browser.count(ROWS), functions().len());
    assert_eq!(browser.count(".map button"), functions().len());
    assert!(browser.text(ROWS).contains("diverges"));
    browser.press("/");
    let spellings = [
        "ctransition::EDGE_slide",
        "ACE.Server.Physics.Transition.EdgeSlide(ref state)",
        "edgeSlide",
        "ace-edge-slide-order",
        "0x50b3d0",
    ];
    for query in spellings {
        browser.enter(query);
        assert_eq!(browser.count(ROWS), 1, "{query}");
        assert!(browser.text(ROWS).contains("CTransition::edge_slide"));
    }
    browser.enter(" ");

    // The filters and the table are one stop each.
    (0..4).for_each(|_| browser.press("Tab"));
    assert_eq!(browser.count("#checks :focus"), 1);
    browser.focus(".functions th button");
    browser.press("ArrowDown");
    assert_eq!(browser.count(".functions td :focus"), 1);

    browser.focus(".functions th:nth-child(7) button");
    browser.press("Enter");
    assert!(browser.text(ROWS).contains(functions()[0].name));
    browser.focus("select");
    browser.press("ArrowDown");
    let statuses = browser.ask(ROWS, "[...new Set(all.map(row => row.cells[1].innerText))]");
    assert!(statuses.to_string().contains("diverges") && statuses[1].is_null());
}

fn move_the_slider(browser: &mut Browser) {
    if browser.count(".picture :checked") > 0 {
        browser.click(".picture :checked");
    }
    browser.focus("[type=range]");
    assert!(browser.text(".beside").contains("transient_state"));
    assert!(browser.text(".calls").contains("update_object"));
    assert_ne!(browser.count("figure .face"), 0);
    let colours = "new Set(all.map(it => getComputedStyle(it).stroke)).size";
    assert_eq!(browser.ask("figure .contact", colours), 2);
    assert!(browser.text(".detail").contains("SLIDING"));
    browser.press("Home");
    assert!(browser.text(".account").contains("agrees"));
    let start = place(browser, "retail");
    assert_eq!(start, place(browser, "build"));

    // In the end retail has walked on, and the build is pinned by its sliding normal.
    browser.press("End");
    let [retail, build] = ["retail", "build"].map(|side| place(browser, side).as_f64().unwrap());
    assert!(retail > build + 50.0 && Some(build) > start.as_f64());
    assert_ne!(browser.count("figure .sliding"), 0);
}

#[test_with::executable("chromium" || "chromium-browser" || "google-chrome")]
#[test]
fn a_reader_searches_opens_a_cause_and_moves_the_slider() {
    let sandbox = Sandbox::new();
    sandbox.write_trace("traces/kerb", SCENARIO, &[QUIRK]);
    sandbox.write_trace("traces/wedge", "wedge-02", &["acdream-no-fsf"]);
    sandbox
        .oracle(&["diff", "traces", "--report", "out"])
        .expect(1, &[]);
    let mut browser = Browser::open(&sandbox.path("out/index.html"));
    assert!(browser.text(".verdict").contains("2 of 2 checks diverged"));
    search_and_sort(&mut browser);

    assert_eq!(browser.count(".picture"), 0);
    let is_ours = format!("it => it.textContent.includes('{}')", guilty().name);
    browser.ask(".causes summary", &format!("all.find({is_ours}).focus()"));
    browser.press("Enter");
    browser.wait_for(".picture");
    assert!(browser.text(".views").contains("your build, stuck"));
    move_the_slider(&mut browser);

    browser.focus(".command button");
    browser.press("Enter");
    browser.wait_until(|it| it.text(":focus") != "Copy");

    browser.focus(".map [tabindex='0']");
    browser.press("ArrowRight");
    let tile = browser.ask(":focus", "all[0].title.split(': ')[0]");
    browser.press("Enter");
    assert_eq!(browser.text("dialog h2"), tile);
    browser.finish();
}

/// A folder with `explain.html`.
fn explained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_trace("bad", SCENARIO, &[QUIRK]);
    sandbox
        .oracle(&["explain", "bad.trace.jsonl", "--html"])
        .expect(1, &[QUIRK]);
    sandbox
}

#[test]
fn explain_writes_a_page_and_never_over_its_input() {
    let sandbox = explained();
    assert!(sandbox.read("explain.html").contains("kerb-01"));
    sandbox
        .oracle(&["explain", "--html", "bad.trace.jsonl"])
        .expect(2, &["a page's name ends with .html"]);
}

#[test_with::executable("chromium" || "chromium-browser" || "google-chrome")]
#[test]
fn explain_draws_one_trace() {
    let sandbox = explained();
    let mut browser = Browser::open(&sandbox.path("explain.html"));
    assert!(browser.text("h1").starts_with("kerb-01, frame 16"));
    assert!(browser.text(".account").starts_with("Frame 16 diverges"));
    assert!(browser.text(".symptoms").contains("pins the mover"));
    move_the_slider(&mut browser);
    browser.finish();
}

#[test_with::executable("chromium" || "chromium-browser" || "google-chrome")]
#[test]
fn the_browser_notices_errors_and_requests() {
    let sandbox = Sandbox::new();
    let page = "<img src=a.png><script>console.error('logged'); thrown</script><main></main>";
    sandbox.write("bad.html", page);
    let mut browser = Browser::load(&sandbox.path("bad.html"));
    for complaint in ["requestWillBeSent", "logged", "thrown is not defined"] {
        browser.wait_until(|it| it.complaints().contains(complaint));
    }
}
