//! What stands in the mover's way.

use asheron_engine::PLAYER_ID;
use asheron_physics::State;
use asheron_scenario::{CylSphere, Hex, Object, Part, Pose, Setup, Sphere, Weenie, WorldFile};
use glam::{Quat, Vec2, Vec3};

use super::mover::{HUMAN_RADIUS, MITE, creature_setup, empty_setup, setup_of_spheres};
use super::oddities::{shift, with_odd_flag};
use super::plan::{Oddity, Prop};
use super::prism::Prism;
use super::site::{Site, written};

/// The top bytes of real ids: scenery as two ports number it, players, the game's fixed objects and
/// what it spawns.
const ID_CLASSES: [u32; 6] = [0x40, 0xC0, 0x40, 0x50, 0x70, 0x80];
/// Few, since it is ids with the same low bits that collide.
const ID_SERIALS: [u32; 4] = [0xF6_8221, 0xF6_8221, 0x00_0001, 0x9B_4003];

/// A world as it is furnished.
pub(super) struct WorldBuilder<'a> {
    pub site: &'a Site,
    pub world: WorldFile,
    pub objects: Vec<Object>,
    /// The height of what the mover starts on.
    pub platform: f32,
    pub is_for_a_mite: bool,
    /// That of the prop which is being added.
    pub oddity: Oddity,
}

/// A solid, and where it is in its object.
type Piece = (Prism, Vec3, Quat);

fn upright(prism: Prism) -> Piece {
    (prism, Vec3::ZERO, Quat::IDENTITY)
}

