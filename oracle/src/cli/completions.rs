use asheron_formats::Result;
use clap_complete::Shell;

use super::output::{Status, print};

/// Print a script that completes this command's verbs and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle completions bash         for ~/.local/share/bash-completion/completions/oracle
  oracle completions powershell   for the file that $PROFILE names")]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub(super) fn run(self, mut command: clap::Command) -> Result<Status> {
        // The generator panics on a closed pipe, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "oracle", &mut script);
        print(String::from_utf8_lossy(&script))?;
        Ok(Status::Clean)
    }
}
