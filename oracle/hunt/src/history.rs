//! What one process of a build has played, and which of that a fault needs.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

use asheron_builds::{PROTOCOL, Request};
use asheron_formats::{Case, Error, Lines, Result, Source, World, write_files};
use asheron_scenario::WorldSource;

use crate::generate::Generator;
use crate::seed::Seed;

/// Bounds the memory that a night takes.
const MOST_LOADS: usize = 10_000;
/// A process that has gone wrong so often through its earlier loads is given up.
const STRIKES: usize = 4;
/// Of a run up to this long, each load is left out in turn.
const SHORT_RUN: usize = 32;

#[derive(Default)]
struct Log {
    last: VecDeque<Seed>,
    /// How many came before those.
    forgotten: usize,
    strikes: usize,
}

/// A process's loads, up to and with one case.
#[derive(Clone, Default)]
pub(crate) struct History {
    log: Arc<Mutex<Log>>,
    length: usize,
}

impl History {
    pub fn push(&mut self, seed: &Seed) {
        let mut log = self.log.lock().unwrap();
        log.last.push_back(seed.clone());
        if log.last.len() > MOST_LOADS {
            log.last.pop_front();
            log.forgotten += 1;
        }
        self.length += 1;
    }

    /// Those before the case, as far back as they are remembered.
    pub fn earlier(&self) -> Vec<Seed> {
        let log = self.log.lock().unwrap();
        let count = self.length.saturating_sub(log.forgotten + 1);
        log.last.iter().take(count).cloned().collect()
    }

    pub fn strike(&self) {
        self.log.lock().unwrap().strikes += 1;
    }

    /// Whether the process has gone stale, so that it shows nothing else any more.
    pub fn is_spoilt(&self) -> bool {
        self.log.lock().unwrap().strikes >= STRIKES
    }
}

/// Cases to give a new process before the one that is in question.
#[derive(Clone, Default)]
pub(crate) struct Run {
    pub seeds: Vec<Seed>,
    /// Whether they are played as well as loaded.
    with_frames: bool,
}

impl Run {
    pub fn cases(&self, generator: &Generator) -> impl Iterator<Item = Arc<Case>> {
        let cases = self.seeds.iter().filter_map(|it| it.case(generator).ok());
        cases.map(|it| {
            if self.with_frames {
                it
            } else {
                it.truncated(0)
            }
        })
    }

    fn with(&self, seeds: &[Seed]) -> Run {
        Run {
            seeds: seeds.to_vec(),
            with_frames: self.with_frames,
        }
    }

    /// The shortest run of `earlier` that `brings_it_about`, if any does. Once it `is_late`, the
    /// shortest so far.
    pub fn shortest(
        earlier: Vec<Seed>,
        generator: &Generator,
        mut brings_it_about: impl FnMut(&Run) -> bool,
        is_late: impl Fn() -> bool,
    ) -> Option<Run> {
        // Often only their number counts, and then the smallest will do for them all.
        let bulk = |seed: &&Seed| {
            let bulk = |it: Arc<Case>| it.world.file.cells.len() + it.objects().count();
            seed.case(generator).map_or(usize::MAX, bulk)
        };
        let smallest = earlier.iter().take(SHORT_RUN).min_by_key(bulk)?;
        let smallest = Seed::Scenario(smallest.case(generator).ok()?);
        let wholes = [
            (vec![smallest; earlier.len()], false),
            (earlier.clone(), false),
            (earlier, true),
        ];
        let wholes = wholes.map(|(seeds, with_frames)| Run { seeds, with_frames });
        let whole = wholes.into_iter().find(&mut brings_it_about)?;

        let mut suffices = |seeds: &[Seed]| !is_late() && brings_it_about(&whole.with(seeds));
        let all = whole.seeds.len();
        // A cache is stale after a few loads, and what fills up was seen as soon as it was full.
        let mut guesses = [1, 4, 16, all - 1, all.saturating_sub(4)].into_iter();
        let (mut too_few, mut enough) = (0, all);
        while enough - too_few > 1 {
            let guess = guesses.find(|&it| too_few < it && it < enough);
            let length = guess.unwrap_or(too_few.midpoint(enough));
            match suffices(&whole.seeds[all - length..]) {
                true => enough = length,
                false => too_few = length,
            }
        }
        // The first of these is needed, and perhaps no other.
        let mut seeds = whole.seeds[all - enough..].to_vec();
        if enough > 1 && suffices(&seeds[..1]) {
            seeds.truncate(1);
        }
        for place in (1..seeds.len()).rev().filter(|_| enough <= SHORT_RUN) {
            let without = [&seeds[..place], &seeds[place + 1..]].concat();
            if suffices(&without) {
                seeds = without;
            }
        }
        let run = whole.with(&seeds);
        // A frequent race may have passed for it.
        (is_late() || (0..2).all(|_| brings_it_about(&run) && !brings_it_about(&Run::default())))
            .then_some(run)
    }

    /// As the requests that a build gets, with those for `last` at the end.
    pub fn write(&self, last: &Arc<Case>, generator: &Generator, path: &Path) -> Result<()> {
        let mut bytes = Vec::new();
        let mut add = |request: Request<'_>| {
            serde_json::to_writer(&mut bytes, &request).expect("a request is plain data");
            bytes.push(b'\n');
        };
        let protocol = PROTOCOL.to_owned();
        add(Request::Hello { protocol });
        for case in self.cases(generator).chain([last.clone()]) {
            add(Request::Load(Box::new(case.truncated(0).self_contained())));
            for frame in &case.scenario.frames {
                add(Request::Step(Cow::Borrowed(frame)));
            }
        }
        write_files(&[(path.to_owned(), bytes)])
    }

    /// What [`write`](Self::write) wrote, less its last case.
    pub fn read(path: &Path) -> Result<Run> {
        let source = Source::Disk(path.to_owned());
        let read = || {
            let mut cases: Vec<Case> = Vec::new();
            for line in Lines::new(source.open()?) {
                let line = line?;
                let refuse = |cause| Error::new(cause).at_line(line.number);
                match (line.parse()?, cases.last_mut()) {
                    (Request::Hello { .. }, _) => {}
                    (Request::Step(frame), Some(case)) => {
                        case.scenario.frames.push(frame.into_owned())
                    }
                    (Request::Load(mut scenario), last) => {
                        let Some(WorldSource::Inline(file)) = scenario.world.take() else {
                            return Err(refuse("a `load` needs its world written inside it"));
                        };
                        let world = match last.filter(|it| it.world.file == file) {
                            Some(last) => last.world.clone(),
                            None => World::new(file).map_err(|it| it.at_line(line.number))?,
                        };
                        cases.push(Case::new(*scenario, world));
                    }
                    _ => return Err(refuse("expected a `load`, or a `step` after one")),
                }
            }
            cases.pop();
            let seeds = cases.into_iter().map(|it| Seed::Scenario(Arc::new(it)));
            Ok(Run {
                seeds: seeds.collect(),
                with_frames: true,
            })
        };
        read().map_err(|error| error.in_file(&source))
    }
}
