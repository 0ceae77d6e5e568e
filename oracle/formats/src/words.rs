//! Splits a build's command into its program and arguments.

use std::path::Path;

use crate::error::{Error, Result};

/// The words of `line`, by this system's rules. A file's path is one word, whatever it holds.
pub fn words_of(line: &str) -> Result<Vec<String>> {
    let words = if Path::new(line).is_file() {
        Some(vec![line.to_owned()])
    } else if cfg!(windows) {
        windows_words(line)
    } else {
        shell_words::split(line).ok()
    };
    match words {
        None if cfg!(windows) && line.starts_with('\'') => Err(Error::new(format!(
            "missing closing quote in {line}: cmd.exe needs double quotes around the whole command"
        ))),
        None => Err(Error::new(format!("missing closing quote in {line:?}"))),
        Some(words) if words.is_empty() => Err(Error::new("the build's command is empty")),
        Some(words) => Ok(words),
    }
}

/// `None` if a quote is left open. These are not the C runtime's rules, under which `"C:\ac\"`
/// loses its end: a backslash is never an escape. Single quotes serve too, since no one way to
/// put a double quote in an argument suits cmd.exe and every PowerShell.
pub(crate) fn windows_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let (word, after) = match rest.strip_prefix('\'') {
            Some(inside) => single_quoted_word(inside)?,
            None => other_word(rest)?,
        };
        words.push(word);
        rest = after.trim_start();
    }
    Some(words)
}

/// Only a quote that ends a word closes it, which spares the one in `Asheron's Call`.
fn single_quoted_word(text: &str) -> Option<(String, &str)> {
    let mut splits = (text.match_indices('\'')).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let ends_a_word = |after: &str| after.is_empty() || after.starts_with(char::is_whitespace);
    let (word, after) = splits.find(|(_, after)| ends_a_word(after))?;
    Some((word.to_owned(), after))
}

fn other_word(text: &str) -> Option<(String, &str)> {
    let (mut word, mut is_quoted) = (String::new(), false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' => is_quoted = !is_quoted,
            _ if letter.is_whitespace() && !is_quoted => return Some((word, &text[at..])),
            _ => word.push(letter),
        }
    }
    (!is_quoted).then_some((word, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_words(line: &str, words: &[&str]) {
        assert_eq!(windows_words(line).unwrap(), words);
    }

    #[test]
    fn on_windows_every_backslash_survives() {
        assert_words(r" .\port.exe  \\host\ac\ ", &[r".\port.exe", r"\\host\ac\"]);
        assert_words(r#"port "C:\my ac\" {}"#, &["port", r"C:\my ac\", "{}"]);
        assert_words(r"port 'C:\my ac\' {}", &["port", r"C:\my ac\", "{}"]);
    }

    #[test]
    fn on_windows_both_quotes_group_and_an_apostrophe_does_not() {
        assert_words(r#"port --in="a b" "" ''"#, &["port", "--in=a b", "", ""]);
        assert_words("'Asheron's Call' serve", &["Asheron's Call", "serve"]);
        assert_words("Asheron's o'clock", &["Asheron's", "o'clock"]);
        assert_words(r#"'say "é"'"#, &[r#"say "é""#]);
        assert_eq!(windows_words(r#""my port serve"#), None);
        assert_eq!(windows_words("'my port's serve"), None);
    }

    #[test]
    fn the_path_of_a_file_needs_no_quotes() {
        let file = tempfile::Builder::new().prefix("my port's ").tempfile();
        let path = file.as_ref().unwrap().path().to_str().unwrap();
        assert_eq!(words_of(path).unwrap(), [path]);
    }
}
