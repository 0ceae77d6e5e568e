//! The small worlds that the experiments run in, and asking a build for its positions.

use asheron_builds::{Build, Failure};
use asheron_engine::player;
use asheron_formats::{CELL_METRES, Case, World};
use asheron_physics::State;
use asheron_physics::glam::{DVec3, Vec3};
use asheron_scenario::{
    CylSphere, Frame, GfxObj, Hex, Landblock, Node, Object, Part, Polygon, Pose, Position,
    Scenario, Setup, Sphere, WorldFile,
};

/// Above 1/30 s, so that a build with retail's main loop puts off no frame.
pub(super) const DT: f64 = 0.04;
/// The height of level ground, and of a slope where the mover starts.
pub(super) const GROUND: f32 = 10.0;
/// Where the mover starts: in the middle of a land cell, and off its diagonals.
pub(super) const START: [f32; 2] = [82.0, 79.0];
pub(super) const RADIUS: f32 = 0.48;
/// How far ahead of the start a block's edge is.
pub(super) const RUN_UP: f32 = 2.0;
const LANDBLOCK: u32 = 0xA9B4_0000;
const CELL: Hex = Hex(LANDBLOCK | 0x1C);
const UPRIGHT: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
const HUMAN: Hex = Hex(0x0200_F001);
const BLOCK: Hex = Hex(0x0200_F002);
const BLOCK_MESH: Hex = Hex(0x0100_F002);
const BLOCK_LENGTH: f32 = 8.0;

/// The ground, and how the mover starts on or over it. The mover faces north, along Y.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// In degrees, rising northwards.
    pub slope: f64,
    /// The height of a block that begins [`RUN_UP`] ahead; if negative, of one that ends there.
    pub step: f32,
    /// Whether the block is a wide cylinder, and not a box.
    pub is_round: bool,
    /// The mover's own, if it is not a human's.
    pub step_up_height: Option<f32>,
    /// Whether the mover lacks EDGE_SLIDE.
    pub is_reckless: bool,
    /// Above what is under it.
    pub height: f32,
    pub velocity: [f32; 3],
}

pub(super) fn waiting(count: usize) -> Vec<Frame> {
    vec![Frame::lasting(DT); count]
}

pub(super) fn walking(count: usize, speed: f32) -> Vec<Frame> {
    vec![Frame::walking(DT, [0.0, speed, 0.0]); count]
}

pub(super) struct Course<'a> {
    build: &'a mut dyn Build,
    name: &'static str,
    pub saw_nan: bool,
}

impl<'a> Course<'a> {
    pub fn new(build: &'a mut dyn Build, name: &'static str) -> Self {
        Course {
            build,
            name,
            saw_nan: false,
        }
    }

    /// The mover's origin at the start and after each frame, from the ground under the start.
    pub fn run(&mut self, layout: Layout, frames: Vec<Frame>) -> Result<Vec<DVec3>, Failure> {
        let scenario = layout.scenario(self.name, frames);
        let case = Case::new(scenario, World::new(layout.world())?);
        let frames = &case.scenario.frames;
        let mut origins = vec![case.scenario.mover.position.origin];
        self.build.load(&case)?;
        for (index, frame) in frames.iter().enumerate() {
            let record = self.build.step(frame, &frames[index + 1..])?;
            origins.push(record.state.position.origin.ok_or_else(|| {
                Failure::Broken("the build reports no \"m_position\" with an \"origin\"".to_owned())
            })?);
        }
        self.build.finish()?;
        self.saw_nan |= origins.as_flattened().iter().any(|part| !part.is_finite());
        let zero = Vec3::new(START[0], START[1], GROUND).as_dvec3();
        let from_zero = |origin: [f32; 3]| Vec3::from(origin).as_dvec3() - zero;
        Ok(origins.into_iter().map(from_zero).collect())
    }

    /// The largest value, to within `precision`, between one that `holds` and one that does not.
    pub fn bisect(
        &mut self,
        [mut low, mut high]: [f64; 2],
        precision: f64,
        mut holds: impl FnMut(&mut Self, f64) -> Result<bool, Failure>,
    ) -> Result<f64, Failure> {
        while high - low > precision {
            let middle = low.midpoint(high);
            *if holds(self, middle)? {
                &mut low
            } else {
                &mut high
            } = middle;
        }
        Ok(low)
    }
}

