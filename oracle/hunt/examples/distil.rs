//! `distil SEED CASES [FOLDER]` says how many of the sites that matter in a hunt matter in a bundled
//! frame. With a folder, it writes there a few small scenarios in which the rest do.
//!
//! It plays only the cases that a hunt of that length studies: the others teach it nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use asheron_analysis::shrink::{Shrinker, Sighting};
use asheron_engine::compare::{Options, Playback};
use asheron_engine::detect::examine;
use asheron_formats::{Case, Header, Library, Record, Source};
use asheron_hunt::Pool;
use asheron_hunt::generate::{Generator, Plan};
use asheron_hunt::steer::{Steering, Study, Witness};
use asheron_physics::probe::{Switch, functions, sites};
use asheron_physics::quirks::Quirks;
use asheron_results::Patch;
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// By their places in `sites()`.
type Sites = BTreeSet<usize>;

/// How many cases are studied side by side.
const ROUND: usize = 8;
const FRAMES_A_WAY: usize = 32;
const SHRINKING_TRIALS: usize = 200;

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [seed, cases, folder @ ..] = &words[..] else {
        return Err("give SEED CASES [FOLDER]".into());
    };
    let mut found = hunt(seed.parse()?, cases.parse()?);
    let all = found.len();
    let missing = not_in_the_corpus(found.keys().copied().collect())?;
    let (bundled, share) = (all - missing.len(), 100.0 / all as f64);
    let share = share * bundled as f64;
    println!("{all} sites matter in the hunt, and {bundled} of them in the corpus: {share:.1}%");
    found.retain(|site, _| missing.contains(site));
    if let Some(folder) = folder.first() {
        let chosen = choose(found.into_values().collect(), missing);
        let small =
            |(case, mistakes): &(_, Vec<_>)| Some((shrink(case, mistakes)?, mistakes.clone()));
        for (case, mistakes) in chosen.par_iter().filter_map(small).collect::<Vec<_>>() {
            write(Path::new(folder), &case, &mistakes)?;
        }
    }
    Ok(())
}

/// For each site that matters, the first case that shows it, up to the frame that does.
fn hunt(seed: u64, cases: usize) -> BTreeMap<usize, Arc<Case>> {
    let (mut pool, mut found) = (Pool::default(), BTreeMap::new());
    let studied: Vec<_> = (0..cases).filter(|&it| Steering::is_due(it)).collect();
    for round in studied.chunks(ROUND) {
        let study = |&number: &usize| {
            let plan = pool.breed(seed, number as u64);
            let case = Generator::default().case(&Plan::from_bytes(&plan)).ok()?;
            let outcome = (pool.steering).study(&play(&case)?, &Options::default(), number, false);
            Some((plan, case, outcome?))
        };
        for (plan, case, outcome) in round.par_iter().filter_map(study).collect::<Vec<_>>() {
            pool.offer(Some(&plan), &outcome);
            for Witness { mutation, frame } in outcome.witnesses {
                let entry = found.entry(mutation.site.index);
                entry.or_insert_with(|| case.truncated(frame + 1));
            }
        }
    }
    found
}

fn play(case: &Arc<Case>) -> Option<Playback> {
    Playback::of_patch(case, &Patch::RETAIL, false).ok()
}

/// A mistake that the case shows, for each of these sites that has one.
fn mistakes(case: &Arc<Case>, among: &Sites) -> Option<Vec<Switch>> {
    let watched: BTreeSet<_> = (among.iter().map(|&it| sites()[it].function().index)).collect();
    let watched: Vec<_> = watched.into_iter().map(|it| &functions()[it]).collect();
    let playback = play(case)?;
    let mut study = Study::new(&playback, &Options::default(), &watched, |hit| {
        among.contains(&hit.site.index)
    })?;
    let witnesses = study.exhaust(FRAMES_A_WAY);
    Some(witnesses.iter().map(|it| it.mutation).collect())
}

