use std::path::PathBuf;

use asheron_analysis::shrink::{Basis, Files, Shrunk, Size, save, shrink_divergence};
use asheron_engine::compare::Options;
use asheron_formats::{Error, Result};
use asheron_report::terminal::describe_suspect;
use asheron_report::text::{Text, bold};
use asheron_results::explanation::LONE_FRAME;
use asheron_results::values::prefixed;
use asheron_results::{Divergence, Suspect};
use serde::Serialize;

use super::one_frame::OneFrame;
use super::output::{Format, Status};
use super::project::Project;

/// Cut a divergence down to the fewest frames, objects and polygons that still show it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle shrink out/ledge-02.trace.jsonl -o cases/
  oracle shrink ledge-02 --live \"myport serve\" -o cases/")]
pub struct Args {
    /// Where the scenario and its traces go
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    chosen: OneFrame,
}

#[derive(Serialize)]
#[serde(tag = "format", rename = "shrink/1")]
struct Summary {
    /// The large scenario's name.
    name: String,
    #[serde(flatten)]
    case: Option<SmallCase>,
}

#[derive(Serialize)]
struct SmallCase {
    /// Of the large scenario.
    frame: usize,
    before: Size,
    after: Size,
    #[serde(flatten)]
    files: Files,
    /// Whether the build itself played the small case.
    confirmed: bool,
    /// The one that was given, with what the small case says of it.
    suspect: Option<Suspect>,
    trials: usize,
    notes: Vec<String>,
    divergence: Divergence,
}

impl Args {
    pub(super) fn run(mut self, project: &Project) -> Result<Status> {
        let options = self.chosen.options(project)?;
        let summary = self.shrink(&options)?;
        self.format.print(&summary, |out| summary.write(out))?;
        Ok(Status::found_if(summary.case.is_some()))
    }

    fn shrink(&self, options: &Options) -> Result<Summary> {
        if self.output.exists() && !self.output.is_dir() {
            return Err(Error::new("-o needs a folder").in_file(self.output.display()));
        }
        let suspect = self.chosen.accused.suspect()?;
        let mut build = options.build.as_ref().map(|launcher| launcher.build());
        let (playback, judged) = self.chosen.find(options, &mut build)?;
        let name = playback.case.scenario.name.clone();
        if playback.records.is_empty() {
            return Err(Error::new(format_args!(
                "the scenario {name} holds no results: give its trace, or play it in your build with --build or --live"
            )));
        }
        if let Some(reason) = judged.as_ref().and_then(|it| it.skip_reason.as_ref()) {
            let cause = format!("that frame cannot be checked: {reason}");
            return Err(Error::new(cause));
        }
        let Some(divergence) = judged.and_then(|judged| judged.divergence) else {
            return Ok(Summary { name, case: None });
        };

        let build = build.as_deref_mut().map(|b| b as _);
        let shrunk = shrink_divergence(&playback, &divergence, suspect.as_ref(), build, options)?;
        let (frame, notes, patch) = (divergence.frame, notes(&shrunk), options.patch());
        let cause = prefixed(", for a bug in ", suspect.map(|it| it.function));
        let about = format!("Shrunk from frame {frame} of {name}{cause}. {}", notes[0]);
        let small_name = format!("{}-shrunk", name.trim_end_matches("-shrunk"));
        let case = Some(SmallCase {
            frame,
            before: Size::of(&playback.case),
            after: Size::of(&shrunk.playback.case),
            files: save(&self.output, &small_name, &about, &shrunk.playback, &patch)?,
            confirmed: matches!(shrunk.basis, Basis::Build { .. }),
            suspect: shrunk.suspect,
            trials: shrunk.trials,
            notes,
            divergence: shrunk.divergence,
        });
        Ok(Summary { name, case })
    }
}

/// The first says what the small case rests on.
fn notes(shrunk: &Shrunk) -> Vec<String> {
    let unplayed =
        "No build played this case: only what does not change the result of `physics` was cut";
    let mut notes = match &shrunk.basis {
        Basis::Build { .. } => {
            vec!["The build played this case, and diverged in its last frame.".into()]
        }
        Basis::Trace { patch: None } => vec![
            format!("{unplayed}, and the actual trace is cut from the long one."),
            "Something that only your build collides with may have been cut. Give --live or --build to be sure.".into(),
        ],
        Basis::Trace { patch: Some(patch) } => vec![format!(
            "{unplayed}, with and without {patch}, which reproduces the trace's frame."
        )],
        Basis::Excerpt => vec![
            "It is `physics` that diverges here, so the trace is cut from the long one and the world is left whole.".into(),
        ],
    };
    if let Basis::Build { failures: 1.. } = shrunk.basis {
        notes.push("The build failed on some smaller cases, which were passed over.".into());
    }
    if !shrunk.is_finished {
        notes.push("The search was stopped early, so a smaller case may exist.".into());
    }
    notes.extend(shrunk.suspect.is_none().then(|| LONE_FRAME.to_owned()));
    notes
}

impl Summary {
    fn write(&self, out: &mut Text) {
        let Some(case @ SmallCase { frame, trials, .. }) = &self.case else {
            return out.line(self.name.clone() + ": no divergence, so nothing was written");
        };
        let name = bold(&self.name);
        out.line(format!(
            "{name}  frame {frame}, shrunk in {trials} trials\n"
        ));
        let (before, after) = (case.before, case.after);
        let counts = [
            ("frames", before.frames, after.frames),
            ("objects", before.objects, after.objects),
            ("polygons", before.polygons, after.polygons),
            ("cells", before.cells, after.cells),
            ("landblocks", before.landblocks, after.landblocks),
        ];
        for (noun, before, after) in counts.into_iter().filter(|count| count.1 > 0) {
            out.row(&[&"", &noun, &format!("{before:>4} → {after}")]);
        }
        out.blank();
        if let Some(suspect) = &case.suspect {
            out.entry("Suspect", describe_suspect(suspect));
            out.entry("", &suspect.evidence);
        }
        out.entry("Scenario", case.files.scenario.display());
        out.entry("Expected", case.files.expected.display());
        if let Some(path) = &case.files.actual {
            out.entry("Actual", path.display());
        }
        out.blank();
        for note in &case.notes {
            out.line(format!("  {note}"));
        }
    }
}
