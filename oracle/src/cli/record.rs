use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result, require_ours, windows_argument, write_files};
use asheron_recorder::{Client, Depth, Script, Signature};
use asheron_results::find_functions;
use serde_json::json;

use super::output::{Format, Status};

/// How every script of ours begins.
const OUR_MARK: &[u8] = b"* oracle record:";

/// Write a cdb script that records the retail client, and print the command that runs it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  oracle record ticks --client 11.6096
  oracle record counters --client 11.4186 --updates 300 -o crowd.cdb
  oracle record calls --client 11.6096 --function validate_transition
  oracle record roundings --client 11.6096

No script has met the real client yet: docs/reference/recording.md lists what to check on the first run.")]
pub struct Args {
    #[arg(value_enum)]
    depth: Depth,
    /// The build of acclient.exe, as its file version gives it
    #[arg(long, value_enum, value_name = "VERSION")]
    client: Client,
    /// For `calls`: a function to record
    #[arg(long, value_name = "NAME|ADDRESS")]
    function: Vec<String>,
    /// Stop after this many of the player's updates, of which there are up to 30 a second
    #[arg(long, value_name = "N", default_value_t = 900, value_parser = clap::value_parser!(u32).range(1..))]
    updates: u32,
    /// The client's process id, where several are running
    #[arg(long, value_name = "N")]
    pid: Option<u32>,
    /// The script's file; the log goes beside it [default: DEPTH.cdb]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let script = Script {
            client: self.client,
            depth: self.depth,
            functions: self.functions()?,
            updates: self.updates,
        };
        let default = || PathBuf::from(format!("{}.cdb", self.depth));
        let path = self.output.clone().unwrap_or_else(default);
        let log = path.with_extension("log");
        let command = self.command(&path, &log)?;
        require_ours(&path, |there| there.starts_with(OUR_MARK))?;
        write_files(&[(path.clone(), script.to_string())])?;

        let (client, md5) = (self.client, self.client.md5());
        let next = match self.depth {
            Depth::Counters | Depth::Roundings => format!("oracle classify {}", quoted(&log)?),
            Depth::Ticks => format!("oracle diff {} --dat GAME_FOLDER", quoted(&log)?),
            Depth::Calls => format!("oracle diff {}", quoted(&log)?),
        };
        let json = json!({
            "script": path,
            "log": log,
            "command": command,
            "client": client.to_string(),
            "md5": md5,
        });
        let (path, updates) = (path.display(), self.updates);
        self.format.print(&json, |out| {
            out.line(format!(
                "wrote {path} for client {client} (MD5 {md5})\n\n\
                 Log in, and run this with the x86 build of cdb:\n\n  {command}\n\n\
                 It detaches after {updates} updates, or on Ctrl+C. Then:\n\n  {next}"
            ));
        })?;
        Ok(Status::Clean)
    }

    /// `-pd` leaves the client running however cdb ends.
    fn command(&self, script: &Path, log: &Path) -> Result<String> {
        if script
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("log"))
        {
            return Err(Error::new("the log would overwrite a script of this name")
                .in_file(script.display()));
        }
        let process = match self.pid {
            Some(id) => format!("-p {id}"),
            None => "-pn acclient.exe".to_owned(),
        };
        let (log, script) = (quoted(log)?, quoted(script)?);
        Ok(format!("cdb -pd {process} -logo {log} -cf {script}"))
    }

    fn functions(&self) -> Result<Vec<&'static Signature>> {
        if self.depth != Depth::Calls && !self.function.is_empty() {
            return Err(Error::new("--function goes with `oracle record calls`"));
        }
        if self.depth == Depth::Calls && self.function.is_empty() {
            return Err(unrecordable("`calls` needs a --function"));
        }
        let mut chosen = Vec::new();
        for name in &self.function {
            let found = find_functions(name)?.into_iter();
            let known: Vec<_> = found
                .filter_map(|function| Signature::at(function.address))
                .collect();
            if known.is_empty() {
                return Err(unrecordable(&format!(
                    "the calls of {name} cannot be recorded as vectors"
                )));
            }
            chosen.extend(known);
        }
        // A second breakpoint at an address would replace the first.
        chosen.sort_by_key(|signature| signature.address);
        chosen.dedup_by_key(|signature| signature.address);
        Ok(chosen)
    }
}

fn unrecordable(cause: &str) -> Error {
    let row = |known: &Signature| format!("\n  {:#010X}  {}", known.address, known.function().name);
    let rows: String = Signature::all().iter().map(row).collect();
    Error::new(format_args!("{cause}; these can be recorded:{rows}"))
}

/// A path as one argument, in cmd and PowerShell alike.
fn quoted(path: &Path) -> Result<String> {
    let is_special = |c: char| "\"%!$`“”„".contains(c) || c.is_control();
    let Some(text) = path.to_str().filter(|text| !text.contains(is_special)) else {
        let cause = "a shell would change this name in the command: choose one without quotes, %, !, $ or `";
        return Err(Error::new(cause).in_file(path.display()));
    };
    let folder = if text.starts_with('-') { "./" } else { "" };
    Ok(windows_argument(&format!("{folder}{text}")))
}
