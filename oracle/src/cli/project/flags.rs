//! `oracle.toml` as more of the command line.

use std::ffi::OsString;
use std::path::PathBuf;

use asheron_formats::{Error, Result};
use asheron_report::text::printable;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use toml::de::DeTable;

use super::Project;
use super::file::TomlFile;
use super::keys::{CONFIG, NO_CONFIG, READERS, START_IN, keys_of};
use super::settings::{RANKS, settings};
use crate::cli::output::print_note;

/// Reads the command line, with what the project's file adds to it. Exits if the line itself is wrong.
pub fn parse(root: &Command, line: Vec<OsString>) -> Result<(ArgMatches, Project)> {
    // What a verb requires may yet come from the file.
    let lenient = root.clone().ignore_errors(true).get_matches_from(&line);
    enter_the_folder(&lenient)?;
    let reader = READERS.iter().find_map(|&(verb, table)| {
        let given = verb
            .iter()
            .try_fold(&lenient, |it, name| it.subcommand_matches(name))?;
        Some((verb, table, given))
    });
    let mut line = Line { root, words: line };
    let Some((verb, table, given)) = reader.filter(|_| line.is_sound()) else {
        return Ok((line.parse(), Project::default()));
    };
    let has_none = given.value_source(NO_CONFIG) == Some(ValueSource::CommandLine);
    let mut project = match given.get_one::<PathBuf>(CONFIG) {
        Some(file) => Project {
            choice: vec![format!("--{CONFIG}"), file.display().to_string()],
            ..Project::at(file.clone())
        },
        None if has_none && verb == ["accept"] => {
            let cause = "--no-config would do without the entry that `accept` writes";
            return Err(Error::new(cause));
        }
        None if has_none => Project {
            choice: vec![format!("--{NO_CONFIG}")],
            ..Project::default()
        },
        None => Project::find()?,
    };
    if let Some(folder) = lenient.get_one::<PathBuf>(START_IN) {
        (project.choice).extend(["-C".to_owned(), folder.display().to_string()]);
    }
    if let Some(path) = &project.file {
        let file = TomlFile::read(path)?;
        let document = DeTable::parse(&file.text).map_err(|it| file.malformed(&it))?;
        let all = settings(root, &file, document.get_ref())?;
        let (keys, mut used) = (keys_of(root, verb), Vec::new());
        let is_given =
            |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        for rank in 0..RANKS {
            let outranking = line.clone();
            for setting in all.iter().filter(|it| it.rank_for(table) == Some(rank)) {
                let Some(arg) = keys.get(&*setting.key).filter(|it| !is_given(it)) else {
                    continue;
                };
                let words = setting.words(arg, &file)?;
                if project.keys.contains(&setting.key) || outranking.with(&words).conflicts() {
                    continue;
                }
                line = line.with(&words);
                if let Some(cause) = line.fault() {
                    return Err(file.error(setting.span.clone(), cause));
                }
                project.keys.insert(setting.key.clone());
                used.extend(words);
            }
        }
        let build = all.iter().find(|it| ["build", "live"].contains(&&*it.key));
        let has_a_subject =
            |key: &&str| project.gave(key) || keys.get(key).is_some_and(|it| is_given(it));
        if let Some(build) =
            build.filter(|_| verb == ["hunt"] && !["live", "quirk"].iter().any(has_a_subject))
        {
            let cause = "a hunt cannot use this, and would test only the oracle itself: give it `live`, at the top or under [hunt]";
            return Err(file.error(build.span.clone(), cause));
        }
        let used = prefixed_words(&used);
        print_note(printable(&format!("using {}{used}", path.display())));
    }
    Ok((line.parse(), project))
}

/// Follows `-C`. A round of a watch is there already.
fn enter_the_folder(given: &ArgMatches) -> Result<()> {
    let diff = given.subcommand_matches("diff");
    let is_a_round = diff.is_some_and(|it| it.contains_id("round"));
    match given.get_one::<PathBuf>(START_IN).filter(|_| !is_a_round) {
        Some(folder) => std::env::set_current_dir(folder).map_err(|error| {
            Error::new(format!("-C needs a folder that exists: {error}")).in_file(folder.display())
        }),
        None => Ok(()),
    }
}

/// `: --live "a b" --exact`
fn prefixed_words(words: &[String]) -> String {
    let show = |word: &String| match word.split_once('=').filter(|_| word.starts_with("--")) {
        Some((flag, value)) if value.contains(' ') && !value.starts_with('"') => {
            format!(" {flag} \"{value}\"")
        }
        Some((flag, value)) => format!(" {flag} {value}"),
        None => format!(" {word}"),
    };
    let colon = words.first().map(|_| ":".to_owned());
    colon.into_iter().chain(words.iter().map(show)).collect()
}

#[derive(Clone)]
struct Line<'a> {
    root: &'a Command,
    words: Vec<OsString>,
}

impl Line<'_> {
    fn with(&self, more: &[String]) -> Self {
        let mut line = self.clone();
        let end = self
            .words
            .iter()
            .position(|it| it == "--")
            .unwrap_or(self.words.len());
        line.words.splice(end..end, more.iter().map(OsString::from));
        line
    }

    /// What is wrong with it that more words cannot mend.
    fn error(&self) -> Option<clap::Error> {
        let error = self.root.clone().try_get_matches_from(&self.words).err();
        error.filter(|it| it.kind() != ErrorKind::MissingRequiredArgument)
    }

    fn is_sound(&self) -> bool {
        self.error().is_none()
    }

    fn conflicts(&self) -> bool {
        self.error()
            .is_some_and(|it| it.kind() == ErrorKind::ArgumentConflict)
    }

    /// Without the usage that follows it.
    fn fault(&self) -> Option<String> {
        let text = self.error()?.to_string();
        let words = text
            .trim_start_matches("error: ")
            .split("\n\n")
            .next()?
            .split_whitespace();
        Some(Vec::from_iter(words).join(" "))
    }

    fn parse(self) -> ArgMatches {
        self.root.clone().get_matches_from(self.words)
    }
}
