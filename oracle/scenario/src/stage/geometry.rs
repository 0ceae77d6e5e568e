//! Loading a world file's geometry.

use std::collections::HashMap;

use asheron_physics::geometry::{self as physics, Bsp, Geometry, Mesh};
use asheron_physics::{Error, Plane};

use super::convert::{self, cell, frame};
use super::{Record, StageError, motion_tables};
use crate::{Building, Cell, Hex, Landblock, Node, Polygon, Setup, Sphere, WorldFile};

const OUTDOORS: Hex = Hex(0xFFFF_FFFF);

pub fn load(world: &WorldFile) -> Result<Geometry, StageError> {
    let mut builder = Geometry::builder();
    let drawn: HashMap<_, _> = world.drawn.iter().map(|it| (it.gfxobj, it)).collect();
    let houses = world.restrictions.iter().map(|it| (it.cell, it.house.0));
    let houses: HashMap<_, _> = houses.collect();
    for (index, gfxobj) in world.gfxobjs.iter().enumerate() {
        mesh(
            &gfxobj.vertices,
            &gfxobj.physics_polygons,
            gfxobj.physics_bsp.as_ref(),
        )
        .and_then(|mesh| {
            let mut solid = physics::GfxObj::from(mesh);
            if let Some(drawn) = drawn.get(&gfxobj.id) {
                (solid.drawing_sphere, solid.always_2d) =
                    (drawn.sphere.map(sphere), drawn.always_2d);
            }
            builder.add_gfxobj(gfxobj.id.0, &solid)
        })
        .map_err(StageError::at(Record::GfxObj(index), gfxobj.id))?;
    }
    for (index, given) in world.setups.iter().enumerate() {
        builder
            .add_setup(given.id.0, &setup(given))
            .map_err(StageError::at(Record::Setup(index), given.id))?;
    }
    for (index, given) in world.landblocks.iter().enumerate() {
        landblock(given)
            .and_then(|mut landblock| {
                let cells = (1..=64).map(|number| Hex(given.id.0 & 0xFFFF_0000 | number));
                let restricted = cells.filter_map(|id| Some((cell(id), *houses.get(&id)?)));
                landblock.restrictions.extend(restricted);
                builder.add_landblock(cell(given.id), &landblock)
            })
            .map_err(StageError::at(Record::Landblock(index), given.id))?;
    }
    for (index, given) in world.cells.iter().enumerate() {
        indoor_cell(given)
            .and_then(|mut room| {
                room.restriction = houses.get(&given.id).copied();
                builder.add_cell(cell(given.id), &room)
            })
            .map_err(StageError::at(Record::Cell(index), given.id))?;
    }
    motion_tables::add(&mut builder, &world.motion_tables)?;
    Ok(builder.build())
}

fn invalid(cause: impl Into<String>) -> Error {
    Error::Invalid(cause.into())
}

pub fn sphere(sphere: Sphere) -> physics::Sphere {
    physics::Sphere {
        center: sphere.center.into(),
        radius: sphere.radius,
    }
}

pub fn mesh(
    vertices: &[[f32; 3]],
    polygons: &[Polygon],
    root: Option<&Node>,
) -> Result<Mesh, Error> {
    let mut index_of = HashMap::with_capacity(polygons.len());
    for (index, polygon) in (0..).zip(polygons) {
        if index_of.insert(polygon.id, index).is_some() {
            return Err(invalid(format!("two polygons have the id {}", polygon.id)));
        }
    }
    Ok(Mesh::new(
        vertices.iter().map(|&vertex| vertex.into()).collect(),
        polygons
            .iter()
            .map(|polygon| polygon.vertices.clone())
            .collect(),
        root.map(|root| bsp(root, &index_of)).transpose()?,
    ))
}

