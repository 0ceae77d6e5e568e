//! `oracle.toml` as more of the command line. Its keys are whatever long flags the verbs have.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result};
use asheron_report::text::printable;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::file::{BACKSLASHES, TomlFile};
use super::{FILE_NAME, Project};
use crate::cli::output::print_note;

/// The commands that read the file, each with the table of its own keys. `run` and `serve` do not,
/// since they may be the build.
const READERS: [(&[&str], &str); 14] = [
    (&["diff"], "diff"),
    (&["accept"], "diff"),
    (&["explain"], "explain"),
    (&["shrink"], "shrink"),
    (&["hunt"], "hunt"),
    (&["audit"], "audit"),
    (&["report"], "report"),
    (&["classify"], "classify"),
    (&["ids"], "ids"),
    (&["adapter", "check"], "adapter"),
    (&["adapter", "cells"], "adapter"),
    (&["world", "export"], "world"),
    (&["world", "list"], "world"),
    (&["world", "check"], "world"),
];
const CONFIG: &str = "config";
const NO_CONFIG: &str = "no-config";

/// Adds the flags that choose the file.
pub fn with_flags(command: Command) -> Command {
    fn add(command: Command, verb: &[&str]) -> Command {
        if let [name, rest @ ..] = verb {
            return command.mut_subcommands(|it| {
                if it.get_name() == *name {
                    add(it, rest)
                } else {
                    it
                }
            });
        }
        let config = Arg::new(CONFIG)
            .long(CONFIG)
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf));
        let no_config = Arg::new(NO_CONFIG)
            .long(NO_CONFIG)
            .action(ArgAction::SetTrue)
            .conflicts_with(CONFIG);
        command
            .next_help_heading("Your project's usual flags")
            .args([
                config.help(format!(
                    "Take them from this file [default: the nearest {FILE_NAME}, from here upward]"
                )),
                no_config
                    .help("Do without them, and without the differences that you have accepted"),
            ])
    }
    READERS
        .iter()
        .fold(command, |command, (verb, _)| add(command, verb))
}

/// By key, the arguments of one command.
fn keys_of<'a>(root: &'a Command, verb: &[&str]) -> BTreeMap<&'a str, &'a Arg> {
    let command = verb
        .iter()
        .try_fold(root, |it, name| it.find_subcommand(name));
    let key = |arg: &'a Arg| match arg.get_long() {
        Some(CONFIG | NO_CONFIG) => None,
        Some(long) => (!arg.is_hide_set()).then_some((long, arg)),
        None => (verb == ["adapter", "check"]).then_some(("live", arg)),
    };
    command
        .expect("it is a verb")
        .get_arguments()
        .filter_map(key)
        .collect()
}

/// Those of every command that has this table, or with none of all commands.
fn keys_in<'a>(root: &'a Command, table: Option<&str>) -> BTreeMap<&'a str, &'a Arg> {
    let readers = READERS
        .iter()
        .rev()
        .filter(|it| table.is_none_or(|name| name == it.1));
    readers.flat_map(|(verb, _)| keys_of(root, verb)).collect()
}

