//! The ground of a case: terrain, landblock borders, corridors and houses.
//!
//! Everything is laid out around the mover, which starts at X = Y = 0 and faces +Y. A [`Site`] turns
//! that into cells and origins.

use asheron_formats::{CELL_METRES, LANDBLOCK_METRES};
use asheron_scenario::{Building, BuildingPortal, Hex, Landblock, Pose, Position, WorldFile};
use glam::{IVec2, Quat, Vec2, Vec3};

use super::plan::{Ground, Parameter};
use super::prism::{Doorway, Prism};

const HOME_BLOCK: IVec2 = IVec2::new(0xA9, 0xB4);
const LEVEL: f32 = 120.0;
/// How far ahead of the mover the next land cell begins, and with it any hill.
const HINGE: f32 = 2.0;
const ROOMS: u32 = 3;
const ROOM_LENGTH: f32 = 2.5;
const OUTDOORS: Hex = Hex(0xFFFF_FFFF);
const HOUSE_WALL: Hex = Hex(0x0100_E000);
/// A terrain word of type 16.
const WATER: u16 = 16 << 2;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Level,
    Hill,
    Tilt,
    Rough,
    Shore,
    Corridor,
    House,
}

pub(super) struct Site {
    plan: Ground,
    kind: Kind,
    /// The terrain vertex at the hinge, from the home block's corner.
    pivot: Vec2,
    /// How far to the right of the pivot the mover is.
    lane: f32,
    /// Quarter turns clockwise. They are exact, so square-on stays square-on.
    turns: usize,
    blocks: Vec<IVec2>,
}

