//! The page: one file, with its style, its script and its data inside it.
//!
//! Users' text reaches it only as JSON, which the script puts into text nodes.

use asheron_results::Confidence;
use asheron_results::explanation::Explanation;
use asheron_results::picture::Picture;
use serde::Serialize;

use crate::explanation::write_explanation;
use crate::json::write_json;
use crate::model::{Card, Report};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// They become one module, so each comes after those whose constants it needs.
const MODULES: [&str; 9] = [
    include_str!("page/dom.js"),
    include_str!("page/vector.js"),
    include_str!("page/scenery.js"),
    include_str!("page/view.js"),
    include_str!("page/picture.js"),
    include_str!("page/causes.js"),
    include_str!("page/functions.js"),
    include_str!("page/overview.js"),
    include_str!("page/main.js"),
];

/// The page of one frame.
#[derive(Serialize)]
#[serde(tag = "format", rename = "frame")]
struct Frame {
    title: String,
    card: Card,
    /// As `oracle explain` prints it.
    text: String,
}

pub fn report_page(report: &Report) -> String {
    page(report)
}

pub fn frame_page(explanation: &Explanation, exhibit: Option<Picture>) -> String {
    let mut text = Vec::new();
    write_explanation(&mut text, explanation).expect("a vector takes any bytes");
    let mut card = match &explanation.parting {
        Some(parting) => Card::of(&parting.suspects, parting.confidence, ""),
        None => Card::of(&[], Confidence::Guess, ""),
    };
    card.no_exhibit = (exhibit.is_none()).then(|| "This frame cannot be drawn.".to_owned());
    card.exhibit = exhibit;
    let verdict = explanation.verdict.map(|verdict| format!(": {verdict}"));
    let (scenario, frame) = (&explanation.scenario, explanation.frame);
    page(&Frame {
        title: format!("{scenario}, frame {frame}{}", verdict.unwrap_or_default()),
        card,
        text: anstream::adapter::strip_str(&String::from_utf8_lossy(&text)).to_string(),
    })
}

fn page(data: &impl Serialize) -> String {
    let mut json = Vec::new();
    write_json(&mut json, data, 2).expect("it is plain data");
    // With no `<` in it, nothing can end the element that holds it.
    let json = String::from_utf8_lossy(&json).replace('<', "\\u003c");
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    // By lines, so that a checkout with CRLF gives the same bytes.
    let fill = |line| match line {
        "{{style}}" => STYLE.lines().collect::<Vec<_>>().join("\n"),
        "{{script}}" => script.join("\n"),
        "{{data}}" => json.trim_end().to_owned(),
        _ => line.to_owned(),
    };
    TEMPLATE.lines().map(|line| fill(line) + "\n").collect()
}
