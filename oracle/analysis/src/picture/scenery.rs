//! The geometry near the mover's paths, in one space.

use asheron_engine::space::{bounds, rotation};
use asheron_formats::{CELL_METRES, Case, LANDBLOCK_METRES};
use asheron_physics::State;
use asheron_physics::glam::{Affine3A, Vec3};
use asheron_physics::probe::{Inspected, Probe, function_at};
use asheron_results::ObjectKey;
use asheron_results::picture::Body;
use asheron_scenario::{
    CylSphere, Hex, Landblock, Object, Polygon, Pose, Sphere, Stage, WorldFile,
};

use super::space::{Space, point, rounded};
use super::view::View;

const ADD_POLYGON: u32 = 0x0053_10D0;
/// What is further than this from both paths is left out, in metres.
const REACH: f32 = 3.0;
const MAX_SHAPES: usize = 600;

/// An object that is updated, as it stands on a stage.
pub(super) struct Moved {
    object: Object,
    parts: Vec<Pose>,
}

impl Moved {
    pub fn all(case: &Case, stage: &mut Stage) -> Vec<Moved> {
        let pose = |it: asheron_physics::Position| {
            let [x, y, z, w] = it.rotation.to_array();
            Pose {
                origin: it.origin.into(),
                quat: [w, x, y, z],
            }
        };
        let (world, mover) = (&*stage.world(), case.scenario.mover.object());
        let moved = |given: &Object| {
            let now = world.object(world.find(given.id.0)?)?;
            let Pose { origin, quat } = pose(now.position());
            let mut object = *given;
            (object.position.origin, object.position.quat) = (origin, quat);
            object.position.objcell_id = Hex(now.position().cell.0);
            object.state = Hex(now.state().state.bits());
            let parts = now.part_positions().map(pose).collect();
            Some(Moved { object, parts })
        };
        let objects = case.objects().chain([&mover]);
        let updated = objects.filter(|it| case.scenario.updated.contains(&it.id));
        updated.filter_map(moved).collect()
    }
}

enum Shape {
    Polygon(Vec<Vec3>),
    Sphere(Vec3, f32),
    /// Its foot, radius and height.
    Cylinder(Vec3, f32, f32),
}

impl Shape {
    fn bounds(&self) -> [Vec3; 2] {
        match *self {
            Shape::Polygon(ref corners) => bounds(corners.iter().copied()),
            Shape::Sphere(centre, radius) => [centre - radius, centre + radius],
            Shape::Cylinder(foot, radius, height) => [
                foot - Vec3::new(radius, radius, 0.0),
                foot + Vec3::new(radius, radius, height),
            ],
        }
    }

    fn add_to(self, body: &mut Body) {
        match self {
            Shape::Polygon(corners) => body.polygons.push(corners.into_iter().map(point).collect()),
            Shape::Sphere(centre, radius) => body.spheres.push(Sphere {
                center: point(centre),
                radius: rounded(radius),
            }),
            Shape::Cylinder(foot, radius, height) => body.cylinders.push(CylSphere {
                low_pt: point(foot),
                height: rounded(height),
                radius: rounded(radius),
            }),
        }
    }
}

/// The bodies near the view's paths, and whether that is all of them.
pub(super) fn near(case: &Case, view: &View, missing: &[ObjectKey]) -> (Vec<Body>, bool) {
    let movers = (view.frames.iter()).flat_map(|it| it.retail.iter().chain(&it.build));
    let path: Vec<Vec3> = movers.map(|mover| mover.centres[0].into()).collect();
    let gap = |[low, high]: [Vec3; 2]| {
        let gaps = path.iter().map(|&at| at.distance(at.max(low).min(high)));
        gaps.fold(f32::INFINITY, f32::min)
    };
    let (mut bodies, mut shapes) = (Vec::new(), Vec::new());
    let mut add = |body: Body, own: Vec<Shape>| {
        let measured = (own.into_iter()).map(|shape| (gap(shape.bounds()), bodies.len(), shape));
        shapes.extend(measured.filter(|&(gap, ..)| gap <= REACH));
        bodies.push(body);
    };
    let named = |name: String| Body {
        name,
        ..Body::default()
    };

    let (world, space) = (&case.world.file, view.space);
    for block in &world.landblocks {
        let corner = space.offset(block.id);
        let far = corner + LANDBLOCK_METRES;
        if gap([corner.with_z(f32::MIN), far.with_z(f32::MAX)]) <= REACH {
            let mut body = named("the terrain".to_owned());
            body.is_terrain = true;
            add(body, terrain(block, corner));
        }
        for building in &block.buildings {
            let place = space.place(block.id, building.frame);
            let shapes = mesh(world, building.gfxobj, place);
            add(named(format!("building {}", building.gfxobj)), shapes);
        }
    }
    for cell in &world.cells {
        let place = space.place(cell.id, cell.frame);
        let shapes = polygons(&cell.vertices, &cell.physics_polygons, place);
        add(named(format!("cell {}", cell.id)), shapes);
    }
    let places =
        |keys: &[ObjectKey]| Vec::from_iter(keys.iter().filter_map(|it| it.index_in(case)));
    let (missing, touched) = (places(missing), places(&view.touched));
    let moved = |id| view.moved.iter().find(|it| it.object.id == id);
    for (index, object) in case
        .objects()
        .enumerate()
        .filter(|it| Some(it.1.id) != view.object)
    {
        let mut body = named(format!("object {}", object.id));
        body.is_missing = missing.contains(&index);
        body.is_touched = touched.contains(&index);
        add(
            body,
            match moved(object.id) {
                Some(it) => shapes_of(&it.object, &it.parts, world, space),
                None => shapes_of(object, &[], world, space),
            },
        );
    }
    if let Some(it) = view.object.and(moved(case.scenario.mover.id)) {
        add(
            named("the mover".to_owned()),
            shapes_of(&it.object, &it.parts, world, space),
        );
    }

    let is_whole = shapes.len() <= MAX_SHAPES;
    shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, body, shape) in shapes.into_iter().take(MAX_SHAPES) {
        shape.add_to(&mut bodies[body]);
    }
    bodies.retain(|it| it.polygons.len() + it.spheres.len() + it.cylinders.len() > 0);
    (bodies, is_whole)
}

