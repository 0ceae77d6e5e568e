//! Names from users' files stay text, in every format.

use asheron_report::{Report, junit, markdown};
use pulldown_cmark::{Event as Markdown, Options, Parser, Tag};
use quick_xml::Reader;
use quick_xml::events::Event as Xml;

use super::browser::Browser;
use super::{QUIRK, SCENARIO};
use crate::support::*;

const NAME: &str = "</script><img src=x> | `a` [b](c) *d* &amp; \"e' ]]> <!-- {{data}}";

/// A report in `out` on a scenario, and a build, that are called [`NAME`].
fn report() -> (Sandbox, Report) {
    let sandbox = Sandbox::new();
    let mut scenario = scenario(SCENARIO);
    scenario["name"] = NAME.into();
    scenario["about"] = format!("{NAME}\n# \u{1}").into();
    sandbox.write("odd.scenario.json", scenario.to_string());
    let live = format!("\"{ORACLE}\" serve --quirk {QUIRK}");
    sandbox.save("odd.json", &["odd.scenario.json", "--live", &live], 1);
    let name = format!("{}\u{1}", NAME.replace('=', " "));
    let report = sandbox.assemble(&[(&name, "odd.json")], None);
    (sandbox, report)
}

#[test]
fn in_markdown() {
    let markdown = markdown(&report().1);
    let (mut text, mut cells) = (String::new(), 0);
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Markdown::Text(part) | Markdown::Code(part) => text += &part,
            Markdown::Html(html) | Markdown::InlineHtml(html) => {
                for tag in html.split('<').skip(1) {
                    let (name, _) = tag.trim_start_matches('/').split_once('>').unwrap();
                    assert!(["details", "summary", "code"].contains(&name), "{html}");
                }
            }
            Markdown::Start(Tag::TableCell) => cells += 1,
            Markdown::Start(tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis)) => {
                panic!("{tag:?} in:\n{markdown}")
            }
            _ => {}
        }
    }
    assert!(text.contains(NAME), "{markdown}");
    assert!(text.contains("1 of 1 check diverged"));
    let (of_the_builds, of_the_score) = (2 * 7, 8 * 3);
    assert_eq!(cells, of_the_builds + of_the_score);
}

#[test]
fn in_xml() {
    let xml = junit(&report().1);
    assert!(!xml.contains('\u{1}'), "XML has no control characters");
    let mut reader = Reader::from_str(&xml);
    let (mut elements, mut names) = (Vec::new(), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Xml::Start(tag) | Xml::Empty(tag) => {
                elements.push(tag.name().as_ref().to_owned());
                let name = tag.try_get_attribute("name").unwrap();
                let unescape = |text: &str| quick_xml::escape::unescape(text).unwrap().into_owned();
                names.extend(name.map(|name| unescape(&name.value)));
            }
            Xml::Eof => break,
            _ => {}
        }
    }
    let ours = "testsuites testsuite properties property testcase failure system-out";
    assert_eq!(elements.join(" "), ours);
    assert_eq!(names[3], NAME);
}

#[test]
fn in_the_page() {
    let (sandbox, _) = report();
    let page = sandbox.read("out/index.html");
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(!page.contains("<img") && !page.contains("<!--"));
}

#[test_with::executable("chromium" || "chromium-browser" || "google-chrome")]
#[test]
fn in_a_browser() {
    let (sandbox, _) = report();
    let mut browser = Browser::open(&sandbox.path("out/index.html"));
    browser.visit("cause=1&scenarios=1");
    assert_eq!(browser.text(".of-cause code"), NAME);
    assert_eq!(browser.text(".about strong"), NAME);
    assert_eq!(browser.count("img"), 0);
    browser.finish();
}
