//! Playing a reel again: in lockstep for each frame's own differences, and free for retail's path.

use std::collections::HashMap;
use std::ops::Range;

use asheron_engine::compare::{Mark, Options, Reel, Shot, story};
use asheron_engine::{differences, recorded_calls};
use asheron_formats::{Provenance, Return};
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_physics::probe::{Function, Probe, functions};
use asheron_results::picture::{MoverView, ViewFrame};
use asheron_results::{Call, Difference, Field, values};
use asheron_scenario::{Frame, Hex, Snapshot, Sphere, Stage, State};

use super::scenery::{Space, mover_spheres, point, rotation};
use super::stand_in::StandIn;
use crate::explain::is_bookkeeping;

pub(super) const MAX_FRAMES: usize = 120;
/// How many frames are shown before the sides part, and at least after the key frame.
const MARGIN: usize = 12;

pub(super) struct Footage {
    /// The first moment's place in the reel.
    pub first: usize,
    pub parts_at: Option<usize>,
    pub space: Space,
    pub spheres: Vec<Sphere>,
    pub moments: Vec<ViewFrame>,
    pub lines: Vec<String>,
    pub other_calls: Option<String>,
    pub before_key: Snapshot,
    places: HashMap<String, usize>,
}

impl Footage {
    pub fn take(
        reel: &Reel,
        key: usize,
        own: &[usize],
        stand_in: Option<&StandIn>,
        options: &Options,
    ) -> Option<Self> {
        let (window, parts_at) = choose_frames(reel.shots.len(), key, own);
        let (mut stage, mut free) = (reel.case.stage().ok()?, reel.case.stage().ok()?);
        reel.before.iter().for_each(|start| stage.restore(start));
        let frames = &reel.case.scenario.frames[reel.start..];
        for (frame, shot) in frames.iter().zip(&reel.shots[..window.start]) {
            stage.play(frame).ok()?;
            follow(&mut stage, &shot.theirs, options);
        }
        let mut footage = Footage {
            first: window.start,
            parts_at,
            space: Space::of(stage.state().position.objcell_id?),
            spheres: mover_spheres(&reel.case),
            moments: Vec::new(),
            lines: Vec::new(),
            other_calls: None,
            before_key: stage.snapshot(),
            places: HashMap::new(),
        };
        let mut is_running = true;
        for index in window {
            let (frame, shot, before) = (&frames[index], &reel.shots[index], stage.snapshot());
            if parts_at.is_none_or(|parting| index <= parting) {
                free.restore(&before);
            }
            is_running = is_running && free.play(frame).is_ok();
            let stand_in = stand_in.filter(|_| own.contains(&index));
            let Some(calls) = footage.play(&mut stage, reel, index, stand_in) else {
                break;
            };
            let ours = stage.state();
            let mut stances = [
                is_running
                    .then(|| footage.stance(&free.state(), &ours))
                    .flatten(),
                footage.stance(&shot.theirs, &ours),
            ];
            let mut sides = [&ours, &shot.theirs];
            if reel.source < Provenance::Physics {
                stances.reverse();
                sides.reverse();
            }
            let [retail, build] = stances;
            footage.moments.push(ViewFrame {
                diverged: shot.mark == Mark::Diverged,
                retail,
                build,
                differences: describe(shot, sides, frame, options),
                calls,
            });
            if index == key {
                footage.before_key = before;
            }
            follow(&mut stage, &shot.theirs, options);
        }
        (footage.first + footage.moments.len() > key).then_some(footage)
    }

    /// Plays a frame as retail does, and gives its calls against the other side's.
    fn play(
        &mut self,
        stage: &mut Stage,
        reel: &Reel,
        index: usize,
        stand_in: Option<&StandIn>,
    ) -> Option<Vec<usize>> {
        let frame = &reel.case.scenario.frames[reel.start + index];
        let reported = (reel.shots[index].calls.as_ref()).filter(|_| !reel.listed.is_empty());
        let is_blamed =
            |function: &Function| stand_in.is_some_and(|it| it.address == function.address);
        let probe = || match reported {
            Some(_) => Probe::new().recording(reel.listed.iter().copied()),
            None => {
                let all = functions().iter();
                Probe::new().recording(all.filter(|it| !is_bookkeeping(it) || is_blamed(it)))
            }
        };
        let mut theirs = reported.cloned();
        if reported.is_some() {
            self.other_calls = Some("the calls that the trace reports".to_owned());
        } else if let Some(stand_in) = stand_in {
            // A switched frame that is cut short leaves its stage unusable.
            let mut other = reel.case.stage().ok()?;
            other.restore(&stage.snapshot());
            theirs = (stand_in.play(&mut other, frame, probe())).map(|it| recorded_calls(&it));
            self.other_calls.get_or_insert_with(|| stand_in.to_string());
        }
        let mut probe = probe();
        probe.run(|| stage.play(frame)).ok()?;
        let mut ours = recorded_calls(&probe);
        if let Some(theirs) = theirs
            .as_mut()
            .filter(|_| reel.source < Provenance::Physics)
        {
            std::mem::swap(&mut ours, theirs);
        }
        let is_telling = |call: &Call| is_blamed(call.function) || is_eventful(call);
        let lines = story(&ours, theirs.as_deref(), &is_telling);
        Some(lines.into_iter().map(|line| self.place(line)).collect())
    }

