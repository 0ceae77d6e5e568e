//! The bundled corpus, as text and as cases.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use asheron_formats::{Case, Contents, Library, Source, open_input};
use asheron_physics::quirks::Quirk;
use asheron_scenario::MotionHeader;
use flate2::read::MultiGzDecoder;
use serde_json::Value;

/// Any bundled scenario, by its name.
pub fn case(name: &str) -> Case {
    let library = Library::default();
    library.load(&library.bundled(name).unwrap()).unwrap()
}

/// The case that a hunt found for a quirk, if one was kept.
pub fn kept_finding(quirk: Quirk) -> Option<Case> {
    let name = format!("divergence-{quirk}");
    Library::default().bundled(&name).map(|_| case(&name))
}

/// The text of a bundled file.
pub fn bundled(path: &str) -> String {
    let bytes = asheron_corpus::file(Path::new(path)).unwrap();
    let mut text = String::new();
    let mut reader: Box<dyn Read> = if path.ends_with(".gz") {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    reader.read_to_string(&mut text).unwrap();
    text
}

/// A bundled scenario with its world inside it.
pub fn scenario(name: &str) -> Value {
    let parse =
        |path: &str| serde_json::from_str::<Value>(&bundled(&format!("scenarios/{path}"))).unwrap();
    let mut scenario = parse(&format!("{name}.scenario.json"));
    scenario["world"] = parse(scenario["world"].as_str().unwrap());
    scenario
}

/// The names of the bundled scenarios with keys or with other objects that move.
pub fn keyed_scenarios() -> Vec<String> {
    let name = |(path, _): (&Path, _)| {
        let is_keyed = path.starts_with("keys") || path.starts_with("objects");
        let name = path.file_name()?.to_str()?.strip_suffix(".scenario.json")?;
        is_keyed.then(|| name.to_owned())
    };
    asheron_corpus::files()
        .into_iter()
        .filter_map(name)
        .collect()
}

pub fn motion_cases() -> Vec<(MotionHeader, Case)> {
    let library = Library::default();
    let read = |(path, _): (&Path, _)| {
        let source = Source::Bundled(path.to_owned());
        let Ok(Contents::Motion(reader)) = open_input(&source) else {
            panic!("{source} is no motion case");
        };
        let header = reader.header.clone();
        (header, reader.read(&source, &library).unwrap().case)
    };
    asheron_corpus::motion_files("cases").map(read).collect()
}

pub fn core_cases() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let library = Library::default();
        let load = |name| library.load(&library.bundled(name).unwrap()).unwrap();
        asheron_corpus::core_scenarios().map(load).collect()
    });
    &CASES
}

pub fn core_case(name: &str) -> &'static Case {
    let mut cases = core_cases().iter();
    cases.find(|case| case.scenario.name == name).unwrap()
}
