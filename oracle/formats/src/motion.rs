//! `motion/1` cases, each read as a scenario and its trace.

use asheron_scenario::{Frame, MotionHeader, MotionLine};
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::error::{Error, Result};
use crate::library::Library;
use crate::lines::Lines;
use crate::source::Source;
use crate::trace::{Provenance, Record};

const FORMAT: &str = "motion/1";
/// A case is held whole. This is nearly two hours.
const MOST_TICKS: usize = 200_000;

pub struct MotionReader {
    pub header: MotionHeader,
    pub source: Provenance,
    lines: Lines,
}

pub struct MotionCase {
    pub case: Case,
    /// What each tick gives, with its line in the file.
    pub records: Vec<(usize, Record)>,
}

#[derive(Serialize, Deserialize)]
struct Sourced<Header> {
    #[serde(flatten)]
    header: Header,
    #[serde(default, deserialize_with = "Provenance::in_any_case")]
    source: Provenance,
}

impl MotionReader {
    pub(crate) fn new(mut lines: Lines) -> Result<Self> {
        let first = lines.next().expect("its first line was seen")?;
        first.expect_format(FORMAT)?;
        let Sourced { header, source } = first.parse()?;
        Ok(MotionReader {
            header,
            source,
            lines,
        })
    }

    /// How many ticks it has, without reading them.
    pub fn length(self) -> usize {
        self.lines.take_while(Result::is_ok).count()
    }

    /// The rest of `file`, with its tables.
    pub fn read(self, file: &Source, library: &Library) -> Result<MotionCase> {
        let world = library.tables(&self.header.table, file)?;
        let (mut frames, mut records) = (Vec::new(), Vec::new());
        for line in self.lines {
            let line = line?;
            let (
                MotionLine {
                    tick,
                    input,
                    output,
                },
                next,
            ) = (line.parse()?, frames.len());
            let placed = |cause: &str| Error::new(cause).at_line(line.number);
            if tick != next {
                return Err(placed(&format!(
                    "this is tick {tick}, where {next} is next"
                )));
            }
            if tick == MOST_TICKS {
                return Err(placed(&format!(
                    "a case may have at most {MOST_TICKS} ticks"
                )));
            }
            if self.source == Provenance::Build {
                line.check_motion_spelling("out")?;
            }
            frames.push(Frame::try_from(input).map_err(placed)?);
            records.push((line.number, Record::new(None, output, None)));
        }
        if frames.is_empty() {
            return Err(Error::new("the file has a header and no ticks").at_line(1));
        }
        let mut case = Case::new(self.header.scenario(frames), world);
        case.source = Some(file.clone());
        Ok(MotionCase { case, records })
    }
}

/// The file of a motion case with these results.
pub fn motion_case_text(
    header: &MotionHeader,
    source: Provenance,
    frames: &[Frame],
    records: &[Record],
) -> String {
    let line = |(tick, (frame, record)): (usize, (&Frame, &Record))| {
        serde_json::to_string(&MotionLine {
            tick,
            input: frame.into(),
            output: record.motion.as_deref().cloned().unwrap_or_default(),
        })
    };
    let first = serde_json::to_string(&Sourced { header, source });
    let lines = std::iter::once(first).chain(frames.iter().zip(records).enumerate().map(line));
    lines
        .map(|it| it.expect("it is plain data") + "\n")
        .collect()
}
