use std::fmt::Display;
use std::path::PathBuf;

use asheron_analysis::classify::{Classes, Histogram, classify};
use asheron_formats::cdb::is_recording;
use asheron_formats::{Error, Result, find_inputs};
use asheron_recorder::{Counters, Finding, Recording};
use asheron_report::text::Text;
use asheron_results::values::{prefixed, thousands};
use serde::Serialize;

use super::geometry::GeometryArgs;
use super::output::{Format, Status};

/// Count the moves that arrive, fall short or stick, and how retail's steps end
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle classify resolve.jsonl
  oracle classify before.jsonl after.jsonl   side by side
  oracle classify resolve.jsonl --dat ac/    with the steps that retail takes on the same moves
  oracle classify roundings.log              which readings a log of `oracle record roundings` bears out")]
pub struct Args {
    /// Captures, traces, logs of counters or roundings, or folders of them, a column each; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Look for a trace's scenario here first, then beside the trace and in the bundled corpus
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

/// What a log of roundings bears out.
#[derive(Serialize)]
struct Readings {
    name: String,
    findings: [Finding; 3],
}

#[derive(Default, Serialize)]
struct Classification {
    #[serde(flatten)]
    total: Classes,
    inputs: Vec<Column>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    roundings: Vec<Readings>,
}

/// A label, a count, and whether the count is a share of the table's first row.
type Row = (&'static str, usize, bool);

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let library = self.geometry.library(&self.scenarios)?;
        let mut all = Classification::default();
        for path in self.paths {
            let name = path.display().to_string();
            let mut classes = Classes::default();
            let mut has_roundings = false;
            for source in find_inputs(&[path], false) {
                let source = source?;
                let recording = is_recording(&source).then(|| Recording::open(&source));
                if let Some(recording) = recording.transpose()?
                    && let Some(roundings) = &recording.roundings
                {
                    has_roundings = true;
                    all.roundings.push(Readings {
                        name: source.to_string(),
                        findings: roundings.findings(),
                    });
                    classes += Classes {
                        notes: recording.notes(),
                        recorded_steps: recording.counters,
                        ..Classes::default()
                    };
                } else {
                    classes += classify(&source, &library)?;
                }
            }
            if classes.moves.moves == 0 && classes.recorded_steps.is_none() && !has_roundings {
                return Err(Error::new("no move in it asks for more than 1 cm").in_file(name));
            }
            all.total += classes.clone();
            all.inputs.push(Column { name, classes });
        }
        self.format.print(&all, |out| all.write(out))?;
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

impl Classification {
    fn write(&self, out: &mut Text) {
        out.is_right_aligned = true;
        let title = "Whole moves, by how far they got";
        self.table(out, title, |it| move_rows(it.moves));
        let title = "Steps of retail (physics), given the same moves";
        self.table(out, title, |it| it.replayed_steps.as_ref().map(step_rows));
        let title = "Steps of the retail client, as recorded";
        self.table(out, title, |it| it.recorded_steps.as_ref().map(step_rows));
        for log in &self.roundings {
            out.line(format!("Roundings of the retail client, by {}", log.name));
            for finding in &log.findings {
                out.line(format!("  {finding}"));
            }
            out.blank();
        }
        let total = &self.total;
        let has_steps = total.replayed_steps.is_some() || total.recorded_steps.is_some();
        if total.moves.moves > 0 && has_steps {
            out.line("Steps and moves do not compare: a move takes any number of steps, and a step that slides on is OK.");
        }
        for note in &total.notes {
            out.line(format!("note: {note}"));
        }
    }

    fn table(&self, out: &mut Text, title: &str, rows: impl Fn(&Classes) -> Option<Vec<Row>>) {
        let column = |input: &Column| Some((input.name.clone(), rows(&input.classes)?));
        let (mut headings, columns): (Vec<_>, Vec<_>) =
            self.inputs.iter().filter_map(column).unzip();
        let Some(labels) = columns.first() else {
            return;
        };
        out.line(title);
        let mut write_row = |label: &str, cells: Vec<String>| {
            let label = format!("  {label:18}");
            let cells = [&label].into_iter().chain(&cells);
            out.row(&Vec::from_iter(cells.map(|cell| cell as &dyn Display)));
        };
        headings.extend((columns.len() == 2).then(|| "change".to_owned()));
        write_row("", headings);
        for (index, &(label, _, is_share)) in labels.iter().enumerate() {
            let share = |rows: &[Row]| 100.0 * rows[index].1 as f64 / rows[0].1.max(1) as f64;
            let mut cells = Vec::new();
            for rows in &columns {
                let share = prefixed("", is_share.then(|| format!("{:.1}%", share(rows))));
                cells.push(format!("{:>10}{share:>8}", thousands(rows[index].1)));
            }
            if let [before, after] = &columns[..] {
                let change = format!("{:>+8.1}", share(after) - share(before));
                cells.push(if is_share { change } else { String::new() });
            }
            write_row(label, cells);
        }
        out.blank();
    }
}
