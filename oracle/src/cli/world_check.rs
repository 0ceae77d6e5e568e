//! `oracle world check`.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use asheron_dat::Dat;
use asheron_formats::{Error, Result, Survey, Trouble};
use asheron_report::text::{Text, red, yellow};
use asheron_results::Outcome;
use asheron_results::values::{count, thousands};

use super::judging::threads;
use super::output::{Format, Status};
use super::progress::LateBar;

const LANDBLOCKS: usize = (Survey::SIDE as usize).pow(2);
/// A log gets a line of progress at each tenth, once the work has taken this long.
const QUIET_START: Duration = Duration::from_secs(2);

pub(super) fn run(folder: &Path, jobs: Option<NonZeroUsize>, format: Format) -> Result<Status> {
    let progress = LateBar::start(
        LANDBLOCKS,
        "{human_pos} of {human_len} landblocks, {eta} left",
    );
    let (next, done, started) = (AtomicUsize::new(0), AtomicUsize::new(0), Instant::now());
    let on_landblock = || {
        progress.bar.inc(1);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if done % (LANDBLOCKS / 10) == 0
            && started.elapsed() > QUIET_START
            && !io::stderr().is_terminal()
        {
            anstream::eprintln!(
                "{} of {} landblocks",
                thousands(done),
                thousands(LANDBLOCKS)
            );
        }
    };
    let next_column = || {
        u8::try_from(next.fetch_add(1, Ordering::Relaxed))
            .ok()
            .filter(|&x| x < Survey::SIDE)
    };
    // Each thread opens the files for itself, so that none waits for another's read.
    let surveys = threads(jobs)?.broadcast(|_| {
        Survey::of(
            &Dat::open(folder)?,
            std::iter::from_fn(next_column),
            on_landblock,
        )
    });
    drop(progress);
    let survey = surveys
        .into_iter()
        .try_fold(Survey::default(), |all, it| it.map(|it| all.and(it)))?;

    let damaged = survey.troubles().filter(|it| it.damaged).count();
    if survey.landblocks + survey.cells + damaged == 0 {
        return Err(
            Error::new("nothing was checked: the files have no landblock")
                .in_file(folder.display()),
        );
    }
    format.print(&survey, |out| write(out, &survey, damaged))?;
    Ok(Status::found_if(damaged > 0))
}

fn write(out: &mut Text, survey: &Survey, damaged: usize) {
    for Trouble {
        damaged,
        setup,
        cause,
        count,
        first,
    } in survey.troubles()
    {
        let mark = if *damaged { red('✗') } else { yellow('-') };
        let object = setup
            .map(|it| format!("object {it} in "))
            .unwrap_or_default();
        let place = match first.0 & 0xFFFF {
            0 => format!("landblock {:04X}", first.0 >> 16),
            _ => format!("cell {first}"),
        };
        let more = match count - 1 {
            0 => String::new(),
            more => format!(" and {} more", thousands(more)),
        };
        out.line(format!("{mark} {object}{place}{more}: {cause}"));
    }
    if survey.troubles().any(|it| !it.damaged) {
        out.line("\nThe client too goes without what is marked -, so no verdict suffers by it.");
    }
    let loaded = format!(
        "{}, {}, {}, {} and {} of scenery load",
        count(survey.landblocks, "landblock"),
        count(survey.cells, "indoor cell"),
        count(survey.buildings, "building"),
        count(survey.static_objects, "static object"),
        count(survey.scenery, "piece"),
    );
    let line = match damaged {
        0 => loaded,
        some => format!(
            "{} marked ✗; {loaded}. If the game runs on these files, please send us this output",
            count(some, "fault")
        ),
    };
    out.outcome(Outcome::of(damaged > 0, false), line);
}
