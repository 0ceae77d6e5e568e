//! Fewer objects, cells and polygons. The largest things go first, since they take the rest along.

use std::collections::HashSet;

use asheron_scenario::{Hex, Node, Polygon, Scenario, WorldFile};
use itertools::Itertools;

use super::search::Search;

pub(super) fn clear_out(search: &mut Search<'_>) {
    search.thin_scenario(|scenario| &mut scenario.objects);
    search.thin_world(|world| &mut world.objects);
    drop_unused_shapes(search);

    search.thin_world(|world| &mut world.landblocks);
    for index in 0..search.best.world.file.landblocks.len() {
        search.thin_world(|world| &mut world.landblocks[index].buildings);
    }
    search.remove_runs(
        |search| search.best.world.file.cells.len(),
        |search, run| {
            search.try_world(|world| {
                let gone = world.cells.drain(run).map(|cell| cell.id).collect();
                forget_cells(world, &gone);
            })
        },
    );
    for index in 0..search.best.world.file.setups.len() {
        search.thin_world(|world| &mut world.setups[index].parts);
        // Without its spheres the mover would be given retail's dummy one, which is no simpler.
        if search.best.world.file.setups[index].id != search.best.scenario.mover.setup {
            search.thin_world(|world| &mut world.setups[index].spheres);
            search.thin_world(|world| &mut world.setups[index].cylspheres);
        }
    }
    drop_unused_shapes(search);

    search.remove_runs(
        |search| polygon_count(&search.best.world.file),
        |search, run| {
            search.try_world(|world| {
                let mut places = 0..;
                for mesh in meshes(world) {
                    mesh.retain(|| places.next().is_some_and(|place| !run.contains(&place)));
                }
            })
        },
    );
    // An empty leaf that is solid still stops things, so this too has to be tried.
    for index in 0..meshes(&mut search.best.world.file.clone()).count() {
        search.try_world(|world| {
            let tree = meshes(world).nth(index).and_then(|mesh| mesh.tree.as_mut());
            tree.into_iter().for_each(collapse_empty_branches);
        });
    }
    search.try_world(drop_unused_vertices);
}

pub(super) fn polygon_count(world: &WorldFile) -> usize {
    let of_gfxobjs = world.gfxobjs.iter().map(|mesh| mesh.physics_polygons.len());
    let of_cells = world.cells.iter().map(|cell| cell.physics_polygons.len());
    of_gfxobjs.chain(of_cells).sum()
}

fn drop_unused_shapes(search: &mut Search<'_>) {
    let case = search.best.clone();
    search.try_world(|world| keep_shapes_of(&case.scenario, world));
}

fn keep_shapes_of(scenario: &Scenario, world: &mut WorldFile) {
    let objects = world.objects.iter().chain(&scenario.objects);
    let mut setups: HashSet<Hex> = objects.map(|object| object.setup).collect();
    setups.insert(scenario.mover.setup);
    world.setups.retain(|setup| setups.contains(&setup.id));

    let parts = world.setups.iter().flat_map(|setup| &setup.parts);
    let mut gfxobjs: HashSet<Hex> = parts.map(|part| part.gfxobj).collect();
    gfxobjs.extend(world.buildings().map(|building| building.gfxobj));
    // An object's `setup` may name a gfxobj.
    gfxobjs.extend(setups);
    world.gfxobjs.retain(|gfxobj| gfxobjs.contains(&gfxobj.id));
    world.drawn.retain(|drawn| gfxobjs.contains(&drawn.gfxobj));
}

/// Portals stay, since other portals name them by their place in the list.
fn forget_cells(world: &mut WorldFile, gone: &HashSet<Hex>) {
    let buildings = (world.landblocks.iter_mut()).flat_map(|block| &mut block.buildings);
    let doors = buildings.flat_map(|building| &mut building.portals);
    let of_cells = world.cells.iter_mut().map(|cell| &mut cell.stab_list);
    for stab_list in of_cells.chain(doors.map(|door| &mut door.stab_list)) {
        stab_list.retain(|id| !gone.contains(id));
    }
}

/// What a gfxobj and a cell have in common.
struct Mesh<'a> {
    polygons: &'a mut Vec<Polygon>,
    tree: &'a mut Option<Node>,
}

fn meshes(world: &mut WorldFile) -> impl Iterator<Item = Mesh<'_>> {
    let of_gfxobjs = world.gfxobjs.iter_mut().map(|gfxobj| Mesh {
        polygons: &mut gfxobj.physics_polygons,
        tree: &mut gfxobj.physics_bsp,
    });
    of_gfxobjs.chain(world.cells.iter_mut().map(|cell| Mesh {
        polygons: &mut cell.physics_polygons,
        tree: &mut cell.physics_bsp,
    }))
}

impl Mesh<'_> {
    /// Asks `keep` about each polygon in order.
    fn retain(self, mut keep: impl FnMut() -> bool) {
        self.polygons.retain(|_| keep());
        let kept: HashSet<i32> = self.polygons.iter().map(|polygon| polygon.id).collect();
        let mut nodes: Vec<&mut Node> = self.tree.iter_mut().collect();
        while let Some(node) = nodes.pop() {
            match node {
                Node::Leaf { polygons, .. } => polygons.retain(|id| kept.contains(id)),
                Node::Branch { pos, neg, .. } => {
                    nodes.extend([pos, neg].into_iter().flatten().map(|child| &mut **child));
                }
            }
        }
    }
}

/// Turns each branch with no polygon under it into an open leaf.
fn collapse_empty_branches(node: &mut Node) {
    let Node::Branch {
        sphere, pos, neg, ..
    } = node
    else {
        return;
    };
    let mut is_empty = true;
    for child in [pos, neg].into_iter().flatten() {
        collapse_empty_branches(child);
        is_empty &= matches!(&**child, Node::Leaf { polygons, .. } if polygons.is_empty());
    }
    if is_empty {
        *node = Node::Leaf {
            solid: false,
            sphere: *sphere,
            polygons: Vec::new(),
        };
    }
}

fn drop_unused_vertices(world: &mut WorldFile) {
    for gfxobj in &mut world.gfxobjs {
        renumber(&mut gfxobj.vertices, gfxobj.physics_polygons.iter_mut());
    }
    for cell in &mut world.cells {
        let portals = cell.portals.iter_mut().map(|portal| &mut portal.polygon);
        let polygons = cell.physics_polygons.iter_mut().chain(portals);
        renumber(&mut cell.vertices, polygons);
    }
}

fn renumber<'a>(vertices: &mut Vec<[f32; 3]>, polygons: impl Iterator<Item = &'a mut Polygon>) {
    let corners: Vec<&mut u32> = polygons.flat_map(|polygon| &mut polygon.vertices).collect();
    let used = corners.iter().map(|it| **it).sorted().dedup().collect_vec();
    *vertices = used.iter().map(|&old| vertices[old as usize]).collect();
    for corner in corners {
        *corner = used.partition_point(|&old| old < *corner) as u32;
    }
}
