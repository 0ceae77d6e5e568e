use std::io;

use asheron_engine::{PhysicsBuild, serve};
use asheron_formats::{Error, Result};

use super::geometry::GeometryArgs;
use super::output::Status;
use super::quirks::QuirkFlag;

/// Put `physics` behind the live protocol, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:
  oracle diff --live \"oracle serve --quirk ace-max-quantum\"")]
pub struct Args {
    /// Report states only
    #[arg(long)]
    no_calls: bool,
    #[command(flatten)]
    quirks: QuirkFlag,
    #[command(flatten)]
    geometry: GeometryArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut build = PhysicsBuild::new(self.quirks.set().into(), !self.no_calls)
            .with_loader(self.geometry.loader()?);
        match serve(&mut build, io::stdin(), io::stdout().lock()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(error)),
            _ => Ok(Status::Clean),
        }
    }
}
