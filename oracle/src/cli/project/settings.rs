//! The lines of `oracle.toml`, each as words of a command line.

use std::any::TypeId;
use std::ops::Range;
use std::path::{Path, PathBuf};

use asheron_formats::{Error, Result};
use asheron_report::text::printable;
use clap::{Arg, ArgAction, Command};
use toml::de::{DeTable, DeValue};

use super::file::{BACKSLASHES, TomlFile};
use super::keys::{READERS, keys_in};

pub const RANKS: usize = 3;

pub struct Setting<'a> {
    pub key: String,
    /// `None` above every table.
    table: Option<String>,
    pub span: Range<usize>,
    value: &'a DeValue<'a>,
}

/// Those of every table, with their keys checked.
pub fn settings<'a>(
    root: &Command,
    file: &TomlFile,
    document: &'a DeTable<'a>,
) -> Result<Vec<Setting<'a>>> {
    let in_order = |table: &'a DeTable<'a>| {
        let mut all = Vec::from_iter(table.iter().map(|(key, value)| Setting {
            key: key.get_ref().to_lowercase(),
            table: None,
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
    let mut all = Vec::new();
    for setting in in_order(document)? {
        let DeValue::Table(table) = setting.value else {
            setting.require_among(keys_in(root, None).into_keys(), "key", file)?;
            all.push(setting);
            continue;
        };
        setting.require_among(READERS.iter().map(|it| it.1), "table", file)?;
        for inner in in_order(table)? {
            let noun = format!("key of [{}]", setting.key);
            inner.require_among(keys_in(root, Some(&setting.key)).into_keys(), &noun, file)?;
            let table = Some(setting.key.clone());
            all.push(Setting { table, ..inner });
        }
    }
    Ok(all)
}

impl Setting<'_> {
    /// For the verb that has this table, if it applies. The lowest outranks the rest.
    pub fn rank_for(&self, own: &str) -> Option<usize> {
        // These two look into what `diff` found, but print otherwise.
        let follows_diff =
            ["explain", "shrink"].contains(&own) && !["format", "all"].contains(&&*self.key);
        match self.table.as_deref() {
            Some(table) if table == own => Some(0),
            Some("diff") if follows_diff => Some(1),
            Some(_) => None,
            None => Some(2),
        }
    }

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

    pub fn words(&self, arg: &Arg, file: &TomlFile) -> Result<Vec<String>> {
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
