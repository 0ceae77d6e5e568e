//! What `shrink` and `explain` share: the flags that pick one frame of one trace or build.

use std::path::PathBuf;

use asheron_builds::Build;
use asheron_engine::compare::{Judged, Options, Playback, incomplete, one_record};
use asheron_formats::{Contents, Error, Result, Source, open_input};
use asheron_results::{Check, Scope};

use super::accused::Accused;
use super::geometry::file_or_bundled;
use super::judging::Judging;
use super::output::print_note;
use super::project::Project;

#[derive(clap::Args)]
pub(super) struct OneFrame {
    /// A trace, a capture, a scenario, a bundled scenario's name, or - for standard input
    #[arg(value_name = "TRACE")]
    path: PathBuf,
    /// This frame or record, counted from 0 [default: the first that diverges]
    #[arg(long, value_name = "N")]
    frame: Option<usize>,
    /// In a file of several traces, that of this scenario [default: the first that diverges]
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,
    #[command(flatten)]
    pub accused: Accused,
    #[command(flatten)]
    pub judging: Judging,
}

impl OneFrame {
    pub fn options(&mut self, project: &Project) -> Result<Options> {
        (self.judging).prefer_stored_results(std::slice::from_ref(&self.path), project);
        let options = self.judging.options(project)?;
        project.note_accepted(&options.accepted);
        Ok(options)
    }

    /// The chosen trace, with the frame that was asked for or else the first that diverges, if any.
    pub fn find(
        &self,
        options: &Options,
        build: &mut Option<Box<dyn Build>>,
    ) -> Result<(Playback, Option<Judged>)> {
        let library = self.judging.library()?;
        if self.path.is_dir() {
            let cause = "is a folder; give one of its traces, which `oracle diff` lists";
            return Err(Error::new(cause).in_file(self.path.display()));
        }
        let source = file_or_bundled(&library, &self.path);
        let mut played = |playback: Playback| match build {
            Some(build) => Playback::of_build(&mut **build, playback.case),
            None => Ok(playback),
        };
        let (mut fallback, mut agreeing) = (None, Vec::new());
        let diverged = if source != Source::Stdin
            && let Ok(Contents::Capture(capture)) = open_input(&source)
        {
            let record = one_record(*capture, &source, self.frame, library.loader(), options);
            let playback = played(record.map_err(|error| error.in_file(&source))?)?;
            let judged = playback.frame(0, options)?;
            Some((playback, Some(judged)))
        } else {
            Playback::find(&source, &library, |playback| {
                let name = &playback.case.scenario.name;
                if (self.scenario.as_ref()).is_some_and(|wanted| !wanted.eq_ignore_ascii_case(name))
                {
                    return Ok(None);
                }
                let playback = played(playback)?;
                let judged = match self.frame {
                    // Another trace of the file may be long enough.
                    Some(frame) if fallback.is_some() && frame >= playback.records.len() => None,
                    Some(frame) => Some(playback.frame(frame, options)?),
                    None if playback.records.is_empty() => None,
                    None => playback.first_divergence(options)?,
                };
                if (judged.as_ref()).is_some_and(|judged| judged.divergence.is_some()) {
                    return Ok(Some((playback, judged)));
                }
                if self.frame.is_none() && !playback.records.is_empty() {
                    agreeing.push(playback.check(options)?);
                }
                fallback.get_or_insert((playback, judged));
                Ok(None)
            })?
        };
        if diverged.is_none() {
            match agreeing.iter().find_map(Check::skips) {
                Some(skips) if !options.allow_skips => {
                    return Err(incomplete(&skips).in_file(&source));
                }
                Some(skips) => print_note(format_args!("{skips}, which --allow-skips accepts")),
                None => {}
            }
            Scope::of(agreeing.iter())
                .fields()
                .iter()
                .for_each(print_note);
        }
        let Some((playback, judged)) = diverged.or(fallback) else {
            let name = self.scenario.as_deref().unwrap_or_default();
            let cause = format!("has nothing on a scenario named {name:?}");
            return Err(Error::new(cause).in_file(&source));
        };
        playback.case.world.caveats.iter().for_each(print_note);
        Ok((playback, judged))
    }
}
