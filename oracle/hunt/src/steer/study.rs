//! Experiments on one case: which sites it runs, and whether a mistake at one would have shown.

use std::collections::BTreeMap;

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::{Excuses, Observed, Replay, Rules, Verdict};
use asheron_formats::Provenance;
use asheron_physics::probe::{Alteration, Function, Hit, Probe, Site, Switch, sites};
use asheron_results::Patch;
use asheron_scenario::{Snapshot, Stage};

/// As many at each site as blame tries, when it counts what a `diff` has checked.
const ALTERATIONS: usize = 2;
/// A long run soon repeats itself.
const MOST_FRAMES: usize = 400;
/// For a frame with a mistake in it, which may spin.
const FUEL: u64 = 200_000;
/// With more rooms and objects than this, setting the world up again costs too much.
const SMALL_WORLD: usize = 64;

/// A site, and how it came out in a frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Way {
    /// Its place in [`sites`].
    pub site: usize,
    /// As in a [`Hit`], or 0 for a visit while the world is set up.
    outcomes: u8,
}

impl Way {
    pub fn is_in_set_up(self) -> bool {
        self.outcomes == 0
    }

    /// Whether a mistake may show only in a later frame, through what no state reports.
    pub fn may_linger(self) -> bool {
        let layer = sites()[self.site].function().layer.as_str();
        self.is_in_set_up() || matches!(layer, "object" | "motion")
    }

    /// Those that would not leave it as it came out.
    pub fn mutations(self) -> impl Iterator<Item = Switch> {
        let site = &sites()[self.site];
        let is_idle = move |alteration: &Alteration| matches!(*alteration, Alteration::Set(to) if site.is_a_test() && self.outcomes == 1 << to as u8);
        let alterations = site.alterations().into_iter().take(ALTERATIONS);
        (alterations.filter(move |it| !is_idle(it))).map(|it| site.always(it))
    }
}

/// A mistake, and a frame that shows it.
#[derive(Clone, Copy)]
pub struct Witness {
    pub mutation: Switch,
    pub frame: usize,
}

/// A case that `physics` has followed in lockstep.
pub struct Study<'a> {
    playback: &'a Playback,
    allowed: Patch,
    rules: Rules,
    /// Gone after an experiment that leaves it half changed.
    replay: Option<Replay>,
    /// What each frame starts from, and whether it agrees.
    frames: Vec<(Snapshot, bool)>,
    /// The ways through the wanted sites, each with the agreeing frames that take it.
    pub ways: BTreeMap<Way, Vec<usize>>,
}

impl<'a> Study<'a> {
    /// Watches `functions`. Each site that runs is shown to `is_wanted`, once for each frame.
    pub fn new(
        playback: &'a Playback,
        options: &Options,
        functions: &[&Function],
        mut is_wanted: impl FnMut(&Hit) -> bool,
    ) -> Option<Self> {
        let (case, allowed) = (&playback.case, options.patch());
        let (world, rules) = (&case.world.file, options.rules(Provenance::Build));
        let mut probe = Probe::new().covering(functions.iter().copied());
        let replay = match world.bulk() <= SMALL_WORLD {
            true => probe.run(|| {
                drop(Stage::geometry(world));
                Replay::new(case, &allowed)
            }),
            false => Replay::new(case, &allowed),
        };
        let mut replay = replay.ok()?.judging_by(rules);
        let mut ways = BTreeMap::<_, Vec<_>>::new();
        let way = |site: &Site, outcomes| Way {
            site: site.index,
            outcomes,
        };
        for hit in probe.coverage().iter().filter(|it| is_wanted(it)) {
            ways.insert(way(hit.site, 0), Vec::new());
        }

        replay.watch(Some(probe));
        let mut frames = Vec::new();
        let played = case.scenario.frames.iter().zip(&playback.records);
        for (index, (frame, record)) in played.take(MOST_FRAMES).enumerate() {
            let Ok(judged) = replay.follow(frame, &record.states()) else {
                break;
            };
            let agrees = matches!(judged.verdict, Verdict::Exact | Verdict::Close);
            for hit in replay.probe()?.coverage() {
                if is_wanted(hit) && agrees {
                    let taken = ways.entry(way(hit.site, hit.outcomes));
                    taken.or_default().push(index);
                }
            }
            frames.push((judged.before, agrees));
            if judged.dead_end.is_some() {
                break;
            }
        }
        frames.iter().any(|it| it.1).then_some(Study {
            playback,
            allowed,
            rules,
            replay: Some(replay),
            frames,
            ways,
        })
    }

    pub fn length(&self) -> usize {
        self.frames.len()
    }

    /// With the mistake in that frame alone.
    pub fn in_frame(&mut self, mutation: Switch, frame: usize) -> Option<Witness> {
        self.between(mutation, frame, frame + 1)
    }

    /// With the mistake from the first frame on, or if the way is one of set-up, from before it.
    pub fn throughout(&mut self, mutation: Switch, is_in_set_up: bool) -> Option<Witness> {
        if !is_in_set_up {
            return self.between(mutation, 0, self.length());
        }
        let frame = match Replay::new(&self.playback.case, &self.patch(mutation)) {
            Ok(replay) => self.first_broken(&mut Some(replay), 0, self.length())?,
            Err(_) => 0,
        };
        Some(Witness { mutation, frame })
    }

    /// Tries every way, in up to so many frames each. Gives a witness for each site that matters.
    pub fn exhaust(&mut self, most_frames: usize) -> Vec<Witness> {
        let mut found = Vec::<Witness>::new();
        for (way, frames) in std::mem::take(&mut self.ways) {
            if (found.last()).is_some_and(|it| it.mutation.site.index == way.site) {
                continue;
            }
            let step = frames.len().div_ceil(most_frames).max(1);
            found.extend(way.mutations().find_map(|mutation| {
                let mut frames = frames.iter().step_by(step);
                let at_once = frames.find_map(|&frame| self.in_frame(mutation, frame));
                at_once.or_else(|| {
                    let later = || self.throughout(mutation, way.is_in_set_up());
                    way.may_linger().then(later)?
                })
            }));
        }
        found
    }

    fn patch(&self, mutation: Switch) -> Patch {
        let mut patch = self.allowed.clone();
        patch.mutations.push(mutation);
        patch
    }

    fn between(&mut self, mutation: Switch, first: usize, end: usize) -> Option<Witness> {
        let case = &self.playback.case;
        let anew = || Replay::new(case, &self.allowed).ok();
        let mut replay = self.replay.take().or_else(anew)?;
        replay.set_patch(case, &self.patch(mutation));
        replay.restore(&self.frames[first].0);
        let mut replay = Some(replay);
        let frame = self.first_broken(&mut replay, first, end);
        self.replay = replay;
        frame.map(|frame| Witness { mutation, frame })
    }

    /// The first frame that agreed, and no longer does. A replay that halts is taken away.
    fn first_broken(&self, slot: &mut Option<Replay>, first: usize, end: usize) -> Option<usize> {
        let replay = slot.as_mut()?;
        replay.rules = self.rules;
        replay.set_fuel(FUEL);
        for index in first..end {
            let frame = &self.playback.case.scenario.frames[index];
            let states = self.playback.records[index].states();
            let theirs = Observed::of(&states);
            let agreed = self.frames[index].1;
            match replay.step_with(frame, theirs, |_| Excuses::Leftovers) {
                Ok(judged) if agreed && judged.verdict == Verdict::Diverged => return Some(index),
                Ok(_) => {}
                Err(_) => {
                    *slot = None;
                    return agreed.then_some(index);
                }
            }
        }
        None
    }
}
