//! Lines, tables and colours: what all text for a terminal is made of.

use std::fmt::{self, Display};
use std::io::Write;

use anstyle::{AnsiColor, Style};
use asheron_results::{Outcome, Verdict};
use tabwriter::{Alignment, TabWriter};

/// Text with ANSI styles. Rows that follow each other are aligned as one table.
#[derive(Default)]
pub struct Text {
    /// Each cell of a row ends with a tab.
    lines: String,
    pub is_right_aligned: bool,
}

impl Text {
    pub fn of(write: impl FnOnce(&mut Text)) -> Self {
        let mut text = Text::default();
        write(&mut text);
        text
    }

    pub fn line(&mut self, line: impl Display) {
        self.lines += &line.to_string().replace('\t', " ");
        self.blank();
    }

    pub fn blank(&mut self) {
        self.lines.push('\n');
    }

    pub fn row(&mut self, cells: &[&dyn Display]) {
        for cell in cells {
            self.lines += &cell.to_string().replace(['\t', '\n'], " ");
            self.lines.push('\t');
        }
        self.blank();
    }

    /// An indented line with a label.
    pub fn entry(&mut self, label: &str, text: impl Display) {
        self.line(format!("  {} {text}", bold(format!("{label:8}"))));
    }

    /// Several under one label.
    pub fn entries(&mut self, mut label: &str, texts: impl IntoIterator<Item = String>) {
        for text in texts {
            self.entry(std::mem::take(&mut label), text);
        }
    }

    /// A last line, which says whether all is well.
    pub fn verdict(&mut self, is_well: bool, text: impl Display) {
        self.line(match is_well {
            true => green(format!("✓ {text}")),
            false => red(format!("✗ {text}")),
        });
    }

    /// The same, where the run may also have left something unchecked.
    pub fn outcome(&mut self, outcome: Outcome, text: impl Display) {
        match outcome {
            Outcome::Incomplete => self.line(yellow(format!("? incomplete: {text}"))),
            _ => self.verdict(outcome == Outcome::Passed, text),
        }
    }

    /// Without its styles.
    pub fn plain(&self) -> String {
        anstream::adapter::strip_str(&self.to_string()).to_string()
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut aligned = TabWriter::new(Vec::new()).minwidth(0);
        if self.is_right_aligned {
            aligned = aligned.alignment(Alignment::Right);
        }
        (aligned.write_all(self.lines.as_bytes())).or(Err(fmt::Error))?;
        let aligned = aligned.into_inner().or(Err(fmt::Error))?;
        let aligned = String::from_utf8_lossy(&aligned);
        (aligned.lines()).try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}

fn paint(style: Style, text: impl Display) -> String {
    match text.to_string() {
        text if text.is_empty() => text,
        text => format!("{style}{text}{style:#}"),
    }
}

pub fn bold(text: impl Display) -> String {
    paint(Style::new().bold(), text)
}

pub fn dim(text: impl Display) -> String {
    paint(Style::new().dimmed(), text)
}

pub fn red(text: impl Display) -> String {
    paint(AnsiColor::Red.on_default().bold(), text)
}

pub fn green(text: impl Display) -> String {
    paint(AnsiColor::Green.on_default().bold(), text)
}

pub fn yellow(text: impl Display) -> String {
    paint(AnsiColor::Yellow.on_default().bold(), text)
}

pub(crate) fn cyan(text: impl Display) -> String {
    paint(AnsiColor::Cyan.on_default(), text)
}

pub(crate) fn mark(verdict: Verdict) -> String {
    match verdict {
        Verdict::Conforms => green('✓'),
        Verdict::Diverged => red('✗'),
        Verdict::Skipped => yellow('?'),
    }
}

/// A name from a user's file, which must not move the cursor or break the line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_aligned_by_what_shows_and_a_name_breaks_no_table() {
        let text = Text::of(|out| {
            out.row(&[&red('✗'), &"a\tb\nc", &"µm"]);
            out.row(&[&"long", &"", &1]);
            out.line("no\trow");
        });
        let aligned = "✗     a b c  µm\nlong         1\nno row\n";
        assert_eq!(text.plain(), aligned);
    }
}
