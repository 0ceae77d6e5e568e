use std::io;
use std::io::Write;
use std::path::PathBuf;

use asheron_analysis::classify::{Classes, Histogram, classify};
use asheron_formats::{Error, Library, Result, find_inputs};
use asheron_recorder::Counters;
use indicatif::HumanCount;
use serde::Serialize;

use super::geometry::GeometryArgs;
use super::output::{Format, Status, print, print_json};

const LABEL_WIDTH: usize = 20;
const FIGURE_WIDTH: usize = 18;

/// Count the moves that arrive, fall short or stick, and how retail's steps end
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle classify resolve.jsonl
  oracle classify before.jsonl after.jsonl   side by side
  oracle classify resolve.jsonl --dat ac/    with the steps that retail takes on the same moves")]
pub struct Args {
    /// Captures, traces, logs of counters or folders of them, a column each; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Seek a trace's scenario here, before beside the trace and in the bundled corpus
    #[arg(long, value_name = "DIR")]
    scenarios: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    geometry: GeometryArgs,
}

#[derive(Serialize)]
struct Column {
    name: String,
    #[serde(flatten)]
    classes: Classes,
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    total: Classes,
    inputs: Vec<Column>,
}

/// A label, a count, and whether the count is a share of the table's first row.
type Row = (&'static str, usize, bool);

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let library = Library::new(self.scenarios).with_atlas(self.geometry.atlas()?);
        let mut report = Report::default();
        for path in self.paths {
            let name = path.display().to_string();
            let mut classes = Classes::default();
            for source in find_inputs(&[path], false) {
                classes += classify(&source?, &library)?;
            }
            if classes.moves.moves == 0 && classes.recorded_steps.is_none() {
                return Err(Error::new("no move in it asks for more than 1 cm").in_file(name));
            }
            report.total += classes.clone();
            report.inputs.push(Column { name, classes });
        }
        match self.format {
            Format::Text => print(|out| report.write(out))?,
            Format::Json => print_json(&report)?,
        }
        Ok(Status::Clean)
    }
}

fn move_rows(moves: Histogram) -> Option<Vec<Row>> {
    let rows = vec![
        ("moves", moves.moves, false),
        ("ok", moves.ok, true),
        ("partial", moves.partial, true),
        ("stuck", moves.stuck, true),
        ("  airborne-stuck", moves.airborne_stuck, true),
    ];
    (moves.moves > 0).then_some(rows)
}

fn step_rows(steps: &Counters) -> Vec<Row> {
    vec![
        ("steps", steps.steps(), false),
        ("OK", steps.ok, true),
        ("COLLIDED", steps.collided, true),
        ("ADJUSTED", steps.adjusted, true),
        ("SLID", steps.slid, true),
        ("land_on_sphere", steps.land_on_sphere, false),
    ]
}

impl Report {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.table(out, "Whole moves, by how far they got", |classes| {
            move_rows(classes.moves)
        })?;
        self.table(
            out,
            "Steps of retail (physics), given the same moves",
            |classes| classes.replayed_steps.as_ref().map(step_rows),
        )?;
        self.table(out, "Steps of the retail client, as recorded", |classes| {
            classes.recorded_steps.as_ref().map(step_rows)
        })?;
        let Classes {
            moves,
            replayed_steps,
            recorded_steps,
            notes,
        } = &self.total;
        if moves.moves > 0 && (replayed_steps.is_some() || recorded_steps.is_some()) {
            writeln!(
                out,
                "Steps and moves do not compare: a move takes any number of steps, and a step that slides on is OK."
            )?;
        }
        notes
            .iter()
            .try_for_each(|note| writeln!(out, "note: {note}"))
    }

    fn table(
        &self,
        out: &mut dyn Write,
        title: &str,
        rows: impl Fn(&Classes) -> Option<Vec<Row>>,
    ) -> io::Result<()> {
        let column = |input: &'_ Column| Some((input.name.clone(), rows(&input.classes)?));
        let columns: Vec<_> = self.inputs.iter().filter_map(column).collect();
        let Some((_, labels)) = columns.first() else {
            return Ok(());
        };
        let width = |name: &str| name.chars().count().max(FIGURE_WIDTH) + 2;
        let share =
            |rows: &[Row], index: usize| 100.0 * rows[index].1 as f64 / rows[0].1.max(1) as f64;

        write!(out, "{title}\n{:LABEL_WIDTH$}", "")?;
        for (name, _) in &columns {
            write!(out, "{name:>0$}", width(name))?;
        }
        writeln!(
            out,
            "{}",
            if columns.len() == 2 { "    change" } else { "" }
        )?;
        for (index, &(label, _, is_share)) in labels.iter().enumerate() {
            let mut line = format!("  {label:0$}", LABEL_WIDTH - 2);
            for (name, rows) in &columns {
                let count = HumanCount(rows[index].1 as u64).to_string();
                let share = if is_share {
                    format!("{:.1}%", share(rows, index))
                } else {
                    String::new()
                };
                line += &format!("{count:>0$}{share:>8}", width(name) - 8);
            }
            if let ([(_, before), (_, after)], true) = (&columns[..], is_share) {
                line += &format!("{:>+10.1}", share(after, index) - share(before, index));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        writeln!(out)
    }
}
