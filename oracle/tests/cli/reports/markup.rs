//! Names from users' files stay text, in every format.

use pulldown_cmark::{Event as Markdown, Options, Parser, Tag};
use quick_xml::Reader;
use quick_xml::events::Event as Xml;

use super::browser::Browser;
use super::{QUIRK, SCENARIO};
use crate::support::*;

const NAME: &str = "</script><img src=x> | `a` [b](c) *d* &amp; \"e' ]]> <!-- {{data}}";

/// A report in `out` on a scenario, and a build, that are called [`NAME`].
fn report(format: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let mut scenario = scenario(SCENARIO);
    scenario["name"] = NAME.into();
    scenario["about"] = format!("{NAME}\n# \u{1}").into();
    sandbox.write("odd.scenario.json", scenario.to_string());
    let live = format!("\"{ORACLE}\" serve --quirk {QUIRK}");
    sandbox.save("odd.json", &["odd.scenario.json", "--live", &live], 1);
    let named = format!("{}\u{1}=odd.json", NAME.replace('=', " "));
    let run = sandbox.oracle(&["report", &named, "-o", "out", "--format", format]);
    (sandbox, run.expect(1, &[]).stdout)
}

#[test]
fn in_markdown() {
    let (_, markdown) = report("markdown");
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
    assert!(text.contains("1 of 1 check diverged") && cells == 12);
}

#[test]
fn in_xml() {
    let (_, xml) = report("junit");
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
    assert_eq!(elements, ["testsuites", "testsuite", "testcase", "failure"]);
    assert_eq!(names[2], NAME);
}

#[test]
fn in_the_page() {
    let (sandbox, _) = report("text");
    let page = sandbox.read("out/index.html");
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(!page.contains("<img") && !page.contains("<!--"));
    let Some(mut browser) = Browser::open(&sandbox.path("out/index.html")) else {
        return;
    };
    browser.wait_for(".picture");
    assert_eq!(browser.text(".stage strong"), NAME);
    assert_eq!(browser.count("img"), 0);
    browser.finish();
}