fn not_in_the_corpus(mut missing: Sites) -> Result<Sites> {
    let library = Library::default();
    let is_a_scenario = |it: &Source| it.to_string().ends_with(".scenario.json");
    let load = |source| library.load(&source).map(Arc::new);
    let cases = Source::bundled().filter(is_a_scenario).map(load);
    let mut cases = cases.collect::<std::result::Result<Vec<_>, _>>()?;
    // The short ones take most sites off the list cheaply.
    cases.sort_by_key(|it| it.scenario.frames.len());
    for round in cases.chunks(ROUND) {
        let shown = round.par_iter().filter_map(|case| mistakes(case, &missing));
        for mistake in shown.flatten().collect::<Vec<_>>() {
            missing.remove(&mistake.site.index);
        }
    }
    Ok(missing)
}

/// Takes the case that shows the most of what is still missing, again and again.
fn choose(cases: Vec<Arc<Case>>, mut missing: Sites) -> Vec<(Arc<Case>, Vec<Switch>)> {
    let with_mistakes =
        |case: Arc<Case>| mistakes(&case, &missing).map(|mistakes| (case, mistakes));
    let mut offers: Vec<_> = cases.into_par_iter().filter_map(with_mistakes).collect();
    let mut chosen = Vec::new();
    loop {
        offers.retain_mut(|(_, mistakes)| {
            mistakes.retain(|it| missing.contains(&it.site.index));
            !mistakes.is_empty()
        });
        offers.sort_by_key(|(case, mistakes)| (mistakes.len(), !case.scenario.frames.len()));
        let Some((case, mistakes)) = offers.pop() else {
            return chosen;
        };
        if shown_by(&case, &mistakes).is_some() {
            missing.retain(|&site| mistakes.iter().all(|it| it.site.index != site));
            chosen.push((case, mistakes));
        }
    }
}

/// The frame by which a build with any one of the mistakes has diverged. A case in which retail itself
/// wedges or makes a NaN is no good.
fn shown_by(case: &Arc<Case>, mistakes: &[Switch]) -> Option<usize> {
    let playback = play(case)?;
    let mut study = Study::new(&playback, &Options::default(), &[], |_| false)?;
    let mut later = |last: usize, &mistake| Some(last.max(study.throughout(mistake, true)?.frame));
    let last = mistakes.iter().try_fold(0, &mut later)?;
    let symptoms = examine(case, &Patch::RETAIL, &playback.states()[..=last], false);
    symptoms.is_empty().then_some(last)
}

fn shrink(case: &Arc<Case>, mistakes: &[Switch]) -> Option<Arc<Case>> {
    let mut shrinker = Shrinker::new(Quirks::NONE);
    shrinker.max_trials = SHRINKING_TRIALS;
    let smallest = shrinker.shrink(case, |case| shown_by(case, mistakes).map(Sighting::at));
    smallest.map(|it| it.case)
}

/// Names it after the function that has most of its mistakes.
fn write(folder: &Path, case: &Arc<Case>, mistakes: &[Switch]) -> Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for mistake in mistakes {
        *counts
            .entry(mistake.function().name.to_string())
            .or_default() += 1;
    }
    let (function, _) = counts.iter().max_by_key(|it| it.1).ok_or("no mistake")?;
    let stem = function.to_lowercase().replace("::", "-");
    let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let path = |name: &str, ending| folder.join(format!("{name}.{ending}"));
    let mut names = (1..).map(|number| format!("{stem}-{number}"));
    let name = names.find(|name| !path(name, "scenario.json").exists());

    let mut scenario = case.self_contained();
    scenario.name = name.expect("some name is free");
    let functions: Vec<_> = counts.into_keys().collect();
    scenario.about = format!("Shows mistakes in {}.", functions.join(", "));
    let json = serde_json::to_string(&scenario)? + "\n";
    std::fs::write(path(&scenario.name, "scenario.json"), json)?;

    let trace = File::create(path(&scenario.name, "trace.jsonl.gz"))?;
    let mut trace = GzEncoder::new(trace, Compression::best());
    let header = Header::ours(format!("{}.scenario.json", scenario.name), Vec::new());
    writeln!(trace, "{}", serde_json::to_string(&header)?)?;
    let states = play(case).ok_or("it is refused")?.states();
    for (index, state) in states.into_iter().enumerate() {
        trace.write_all(Record::new(Some(index), state, None).to_line().as_bytes())?;
    }
    trace.finish()?;
    Ok(())
}
