//! The page: one file, with its style, its script and its data inside it.
//!
//! Users' text reaches it only as JSON, which the script puts into text nodes.

use std::collections::BTreeMap;

use asheron_results::Cause;
use asheron_results::explanation::{Explanation, LONE_FRAME};
use asheron_results::picture::Picture;
use asheron_results::values::prefixed;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;

use crate::json::shallow_json;
use crate::model::{Card, Report};
use crate::terminal::write_explanation;
use crate::text::Text;

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each under the name by which the others import it.
macro_rules! modules {
    ($($name:ident)+) => {
        [$((
            concat!("#", stringify!($name)),
            include_str!(concat!("page/", stringify!($name), ".js")),
        )),+]
    };
}
const MODULES: &[(&str, &str)] = &modules! {
    causes checks code detail differences dom drawing keys main map overview
    picture scenery score search source state table terms vector view
};
/// What would end a `data:` URL, or change it.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'#').add(b'%');

/// Whether the oracle wrote it.
pub(crate) fn is_a_page(bytes: &[u8]) -> bool {
    let marks = [
        "<title>Conformance with retail's physics</title>",
        "id=\"data\">",
    ];
    str::from_utf8(bytes).is_ok_and(|text| marks.iter().all(|mark| text.contains(mark)))
}

/// Whether it is the page of one frame, and not that of a report.
pub fn is_a_frame_page(bytes: &[u8]) -> bool {
    is_a_page(bytes) && str::from_utf8(bytes).is_ok_and(|it| it.contains("\"format\": \"frame\""))
}

pub fn report_page(report: &Report) -> String {
    page(report)
}

/// The page of one frame.
pub fn frame_page(explanation: &Explanation, picture: Option<Picture>) -> String {
    let (scenario, frame) = (&explanation.scenario, explanation.frame);
    let mut cause = Cause::default();
    if let Some(parting) = &explanation.parting {
        cause.suspects.clone_from(&parting.suspects);
        (cause.headline, cause.advice) = (parting.headline.clone(), parting.advice.clone());
        if let Some(confidence) = parting.confidence {
            (cause.confidence, cause.why) = (confidence, LONE_FRAME.to_owned());
        }
    }
    let verdict = prefixed(": ", explanation.verdict);
    page(&json!({
        "format": "frame",
        "title": format!("{scenario}, frame {frame}{verdict}"),
        "card": Card::new(cause, picture.ok_or("This frame cannot be drawn.".into())),
        "text": Text::of(|out| write_explanation(out, explanation)).plain(),
    }))
}

fn page(data: &impl Serialize) -> String {
    // A checkout with CRLF gives the same bytes.
    let with_lf = |text: &str| text.replace("\r\n", "\n");
    let imports = BTreeMap::from_iter(MODULES.iter().map(|&(name, source)| {
        let source = utf8_percent_encode(&with_lf(source), ESCAPED).to_string();
        (name, format!("data:text/javascript,{source}"))
    }));
    let fill = |line| match line {
        "{{style}}" => with_lf(STYLE),
        "{{modules}}" => embedded(&json!({ "imports": imports })),
        "{{data}}" => embedded(data),
        _ => format!("{line}\n"),
    };
    TEMPLATE.lines().map(fill).collect()
}

/// With no `<` in it, nothing can end the element that holds it.
fn embedded(value: &impl Serialize) -> String {
    shallow_json(value, 2).replace('<', "\\u003c")
}