impl WorldBuilder<'_> {
    /// The first prop is close ahead, and later ones further off and more to the side.
    pub fn add(&mut self, prop: Prop, oddity: Oddity, order: usize) {
        self.oddity = oddity;
        let spread = order as f32;
        let at = Vec3::new(
            prop.aside.skew(0.7 + spread),
            prop.ahead.between(0.9, 2.2 + 1.5 * spread),
            0.0,
        );
        let kinds = [
            Self::block,
            Self::block,
            Self::stairs,
            Self::ramp,
            Self::ledge,
            Self::crease,
            Self::ceiling,
            Self::crowd,
            Self::crowd,
            Self::posts,
            Self::boulders,
        ];
        prop.kind.pick(&kinds)(self, prop, at);
    }

    /// A kerb, a box, a wall or a crate.
    fn block(&mut self, prop: Prop, at: Vec3) {
        let height = prop.height.between(0.3, 1.6).powi(2);
        if prop.variant.one_in(8) {
            return self.jamb(prop, at, height);
        }
        if prop.variant.index(8) == 6 {
            return self.tumbled_crate(prop, at);
        }
        let size = Vec3::new(width(prop), prop.depth.between(3.0, 0.1), height);
        self.solid(prop, at, vec![upright(Prism::slab([0.0; 2], size, 0.0))]);
    }

    /// Turned about all three axes, so that any corner may be the one that reaches the next cell.
    fn tumbled_crate(&mut self, prop: Prop, at: Vec3) {
        let side = prop.width.between(0.8, 2.5);
        let cube = Prism::slab([-side / 2.0; 2], Vec3::splat(side), 0.0);
        let [x, y, z] = [prop.angle, prop.depth, prop.count]
            .map(|parameter| parameter.between(0.0, 360.0).to_radians());
        let turn = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
        let middle = Vec3::new(0.0, side * 0.7, prop.height.between(0.4, 1.4));
        self.solid(prop, at, vec![(cube, middle, turn)]);
    }

    /// A wall beside the mover's start, which it grazes or stands partly in. A pillar may stand
    /// almost straight ahead.
    fn jamb(&mut self, prop: Prop, at: Vec3, height: f32) {
        let size = Vec3::new(0.4, prop.depth.between(1.5, 0.1), height);
        // Most often by a few millimetres.
        let overlap = (libm::powf(prop.width.between(-0.4, 0.65), 3.0) * 1e3).round() / 1e3;
        let beside = Vec3::X * (HUMAN_RADIUS + size.x / 2.0 - overlap).copysign(at.x);
        let prism = Prism::slab([prop.angle.between(-0.8, 0.4), 0.0], size, 0.0);
        self.solid(prop, beside, vec![upright(prism)]);
        if prop.count.one_in(2) {
            let mut setup = self.round_setup();
            setup.cylspheres.push(CylSphere {
                low_pt: [0.0; 3],
                height: 2.0,
                radius: 0.3,
            });
            let aside = prop.ahead.between(0.0, 0.04).copysign(at.x);
            self.fix(prop, Vec3::new(aside, 0.9, 0.0), setup, State::empty());
        }
    }

    fn ramp(&mut self, prop: Prop, at: Vec3) {
        let height = prop.height.between(3.0, 0.4);
        let run = height / libm::tanf(prop.angle.between(80.0, 15.0).to_radians());
        let far = run + prop.depth.between(2.0, 0.05);
        let outline = [[0.0, 0.0], [far, 0.0], [far, height], [run, height]];
        self.solid(prop, at, vec![upright(Prism::new(&outline, width(prop)))]);
    }

    /// Steps or lengths of a slope, with seams between them: one object, or one each.
    fn stairs(&mut self, prop: Prop, at: Vec3) {
        let (tread, riser) = (prop.depth.between(0.3, 0.9), prop.height.between(0.2, 0.65));
        let pitch = tread + prop.angle.skew(0.06);
        let slope = if prop.variant.byte() % 2 == 1 {
            riser
        } else {
            0.0
        };
        let step = |index: usize| {
            let foot = Vec3::new(0.0, pitch, riser) * index as f32;
            let prism = Prism::slab([0.0, -slope], Vec3::new(width(prop), tread, riser), slope);
            (prism, foot, Quat::IDENTITY)
        };
        let steps = (0..2 + prop.count.index(4)).map(step);
        if prop.variant.one_in(2) {
            return self.solid(prop, at, steps.collect());
        }
        for step in steps {
            self.solid(prop, at, vec![step]);
        }
    }

    /// The mover starts on top of it, and may have a slope to go down.
    fn ledge(&mut self, prop: Prop, at: Vec3) {
        if self.site.is_roofed() || self.platform > 0.0 {
            return self.block(prop, at);
        }
        if self.is_for_a_mite {
            return self.shelves(prop);
        }
        let height = prop.height.between(3.5, 0.3);
        let foot = prop.variant.pick(&[0.0, 0.0, 1.0]) * prop.angle.between(0.2, 1.2) * height;
        let outline = [
            [-1.5, 0.0],
            [at.y + foot, 0.0],
            [at.y, height],
            [-1.5, height],
        ];
        let prism = Prism::new(&outline, prop.width.between(4.0, 0.6));
        self.solid(prop, Vec3::X * at.x / 4.0, vec![upright(prism)]);
        self.platform = height * scale(prop);
    }

    /// The mover starts on a board. Under it is the rim of another, where a second mite stands.
    fn shelves(&mut self, prop: Prop) {
        let (top, size) = (prop.height.between(3.5, 1.7), Vec3::new(2.0, 4.0, 0.02));
        let rim = Vec3::new(
            prop.aside.between(-0.06, 0.0),
            0.0,
            top - prop.depth.between(0.7, 0.55),
        );
        let board = |at: Vec3| (Prism::slab([-1.0, -size.z], size, 0.0), at, Quat::IDENTITY);
        let boards = vec![board(Vec3::Z * top), board(rim - Vec3::X * size.x / 2.0)];
        self.solid(prop, Vec3::ZERO, boards);
        self.platform = top * scale(prop);

        let setup = setup_of_spheres(MITE, self.setup_id());
        let spot = rim + Vec3::new(-0.05, prop.ahead.between(0.0, 0.3), 0.0);
        let weenie = Weenie {
            is_creature: true,
            ..Weenie::default()
        };
        self.stand(
            prop,
            spot * scale(prop),
            setup.id,
            State::DEFAULT,
            Some(weenie),
        );
        self.world.setups.push(setup);
    }

    /// Two slabs that lean apart like a gutter, or close in like a funnel.
    fn crease(&mut self, prop: Prop, at: Vec3) {
        let angle = prop.angle.between(75.0, 10.0).to_radians();
        let is_funnel = prop.variant.one_in(2);
        let side = |sign: f32| {
            let gap = Vec3::X * sign * prop.width.between(0.0, 0.6);
            if is_funnel {
                let wall = Prism::slab([-3.0, 0.0], Vec3::new(0.2, 3.0, 3.0), 0.0);
                (
                    wall,
                    gap + Vec3::Y * 1.5,
                    Quat::from_rotation_z(sign * angle),
                )
            } else {
                let slab = Prism::slab([0.0, -0.2], Vec3::new(5.0, 4.0, 0.2), 0.0);
                (slab, gap, Quat::from_rotation_y(-sign * angle))
            }
        };
        self.solid(prop, at, vec![side(-1.0), side(1.0)]);
    }

    fn ceiling(&mut self, prop: Prop, at: Vec3) {
        let underside = self.platform + prop.height.between(2.8, 1.5);
        let size = Vec3::new(width(prop), prop.depth.between(4.0, 1.0), 0.3);
        let prism = Prism::slab([-0.4, underside], size, prop.angle.skew(1.5));
        self.solid(prop, at, vec![upright(prism)]);
    }

    /// A ring of creatures, ahead of the mover or around it.
    fn crowd(&mut self, prop: Prop, at: Vec3) {
        let mut setup = creature_setup(prop.height, self.setup_id());
        setup.allow_free_heading = false;
        let reach = setup.spheres[0].radius * scale(prop);
        let (middle, radius) = if prop.variant.one_in(32) {
            // The server puts creatures where it likes, even inside the mover.
            (Vec2::ZERO, reach + prop.width.between(0.0, 0.5))
        } else if prop.variant.one_in(4) {
            (Vec2::ZERO, reach + prop.width.between(0.5, 0.9))
        } else {
            let radius = reach + prop.width.between(0.1, 0.6);
            (at.truncate() + Vec2::Y * radius, radius)
        };
        let count = 2 + prop.count.index(4);
        let weenie = Weenie {
            is_creature: true,
            is_player: prop.state.one_in(4),
            is_pk: prop.state.one_in(8),
            is_pk_lite: prop.state.one_in(16),
            is_impenetrable: prop.state.one_in(32),
            ..Weenie::default()
        };
        for index in 0..count {
            let degrees = prop.angle.skew(90.0) + 360.0 * index as f32 / count as f32;
            let spot = middle + Vec2::from_angle(degrees.to_radians()) * radius;
            self.stand(
                prop,
                spot.extend(0.0),
                setup.id,
                with_odd_flag(State::DEFAULT, self.oddity.flag),
                Some(weenie),
            );
        }
        self.world.setups.push(setup);
    }

    fn posts(&mut self, prop: Prop, at: Vec3) {
        let mut setup = self.round_setup();
        let post = |(foot, radius): (Vec3, f32)| CylSphere {
            low_pt: foot
                .with_z(prop.variant.pick(&[0.0, 0.0, 0.0, 1.6, 2.1]))
                .into(),
            height: prop.height.between(1.7, 0.4).powi(2),
            radius,
        };
        setup.cylspheres = row(prop).map(post).collect();
        self.fix(prop, at, setup, State::empty());
    }

    fn boulders(&mut self, prop: Prop, at: Vec3) {
        let mut setup = self.round_setup();
        let boulder = |(foot, radius): (Vec3, f32)| Sphere {
            center: foot.with_z(prop.height.between(1.0, -0.7) * radius).into(),
            radius,
        };
        setup.spheres = row(prop).map(boulder).collect();
        self.fix(prop, at, setup, State::empty());
    }

    fn round_setup(&self) -> Setup {
        let mut setup = empty_setup(self.setup_id());
        (setup.height, setup.radius, setup.sorting_sphere.radius) = (3.0, 5.0, 6.0);
        setup
    }

    fn solid(&mut self, prop: Prop, at: Vec3, pieces: Vec<Piece>) {
        let mut setup = empty_setup(self.setup_id());
        let is_upright = pieces.iter().all(|it| it.2 == Quat::IDENTITY);
        let middle = Vec3::X * self.oddity.stretch() / 2.0;
        let is_long = is_upright && self.moved(prop, at, middle).is_some();
        let middle = if is_long { middle } else { Vec3::ZERO };
        for (prism, origin, rotation) in pieces {
            let (prism, origin) = (prism.widened(middle.x.abs()), origin + middle);
            let gfxobj = Hex(0x0100_F000 + self.world.gfxobjs.len() as u32);
            let bounds = prism.bounds();
            let reach = origin.length() + Vec3::from(bounds.center).length() + bounds.radius;
            setup.radius = setup.radius.max(reach);
            let mut mesh = prism.solid(gfxobj);
            if setup.parts.is_empty() && self.oddity.has_a_hollow_part() {
                mesh.physics_bsp = None;
            }
            self.world.gfxobjs.push(mesh);
            setup.parts.push(Part {
                gfxobj,
                frame: Pose {
                    origin: origin.into(),
                    quat: written(rotation),
                },
                scale: self.oddity.part_scale(),
            });
        }
        (setup.height, setup.sorting_sphere.radius) = (setup.radius, setup.radius);
        self.fix_about(middle, prop, at, setup, State::HAS_PHYSICS_BSP);
    }

    /// The place of a point of a prop that stands `at`, if it is in the world.
    fn moved(&self, prop: Prop, at: Vec3, point: Vec3) -> Option<Vec3> {
        let way = Quat::from_rotation_z(-yaw(prop).to_radians()) * point * scale(prop);
        let rise = self.site.height((at + way).truncate()) - self.site.height(at.truncate());
        let moved = at + way - Vec3::Z * rise;
        self.site.position(moved, 0.0).map(|_| moved)
    }

    fn fix(&mut self, prop: Prop, at: Vec3, setup: Setup, shape: State) {
        self.fix_about(Vec3::ZERO, prop, at, setup, shape);
    }

    /// Scenery, or now and then a door, a missile or something to walk through.
    fn fix_about(&mut self, middle: Vec3, prop: Prop, at: Vec3, mut setup: Setup, shape: State) {
        let shape = self.oddity.mix_shapes(&mut setup, shape);
        let origin = middle + self.oddity.offset();
        let moved = self
            .moved(prop, at, origin)
            .filter(|_| origin != Vec3::ZERO);
        if moved.is_some() {
            shift(&mut setup, -origin);
        }
        let thing = Some(Weenie::default());
        let (state, weenie) = match prop.state.index(32) {
            25 | 26 => (State::REPORT_COLLISIONS, thing),
            27 | 28 => (State::REPORT_COLLISIONS_AS_ENVIRONMENT, None),
            29 => (State::ETHEREAL | State::REPORT_COLLISIONS, thing),
            30 => (
                State::ETHEREAL | prop.scale.pick(&[State::empty(), State::IGNORE_COLLISIONS]),
                None,
            ),
            31 => (State::MISSILE, thing),
            _ => (State::STATIC, None),
        };
        let state = with_odd_flag(state, self.oddity.flag) | shape;
        self.stand(prop, moved.unwrap_or(at), setup.id, state, weenie);
        self.world.setups.push(setup);
    }

    fn stand(&mut self, prop: Prop, at: Vec3, setup: Hex, state: State, weenie: Option<Weenie>) {
        let Some(position) = self.site.position(at, yaw(prop)) else {
            return;
        };
        let mut id = Hex(prop.id_class.pick(&ID_CLASSES) << 24 | prop.id_serial.pick(&ID_SERIALS));
        while id == PLAYER_ID || self.objects.iter().any(|object| object.id == id) {
            id.0 += 1;
        }
        self.objects.push(Object {
            id,
            setup,
            position,
            state: Hex(state.bits()),
            scale: scale(prop),
            scenery: false,
            weenie,
            motion_table: None,
            transient_state: None,
        });
    }

    fn setup_id(&self) -> Hex {
        Hex(0x0200_F001 + self.world.setups.len() as u32)
    }
}

fn width(prop: Prop) -> f32 {
    prop.width.between(6.0, 0.5)
}

fn yaw(prop: Prop) -> f32 {
    prop.yaw.skew(60.0)
}

fn scale(prop: Prop) -> f32 {
    prop.scale.pick(&[1.0, 1.0, 1.0, 1.0, 0.8, 1.25])
}

/// The feet and radii of up to three round shapes side by side, the last of them in the middle.
fn row(prop: Prop) -> impl Iterator<Item = (Vec3, f32)> {
    let radius = prop.width.between(0.4, 1.2);
    let pitch = radius * prop.depth.between(2.6, 1.2);
    let places = [-1.0, 1.0, 0.0].into_iter().skip(prop.count.index(3));
    places.map(move |place| (Vec3::new(place * pitch, radius, 0.0), radius))
}
