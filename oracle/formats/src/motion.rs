//! `motion/1` cases, and finding their motion tables.

use std::path::Path;
use std::sync::LazyLock;

use asheron_scenario::{Geometry, MotionHeader, MotionLine, MotionStage, MotionTable, Record};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::lines::Lines;
use crate::source::Source;
use crate::trace::Provenance;

const FORMAT: &str = "motion/1";
/// Where a case's tables are sought, from its own folder.
const TABLE_FOLDERS: [&str; 2] = [".", "../tables"];

pub struct MotionReader {
    pub header: MotionHeader,
    pub source: Provenance,
    lines: Lines,
    ticks: usize,
}

impl MotionReader {
    pub(crate) fn new(mut lines: Lines) -> Result<Self> {
        #[derive(Deserialize)]
        struct Sourced {
            #[serde(default, deserialize_with = "Provenance::in_any_case")]
            source: Provenance,
        }
        let header = lines.next().expect("its first line was seen")?;
        header.expect_format(FORMAT)?;
        Ok(MotionReader {
            header: header.parse()?,
            source: header.parse::<Sourced>()?.source,
            lines,
            ticks: 0,
        })
    }

    /// The next line, with its number in the file.
    pub fn next_tick<Output: DeserializeOwned>(
        &mut self,
    ) -> Result<Option<(usize, MotionLine<Output>)>> {
        let Some(line) = self.lines.next().transpose()? else {
            return match self.ticks {
                0 => Err(Error::new("the file has a header and no ticks").at_line(1)),
                _ => Ok(None),
            };
        };
        let parsed: MotionLine<Output> = line.parse()?;
        if parsed.tick != self.ticks {
            let cause = format!("this is tick {}, where {} is next", parsed.tick, self.ticks);
            return Err(Error::new(cause).at_line(line.number));
        }
        self.ticks += 1;
        Ok(Some((line.number, parsed)))
    }

    /// The table that the header names, with every other in its folder, since a case may switch.
    /// That folder is the case's, or `tables` beside that, or else the bundled one.
    pub fn tables(&self, case: &Source) -> Result<Geometry> {
        let name = format!("{}.json", self.header.table);
        let at = |folder: &str| case.beside(&format!("{folder}/{name}")).existing();
        if let Some(Source::Disk(path)) = TABLE_FOLDERS.into_iter().find_map(at) {
            let is_neighbour =
                |it: &Source| matches!(it, Source::Disk(other) if other.parent() == path.parent());
            let files = Source::walk(path.parent().unwrap_or(Path::new("."))).flatten();
            let is_wanted = |it: &Source| it.file_name() == Some(&name) || is_motion_table(it);
            return load(files.filter(is_neighbour).filter(is_wanted).collect());
        }
        if !bundled("tables").any(|it| it.file_name() == Some(&name)) {
            let cause = format!(
                "its table {name:?} is not beside it, in ../tables or in the bundled corpus"
            );
            return Err(Error::new(cause).at_line(1));
        }
        static BUNDLED: LazyLock<Result<Geometry>> =
            LazyLock::new(|| load(bundled("tables").collect()));
        BUNDLED.clone()
    }
}

fn bundled(folder: &str) -> impl Iterator<Item = Source> {
    let paths = asheron_corpus::motion_files(folder).map(|(path, _)| path.to_owned());
    paths.map(Source::Bundled)
}

/// The bundled cases.
pub fn motion_cases() -> impl Iterator<Item = Source> {
    bundled("cases")
}

pub(crate) fn is_motion_table(file: &Source) -> bool {
    const HEAD_BYTES: usize = 4096;
    let mut lines = (file.stem(".json").and_then(|_| file.open().ok()))
        .map(Lines::new)
        .unwrap_or_default();
    lines.comes_within(HEAD_BYTES, |line| line.text.contains("\"motion-table/"))
}

fn load(files: Vec<Source>) -> Result<Geometry> {
    let tables = files.iter().map(Source::parse::<MotionTable>);
    MotionStage::geometry(&tables.collect::<Result<Vec<_>>>()?).map_err(|error| {
        match error.record {
            Record::MotionTable(index) => files[index].error_at("\"id\"", error),
            _ => Error::new(error),
        }
    })
}
