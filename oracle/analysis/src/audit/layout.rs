//! The small worlds that the experiments run in.

use asheron_engine::player;
use asheron_formats::{CELL_METRES, Case, HUMAN_TABLE, Result, World, bundled_table};
use asheron_physics::State;
use asheron_physics::glam::{DVec3, Vec3};
use asheron_scenario::{
    CylSphere, Frame, GfxObj, Hex, Landblock, Node, Object, Part, Polygon, Pose, Position,
    Scenario, Setup, Sphere, Weenie, WorldFile,
};

/// The height of level ground, and of a slope where the mover starts.
const GROUND: f32 = 10.0;
/// Where the mover starts: in the middle of a land cell, and off its diagonals.
const START: [f32; 2] = [82.0, 79.0];
pub(super) const RADIUS: f64 = 0.48;
/// How far ahead of the start a block's edge is.
pub(super) const RUN_UP: f64 = 2.0;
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
    /// Whether it lacks GRAVITY.
    pub is_weightless: bool,
    /// Above what is under it.
    pub height: f32,
    pub velocity: [f32; 3],
    /// With one, the mover has a motion table too.
    pub character: Option<Weenie>,
}

/// An origin, measured from the ground under the start.
pub(super) fn from_start(origin: [f32; 3]) -> DVec3 {
    Vec3::from(origin).as_dvec3() - Vec3::new(START[0], START[1], GROUND).as_dvec3()
}

impl Layout {
    pub fn case(self, name: &str, frames: Vec<Frame>) -> Result<Case> {
        let world = World::new(self.world())?;
        Ok(Case::new(self.scenario(name, frames), world))
    }

    fn scenario(self, name: &str, frames: Vec<Frame>) -> Scenario {
        let at = |y: f32, z: f32| Position {
            objcell_id: CELL,
            origin: [START[0], START[1] + y, GROUND + z],
            quat: UPRIGHT,
        };
        let behind = if self.step < 0.0 { BLOCK_LENGTH } else { 0.0 };
        let mut block_state = State::STATIC;
        block_state.set(State::HAS_PHYSICS_BSP, !self.is_round);
        let mut mover_state = State::REPORT_COLLISIONS;
        mover_state.set(State::GRAVITY, !self.is_weightless);
        mover_state.set(State::EDGE_SLIDE, !self.is_reckless);
        let place = at(RUN_UP as f32 - behind, 0.0);
        let block = Object::new(Hex(0x4000_0001), BLOCK, place, Hex(block_state.bits()));
        let start = at(0.0, self.height + 0.01 - self.step.min(0.0));
        let mut mover = player(HUMAN, start);
        (mover.state, mover.velocity) = (Hex(mover_state.bits()), self.velocity);
        mover.weenie = self.character.or(mover.weenie);
        mover.motion_table = self.character.and(Some(HUMAN_TABLE));
        let mut scenario = Scenario::new(format!("audit-{name}"), mover, frames);
        scenario.objects.extend((self.step != 0.0).then_some(block));
        scenario
    }

    fn world(self) -> WorldFile {
        let rise = libm::tan(self.slope.to_radians()) as f32;
        let height = |index: u8| GROUND + rise * (f32::from(index % 9) * CELL_METRES - START[1]);
        let mut mover = human();
        mover.step_up_height = self.step_up_height.unwrap_or(mover.step_up_height);
        let mut world = WorldFile::default();
        world.setups.push(mover);
        (world.motion_tables).extend(self.character.and(bundled_table(HUMAN_TABLE)).cloned());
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
        spheres: [0.475, 1.35].map(|z| on_the_axis(z, RADIUS as f32)).into(),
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
