//! The page's place is in its URL: links, Back and reload.

use asheron_report::report_page;
use serde_json::{Value, json};

use super::browser::Browser;
use super::{QUIRK, SCENARIO, guilty};
use crate::support::*;

const ROWS: &str = ".functions tbody tr";
const OPEN_CAUSE: &str = ".causes > li > [open]";
const OTHER_QUIRK: &str = "ace-spin-axes";

/// A report in `out` on two builds. `ours` has two causes, and `theirs` has none.
fn two_builds() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_trace("t/kerb", SCENARIO, &[QUIRK]);
    sandbox.write_trace("t/spin", "spin-02", &[OTHER_QUIRK]);
    sandbox.save("ours.json", &["t"], 1);
    sandbox.save("theirs.json", &["t/spin.trace.jsonl", "--no-blame"], 1);
    let results = [("ours", "ours.json"), ("theirs", "theirs.json")];
    let page = report_page(&sandbox.assemble(&results, None));
    // A score is only drawn, so any will do.
    let score = |percent: f64| {
        let share = json!({"part": 3, "of": 4});
        let layers = json!([{"layer": "math", "frames": share, "functions": null}]);
        json!({"percent": percent, "frames": share, "not_asked": 0, "functions": share, "layers": layers})
    };
    let data = page.split("id=\"data\">").nth(1).unwrap();
    let data = data.split("</script>").next().unwrap();
    let mut report: Value = serde_json::from_str(data).unwrap();
    report["builds"][0]["score"] = score(99.99);
    report["builds"][0]["earlier_score"] = score(80.0);
    let scored = report.to_string().replace('<', "\\u003c");
    sandbox.write("out/index.html", page.replace(data, &scored));
    sandbox
}

/// All that the controls say, and all that is shown for them.
fn seen(browser: &mut Browser) -> Value {
    let controls = "all.map(it => it.type == 'radio' ? it.checked : it.value)";
    json!([
        browser.ask("input:not([type=checkbox]), select", controls),
        browser.ask(ROWS, "[all.length, all[0]?.textContent]"),
        browser.ask(
            "[open] > summary, [open] h2, .account, .of-cause",
            "all.map(it => it.textContent)"
        ),
        browser.ask("html", "all[0].style.colorScheme"),
    ])
}

fn the_first_screen_says_what_to_fix(browser: &mut Browser) {
    let first = browser.text(".first");
    for phrase in [
        "Fix this first",
        "Why first",
        "which means",
        "Frame::grotate",
    ] {
        assert!(first.contains(phrase), "{phrase}: {first}");
    }
    let score = browser.text(".score");
    assert!(score.contains("99.9% ▲ up 19.9 from 80%") && score.contains("math 75%"));
    let fits = "all[0].getBoundingClientRect().bottom < innerHeight";
    assert_eq!(browser.ask(".first", fits), true);
}

fn back_and_reload_retrace_each_step(browser: &mut Browser) {
    let steps: [&dyn Fn(&mut Browser); 9] = [
        &|it| it.click("header button"),
        &|it| it.click(".first p a"),
        &|it| {
            it.focus("[type=range]");
            (0..3).for_each(|_| it.press("ArrowRight"));
        },
        &|it| it.click(".causes a[href*=scenarios]"),
        &|it| {
            it.press("/");
            ["r", "o", "t"].into_iter().for_each(|key| it.press(key));
        },
        &|it| it.click(".functions th button"),
        &|it| it.click(".tally a"),
        &|it| it.click(".functions td a"),
        &|it| it.click("[type=radio]:not(:checked)"),
    ];
    let mut trail = vec![seen(browser)];
    for step in steps {
        step(browser);
        let now = seen(browser);
        assert_ne!(Some(&now), trail.last());
        trail.push(now);
    }
    browser.reload();
    assert_eq!(seen(browser), trail.pop().unwrap());
    while let Some(earlier) = trail.pop() {
        browser.back();
        assert_eq!(seen(browser), earlier);
    }
}

fn an_address_leads_to_its_place(browser: &mut Browser) {
    browser.visit("cause=2&frame=30");
    assert!(browser.text(OPEN_CAUSE).contains(QUIRK));
    assert_eq!(browser.text(".picture output"), "Frame 30");
    assert!(browser.text(":focus").contains(guilty().name));
    assert!(
        browser
            .text(".code mark")
            .contains("AcdreamBspSlidingNormal")
    );

    browser.visit("scenarios=2");
    assert_eq!(browser.text(".of-cause code"), SCENARIO);
    browser.visit("checks=diverged");
    browser.click("#checks li a");
    assert!(browser.text(OPEN_CAUSE).contains(QUIRK));

    browser.visit("function=0x50b3d0");
    assert!(browser.text("dialog .code").contains("fn edge_slide"));
    browser.press("Escape");
    browser.wait_until(|it| it.hash().is_empty());
    let is_inside = "all.every(it => /^(#|data:)/.test(it.getAttribute('href')))";
    assert_eq!(browser.ask("a", is_inside), true);

    browser.visit("build=9&cause=-1&frame=x&status=no&sort=no&function=no&theme=no");
    assert_eq!(browser.count("[open]"), 0);
    assert!(browser.text(".first h2").ends_with("ours"));
}

fn a_phone_shows_it_all(browser: &mut Browser) {
    browser.resize(400, 800);
    browser.visit("cause=1");
    assert!(browser.text(".detail").contains("° apart"));
    let fits = "all.every(it => it.scrollWidth <= it.clientWidth)";
    assert_eq!(browser.ask("html, .scroller", fits), true);
    let heights = "Math.min(...all.map(it => it.getBoundingClientRect().height))";
    assert!(browser.ask("figure text", heights).as_f64() > Some(12.0));
}

#[test_with::executable("chromium" || "chromium-browser" || "google-chrome")]
#[test]
fn a_reader_follows_links_goes_back_and_reloads() {
    let sandbox = two_builds();
    let mut browser = Browser::open(&sandbox.path("out/index.html"));
    the_first_screen_says_what_to_fix(&mut browser);
    back_and_reload_retrace_each_step(&mut browser);
    an_address_leads_to_its_place(&mut browser);
    a_phone_shows_it_all(&mut browser);
    browser.finish();
}