impl Layout {
    fn scenario(self, name: &str, frames: Vec<Frame>) -> Scenario {
        let at = |y: f32, z: f32| Position {
            objcell_id: CELL,
            origin: [START[0], START[1] + y, GROUND + z],
            quat: UPRIGHT,
        };
        let behind = if self.step < 0.0 { BLOCK_LENGTH } else { 0.0 };
        let mut block_state = State::STATIC;
        block_state.set(State::HAS_PHYSICS_BSP, !self.is_round);
        let mut mover_state = State::GRAVITY | State::REPORT_COLLISIONS;
        mover_state.set(State::EDGE_SLIDE, !self.is_reckless);
        let block = Object {
            id: Hex(0x4000_0001),
            setup: BLOCK,
            position: at(RUN_UP - behind, 0.0),
            state: Hex(block_state.bits()),
            scale: 1.0,
            weenie: None,
        };
        let start = at(0.0, self.height + 0.01 - self.step.min(0.0));
        let mut mover = player(HUMAN, start);
        (mover.state, mover.velocity) = (Hex(mover_state.bits()), self.velocity);
        let mut scenario = Scenario::new(format!("audit-{name}"), mover, frames);
        scenario.objects.extend((self.step != 0.0).then_some(block));
        scenario
    }

    fn world(self) -> WorldFile {
        let rise = self.slope.to_radians().tan() as f32;
        let height = |index: u8| GROUND + rise * (f32::from(index % 9) * CELL_METRES - START[1]);
        let mut mover = human();
        mover.step_up_height = self.step_up_height.unwrap_or(mover.step_up_height);
        let mut world = WorldFile::default();
        world.setups.push(mover);
        world.landblocks.push(Landblock {
            id: Hex(LANDBLOCK),
            heights: (0..81).map(height).collect(),
            // Grassland.
            terrain: vec![1 << 2; 81],
            buildings: Vec::new(),
        });
        if self.step != 0.0 {
            let (mut setup, mesh) = block(self.step.abs());
            if self.is_round {
                setup.parts.clear();
                setup.cylspheres.push(CylSphere {
                    low_pt: [0.0, BLOCK_LENGTH / 2.0, 0.0],
                    height: setup.height,
                    radius: BLOCK_LENGTH / 2.0,
                });
            }
            world.setups.push(setup);
            world.gfxobjs.push(mesh);
        }
        world
    }
}

fn on_the_axis(z: f32, radius: f32) -> Sphere {
    Sphere {
        center: [0.0, 0.0, z],
        radius,
    }
}

fn human() -> Setup {
    Setup {
        id: HUMAN,
        parts: Vec::new(),
        spheres: vec![on_the_axis(0.475, RADIUS), on_the_axis(1.35, RADIUS)],
        cylspheres: Vec::new(),
        sorting_sphere: on_the_axis(0.915, 1.145),
        height: 1.835,
        radius: 0.6788,
        step_up_height: 0.6,
        step_down_height: 1.5,
        allow_free_heading: false,
    }
}

/// A box that lies north of its origin.
fn block(height: f32) -> (Setup, GfxObj) {
    let min = Vec3::new(-BLOCK_LENGTH / 2.0, 0.0, 0.0);
    let max = Vec3::new(BLOCK_LENGTH / 2.0, BLOCK_LENGTH, height);
    let corner = |bits: u32| [0, 1, 2].map(|axis| [min, max][bits as usize >> axis & 1][axis]);
    let faces = [
        (Vec3::NEG_Z, [0, 2, 3, 1]),
        (Vec3::X, [1, 3, 7, 5]),
        (Vec3::NEG_X, [0, 4, 6, 2]),
        (Vec3::Y, [2, 6, 7, 3]),
        (Vec3::NEG_Y, [0, 1, 5, 4]),
        (Vec3::Z, [4, 5, 7, 6]),
    ];
    let bounds = Sphere {
        center: min.midpoint(max).into(),
        radius: min.distance(max) / 2.0,
    };
    let leaf = |polygons: Vec<i32>| Node::Leaf {
        solid: !polygons.is_empty(),
        sphere: Some(bounds),
        polygons,
    };
    let enclose = |inside, &(normal, corners): &(Vec3, [u32; 4])| Node::Branch {
        plane: normal.extend(-normal.dot(corner(corners[0]).into())).into(),
        sphere: Some(bounds),
        pos: Some(Box::new(leaf(Vec::new()))),
        neg: Some(Box::new(inside)),
    };
    let polygon = |(id, (_, corners)): (i32, (Vec3, [u32; 4]))| Polygon {
        id,
        vertices: corners.to_vec(),
        sides_type: 0,
    };
    let mesh = GfxObj {
        id: BLOCK_MESH,
        vertices: (0..8).map(corner).collect(),
        physics_polygons: (0..).zip(faces).map(polygon).collect(),
        physics_bsp: Some(faces.iter().fold(leaf((0..6).collect()), enclose)),
    };
    let part = Part {
        gfxobj: BLOCK_MESH,
        frame: Pose {
            origin: [0.0; 3],
            quat: UPRIGHT,
        },
        scale: [1.0; 3],
    };
    let setup = Setup {
        id: BLOCK,
        parts: vec![part],
        spheres: Vec::new(),
        sorting_sphere: bounds,
        height,
        radius: 2.0 * bounds.radius,
        step_up_height: 0.0,
        step_down_height: 0.0,
        ..human()
    };
    (setup, mesh)
}
