//! Playing new cases on the build, chosen so that its answers tell suspects apart.

use std::borrow::Cow;
use std::sync::Arc;

use asheron_builds::{Build, Failure};
use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::Replay;
use asheron_formats::{Case, States};
use asheron_results::Patch;
use fastrand::Rng;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::fit::Fit;
use super::hypothesis::Reach;
use super::search::Search;
use super::trace::Trace;
use super::variants::variant;
use crate::parallel::par_map;

/// For one question: the frames that cases are made from, the cases, and those that are played.
const STARTS: usize = 12;
const VARIANTS: usize = 160;
const PLAYED: usize = 16;
/// Each pair of suspects is told apart by so many cases, if there are any.
const FOR_EACH_RIVAL: usize = 3;
/// In one run. A build that is started for each case is asked less.
const CASES_LIVE: usize = 1000;
const CASES_BY_COMMAND: usize = 100;

pub(super) struct Asker<'a> {
    build: Box<dyn Build>,
    options: &'a Options,
    cases_left: usize,
    questions: u64,
}

impl<'a> Asker<'a> {
    pub fn new(options: &'a Options) -> Option<Self> {
        let launcher = options.build.as_ref()?;
        Some(Asker {
            build: launcher.build(),
            options,
            cases_left: if launcher.starts_for_each_case() {
                CASES_BY_COMMAND
            } else {
                CASES_LIVE
            },
            questions: 0,
        })
    }

    /// `None` if the build will not play it.
    fn play(&mut self, case: Case) -> Option<Trace<'a>> {
        self.cases_left = self.cases_left.checked_sub(1)?;
        let (playback, failure) = Playback::record(&mut *self.build, Arc::new(case));
        match failure {
            // Each hang would cost the whole time-out.
            Some((Failure::Broken(_), _)) => self.cases_left /= 8,
            Some(_) => {}
            None => {
                let options = Options {
                    for_report: false,
                    functions: Vec::new(),
                    ..self.options.clone()
                };
                let compared = playback.as_input(0, &options).ok()?;
                let segment = compared.evidence.segments().next()?.clone();
                return Some(Trace::new(Cow::Owned(segment), None));
            }
        }
        None
    }
}

/// What a case would show: whether the first suspect matters in it, and which others part from it.
struct Forecast {
    case: Case,
    tells: Vec<bool>,
}

impl Search<'_> {
    /// Asks about the first of `suspects` and its rivals, near these frames. Whether it learnt anything.
    pub(super) fn ask(&mut self, suspects: &[usize], frames: &FixedBitSet) -> bool {
        let Some(asker) = self.asker.as_mut().filter(|it| it.cases_left > 0) else {
            return false;
        };
        asker.questions += 1;
        let (study, seed) = (&self.study, asker.questions * VARIANTS as u64);
        let weight = study.samples.weigh(frames.ones());
        if suspects.len() == 1 && weight > 8.0 {
            return false;
        }
        let suspects = suspects.iter().map(|&id| &self.pool[id]).collect_vec();
        if suspects[0].change.is_local() {
            return false;
        }
        let needs_history = suspects[0].reach == Reach::History;
        let starts = frames.ones().map(|it| study.samples.all[it].at);
        let starts = starts.filter(|at| study.traces[at.trace].origin.is_some());
        let starts = starts.take(STARTS).collect_vec();
        let forecast = |index: usize| {
            let at = *starts.get(index % starts.len().max(1))?;
            let case = variant(
                study,
                at,
                needs_history,
                &mut Rng::with_seed(seed + index as u64),
            )?;
            let patch = study.patch_of(at.trace);
            let plain = run(&case, &patch)?;
            let runs = suspects
                .iter()
                .map(|it| run(&case, &it.change.onto(patch.clone(), at.trace)));
            let runs = runs.collect::<Option<Vec<_>>>()?;
            let rules = &study.traces[at.trace].rules;
            let differ = |a: &States, b: &States| Fit::of(&rules.compare_states(a, b)).is_far();
            let parts = |a: &[States], b: &[States]| a.iter().zip(b).any(|(a, b)| differ(a, b));
            let others = [&plain].into_iter().chain(&runs[1..]);
            let tells = others.map(|other| parts(&runs[0], other)).collect();
            // What is known of one trace alone, would be forgotten in a new one.
            (study.traces[at.trace].own == Patch::RETAIL).then_some(Forecast { case, tells })
        };
        let forecasts = par_map(0..VARIANTS, forecast).into_iter().flatten();

        let (mut told, mut traces) = (vec![0; suspects.len()], Vec::new());
        let mut tells_rivals_apart = false;
        for Forecast { case, tells } in forecasts {
            let is_wanted = (0..told.len()).any(|it| tells[it] && told[it] < FOR_EACH_RIVAL);
            if is_wanted && traces.len() < PLAYED {
                (0..told.len()).for_each(|it| told[it] += usize::from(tells[it]));
                tells_rivals_apart |= tells[1..].contains(&true);
                traces.extend(asker.play(case));
            }
        }
        let is_news = !traces.is_empty() && (tells_rivals_apart || weight <= 8.0);
        if is_news {
            self.study.add(traces);
        }
        is_news
    }
}

fn run(case: &Case, patch: &Patch) -> Option<Vec<States>> {
    let mut replay = Replay::new(case, patch).ok()?;
    let play = |frame| replay.play(frame).ok().map(|()| replay.states());
    case.scenario.frames.iter().map(play).collect()
}
