use std::io;

use super::Status;
use super::quirks::QuirkFlag;
use crate::run::{PhysicsBuild, serve};
use crate::{Error, Result};

/// Put `physics` behind the live protocol, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Report states only
    #[arg(long)]
    no_calls: bool,
    #[command(flatten)]
    quirks: QuirkFlag,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        self.quirks.set().run(|| self.serve())
    }

    fn serve(&self) -> Result<Status> {
        match serve(
            &mut PhysicsBuild::new(!self.no_calls),
            io::stdin(),
            io::stdout().lock(),
        ) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(error)),
            _ => Ok(Status::Clean),
        }
    }
}
