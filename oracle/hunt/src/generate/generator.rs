//! From bytes to cases: a made-up world, or the user's own with new movement.

use std::sync::Arc;

use asheron_engine::replay::Replay;
use asheron_formats::{Case, Result, World};
use asheron_physics::{PlaceFlags, State};
use asheron_results::Patch;
use asheron_scenario::{
    Hex, MotionTable, Mover, Position, Scenario, SetPosition, Sphere, WorldFile,
};
use glam::{Quat, Vec3};

use super::company;
use super::input::{self, Surroundings};
use super::oddities::with_odd_flag;
use super::plan::{self, Plan};
use super::props::WorldBuilder;
use super::site::{Site, facing};
use super::starts::position_of;

const NAME: &str = "generated";
const HALF_GRAVITY: f64 = 4.9;

/// Makes cases of plans.
#[derive(Default)]
pub struct Generator {
    bases: Vec<Case>,
}

impl Generator {
    /// Varies only the movement of these cases. With none, it makes up the worlds too.
    pub fn varying(bases: Vec<Case>) -> Self {
        Generator { bases }
    }

    pub fn case(&self, plan: &Plan) -> Result<Arc<Case>> {
        self.case_after(plan, None)
    }

    /// The same, in the `last` world if its own is alike, which saves building that.
    pub(crate) fn case_after(&self, plan: &Plan, last: Option<Arc<World>>) -> Result<Arc<Case>> {
        let choice = u16::from_le_bytes(plan.base.map(plan::Parameter::byte));
        let case = match usize::from(choice).checked_rem(self.bases.len()) {
            Some(index) => vary(&self.bases[index], plan)?,
            None => invent(plan, last)?,
        };
        Ok(Arc::new(case))
    }
}

fn invent(plan: &Plan, last: Option<Arc<World>>) -> Result<Case> {
    let site = Site::new(plan.ground);
    let mut builder = WorldBuilder {
        site: &site,
        world: site.build(plan.rarities.rooms),
        objects: Vec::new(),
        platform: 0.0,
        is_for_a_mite: plan.mover.is_a_mite(),
        oddity: plan.oddities[0],
    };
    let count = plan.prop_count.pick(&[2, 2, 2, 1, 1, 3, 3, 4]);
    for (order, &prop) in plan.props[..count].iter().enumerate() {
        builder.add(prop, plan.oddities[order], order);
    }
    let body = plan.mover.setup();
    let foot = body.spheres.first().copied().unwrap_or_default();
    builder.world.setups.push(body);

    let drop = plan.mover.drop;
    let start = if drop.one_in(8) && !site.is_roofed() {
        Vec3::new(
            0.0,
            f32::from(drop.byte() % 32) / 10.0,
            builder.platform + 3.2,
        )
    } else {
        Vec3::Z * (builder.platform + site.clearance() * 0.6 + 0.01)
    };
    let place = |at: Vec3| site.position(at, 0.0);
    let position = place(start).or_else(|| place(start.with_y(0.0)));
    let mut mover = plan
        .mover
        .mover(position.expect("the start is in the world"));
    let state = State::from_bits_retain(mover.state.0);
    mover.state.0 = with_odd_flag(state, plan.rarities.flag).bits();
    plan.character.embody(&mut mover, &mut builder.world);
    let around = Surroundings {
        heading: site.heading(),
        place: &place,
        target: builder.objects.first().map(|object| object.id),
        has_movement_manager: mover.has_movement_manager,
        table: table_of(&mover, &builder.world),
    };
    let mut frames = input::frames(plan, &around);
    if let Some(position) = landing(plan, &builder, foot, mover.scale, frames[0].dt) {
        let flags = Hex((PlaceFlags::PLACEMENT | PlaceFlags::SLIDE).bits());
        frames[0].set_position = Some(SetPosition { position, flags });
    }
    company::add(plan, &mut builder, &mut frames);
    let mut scenario = Scenario::new(NAME, mover, frames);
    scenario.objects = builder.objects;
    let last = last.filter(|it| it.file == builder.world);
    let world = last.map_or_else(|| World::new(builder.world), Ok)?;
    Ok(Case::new(scenario, world))
}

fn table_of<'a>(mover: &Mover, world: &'a WorldFile) -> Option<&'a MotionTable> {
    (world.motion_tables.iter()).find(|it| Some(it.id) == mover.motion_table)
}

/// A place with no margin: over the border of two cells, or in the face of a prop. The `foot` is
/// sunk to its centre there, just touches, or will at the end of a tick.
fn landing(
    plan: &Plan,
    builder: &WorldBuilder<'_>,
    foot: Sphere,
    scale: f32,
    dt: f64,
) -> Option<Position> {
    let [whether, plane, height] = plan.rarities.landing;
    if !whether.one_in(24) {
        return None;
    }
    let site = builder.site;
    let ground = |ahead: f32| site.position(Vec3::Y * ahead, 0.0);
    let mut position = match plane.index(4) {
        0 => ground(0.0)?,
        1 => ground(site.border())?,
        _ => Position {
            quat: facing(site.heading()),
            ..builder.objects.first()?.position
        },
    };
    let (centre, touching) = (foot.center[2], foot.radius - foot.center[2]);
    let fall = (HALF_GRAVITY * dt * dt) as f32;
    let [sunk, touching] = [-centre, touching].map(|it| it * scale);
    position.origin[2] += height.pick(&[touching, touching, touching + fall, sunk, 1.0]);
    Some(position)
}

/// Keeps the first frames of `base`, and goes on from where they lead.
fn vary(base: &Case, plan: &Plan) -> Result<Case> {
    let given = &base.scenario;
    let mut frames = given.frames[..plan.kept.index(given.frames.len() + 1)].to_vec();
    let mut replay = Replay::borrowing(base, &Patch::RETAIL)?;
    for (index, frame) in frames.iter().enumerate() {
        let played = replay.play(frame);
        played.map_err(|refusal| base.refusal(index, refusal))?;
    }

    let here = position_of(&replay.state()).unwrap_or(given.mover.position);
    let [w, x, y, z] = here.quat;
    let rotation = Quat::from_xyzw(x, y, z, w).normalize();
    let ahead = rotation * Vec3::Y;
    let place = |at: Vec3| {
        let origin = (Vec3::from(here.origin) + rotation * at).into();
        Some(Position { origin, ..here })
    };
    let around = Surroundings {
        heading: (libm::atan2f(ahead.x, ahead.y).to_degrees() * 1e3).round() / 1e3,
        place: &place,
        target: given.objects.first().map(|object| object.id),
        has_movement_manager: given.mover.has_movement_manager,
        table: table_of(&given.mover, &base.world.file),
    };
    frames.extend(input::frames(plan, &around));
    let mut scenario = Scenario::new(NAME, given.mover, frames);
    scenario.objects = given.objects.clone();
    scenario.updated = given.updated.clone();
    Ok(Case::new(scenario, base.world.clone()))
}
