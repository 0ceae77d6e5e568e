use super::one_frame::OneFrame;
use super::{Format, Status, print, print_json};
use crate::compare::Options;
use crate::explain::{Explanation, explain, write_text};
use crate::{Error, Result};

/// Show one frame as retail runs it, and where a build parts from it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle explain out/ledge-02.trace.jsonl    the first frame that diverges
  oracle explain ledge-02 --frame 22         a frame of a scenario, with nothing to compare")]
pub struct Args {
    /// List every call: the maths, the bookkeeping and the repeats too
    #[arg(long)]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    chosen: OneFrame,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let options = self.chosen.options()?;
        let explanation = options.allowed.run(|| self.explain(&options))?;
        match self.format {
            Format::Text => print(|out| write_text(out, &explanation))?,
            Format::Json => print_json(&explanation)?,
        }
        let divergence = explanation.divergence;
        Ok(divergence.map_or(Status::Clean, |_| Status::Found))
    }

    fn explain(&self, options: &Options) -> Result<Explanation> {
        let mut build = options.build.as_ref().map(|launcher| launcher.build());
        let build = build.as_deref_mut().map(|build| build as _);
        let (playback, judged) = self.chosen.find(options, build)?;
        if let Some(judged) = judged {
            return explain(&playback, judged, options, self.all);
        }
        let Some(last) = playback.case.scenario.frames.len().checked_sub(1) else {
            return Err(Error::new("the scenario has no frames"));
        };
        let mut explanation =
            explain(&playback, playback.frame(last, options)?, options, self.all)?;
        let reason = if playback.records.is_empty() {
            "There is nothing to compare with"
        } else {
            "No frame diverges"
        };
        let note = format!("{reason}, so this is the last frame; --frame N picks another.");
        explanation.notes.push(note);
        Ok(explanation)
    }
}
