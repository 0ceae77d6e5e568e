//! The traces under study, and how each of their frames comes out with some quirks switched on.

use std::sync::Mutex;

use asheron_engine::compare::{Compared, Options, Shot};
use asheron_physics::quirks::Quirks;
use rayon::prelude::*;

use super::film::{Film, Take};
use super::fit::Rules;

/// The most frames that are studied, of traces that diverge and of those that do not.
const MAX_DIVERGING: usize = 24_000;
const MAX_AGREEING: usize = 18_000;

/// One frame of one film.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At {
    pub film: usize,
    pub shot: usize,
}

/// By film. A film's takes end where it cannot be followed any further.
pub(super) type Takes = Vec<Vec<Take>>;

pub(super) struct Study<'a> {
    /// Those that diverge come first.
    pub films: Vec<Film<'a>>,
    pub allowed: Quirks,
    /// Those that the other side is taken to have: at first, the allowed ones.
    pub quirks: Quirks,
    /// Those that are never tried.
    pub forgotten: Quirks,
    pub takes: Takes,
}

impl<'a> Study<'a> {
    pub fn new(inputs: &'a [Compared], options: &Options, focus: Option<(&str, usize)>) -> Self {
        let reels = inputs
            .iter()
            .enumerate()
            .flat_map(|(index, Compared { input, evidence })| {
                let reels = evidence.reels().enumerate();
                reels.map(move |(place, reel)| {
                    Film::new((index, input), (place, reel), options, focus)
                })
            });
        let (diverging, agreeing): (Vec<_>, Vec<_>) = reels.partition(Film::diverges);
        let mut films = thin(diverging, MAX_DIVERGING);
        if !films.is_empty() {
            films.extend(thin(agreeing, MAX_AGREEING));
        }
        let replay = |film: &Film<'_>| film.replay(options.allowed, &[], &[]);
        let takes: Takes = films.par_iter().map(replay).collect();
        Study {
            films,
            allowed: options.allowed,
            quirks: options.allowed,
            forgotten: options.forgotten,
            takes,
        }
    }

    /// Every film under other quirks.
    pub fn replay(&self, quirks: Quirks) -> Takes {
        let films = self.films.par_iter().zip(&self.takes);
        films
            .map(|(film, known)| film.replay(quirks, &[], known))
            .collect()
    }

    /// The same for only the films that diverge, which come first.
    pub fn replay_diverging(&self, quirks: Quirks) -> Takes {
        let count = self.films.partition_point(Film::diverges);
        let films = self.films[..count].par_iter().zip(&self.takes);
        films
            .map(|(film, known)| film.replay(quirks, &[], known))
            .collect()
    }

    pub fn adopt(&mut self, quirks: Quirks, takes: Takes) {
        (self.quirks, self.takes) = (quirks, takes);
        for film in &mut self.films {
            film.stages = Mutex::default();
        }
    }

    pub fn take(&self, at: At) -> &Take {
        &self.takes[at.film][at.shot]
    }

    pub fn shot(&self, at: At) -> &'a Shot {
        &self.films[at.film].reel.shots[at.shot]
    }

    pub fn rules(&self, at: At) -> &Rules {
        &self.films[at.film].rules
    }

    pub fn frames(&self) -> impl Iterator<Item = At> {
        let films = self.takes.iter().enumerate();
        films.flat_map(|(film, takes)| (0..takes.len()).map(move |shot| At { film, shot }))
    }

    /// Whether the frame diverged, and its cause is asked for.
    pub fn is_asked(&self, at: At) -> bool {
        self.films[at.film].asks(at.shot)
    }

    /// The frames that diverged, and still do.
    pub fn unexplained(&self) -> Vec<At> {
        let is_open = |&at: &At| self.is_asked(at) && !self.take(at).agrees;
        self.frames().filter(is_open).collect()
    }

    /// The frames that agree with no excuse.
    pub fn witnesses(&self) -> impl Iterator<Item = At> {
        self.frames()
            .filter(|&at| self.take(at).fit.agrees(self.rules(at)))
    }
}

/// An even choice of films that have about `most` frames between them.
fn thin(films: Vec<Film<'_>>, most: usize) -> Vec<Film<'_>> {
    let frames: usize = films.iter().map(|film| film.reel.shots.len()).sum();
    let count = (films.len() * most).div_ceil(frames.max(1));
    spread(films, count)
}

/// At most `count` items, evenly spaced, starting with the first.
pub(super) fn spread<T>(items: Vec<T>, count: usize) -> Vec<T> {
    let all = items.len();
    let is_kept = |index: usize| index * count % all < count;
    let kept = items
        .into_iter()
        .enumerate()
        .filter(|(index, _)| is_kept(*index));
    kept.map(|(_, item)| item).collect()
}
