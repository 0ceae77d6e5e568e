//! Writes a command so that it can be pasted into a shell.

use crate::words::windows_words;

/// The options whose value is a command, which the oracle splits in its turn.
const TAKE_A_COMMAND: [&str; 2] = ["--live", "--build"];

/// One line for this system's shell: cmd.exe and PowerShell alike on Windows, and else a POSIX one.
pub fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    match cfg!(windows) {
        true => windows_line(words),
        false => shell_words::join(words),
    }
}

fn windows_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let (mut quoted, mut previous) = (Vec::new(), "");
    for word in words {
        let respelt = (TAKE_A_COMMAND.contains(&previous) && word.contains('"'))
            .then(|| with_single_quotes(word))
            .flatten();
        quoted.push(windows_argument(respelt.as_deref().unwrap_or(word)));
        previous = word;
    }
    quoted.join(" ")
}

/// The same command of a build, if it can be written so. Each shell has its own escape for a
/// double quote.
fn with_single_quotes(command: &str) -> Option<String> {
    let words = windows_words(command)?;
    let quote = |word: &String| match word.is_empty() || word.contains(char::is_whitespace) {
        true => format!("'{word}'"),
        false => word.clone(),
    };
    let respelt = words.iter().map(quote).collect::<Vec<_>>().join(" ");
    (windows_words(&respelt)? == words).then_some(respelt)
}

/// One argument for cmd.exe and PowerShell alike, or for PowerShell alone where nothing suits both.
pub fn windows_argument(word: &str) -> String {
    if is_plain(word) {
        return word.to_owned();
    }
    if changes_in_double_quotes(word) {
        let doubled = |letter| vec![letter; 1 + usize::from("'‘’‚‛".contains(letter))];
        return format!("'{}'", String::from_iter(word.chars().flat_map(doubled)));
    }
    // A lone backslash would escape the closing quote. PowerShell may pass both on, which names
    // the same folder.
    let backslashes = &word[word.trim_end_matches('\\').len()..];
    format!("\"{word}{backslashes}\"")
}

fn is_plain(word: &str) -> bool {
    // PowerShell cuts `-a.b` in two.
    let marks = if word.starts_with('-') {
        "-_"
    } else {
        r"-_./\:"
    };
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || marks.contains(letter);
    !word.is_empty() && word.chars().all(is_safe)
}

/// To PowerShell. The `$` of a share, as in `\\wsl$\home`, starts no variable.
fn changes_in_double_quotes(word: &str) -> bool {
    let may_be_a_name = |after: &str| !after.is_empty() && !after.starts_with(['\\', '/', ' ']);
    let has_a_variable = (word.match_indices('$')).any(|(at, _)| may_be_a_name(&word[at + 1..]));
    has_a_variable || word.contains(['"', '“', '”', '„', '`'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_both_windows_shells_leave_alone_is_bare() {
        let line = r"oracle explain C:\out/a-1.jsonl --suspect Frame::set_heading -o cases\";
        assert_eq!(windows_line(line.split(' ')), line);
    }

    #[test]
    fn what_either_windows_shell_would_read_is_in_double_quotes() {
        let marks = " &|<>^(){};,@#'~*=%!é".chars().map(|it| format!("a{it}b"));
        for word in marks.chain(["", "-a.b", r"\\wsl$\home"].map(String::from)) {
            assert_eq!(windows_argument(&word), format!("\"{word}\""));
        }
    }

    #[test]
    fn a_last_backslash_does_not_escape_the_quote() {
        assert_eq!(windows_argument(r"C:\my ac\"), r#""C:\my ac\\""#);
    }

    #[test]
    fn what_powershell_would_expand_is_in_its_single_quotes() {
        for word in ["$HOME", "a$(b)", "$$", "a`b", "a\"b", "a”b"] {
            assert_eq!(windows_argument(word), format!("'{word}'"));
        }
        assert_eq!(windows_argument("$it's’"), "'$it''s’’'");
    }

    #[test]
    fn a_builds_command_loses_its_double_quotes_and_keeps_its_words() {
        let command = r#""C:\Asheron's Call\port.exe" --in="a b" "{}" """#;
        assert_eq!(
            windows_line(["--build", command]),
            r#"--build "'C:\Asheron's Call\port.exe' '--in=a b' {} ''""#
        );
        // In single quotes this word would end at its apostrophe.
        assert_eq!(
            windows_line(["--live", r#""players' port""#]),
            r#"--live '"players'' port"'"#
        );
    }

    #[test]
    fn the_line_is_for_this_system() {
        let quote = if cfg!(windows) { '"' } else { '\'' };
        assert_eq!(command_line(["a", "b c"]), format!("a {quote}b c{quote}"));
    }
}