fn bsp(node: &Node, index_of: &HashMap<i32, u32>) -> Result<Bsp, Error> {
    let needs_sphere = || invalid("a node of a physics BSP tree has no `sphere`");
    let child = |child: &Option<Box<Node>>| {
        child
            .as_deref()
            .map(|child| bsp(child, index_of).map(Box::new))
            .transpose()
    };
    Ok(match node {
        Node::Branch {
            plane,
            sphere: bounds,
            pos,
            neg,
        } => Bsp::Node {
            plane: convert::plane(*plane),
            sphere: sphere(bounds.ok_or_else(needs_sphere)?),
            positive: child(pos)?,
            negative: child(neg)?,
        },
        Node::Leaf {
            solid,
            sphere: bounds,
            polygons,
        } => {
            let index = |id| {
                index_of.get(id).copied().ok_or_else(|| {
                    invalid(format!("a BSP leaf names polygon {id}, which is not there"))
                })
            };
            let bounds = bounds.or(polygons.is_empty().then(Sphere::default));
            Bsp::Leaf {
                solid: *solid,
                sphere: sphere(bounds.ok_or_else(needs_sphere)?),
                polygons: polygons.iter().map(index).collect::<Result<_, _>>()?,
            }
        }
    })
}

/// Retail follows only the positive children of a cell's tree.
fn bounds(root: &Node) -> Vec<Plane> {
    let mut planes = Vec::new();
    let mut node = Some(root);
    while let Some(Node::Branch { plane, pos, .. }) = node {
        planes.push(convert::plane(*plane));
        node = pos.as_deref();
    }
    planes
}

pub fn setup(given: &Setup) -> physics::Setup {
    let parts = given.parts.iter().map(|given| {
        let mut part = physics::Part::new(given.gfxobj.0, frame(given.frame));
        part.scale = given.scale.into();
        part
    });
    let cylspheres = given.cylspheres.iter().map(|given| physics::CylSphere {
        low_point: given.low_pt.into(),
        height: given.height,
        radius: given.radius,
    });
    let mut setup = physics::Setup::of_parts(parts.collect());
    setup.spheres = given.spheres.iter().copied().map(sphere).collect();
    setup.cylspheres = cylspheres.collect();
    setup.sorting_sphere = sphere(given.sorting_sphere);
    setup.height = given.height;
    setup.radius = given.radius;
    setup.step_up_height = given.step_up_height;
    setup.step_down_height = given.step_down_height;
    setup.allow_free_heading = given.allow_free_heading;
    setup
}

fn building(given: &Building) -> physics::Building {
    let portals = given.portals.iter().map(|given| {
        let mut portal = physics::BuildingPortal::default();
        portal.other_cell = cell(given.other_cell_id);
        portal.other_portal = given.other_portal_id.try_into().ok();
        portal.stab_list = given.stab_list.iter().copied().map(cell).collect();
        portal
    });
    let mut building = physics::Building::default();
    building.gfxobj = given.gfxobj.0;
    building.frame = frame(given.frame);
    building.portals = portals.collect();
    building
}

pub fn landblock(given: &Landblock) -> Result<physics::Landblock, Error> {
    let wrong_size = |_| invalid("`heights` and `terrain` have 81 entries each");
    let mut landblock = physics::Landblock::level(0.0);
    landblock.heights = given.heights[..].try_into().map_err(wrong_size)?;
    landblock.terrain = given.terrain[..].try_into().map_err(wrong_size)?;
    landblock.buildings = given.buildings.iter().map(building).collect();
    Ok(landblock)
}

pub fn indoor_cell(given: &Cell) -> Result<physics::IndoorCell, Error> {
    let portals = given.portals.iter().map(|given| {
        let mut portal = physics::Portal::default();
        portal.other_cell = (given.other_cell_id != OUTDOORS).then(|| cell(given.other_cell_id));
        portal.polygon = given.polygon.vertices.clone();
        portal.room_is_behind = match given.portal_side {
            0 => false,
            1 => true,
            other => {
                return Err(invalid(format!(
                    "a `portal_side` is {other}, and must be 0 or 1"
                )));
            }
        };
        Ok(portal)
    });
    let mut room = physics::IndoorCell::default();
    room.frame = frame(given.frame);
    room.mesh = mesh(
        &given.vertices,
        &given.physics_polygons,
        given.physics_bsp.as_ref(),
    )?;
    room.bounds = bounds(&given.cell_bsp);
    room.portals = portals.collect::<Result<_, _>>()?;
    room.stab_list = given.stab_list.iter().copied().map(cell).collect();
    room.seen_outside = given.seen_outside;
    Ok(room)
}
