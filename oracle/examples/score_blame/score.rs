//! How well blame did on builds whose faulty functions are known.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::Sum;
use std::path::PathBuf;
use std::time::Instant;

use asheron_engine::compare::Options;
use asheron_report::{BuildResults, Report, SOURCE_URL};
use asheron_results::{Cause, Confidence, DiffResult};

use crate::{Result, judge};

const SUSPECTS_SHOWN: usize = 3;

/// What blame said of one build.
pub struct Blamed {
    result: DiffResult,
    report: Report,
    /// The addresses of the functions that hold a bug.
    faulty: BTreeSet<u32>,
    seconds: f64,
}

impl Blamed {
    pub fn new(paths: &[PathBuf], options: Options, faulty: BTreeSet<u32>) -> Result<Self> {
        let options = Options {
            for_report: true,
            pictures: false,
            ..options
        };
        let started = Instant::now();
        let result = judge(paths, &options);
        let seconds = started.elapsed().as_secs_f64();
        if let (0, Some(error)) = (result.summary.checked(), result.errors.first()) {
            return Err(error.to_string().into());
        }
        let report = Report::new(&[BuildResults::of_diff(&result)], &[], SOURCE_URL);
        Ok(Blamed {
            report: report.map_err(|error| error.to_string())?,
            result,
            faulty,
            seconds,
        })
    }

    /// The causes that are no guess.
    fn claims(&self) -> impl Iterator<Item = &Cause> {
        (self.result.causes.iter()).filter(|cause| cause.confidence != Confidence::Guess)
    }

    fn is_right(&self, cause: &Cause) -> bool {
        head(cause).is_some_and(|address| self.faulty.contains(&address))
    }

    fn is_named(&self, address: u32) -> bool {
        self.claims().any(|cause| head(cause) == Some(address))
    }

    /// A function's name, and its status in the report.
    fn function(&self, address: u32) -> (&str, &str) {
        let row = (self.report.functions.iter()).find(|row| row.address.0 == address);
        let row = row.expect("the report has a row for every function");
        (row.name, row.builds[0].status.label())
    }

    pub fn score(&self) -> Score {
        let faulty = || self.faulty.iter().copied();
        let sure = || self.claims().filter(|it| it.confidence == Confidence::Sure);
        Score {
            builds: 1,
            faulty: self.faulty.len(),
            named: faulty().filter(|&it| self.is_named(it)).count(),
            causes: self.claims().count(),
            false_causes: self.claims().filter(|it| !self.is_right(it)).count(),
            sure: sure().count(),
            false_sure: sure().filter(|it| !self.is_right(it)).count(),
            guesses: self.result.causes.len() - self.claims().count(),
            conforming: (faulty().filter(|&it| self.function(it).1 == "conforms")).count(),
            errors: self.result.errors.len(),
            seconds: self.seconds,
            worst_seconds: self.seconds,
        }
    }

    /// What became of a faulty function.
    pub fn fate(&self, address: u32) -> String {
        let (name, status) = self.function(address);
        let verdict = if self.is_named(address) {
            "named"
        } else {
            "MISSED"
        };
        format!("{verdict:6} {name} {address:#010X} ({status})")
    }

    pub fn print_causes(&self) {
        for (index, cause) in self.result.causes.iter().enumerate() {
            let verdict = match cause.confidence {
                Confidence::Guess => "guess",
                _ if self.is_right(cause) => "right",
                _ => "FALSE",
            };
            let suspects = cause.suspects.iter().take(SUSPECTS_SHOWN).map(|it| {
                let mark = if self.faulty.contains(&it.address.0) {
                    "*"
                } else {
                    ""
                };
                format!("{mark}{} {}", it.function, it.address)
            });
            let suspects = suspects.collect::<Vec<_>>().join(", ");
            let (number, confidence, frames) = (index + 1, cause.confidence, cause.frames);
            println!("  cause {number}: {verdict}, {confidence:?}, {frames} frames: {suspects}");
            if let Some(headline) = &cause.headline {
                println!("      {headline}");
            }
            if let Some(first) = cause.suspects.first() {
                println!("      {}", first.evidence);
            }
        }
        let DiffResult {
            summary,
            unexplained,
            errors,
            ..
        } = &self.result;
        println!("  {summary:?}, {unexplained} unexplained");
        if let Some(error) = errors.first() {
            println!("  the first error: {error}");
        }
    }
}

fn head(cause: &Cause) -> Option<u32> {
    cause.suspects.first().map(|suspect| suspect.address.0)
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    builds: usize,
    /// Functions that hold a bug.
    faulty: usize,
    /// Those of them that head a cause.
    named: usize,
    /// Guesses are not among them.
    causes: usize,
    false_causes: usize,
    sure: usize,
    false_sure: usize,
    guesses: usize,
    /// Faulty functions that the report marks as conforming.
    conforming: usize,
    errors: usize,
    seconds: f64,
    worst_seconds: f64,
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Score::default(), |a, b| Score {
            builds: a.builds + b.builds,
            faulty: a.faulty + b.faulty,
            named: a.named + b.named,
            causes: a.causes + b.causes,
            false_causes: a.false_causes + b.false_causes,
            sure: a.sure + b.sure,
            false_sure: a.false_sure + b.false_sure,
            guesses: a.guesses + b.guesses,
            conforming: a.conforming + b.conforming,
            errors: a.errors + b.errors,
            seconds: a.seconds + b.seconds,
            worst_seconds: a.worst_seconds.max(b.worst_seconds),
        })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} named, ", self.named, self.faulty)?;
        write!(f, "{} causes ({} false), ", self.causes, self.false_causes)?;
        write!(f, "{} sure ({} false), ", self.sure, self.false_sure)?;
        write!(f, "{} guesses, {} conform, ", self.guesses, self.conforming)?;
        if self.errors > 0 {
            write!(f, "{} errors, ", self.errors)?;
        }
        write!(f, "{:.1} s", self.seconds)
    }
}

/// Prints a row for each label that has builds.
pub fn print_table(rows: &[(String, Score)]) {
    println!(
        "\n{:26}builds  faulty  named  causes  false  sure  false sure  guesses  conform  mean s  worst s",
        ""
    );
    for (label, it) in rows.iter().filter(|(_, score)| score.builds > 0) {
        let named = match it.faulty {
            0 => "-".to_owned(),
            faulty => format!("{:.0}%", 100.0 * it.named as f64 / faulty as f64),
        };
        println!(
            "{label:26}{:6}{:8}{named:>7}{:8}{:7}{:6}{:12}{:9}{:9}{:8.1}{:9.1}",
            it.builds,
            it.faulty,
            it.causes,
            it.false_causes,
            it.sure,
            it.false_sure,
            it.guesses,
            it.conforming,
            it.seconds / it.builds as f64,
            it.worst_seconds,
        );
    }
}
