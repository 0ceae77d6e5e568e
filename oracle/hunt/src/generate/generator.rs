//! From bytes to cases: a made-up world, or the user's own with new movement.

use std::sync::Arc;

use asheron_formats::{Case, Result, World};
use asheron_scenario::{Position, Scenario};
use glam::{Quat, Vec3};

use super::input::{self, Surroundings};
use super::plan::{self, Plan};
use super::props::WorldBuilder;
use super::site::Site;
use super::starts::position_of;

const NAME: &str = "generated";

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
        let choice = u16::from_le_bytes(plan.base.map(plan::Parameter::byte));
        let case = match usize::from(choice).checked_rem(self.bases.len()) {
            Some(index) => vary(&self.bases[index], plan)?,
            None => invent(plan)?,
        };
        Ok(Arc::new(case))
    }
}

fn invent(plan: &Plan) -> Result<Case> {
    let site = Site::new(plan.ground);
    let mut builder = WorldBuilder {
        site: &site,
        world: site.build(),
        objects: Vec::new(),
        platform: 0.0,
        is_for_a_mite: plan.mover.is_a_mite(),
    };
    let count = plan.prop_count.pick(&[2, 2, 2, 1, 1, 3, 3, 4]);
    for (order, &prop) in plan.props[..count].iter().enumerate() {
        builder.add(prop, order);
    }
    builder.world.setups.push(plan.mover.setup());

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
    let mover = plan
        .mover
        .mover(position.expect("the start is in the world"));
    let around = Surroundings {
        heading: site.heading(),
        place: &place,
        target: builder.objects.first().map(|object| object.id),
        has_movement_manager: mover.has_movement_manager,
    };
    let mut scenario = Scenario::new(NAME, mover, input::frames(plan, &around));
    scenario.objects = builder.objects;
    Ok(Case::new(scenario, World::new(builder.world)?))
}

/// Keeps the first frames of `base`, and goes on from where they lead.
fn vary(base: &Case, plan: &Plan) -> Result<Case> {
    let given = &base.scenario;
    let mut frames = given.frames[..plan.kept.index(given.frames.len() + 1)].to_vec();
    let mut stage = base.stage()?;
    for (index, frame) in frames.iter().enumerate() {
        let played = stage.play(frame);
        played.map_err(|refusal| base.refusal(index, refusal))?;
    }

    let here = position_of(&stage).unwrap_or(given.mover.position);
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
    };
    frames.extend(input::frames(plan, &around));
    let mut scenario = Scenario::new(NAME, given.mover, frames);
    scenario.objects = given.objects.clone();
    Ok(Case::new(scenario, base.world.clone()))
}