/// Reads the command line, with what the project's file adds to it. Exits if the line itself is wrong.
pub fn parse(root: &Command, line: Vec<OsString>) -> Result<(ArgMatches, Project)> {
    // What a verb requires may yet come from the file.
    let lenient = root.clone().ignore_errors(true).get_matches_from(&line);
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
    let mut project = match given.get_one::<PathBuf>(CONFIG) {
        Some(file) => Project {
            choice: vec![format!("--{CONFIG}"), file.display().to_string()],
            ..Project::at(file.clone())
        },
        None if given.value_source(NO_CONFIG) == Some(ValueSource::CommandLine) => Project {
            choice: vec![format!("--{NO_CONFIG}")],
            ..Project::default()
        },
        None => Project::find()?,
    };
    if let Some(path) = &project.file {
        let file = TomlFile::read(path)?;
        let document = DeTable::parse(&file.text).map_err(|it| file.malformed(&it))?;
        let ranks = settings(root, &file, document.get_ref(), table)?;
        let (keys, mut used) = (keys_of(root, verb), Vec::new());
        let is_given =
            |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
        for rank in &ranks {
            let outranking = line.clone();
            for setting in rank {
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
        let build = ranks.iter().flatten().find(|it| it.key == "build");
        let has_a_subject =
            |key: &&str| project.gave(key) || keys.get(key).is_some_and(|it| is_given(it));
        if let Some(build) =
            build.filter(|_| verb == ["hunt"] && !["live", "quirk"].iter().any(has_a_subject))
        {
            let cause = "a hunt cannot play a `build` command, and would test only the oracle itself: give it `live`";
            return Err(file.error(build.span.clone(), cause));
        }
        let used = prefixed_words(&used);
        print_note(printable(&format!("using {}{used}", path.display())));
    }
    Ok((line.parse(), project))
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

struct Setting<'a> {
    key: String,
    span: Range<usize>,
    value: &'a DeValue<'a>,
}

/// Those of this table, and then those above every table. The keys of the others are checked too.
fn settings<'a>(
    root: &Command,
    file: &TomlFile,
    document: &'a DeTable<'a>,
    own: &str,
) -> Result<[Vec<Setting<'a>>; 2]> {
    let in_order = |table: &'a DeTable<'a>| {
        let mut all = Vec::from_iter(table.iter().map(|(key, value)| Setting {
            key: key.get_ref().to_lowercase(),
            span: key.span(),
            value: value.get_ref(),
        }));
        all.sort_by_key(|it| it.span.start);
        match all
            .iter()
            .enumerate()
            .find(|(at, it)| all[..*at].iter().any(|earlier| earlier.key == it.key))
        {
            Some((_, twice)) => Err(file.error(
                twice.span.clone(),
                format_args!("`{}` is given twice", twice.key),
            )),
            None => Ok(all),
        }
    };
    let (mut specific, mut general) = (Vec::new(), Vec::new());
    for setting in in_order(document)? {
        let DeValue::Table(table) = setting.value else {
            setting.require_among(keys_in(root, None).into_keys(), "key", file)?;
            general.push(setting);
            continue;
        };
        setting.require_among(READERS.iter().map(|it| it.1), "table", file)?;
        for inner in in_order(table)? {
            let noun = format!("key of [{}]", setting.key);
            inner.require_among(keys_in(root, Some(&setting.key)).into_keys(), &noun, file)?;
            specific.extend((setting.key == own).then_some(inner));
        }
    }
    Ok([specific, general])
}

impl Setting<'_> {
    fn require_among<'a>(
        &self,
        known: impl Iterator<Item = &'a str>,
        noun: &str,
        file: &TomlFile,
    ) -> Result<()> {
        let likeness = |it: &&str| strsim::jaro_winkler(it, self.key.trim_start_matches('-'));
        match known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
            Some(nearest) if nearest != self.key => {
                let cause = format!(
                    "`{}` is no {noun}; the nearest is `{nearest}`",
                    printable(&self.key)
                );
                Err(file.error(self.span.clone(), cause))
            }
            _ => Ok(()),
        }
    }

    fn words(&self, arg: &Arg, file: &TomlFile) -> Result<Vec<String>> {
        let key = &self.key;
        let wrong = |cause: &str| file.error(self.span.clone(), format_args!("`{key}` {cause}"));
        let values = match (self.value, arg.get_action()) {
            (DeValue::Boolean(is_on), ArgAction::SetTrue) => {
                return Ok(Vec::from_iter(is_on.then(|| format!("--{key}"))));
            }
            (_, ArgAction::SetTrue) => return Err(wrong("is true or false, without quotes")),
            (DeValue::Array(all), ArgAction::Append) => all.iter().map(|it| it.get_ref()).collect(),
            (one, _) => vec![one],
        };
        let folder = file.path.parent().unwrap_or(&file.path);
        let word = |value: &DeValue<'_>| -> Result<String, Error> {
            let text = match value {
                DeValue::String(text) if text.contains(char::is_control) => {
                    return Err(wrong(&format!("holds a control character: {BACKSLASHES}")));
                }
                DeValue::String(text) if ["live", "build"].contains(&&**key) => {
                    command(text, folder)
                }
                DeValue::String(text)
                    if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() =>
                {
                    folder.join(native(text)).display().to_string()
                }
                DeValue::String(text) => text.to_string(),
                DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| wrong("is too large"))?
                    .to_string(),
                DeValue::Float(number) => number.as_str().to_owned(),
                _ => {
                    return Err(wrong(&format!(
                        "takes what --{key} does, in quotes, and no {}",
                        value.type_str()
                    )));
                }
            };
            Ok(if arg.is_positional() {
                text
            } else {
                format!("--{key}={text}")
            })
        };
        values.into_iter().map(word).collect()
    }
}

/// A team's file may have been written on another system.
fn native(path: &str) -> String {
    match cfg!(windows) {
        true => path.to_owned(),
        false => path.replace('\\', "/"),
    }
}

/// A backslash is taken for a separator in the program's path, and in that of a file that is there.
fn command(line: &str, folder: &Path) -> String {
    let is_there = |path: &str| folder.join(native(path.trim_matches(['"', '\'']))).exists();
    if line.contains(' ') && !line.contains(['"', '\'']) && is_there(line) {
        return format!("\"{}\"", native(line));
    }
    let word = |(place, word): (usize, &str)| match (place == 0 && !word.ends_with('\\'))
        || is_there(word)
    {
        true => native(word),
        false => word.to_owned(),
    };
    Vec::from_iter(line.split(' ').enumerate().map(word)).join(" ")
}

/// The file's JSON Schema.
pub fn schema(root: &Command) -> Value {
    let property = |(key, arg): (&str, &Arg)| {
        let one = json!({ "type": ["string", "number"] });
        let mut schema = match arg.get_action() {
            ArgAction::SetTrue => json!({ "type": "boolean" }),
            ArgAction::Append => json!({ "anyOf": [one, { "type": "array", "items": one }] }),
            _ => one,
        };
        schema["description"] = arg
            .get_help()
            .map(ToString::to_string)
            .unwrap_or_default()
            .into();
        (key.to_owned(), schema)
    };
    let table = |name| {
        let properties = serde_json::Map::from_iter(keys_in(root, name).into_iter().map(property));
        json!({ "type": "object", "properties": properties, "additionalProperties": false })
    };
    let mut all = table(None);
    for name in std::collections::BTreeSet::from_iter(READERS.map(|it| it.1)) {
        let property = &mut all["properties"][name];
        *property = match property.take() {
            Value::Null => table(Some(name)),
            flag => json!({ "anyOf": [flag, table(Some(name))] }),
        };
    }
    all["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    all["title"] = FILE_NAME.into();
    all
}