impl Site {
    pub fn new(plan: Ground) -> Self {
        use Kind::*;
        let kind = plan.kind.pick(&[
            Level, Level, Level, Level, Level, Level, Level, Hill, Hill, Tilt, Rough, Shore,
            Corridor, Corridor, House,
        ]);
        let (middle, corner) = (
            Vec2::splat(LANDBLOCK_METRES / 2.0),
            Vec2::splat(LANDBLOCK_METRES),
        );
        let mut site = Site {
            plan,
            kind,
            pivot: middle,
            lane: plan.lane.pick(&[12.0, 12.0, 12.0, 5.0, 0.3, 0.0]),
            turns: plan.turn.index(4),
            blocks: vec![IVec2::ZERO],
        };
        if plan.place.one_in(5) && !matches!(kind, Corridor | House) {
            site.pivot = corner;
            site.blocks = vec![IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
            // The edge of what is loaded.
            if plan.place.one_in(40) {
                site.blocks = vec![block_of(site.spot(Vec2::ZERO))];
            }
        }
        site
    }

    /// The way that the mover faces, in degrees.
    pub fn heading(&self) -> f32 {
        90.0 * self.turns as f32
    }

    /// The place `at.z` above the ground, turned clockwise by `yaw` degrees, if it is in the world.
    pub fn position(&self, at: Vec3, yaw: f32) -> Option<Position> {
        let spot = self.spot(at.truncate());
        let room = self.room_at(at.truncate());
        let block = room.map_or(block_of(spot), |_| IVec2::ZERO);
        let local = spot - block.as_vec2() * LANDBLOCK_METRES;
        let grid = (local / CELL_METRES).as_ivec2().min(IVec2::splat(7));
        let cell = room.map_or((grid.x * 8 + grid.y + 1) as u32, |room| 0x100 + room);
        let is_there = self.blocks.contains(&block) && (room.is_some() || self.has_terrain());
        is_there.then(|| Position {
            objcell_id: Hex(block_id(block) | cell),
            origin: local.extend(self.height(at.truncate()) + at.z).into(),
            quat: facing(self.heading() + yaw),
        })
    }

    /// How far a sphere of radius 1 has to be lifted to rest on the ground at the start.
    pub fn clearance(&self) -> f32 {
        match self.kind {
            Kind::Tilt => libm::hypotf(self.gradient(), 1.0) - 1.0,
            _ => 0.0,
        }
    }

    pub fn is_roofed(&self) -> bool {
        self.kind == Kind::Corridor
    }

    /// How far ahead of the mover one cell ends and the next begins.
    pub fn border(&self) -> f32 {
        match self.kind {
            Kind::Corridor => ROOM_LENGTH / 2.0,
            _ => self.first_room().unwrap_or(HINGE),
        }
    }

    pub fn build(&self, rooms: Parameter) -> WorldFile {
        let mut world = WorldFile::default();
        if self.has_terrain() {
            let blocks = self.blocks.iter();
            world.landblocks = blocks.map(|&block| self.landblock(block)).collect();
        }
        if self.first_room().is_some() {
            self.add_rooms(&mut world, rooms);
        }
        world
    }

    fn has_terrain(&self) -> bool {
        self.kind != Kind::Corridor
    }

    fn spot(&self, at: Vec2) -> Vec2 {
        self.pivot + turned(at + Vec2::new(self.lane, -HINGE), self.turns)
    }

    fn gradient(&self) -> f32 {
        let degrees = match self.kind {
            Kind::Hill | Kind::Rough => self.plan.slope.between(72.0, -60.0),
            Kind::Tilt => self.plan.slope.between(-52.0, 52.0),
            Kind::Corridor => self.plan.slope.skew(35.0),
            Kind::Level | Kind::Shore | Kind::House => 0.0,
        };
        libm::tanf(degrees.to_radians())
    }

    /// Leaves out the bumps of rough ground, which all lie beyond the hinge.
    pub fn height(&self, at: Vec2) -> f32 {
        let run = match self.kind {
            Kind::Tilt => {
                at.y.clamp(HINGE - 2.0 * CELL_METRES, HINGE + 2.0 * CELL_METRES)
            }
            Kind::Corridor => (at.y - ROOM_LENGTH / 2.0).clamp(0.0, ROOM_LENGTH),
            _ => (at.y - HINGE).clamp(0.0, CELL_METRES),
        };
        LEVEL + self.gradient() * run
    }

    fn landblock(&self, block: IVec2) -> Landblock {
        let vertex = |index: i32| {
            let grid = block * 8 + IVec2::new(index / 9, index % 9);
            let from_pivot = turned(grid.as_vec2() * CELL_METRES - self.pivot, 4 - self.turns);
            let at = from_pivot - Vec2::new(self.lane, -HINGE);
            let seed = (grid.x * 17 + grid.y) << 8 | i32::from(self.plan.detail.byte());
            let mut noise = fastrand::Rng::with_seed(seed as u64);
            let is_ahead = from_pivot.y > 0.0;
            let bump = match self.kind {
                Kind::Rough if is_ahead => f32::from(noise.i8(-10..=10) * 2),
                _ => 0.0,
            };
            // A landblock that is water to its very rim is a wall.
            let is_sea = self.plan.slope.one_in(3) && from_pivot.y == 0.0;
            let is_wet = self.kind == Kind::Shore && (is_ahead || is_sea || noise.bool());
            (self.height(at) + bump, if is_wet { WATER } else { 0 })
        };
        let (heights, terrain) = (0..81).map(vertex).unzip();
        Landblock {
            id: Hex(block_id(block)),
            heights,
            terrain,
            buildings: Vec::new(),
        }
    }

    /// Where the first room begins: around the mover, or ahead of it.
    fn first_room(&self) -> Option<f32> {
        match self.kind {
            Kind::Corridor => Some(-ROOM_LENGTH / 2.0),
            Kind::House => Some(1.0),
            _ => None,
        }
    }

    fn room_size(&self) -> Vec3 {
        let width = self.plan.width.between(4.0, 1.3);
        Vec3::new(width, ROOM_LENGTH, self.plan.height.between(4.0, 2.2))
    }

    fn room_at(&self, at: Vec2) -> Option<u32> {
        let room = (at.y - self.first_room()?) / ROOM_LENGTH;
        let is_inside = at.x.abs() < self.room_size().x / 2.0;
        (is_inside && (0.0..self.loaded_rooms() as f32).contains(&room)).then_some(room as u32)
    }

    fn loaded_rooms(&self) -> u32 {
        ROOMS - u32::from(self.plan.place.one_in(12))
    }

    fn add_rooms(&self, world: &mut WorldFile, rooms: Parameter) {
        // Retail takes a room without portals to hold no point.
        let sealed = rooms.one_in(8).then(|| u32::from(rooms.byte()) % ROOMS);
        let sealed = sealed.filter(|&room| room > 0 || self.kind != Kind::House);
        let is_house = self.kind == Kind::House;
        let id = |room: u32| Hex(block_id(IVec2::ZERO) | (0x100 + room));
        let all: Vec<_> = (0..ROOMS).map(id).collect();
        // The game's floors lie just above its terrain.
        let floor = if is_house { LEVEL + 0.02 } else { LEVEL };
        let frame = Pose {
            origin: self.spot(Vec2::ZERO).extend(floor).into(),
            quat: facing(self.heading()),
        };
        let (first, size) = (self.first_room().unwrap_or_default(), self.room_size());
        for room in 0..self.loaded_rooms() {
            let near = first + room as f32 * ROOM_LENGTH;
            let [low, high] = [near, near + ROOM_LENGTH].map(|y| self.height(Vec2::Y * y) - LEVEL);
            let is_open = |near: u32| sealed.is_none_or(|it| it != near && it != near + 1);
            let has_back = |room: u32| room.checked_sub(1).map_or(is_house, is_open);
            let ahead = (room + 1 < ROOMS && is_open(room)).then(|| (Prism::FAR, id(room + 1), 0));
            let back = match room {
                0 => is_house.then_some((Prism::NEAR, OUTDOORS, 0)),
                _ => has_back(room)
                    .then(|| (Prism::NEAR, id(room - 1), i32::from(has_back(room - 1)))),
            };
            let doorway = |(face, to, other_portal)| Doorway {
                face,
                to,
                other_portal,
                faces_in: self.plan.detail.one_in(3),
            };
            let doorways: Vec<_> = back.into_iter().chain(ahead).map(doorway).collect();
            let mut cell =
                Prism::slab([near, low], size, high - low).room(id(room), frame, &doorways);
            cell.seen_outside = is_house;
            cell.stab_list = all.iter().copied().filter(|&it| it != cell.id).collect();
            world.cells.push(cell);
        }
        if is_house {
            let lintel = Vec3::new(size.x + 2.0, ROOM_LENGTH * ROOMS as f32, 0.5);
            let lintel = Prism::slab([first, size.z], lintel, 0.0);
            world.gfxobjs.push(lintel.solid(HOUSE_WALL));
            world.landblocks[0].buildings.push(Building {
                gfxobj: HOUSE_WALL,
                frame,
                portals: vec![BuildingPortal {
                    portal_side: 0,
                    other_cell_id: id(0),
                    other_portal_id: 0,
                    stab_list: all,
                }],
            });
        }
    }
}

fn block_of(spot: Vec2) -> IVec2 {
    (spot / LANDBLOCK_METRES).floor().as_ivec2()
}

fn block_id(block: IVec2) -> u32 {
    let block = (HOME_BLOCK + block).as_uvec2();
    block.x << 24 | block.y << 16
}

fn turned(vector: Vec2, quarters: usize) -> Vec2 {
    (0..quarters).fold(vector, |vector, _| -vector.perp())
}

/// The rotation of a heading in degrees, as `[w, x, y, z]`.
pub(super) fn facing(heading: f32) -> [f32; 4] {
    written(Quat::from_rotation_z(-heading.to_radians()))
}

pub(super) fn written(rotation: Quat) -> [f32; 4] {
    let [x, y, z, w] = rotation.to_array();
    [w, x, y, z]
}