/// `physics` is asked which way each cell is cut, by watching it build the landblock.
fn terrain(block: &Landblock, corner: Vec3) -> Vec<Shape> {
    let mut world = WorldFile::default();
    world.landblocks.push(block.clone());
    world.landblocks[0].buildings.clear();
    let mut probe = Probe::new().inspecting(function_at(ADD_POLYGON));
    let _ = probe.run(|| Stage::geometry(&world));
    let vertex = |call: &Inspected, name: &str| {
        let index = call.before.get(name)?.as_u64()? as usize;
        let across = Vec3::new((index / 9) as f32, (index % 9) as f32, 0.0) * CELL_METRES;
        Some(corner + across.with_z(*block.heights.get(index)?))
    };
    let triangle = |call: &Inspected| {
        let corners = ["vindex0", "vindex1", "vindex2"].map(|name| vertex(call, name));
        Some(Shape::Polygon(corners.into_iter().collect::<Option<_>>()?))
    };
    probe.inspected().iter().filter_map(triangle).collect()
}

fn polygons(vertices: &[[f32; 3]], polygons: &[Polygon], place: Affine3A) -> Vec<Shape> {
    let corner = |&index: &u32| place.transform_point3(vertices[index as usize].into());
    let shape = |polygon: &Polygon| Shape::Polygon(polygon.vertices.iter().map(corner).collect());
    polygons.iter().map(shape).collect()
}

fn mesh(world: &WorldFile, id: Hex, place: Affine3A) -> Vec<Shape> {
    match world.gfxobj(id).filter(|it| it.physics_bsp.is_some()) {
        Some(solid) => polygons(&solid.vertices, &solid.physics_polygons, place),
        None => Vec::new(),
    }
}

/// What `CPhysicsObj::FindObjCollisions` tests: its parts, or else its cylspheres, or else its spheres.
/// The first parts may be `posed`, in the object's landblock.
fn shapes_of(object: &Object, posed: &[Pose], world: &WorldFile, space: Space) -> Vec<Shape> {
    let (origin, quat, scale) = (object.position.origin, object.position.quat, object.scale);
    let place = space.place(object.position.objcell_id, Pose { origin, quat })
        * Affine3A::from_scale(Vec3::splat(scale));
    let Some(setup) = world.setup(object.setup) else {
        return mesh(world, object.setup, place);
    };
    let at = |local: [f32; 3]| place.transform_point3(local.into());
    if object.state.0 & State::HAS_PHYSICS_BSP.bits() != 0 {
        let parts = setup.parts.iter().enumerate().flat_map(|(index, part)| {
            // Collisions take a part's height as its scale on every axis.
            let (size, Pose { origin, quat }) = (Vec3::splat(part.scale[2]), part.frame);
            if let Some(&pose) = posed.get(index) {
                let place = space.place(object.position.objcell_id, pose);
                return mesh(
                    world,
                    part.gfxobj,
                    place * Affine3A::from_scale(size * scale),
                );
            }
            let own = Affine3A::from_scale_rotation_translation(
                size,
                rotation(quat).normalize(),
                origin.into(),
            );
            mesh(world, part.gfxobj, place * own)
        });
        parts.collect()
    } else if setup.cylspheres.is_empty() {
        let sphere = |it: &Sphere| Shape::Sphere(at(it.center), it.radius * scale);
        setup.spheres.iter().map(sphere).collect()
    } else {
        let cylinder =
            |it: &CylSphere| Shape::Cylinder(at(it.low_pt), it.radius * scale, it.height * scale);
        setup.cylspheres.iter().map(cylinder).collect()
    }
}
