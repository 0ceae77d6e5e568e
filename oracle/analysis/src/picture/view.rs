//! Playing a segment again: in lockstep for each frame's own differences, and free for retail's path.

use std::collections::HashMap;
use std::ops::Range;

use asheron_engine::compare::{Options, Segment, overview};
use asheron_engine::replay::{Excuses, FrameVerdict, Replay};
use asheron_engine::space::rotation;
use asheron_formats::{Return, States};
use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_physics::probe::{Function, Probe, functions};
use asheron_results::picture::{MoverView, Point, ViewFrame};
use asheron_results::{Call, Difference, Field, ObjectKey, Patch, values};
use asheron_scenario::{Hex, Snapshot, Sphere, State};

use super::scenery::Moved;
use super::space::{Space, point, swept_spheres};
use super::suspected::Suspected;

pub(super) const MAX_FRAMES: usize = 120;
/// How many frames are shown before the sides part, and at least after the key frame.
const MARGIN: usize = 12;

/// What is shown of a segment, by places in it.
pub(super) struct Window {
    pub frames: Range<usize>,
    pub key: usize,
    /// From here on, retail's path runs free.
    pub parts_at: Option<usize>,
}

impl Window {
    /// The sides part at the first of the cause's `own` frames that is near enough to `key`.
    pub fn around(length: usize, key: usize, own: &[usize]) -> Self {
        let earliest = key.saturating_sub(MAX_FRAMES - 2 * MARGIN);
        let is_near = |frame: &usize| (earliest..=key).contains(frame);
        let parts_at = own.iter().copied().filter(is_near).min();
        let start = match parts_at {
            Some(parting) => parting.saturating_sub(MARGIN),
            None => key.saturating_sub(MAX_FRAMES / 2),
        };
        Window {
            frames: start..length.min(start + MAX_FRAMES),
            key,
            parts_at,
        }
    }
}

pub(super) struct View {
    pub space: Space,
    /// The object whose paths are drawn, unless that is the mover.
    pub object: Option<Hex>,
    pub spheres: Vec<Sphere>,
    /// The rest of what is updated, as retail ends the key frame.
    pub moved: Vec<Moved>,
    pub frames: Vec<ViewFrame>,
    pub lines: Vec<String>,
    pub other_calls: Option<String>,
    /// The objects in the mover's way in the key frame.
    pub touched: Vec<ObjectKey>,
    places: HashMap<String, usize>,
}

impl View {
    pub fn new(
        segment: &Segment,
        window: &Window,
        own: &[usize],
        suspected: Option<&Suspected>,
        options: &Options,
    ) -> Option<Self> {
        let (key, parts_at, window) = (window.key, window.parts_at, window.frames.clone());
        let (allowed, rules) = (&options.patch(), segment.rules);
        let mut replay = segment.replay(allowed, rules)?;
        let mut free = segment.replay(allowed, rules)?;
        for (index, frame) in segment.frames[..window.start].iter().enumerate() {
            replay.follow(segment.input(index), &frame.theirs).ok()?;
        }
        let object = wrong_object(segment, key, options)?;
        let given = segment.case.objects().find(|it| Some(it.id) == object);
        let given = given
            .copied()
            .unwrap_or(segment.case.scenario.mover.object());
        let mut view = View {
            space: Space(replay.states().of(object)?.position.objcell_id?),
            object,
            spheres: swept_spheres(&segment.case, &given),
            moved: Vec::new(),
            frames: Vec::new(),
            lines: Vec::new(),
            other_calls: None,
            touched: Vec::new(),
            places: HashMap::new(),
        };
        let mut is_running = true;
        for index in window.clone() {
            let (input, frame) = (segment.input(index), &segment.frames[index]);
            let suspected = suspected.filter(|_| own.contains(&index));
            replay.watch(Some(probe(segment, index, suspected)));
            let Ok(judged) =
                replay.step_with(input, segment.observed(index).without_calls(), |_| {
                    Excuses::None
                })
            else {
                break;
            };
            if parts_at.is_none_or(|parting| index <= parting) {
                free.restore(&judged.before);
            }
            is_running = is_running && free.play(input).is_ok();
            let mover = |all: &States| view.mover(all.of(object)?, judged.states.of(object)?);
            let ours = free.states();
            let [retail, build] =
                rules.rank(mover(&ours).filter(|_| is_running), mover(&frame.theirs));
            // The other bugs that retail's side is given may be all that is wrong with a frame.
            let is_explained = options.assumed != Patch::RETAIL && judged.mismatch.agrees();
            let diverged = frame.diverged && !is_explained;
            let differences = || judged.mismatch.decisive().filter(|_| diverged);
            let is_off = differences().any(|it| (it.object, it.field) == (object, Field::Origin));
            let moves = is_off.then(|| view.moves(&judged, &frame.theirs)).flatten();
            let frame = ViewFrame {
                diverged,
                is_foreign: diverged && !own.contains(&index),
                moves: moves.map(|[ours, theirs]| rules.rank(ours, theirs)),
                retail,
                build,
                differences: differences().map(|it| describe(&it.difference)).collect(),
                calls: view.calls(segment, index, &judged, suspected)?,
            };
            view.frames.push(frame);
            if index == key {
                view.moved = free.with_stage(|stage| Moved::all(&segment.case, stage));
                let patches = [allowed].into_iter().chain(suspected.map(|it| &it.patch));
                let touch = |patch| touched(segment, index, &judged.before, patch);
                view.touched = patches.filter_map(touch).flatten().collect();
            }
        }
        (window.start + view.frames.len() > key).then_some(view)
    }

