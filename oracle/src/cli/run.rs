use std::path::PathBuf;

use asheron_builds::Build;
use asheron_engine::PhysicsBuild;
use asheron_formats::{Header, Provenance, Result};
use asheron_physics::quirks::Quirks;

use super::geometry::{GeometryArgs, file_or_bundled};
use super::output::{Status, json_line, print_note, stream};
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
        let library = self.geometry.library(&[])?;
        let case = library.load(&file_or_bundled(&library, &self.scenario))?;
        case.world.caveats.iter().for_each(print_note);
        let mut physics = PhysicsBuild::new(self.quirks.set().into(), !self.no_calls);
        let mut header = Header::ours(case.file_name(), physics.set_up(&case)?);
        if self.quirks.set() != Quirks::NONE {
            header.source = Provenance::Build;
        }

        let mut result = Ok(Status::Clean);
        stream(|out| {
            write!(out, "{}", json_line(&header))?;
            for (index, frame) in case.scenario.frames.iter().enumerate() {
                match physics.step(frame, &[]) {
                    Ok(mut record) => {
                        record.frame = Some(index);
                        out.write_all(record.to_line().as_bytes())?;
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
