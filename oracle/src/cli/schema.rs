use asheron_formats::Result;

use super::output::{Status, print_json};
use crate::schema::Format;

/// Print the JSON Schema of one of the formats
#[derive(clap::Args)]
#[command(after_help = "Example:
  oracle schema trace   to check what your build writes, or to generate its types")]
pub struct Args {
    format: Format,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        print_json(&self.format.schema())?;
        Ok(Status::Clean)
    }
}
