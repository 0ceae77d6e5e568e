//! The mover of a captured call.

use asheron_formats::openac::Call;
use asheron_physics::glam::Vec3;
use asheron_physics::{State, geometry};
use asheron_scenario::{Hex, Mover, Position, Setup, Sphere, Weenie};

use crate::player::player;
use crate::space::bounds;

const SETUP: Hex = Hex(0x02FF_FFFF);
/// Spheres this near to retail's may be a rounded account of them, in metres.
const LIKENESS: f32 = 0.011;
// The bits of `moverFlags`, which are those of retail's `OBJECTINFO::state`.
const FREE_ROTATE: u32 = 0x10;
const IMPENETRABLE: u32 = 0x80;
const PLAYER: u32 = 0x100;
const EDGE_SLIDE: u32 = 0x200;
const PK: u32 = 0x800;
const PK_LITE: u32 = 0x1000;
/// Viewer, path clipped, perfect clip and ignore creatures: no walking player has them.
const NOT_A_WALKER: u32 = 0x4 | 0x8 | 0x40 | 0x400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoverShape {
    radius: f32,
    /// The heights of its spheres' centres.
    foot: f32,
    head: Option<f32>,
    step_up: f32,
    step_down: f32,
    flags: u32,
    pub falls: bool,
}

impl MoverShape {
    pub fn retail_player() -> Self {
        let human = geometry::Setup::human();
        MoverShape {
            radius: human.spheres[0].radius,
            foot: human.spheres[0].center.z,
            head: Some(human.spheres[1].center.z),
            step_up: human.step_up_height,
            step_down: human.step_down_height,
            flags: PLAYER | EDGE_SLIDE,
            falls: true,
        }
    }

    /// The mover as the call gives it, or why it cannot be replayed.
    pub fn of(call: &Call) -> Result<Self, &'static str> {
        let input = &call.input;
        let body = call.body_before.filter(|_| call.body_after.is_some());
        let body = body.ok_or("no body was logged")?;
        if input.mover_flags & NOT_A_WALKER != 0 {
            return Err("the mover is a camera or a missile");
        }
        let (radius, height) = (input.sphere_radius, input.sphere_height);
        let sizes = [height, input.step_up_height, input.step_down_height];
        let is_sane = |size: &f32| (0.0..100.0).contains(size);
        if !(sizes.iter().all(is_sane) && (0.01..100.0).contains(&radius)) {
            return Err("the mover's sizes cannot be right");
        }
        Ok(MoverShape {
            radius,
            foot: radius,
            head: (height > 0.0).then_some(height - radius),
            step_up: input.step_up_height,
            step_down: input.step_down_height,
            flags: input.mover_flags
                & (FREE_ROTATE | IMPENETRABLE | PLAYER | EDGE_SLIDE | PK | PK_LITE),
            falls: State::from_bits_retain(body.state).contains(State::GRAVITY),
        })
    }

    /// With retail's own spheres, if these are nearly those. Later builds log a radius and a
    /// height, and collide with the model's spheres all the same.
    pub fn with_retail_spheres(mut self) -> Option<Self> {
        let retail = MoverShape::retail_player();
        let sizes = |it: Self| Some(Vec3::new(it.radius, it.foot, it.head?));
        let gaps = (sizes(self)? - sizes(retail)?).abs();
        (self.radius, self.foot, self.head) = (retail.radius, retail.foot, retail.head);
        gaps.cmplt(Vec3::splat(LIKENESS)).all().then_some(self)
    }

    /// How it differs from retail's player, if it does.
    pub fn warning(&self) -> Option<String> {
        let retail = MoverShape::retail_player();
        let sizes = [
            ("radius", Some(self.radius), retail.radius),
            ("head sphere", self.head, retail.head?),
            ("step up", Some(self.step_up), retail.step_up),
            ("step down", Some(self.step_down), retail.step_down),
        ];
        let difference = |(name, ours, retail): (&str, Option<f32>, f32)| match ours {
            Some(ours) if (ours - retail).abs() < LIKENESS => None,
            Some(ours) => Some(format!("its {name} is at {ours:.2} m, not {retail:.2} m")),
            None => Some(format!("it has no {name}")),
        };
        let mut differences: Vec<_> = sizes.into_iter().filter_map(difference).collect();
        if self.flags & EDGE_SLIDE == 0 {
            differences.push("it does not slide along edges".to_owned());
        }
        (!differences.is_empty()).then(|| {
            let differences = differences.join("; ");
            format!("the captured mover is not retail's player ({differences}), and is replayed as captured")
        })
    }

    /// The corners of a box around its spheres and a margin, with its feet anywhere on a path.
    pub fn bounds(&self, path: &[Vec3], margin: f32) -> (Vec3, Vec3) {
        let reach = Vec3::splat(self.radius + margin);
        let top = self.head.unwrap_or(self.foot).max(self.foot);
        let [low, high] = bounds(path.iter().copied());
        (
            low + Vec3::Z * self.foot - reach,
            high + Vec3::Z * top + reach,
        )
    }

    pub(super) fn setup(&self) -> Setup {
        let sphere = |height| Sphere {
            center: [0.0, 0.0, height],
            radius: self.radius,
        };
        let heights = [self.foot].into_iter().chain(self.head);
        Setup {
            id: SETUP,
            parts: Vec::new(),
            spheres: heights.map(sphere).collect(),
            cylspheres: Vec::new(),
            sorting_sphere: sphere(self.foot),
            height: self.head.unwrap_or(self.foot) + self.radius,
            radius: self.radius,
            step_up_height: self.step_up,
            step_down_height: self.step_down,
            allow_free_heading: self.flags & FREE_ROTATE != 0,
        }
    }

    pub(super) fn mover(&self, position: Position) -> Mover {
        let has = |flag| self.flags & flag != 0;
        let mut state = State::REPORT_COLLISIONS;
        state.set(State::GRAVITY, self.falls);
        state.set(State::EDGE_SLIDE, has(EDGE_SLIDE));
        let mut mover = player(SETUP, position);
        mover.state = Hex(state.bits());
        mover.acceleration = Some([0.0; 3]);
        mover.weenie = Some(Weenie {
            is_player: has(PLAYER),
            is_creature: true,
            is_pk: has(PK),
            is_pk_lite: has(PK_LITE),
            is_impenetrable: has(IMPENETRABLE),
            ..Weenie::default()
        });
        mover
    }
}
