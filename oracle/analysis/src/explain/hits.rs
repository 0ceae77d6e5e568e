//! The polygons, spheres and ground that the mover touched, and whose they are.

use asheron_formats::Case;
use asheron_results::explanation::{Hit, Owner, Shape};
use asheron_scenario::{Object, Polygon};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::changes::{changes, is_of_a_cache};
use super::probed::Entry;

const POS_HITS_SPHERE: u32 = 0x0053_94F0;
const HITS_SPHERE: u32 = 0x0053_9540;
const WALKABLE_HITS_SPHERE: u32 = 0x0053_9560;
const SPHERE_INTERSECTS: u32 = 0x0053_7FD0;
const CYLSPHERE_INTERSECTS: u32 = 0x0053_B8F0;
const VALIDATE_WALKABLE: u32 = 0x0050_D010;
const OBJECT_COLLISIONS: u32 = 0x0050_F050;
const PART_COLLISIONS: u32 = 0x0050_D8D0;
const BUILDING_COLLISIONS: u32 = 0x006B_5300;
const ROOM_COLLISIONS: u32 = 0x0052_C130;

/// A call that is under way, and how many parts have been tested directly inside it.
struct Open<'a> {
    call: &'a Entry,
    parts: usize,
}

/// The distinct hits, and for each call the place among them of the one that it made.
pub(super) fn find(calls: &[Entry], case: &Case) -> (Vec<Hit>, Vec<Option<usize>>) {
    let mut hits: Vec<Hit> = Vec::new();
    let mut open: Vec<Open<'_>> = Vec::new();
    let mut places = Vec::with_capacity(calls.len());
    for call in calls {
        open.truncate(call.depth);
        if call.function.address == PART_COLLISIONS
            && let Some(owner) = open.iter_mut().rfind(|open| is_an_owner(open.call))
        {
            owner.parts += 1;
        }
        places.push(hit(call, &open, case).map(|hit| {
            let known = hits.iter().position(|known| *known == hit);
            known.unwrap_or_else(|| {
                hits.push(hit);
                hits.len() - 1
            })
        }));
        open.push(Open { call, parts: 0 });
    }
    (hits, places)
}

fn is_an_owner(call: &Entry) -> bool {
    [OBJECT_COLLISIONS, BUILDING_COLLISIONS, ROOM_COLLISIONS].contains(&call.function.address)
}

fn read<T: DeserializeOwned>(call: &Entry, argument: &str, pointer: &str) -> Option<T> {
    T::deserialize(call.argument(argument, pointer)?).ok()
}

fn hit(call: &Entry, open: &[Open<'_>], case: &Case) -> Option<Hit> {
    // A landing or a step down that finds ground returns OK, and shows only by what it writes.
    let acts = || {
        let mut changes = call.inspected.iter().flat_map(changes);
        call.is_obstructed() || changes.any(|change| !is_of_a_cache(&change))
    };
    let mut shape = match call.function.address {
        POS_HITS_SPHERE | HITS_SPHERE | WALKABLE_HITS_SPHERE
            if call.result == Some(Value::from(1)) =>
        {
            Shape::Polygon {
                id: None,
                plane: read(call, "this", "/plane")?,
                vertices: read(call, "this", "/vertices")?,
            }
        }
        SPHERE_INTERSECTS if acts() => Shape::Sphere {
            center: read(call, "this", "/center")?,
            radius: read(call, "this", "/radius")?,
        },
        CYLSPHERE_INTERSECTS if acts() => Shape::CylSphere {
            low_pt: read(call, "this", "/low_pt")?,
            height: read(call, "this", "/height")?,
            radius: read(call, "this", "/radius")?,
        },
        VALIDATE_WALKABLE if acts() => {
            let plane = read(call, "contact_plane", "")?;
            return Some(Hit {
                shape: Shape::Terrain { plane },
                owner: read(call, "land_cell_id", "").map(|id| Owner::Cell { id }),
            });
        }
        _ => return None,
    };
    let owner = open.iter().rposition(|open| is_an_owner(open.call));
    let owner = owner.and_then(|place| identify(&mut shape, &open[place..], case));
    Some(Hit { shape, owner })
}

/// `open` starts with the owner's call. A polygon gets its id.
fn identify(shape: &mut Shape, open: &[Open<'_>], case: &Case) -> Option<Owner> {
    let world = &case.world.file;
    let Open { call, parts } = open[0];
    Some(match call.function.address {
        OBJECT_COLLISIONS => {
            let id = read(call, "this", "/id")?;
            let origin = read(call, "this", "/m_position/origin")?;
            let is_it = |object: &&Object| object.id == id && object.position.origin == origin;
            let setup = case.objects().find(is_it).map(|object| object.setup);
            let part = parts.checked_sub(1);
            let mesh =
                part.and_then(|part| world.gfxobj(world.setup(setup?)?.parts.get(part)?.gfxobj));
            if let Some(mesh) = mesh {
                name_polygon(shape, &mesh.vertices, &mesh.physics_polygons);
            }
            Owner::Object {
                id,
                setup,
                origin,
                part,
                gfxobj: mesh.map(|mesh| mesh.id),
            }
        }
        BUILDING_COLLISIONS => {
            let mut meshes = world.buildings().filter_map(|it| world.gfxobj(it.gfxobj));
            let mesh =
                meshes.find(|mesh| name_polygon(shape, &mesh.vertices, &mesh.physics_polygons));
            Owner::Building {
                gfxobj: mesh.map(|mesh| mesh.id),
            }
        }
        _ => {
            // By the time that its tree is asked, a room has made its own frame the local space.
            let tree = open.get(1)?.call;
            let id = read(tree, "transition", "/sphere_path/localspace_pos/objcell_id")?;
            let cell = world.cells.iter().find(|cell| cell.id == id)?;
            name_polygon(shape, &cell.vertices, &cell.physics_polygons);
            Owner::Cell { id }
        }
    })
}

/// Returns whether `shape` is one of `polygons`.
fn name_polygon(shape: &mut Shape, corners: &[[f32; 3]], polygons: &[Polygon]) -> bool {
    let Shape::Polygon { id, vertices, .. } = shape else {
        return false;
    };
    let corner = |&index: &u32| &corners[index as usize];
    let is_it = |polygon: &&Polygon| polygon.vertices.iter().map(corner).eq(&*vertices);
    *id = polygons.iter().find(is_it).map(|polygon| polygon.id);
    id.is_some()
}