    fn place(&mut self, line: String) -> usize {
        *self.places.entry(line).or_insert_with_key(|line| {
            self.lines.push(line.clone());
            self.lines.len() - 1
        })
    }

    /// What `state` lacks of its cell and rotation is taken from `ours`.
    fn stance(&self, state: &State, ours: &State) -> Option<MoverView> {
        let cell = state.position.objcell_id.or(ours.position.objcell_id)?;
        let origin = self.space.offset(cell) + Vec3::from(state.position.origin?);
        let turn = rotation(state.position.quat.or(ours.position.quat)?);
        let centre = |sphere: &Sphere| origin + turn * Vec3::from(sphere.center);
        let has = |flag: Transient| {
            (state.transient_state).is_some_and(|Hex(bits)| bits & flag.bits() != 0)
        };
        let plane = state.contact_plane.filter(|_| has(Transient::CONTACT));
        let contact = plane.map(|[x, y, z, d]| {
            let (normal, from) = (Vec3::new(x, y, z), centre(&self.spheres[0]));
            let corner = self
                .space
                .offset(state.contact_plane_cell_id.unwrap_or(cell));
            [normal, from - normal * (normal.dot(from - corner) + d)].map(point)
        });
        let sliding_normal = state.sliding_normal.filter(|_| has(Transient::SLIDING));
        origin.is_finite().then(|| MoverView {
            origin: point(origin),
            centres: self.spheres.iter().map(centre).map(point).collect(),
            contact,
            sliding_normal: sliding_normal.map(|normal| point(normal.into())),
            flags: state.transient_state.map(values::flags).unwrap_or_default(),
        })
    }
}

/// The frames to show, and the first of the cause's `own` that is near enough to `key` to be among them.
fn choose_frames(length: usize, key: usize, own: &[usize]) -> (Range<usize>, Option<usize>) {
    let earliest = key.saturating_sub(MAX_FRAMES - 2 * MARGIN);
    let near = own.iter().filter(|&&shot| (earliest..=key).contains(&shot));
    let parts_at = near.min().copied();
    let start = match parts_at {
        Some(parting) => parting.saturating_sub(MARGIN),
        None => key.saturating_sub(MAX_FRAMES / 2),
    };
    (start..length.min(start + MAX_FRAMES), parts_at)
}

/// Starts the next frame from the other side's state, where the judge does.
fn follow(stage: &mut Stage, theirs: &State, options: &Options) {
    let mut readings = Field::ALL.iter().filter_map(|field| field.read(theirs));
    let is_restartable = theirs.position.origin.is_some() && theirs.velocity.is_some();
    if is_restartable && !options.free_run && readings.all(|reading| reading.is_finite()) {
        stage.set_state(theirs);
    }
}

/// The update's own steps, the sweep's, and whatever was in the way.
fn is_eventful(call: &Call) -> bool {
    let is_obstructed = matches!(call.result, Return::Transition(state) if state != "OK");
    is_obstructed || call.depth < 3 || call.function.name.starts_with("CTransition::")
}

/// The fields that made a frame diverge.
fn describe(shot: &Shot, sides: [&State; 2], frame: &Frame, options: &Options) -> Vec<[String; 4]> {
    if shot.mark != Mark::Diverged {
        return Vec::new();
    }
    let is_decisive = |(field, difference): &(Field, Difference)| {
        let is_known = !sides.iter().any(|side| field.is_marked_invalid(side));
        options.exact || is_known && !difference.within_tolerance
    };
    let row = |(field, difference): (Field, Difference)| {
        let all_digits = values::looks_alike(&difference);
        [
            field.name().to_owned(),
            values::reading(&difference.expected, all_digits),
            values::reading(&difference.actual, all_digits),
            values::size(&difference),
        ]
    };
    let all = differences(sides[0], sides[1], frame.dt, &options.tolerance);
    all.into_iter().filter(is_decisive).map(row).collect()
}