    /// Ours and theirs, not rounded: a whole move may be under a millimetre.
    fn moves(&self, judged: &FrameVerdict, theirs: &States) -> Option<[Point; 2]> {
        let start = judged.states_before.of(self.object)?.position;
        let moved = |all: &States| {
            let end = all.of(self.object)?.position;
            let blocks = Space(start.objcell_id?).offset(end.objcell_id.unwrap_or(Hex(0)));
            let moved = Vec3::from(end.origin?) - Vec3::from(start.origin?) + blocks;
            moved.is_finite().then(|| moved.to_array())
        };
        Some([moved(&judged.states)?, moved(theirs)?])
    }

    /// Retail's calls in a frame against the other side's, as places in `lines`.
    fn calls(
        &mut self,
        segment: &Segment,
        index: usize,
        judged: &FrameVerdict,
        suspected: Option<&Suspected>,
    ) -> Option<Vec<usize>> {
        let mut theirs = reported(segment, index).map(<[Call]>::to_vec);
        if theirs.is_some() {
            self.other_calls = Some("the calls that the trace reports".to_owned());
        } else if let Some(suspected) = suspected {
            // A mutated frame that is cut short leaves its replay unusable.
            let mut other = Replay::new(&segment.case, &suspected.patch).ok()?;
            other.restore(&judged.before);
            other.watch(Some(probe(segment, index, Some(suspected))));
            let played = other.play(segment.input(index));
            theirs = played.ok().map(|()| other.calls());
            self.other_calls.get_or_insert(suspected.name.clone());
        }
        let matters = |call: &Call| is_blamed(call.function, suspected) || is_eventful(call);
        let lines = match theirs {
            Some(theirs) => {
                let [retail, other] = segment.rules.rank(&judged.calls, &theirs);
                overview(retail, Some(other), &matters)
            }
            None => overview(&judged.calls, None, &matters),
        };
        Some(lines.into_iter().map(|line| self.place(line)).collect())
    }

    fn place(&mut self, line: String) -> usize {
        *self.places.entry(line).or_insert_with_key(|line| {
            self.lines.push(line.clone());
            self.lines.len() - 1
        })
    }

    /// What `state` lacks of its cell and rotation is taken from `ours`.
    fn mover(&self, state: &State, ours: &State) -> Option<MoverView> {
        let cell = state.position.objcell_id.or(ours.position.objcell_id)?;
        let origin = self.space.offset(cell) + Vec3::from(state.position.origin?);
        let turn = rotation(state.position.quat.or(ours.position.quat)?).normalize();
        let centre = |sphere: &Sphere| origin + turn * Vec3::from(sphere.center);
        let plane = state
            .contact_plane
            .filter(|_| state.has(Transient::CONTACT));
        let contact = plane.map(|[x, y, z, d]| {
            let (normal, from) = (Vec3::new(x, y, z), centre(&self.spheres[0]));
            let corner = (self.space).offset(state.contact_plane_cell_id.unwrap_or(cell));
            [normal, from - normal * (normal.dot(from - corner) + d)].map(point)
        });
        let sliding_normal = state
            .sliding_normal
            .filter(|_| state.has(Transient::SLIDING));
        origin.is_finite().then(|| MoverView {
            origin: point(origin),
            centres: self.spheres.iter().map(centre).map(point).collect(),
            contact,
            sliding_normal: sliding_normal.map(|normal| point(normal.into())),
            flags: state.transient_state.map(values::flags).unwrap_or_default(),
        })
    }
}

/// The mover, unless only other objects are wrong in the frame.
fn wrong_object(segment: &Segment, frame: usize, options: &Options) -> Option<Option<Hex>> {
    if segment.case.scenario.updated.is_empty() {
        return Some(None);
    }
    let mut replay = segment.replay(&options.patch(), segment.rules)?;
    let follow = |index: usize| replay.follow(segment.input(index), &segment.frames[index].theirs);
    let judged = (0..=frame).map(follow).last()?.ok()?;
    Some(judged.mismatch.decisive().next().and_then(|it| it.object))
}

fn touched(
    segment: &Segment,
    index: usize,
    before: &Snapshot,
    patch: &Patch,
) -> Option<Vec<ObjectKey>> {
    let mut replay = Replay::new(&segment.case, patch).ok()?;
    replay.restore(before);
    replay.note_touches(&segment.case);
    replay.play(segment.input(index)).ok()?;
    let touched = replay.touched(&segment.case);
    Some(touched.iter().map(|it| it.object).collect())
}

fn reported(segment: &Segment, index: usize) -> Option<&[Call]> {
    let (listed, calls) = segment.observed(index).calls?;
    listed.functions().next().map(|_| calls)
}

fn is_blamed(function: &Function, suspected: Option<&Suspected>) -> bool {
    suspected.is_some_and(|it| it.address == function.address)
}

/// It records what the trace reports, or else all but the bookkeeping.
fn probe(segment: &Segment, index: usize, suspected: Option<&Suspected>) -> Probe {
    let is_shown = |it: &&Function| !it.roles.bookkeeping || is_blamed(it, suspected);
    match reported(segment, index) {
        Some(_) => Probe::new().recording(segment.listed.functions()),
        None => Probe::new().recording(functions().iter().filter(is_shown)),
    }
}

/// The update's own steps, the sweep's, and whatever was in the way.
fn is_eventful(call: &Call) -> bool {
    let is_obstructed = matches!(call.result, Return::Transition(state) if state != "OK");
    is_obstructed || call.depth < 3 || call.function.name.starts_with("CTransition::")
}

fn describe(difference: &Difference) -> [String; 4] {
    let all_digits = values::looks_alike(difference);
    [
        difference.field.to_string(),
        values::reading(&difference.expected, all_digits),
        values::reading(&difference.actual, all_digits),
        values::size(difference),
    ]
}
