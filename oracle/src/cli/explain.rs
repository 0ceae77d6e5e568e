use std::path::PathBuf;

use asheron_analysis::explain::explain;
use asheron_analysis::picture;
use asheron_formats::{Error, Result, require_ours, write_files};
use asheron_report::terminal::write_explanation;
use asheron_report::{frame_page, is_a_frame_page};
use asheron_results::Outcome;

use super::one_frame::OneFrame;
use super::output::{Format, Status, print_note};
use super::project::Project;

/// Show one frame as retail runs it, and where a build parts from it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle explain out/ledge-02.trace.jsonl    the first frame that diverges
  oracle explain ledge-02 --frame 22         a frame of a scenario, with nothing to compare")]
pub struct Args {
    /// List every call: the maths, the bookkeeping and the repeats too
    #[arg(long)]
    all: bool,
    /// Also write a page with a picture, and a slider over the frames [default: explain.html]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "explain.html", value_parser = page_path)]
    html: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    chosen: OneFrame,
}

/// In `--html TRACE`, the trace must not be taken for the page.
fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    let name = text.to_ascii_lowercase();
    match name.ends_with(".html") || name.ends_with(".htm") {
        true => Ok(text.into()),
        false => Err("a page's name ends with .html; without one, give --html after the trace"),
    }
}

impl Args {
    pub(super) fn run(mut self, project: &Project) -> Result<Status> {
        (self.html.iter()).try_for_each(|path| require_ours(path, is_a_frame_page))?;
        let options = &self.chosen.options(project)?;
        let suspect = self.chosen.accused.suspect()?;
        let mut build = options.build.as_ref().map(|launcher| launcher.build());
        let (playback, judged) = self.chosen.find(options, &mut build)?;
        let reason = match playback.records.is_empty() {
            true => "There is nothing to compare with",
            false => "No frame diverges",
        };
        let note = format!("{reason}, so this is the last frame; --frame N picks another.");
        let (judged, note) = match (judged, playback.case.scenario.frames.len()) {
            (Some(judged), _) => (judged, None),
            (None, 0) => return Err(Error::new("the scenario has no frames")),
            (None, length) => (playback.frame(length - 1, options)?, Some(note)),
        };
        let has_open_skips = judged.verdict.skipped > 0 && !options.allow_skips;
        let mut explanation = explain(&playback, judged, suspect.as_ref(), options, self.all)?;
        explanation.notes.extend(note);
        if let Some(path) = &self.html {
            let suspect = (explanation.parting.as_ref()).and_then(|it| it.suspects.first());
            let picture = picture::of_frame(&playback, explanation.frame, suspect, options)?;
            write_files(&[(path.clone(), frame_page(&explanation, picture))])?;
            print_note(format_args!("wrote {}", path.display()));
        }
        (self.format).print(&explanation, |out| write_explanation(out, &explanation))?;
        Ok(Outcome::of(explanation.divergence.is_some(), has_open_skips).into())
    }
}
