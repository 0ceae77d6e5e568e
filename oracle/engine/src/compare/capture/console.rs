//! What a console log adds to a capture: the ids that collide, and the objects never tested.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use asheron_formats::openac::{Call, Console};
use asheron_formats::{LANDBLOCK_METRES, Result, Source, World};
use asheron_physics::State;
use asheron_physics::glam::{IVec3, Vec3};
use asheron_scenario::{GfxObj, Hex, Node, Object, Sphere};
use itertools::Itertools;

use crate::captured::{Converted, Staged};
use crate::ids::setups_by_id;
use crate::space::{across, rotation};

const LISTED: usize = 12;
const LANDBLOCK_CENTIMETRES: i32 = LANDBLOCK_METRES as i32 * 100;
/// A log's positions are rounded, and so are a port's sums.
const SLACK_CENTIMETRES: i32 = 2;

/// Takes the console logs out of a run's inputs, and notes the ids that collide.
pub fn read_consoles(sources: &mut Vec<Result<Source>>) -> Console {
    let mut console = Console::take_from(sources);
    let collision = |(key, holders): (Hex, &[(Hex, u32)])| {
        let mut ids = holders.iter().rev().take(LISTED).map(|(id, _)| id);
        format!("under {key}, {}", ids.join(" evicts "))
    };
    let collisions: Vec<_> = console.collisions().map(collision).collect();
    if !collisions.is_empty() {
        let note = "in the console log, several objects are registered under one key";
        let note = format!("{note}: {}; `oracle ids` lists them all", list(&collisions));
        console.notes.push(note);
    }
    console
}

fn list(items: &[String]) -> String {
    let listed = items[..items.len().min(LISTED)].join("; ");
    match items.len().saturating_sub(LISTED) {
        0 => listed,
        more => format!("{listed}; and {more} more"),
    }
}

/// A solid part of an object that no `[bsp-test]` line mentions.
struct UntestedPart {
    object: Object,
    gfxobj: Hex,
    center: Vec3,
    radius: f32,
}

/// Finds the objects that the mover came up to, and that the build never tested it against.
#[derive(Default)]
pub(super) struct Untested {
    world: Option<Arc<World>>,
    parts: Vec<UntestedPart>,
    reached: BTreeSet<String>,
}

impl Untested {
    pub fn visit(&mut self, console: &Console, staged: &Staged, call: &Call, record: &Converted) {
        if console.tested.is_empty() {
            return;
        }
        let world = &staged.case.world;
        if !(self.world.as_ref()).is_some_and(|known| Arc::ptr_eq(known, world)) {
            self.parts = untested_in(world, console);
            self.world = Some(world.clone());
        }
        let path =
            [call.input.current_pos, call.result.position].map(|point| point - record.corner);
        let (low, high) = staged.shape.bounds(&path, 0.0);
        let is_reached = |part: &mut UntestedPart| {
            let cell = part.object.position.objcell_id;
            let center = part.center + across(Hex(call.input.cell_id), cell);
            center.clamp(low, high).distance(center) < part.radius
        };
        for UntestedPart { object, gfxobj, .. } in self.parts.extract_if(.., is_reached) {
            let name = match object.id {
                Hex(0) => "a static object".to_owned(),
                id => id.to_string(),
            };
            let [x, y, z] = object.position.origin;
            self.reached
                .insert(format!("{name} (gfx {gfxobj} at {x:.2} {y:.2} {z:.2})"));
        }
    }

    pub fn note(self) -> Option<String> {
        let reached: Vec<_> = self.reached.into_iter().collect();
        let note = "by its [bsp-test] lines, the build never tested these objects, which the mover reached";
        (!reached.is_empty()).then(|| format!("{note}: {}", list(&reached)))
    }
}

fn untested_in(world: &World, console: &Console) -> Vec<UntestedPart> {
    let setups = setups_by_id(&world.file);
    let bounds: HashMap<Hex, Sphere> = world.file.gfxobjs.iter().filter_map(bounds).collect();
    let mut untested = Vec::new();
    for &object in &world.file.objects {
        let state = State::from_bits_retain(object.state.0);
        if !state.contains(State::HAS_PHYSICS_BSP) || state.contains(State::ETHEREAL) {
            continue;
        }
        let origin = Vec3::from(object.position.origin);
        let turn = rotation(object.position.quat);
        let mut parts = Vec::new();
        let mut was_tested = false;
        for part in &setups[&object.setup].parts {
            let Some(sphere) = bounds.get(&part.gfxobj) else {
                continue;
            };
            let at = origin + turn * (Vec3::from(part.frame.origin) * object.scale);
            let scale = part.scale[2] * object.scale;
            let is_logged = |at| is_in_log(console, object.id, part.gfxobj, at);
            was_tested |= is_logged(at) || is_logged(origin);
            parts.push(UntestedPart {
                object,
                gfxobj: part.gfxobj,
                center: at + turn * rotation(part.frame.quat) * (Vec3::from(sphere.center) * scale),
                radius: sphere.radius * scale,
            });
        }
        untested.extend(parts.into_iter().filter(|_| !was_tested));
    }
    untested
}

/// A static object has no id in the game's files, so it is known by its gfxobj and its place.
fn is_in_log(console: &Console, id: Hex, gfxobj: Hex, at: Vec3) -> bool {
    let at = (at * 100.0).round().as_ivec3();
    console.tests_of(gfxobj).any(|tested| {
        let apart = IVec3::from(tested.centimetres)
            .wrapping_sub(at)
            .wrapping_add(IVec3::splat(SLACK_CENTIMETRES));
        // The log is measured from a landblock that it does not name.
        let apart = apart.rem_euclid(IVec3::splat(LANDBLOCK_CENTIMETRES).with_z(i32::MAX));
        tested.key == id || apart.max_element() <= 2 * SLACK_CENTIMETRES
    })
}

fn bounds(gfxobj: &GfxObj) -> Option<(Hex, Sphere)> {
    let (Node::Branch { sphere, .. } | Node::Leaf { sphere, .. }) = gfxobj.physics_bsp.as_ref()?;
    Some((gfxobj.id, (*sphere)?))
}
