//! The keys of `oracle.toml`, which are whatever long flags the verbs have.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use serde_json::{Value, json};

use super::FILE_NAME;

/// The commands that read the file, each with the table of its own keys. `run` and `serve` do not,
/// since they may be the build.
pub const READERS: [(&[&str], &str); 14] = [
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
pub const CONFIG: &str = "config";
pub const NO_CONFIG: &str = "no-config";
pub const START_IN: &str = "start-in";

/// Adds the flags that choose the file, and the folder.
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
    let start_in = Arg::new(START_IN)
        .short('C')
        .value_name("DIR")
        .value_parser(value_parser!(PathBuf))
        .global(true)
        .overrides_with(START_IN)
        .display_order(900)
        .help("Run as if started in this folder");
    READERS
        .iter()
        .fold(command.arg(start_in), |command, (verb, _)| {
            add(command, verb)
        })
}

/// By key, the arguments of one command.
pub fn keys_of<'a>(root: &'a Command, verb: &[&str]) -> BTreeMap<&'a str, &'a Arg> {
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
pub fn keys_in<'a>(root: &'a Command, table: Option<&str>) -> BTreeMap<&'a str, &'a Arg> {
    let readers = READERS
        .iter()
        .rev()
        .filter(|it| table.is_none_or(|name| name == it.1));
    readers.flat_map(|(verb, _)| keys_of(root, verb)).collect()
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
