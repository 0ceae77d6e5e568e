use std::io;
use std::io::Write;
use std::path::PathBuf;

use asheron_builds::Build;
use asheron_engine::PhysicsBuild;
use asheron_formats::{Header, Library, Provenance, Result, Source};
use asheron_physics::quirks::Quirks;
use serde::Serialize;

use super::geometry::GeometryArgs;
use super::output::{Status, print, print_note};
use super::quirks::QuirkFlag;

/// Play a scenario in `physics`, and print its trace
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle run ledge-02                                    a bundled scenario, as retail plays it
  oracle run mine.scenario.json --quirk acdream-no-fsf   your own, with a known bug")]
pub struct Args {
    /// A scenario's path, a bundled scenario's name, or - for standard input
    scenario: PathBuf,
    /// Print states only
    #[arg(long)]
    no_calls: bool,
    #[command(flatten)]
    geometry: GeometryArgs,
    #[command(flatten)]
    quirks: QuirkFlag,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let library = Library::default().with_atlas(self.geometry.atlas()?);
        let bundled = || {
            library
                .bundled(self.scenario.to_str()?)
                .filter(|_| !self.scenario.is_file())
        };
        let source = bundled().unwrap_or_else(|| Source::from_argument(&self.scenario));
        let case = library.load(&source)?;
        case.world.caveats.iter().for_each(print_note);
        let mut physics = PhysicsBuild::new(self.quirks.set().into(), !self.no_calls);
        let mut header = Header::ours(case.file_name(), physics.set_up(&case)?);
        if self.quirks.set() != Quirks::NONE {
            header.source = Provenance::Build;
        }

        let mut result = Ok(Status::Clean);
        print(|out| {
            write_line(out, &header)?;
            for (index, frame) in case.scenario.frames.iter().enumerate() {
                match physics.step(frame, &[]) {
                    Ok(mut record) => {
                        record.frame = Some(index);
                        write_line(out, &record)?;
                    }
                    Err(refusal) => {
                        result = Err(case.refusal(index, refusal));
                        break;
                    }
                }
            }
            Ok(())
        })?;
        result
    }
}

fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
