//! Vertices, polygons and BSP trees, which gfxobjs and cells share.

use asheron_scenario::{Node, Polygon, Sphere};

use crate::bytes::Bytes;
use crate::error::Result;

/// As `physics` allows. Reading recurses, so this bounds the stack.
const MAX_DEPTH: usize = 200;
const NO_FRONT_UVS: u8 = 0x4;
const NO_BACK_UVS: u8 = 0x8;
const TWO_SURFACES: i32 = 2;

/// The two kinds of tree that the physics walks differ in what their nodes carry.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tree {
    Physics,
    Cell,
}

/// Like the client, polygons find a vertex by its place in the list, and not by its id.
pub fn vertices(bytes: &mut Bytes<'_>) -> Result<Vec<[f32; 3]>> {
    let kind = bytes.u32()?;
    if kind != 1 {
        return Err(format!("its vertex type is {kind}, not 1"));
    }
    bytes.counted(|bytes| {
        let (_id, uvs) = (bytes.u16()?, bytes.u16()?);
        let (origin, _normal) = (bytes.floats()?, bytes.floats::<3>()?);
        bytes.skip_each(uvs.into(), 8)?;
        Ok(origin)
    })
}

pub fn polygon(bytes: &mut Bytes<'_>) -> Result<Polygon> {
    let id = bytes.u16()?.into();
    let (corners, stippling) = (bytes.u8()?, bytes.u8()?);
    let (sides_type, _surfaces) = (bytes.u32()?.cast_signed(), bytes.u32()?);
    let vertices = bytes.list(corners, |bytes| bytes.u16().map(u32::from))?;
    if stippling & NO_FRONT_UVS == 0 {
        bytes.take(corners.into())?;
    }
    if sides_type == TWO_SURFACES && stippling & NO_BACK_UVS == 0 {
        bytes.take(corners.into())?;
    }
    Ok(Polygon {
        id,
        vertices,
        sides_type,
    })
}

/// A tree whose root has `depth` nodes above it.
pub fn tree(bytes: &mut Bytes<'_>, kind: Tree, depth: usize) -> Result<Node> {
    if depth >= MAX_DEPTH {
        return Err(format!("a BSP tree is over {MAX_DEPTH} levels deep"));
    }
    let tag = bytes.u32()?.to_be_bytes();
    if &tag == b"LEAF" {
        return leaf(bytes, kind);
    }
    let (has_pos, has_neg) = children(&tag)?;
    let plane = bytes.floats()?;
    let mut child = |present: bool| {
        let read = || tree(bytes, kind, depth + 1).map(Box::new);
        present.then(read).transpose()
    };
    let (pos, neg) = (child(has_pos)?, child(has_neg)?);
    let sphere = (kind != Tree::Cell).then(|| bytes.sphere()).transpose()?;
    Ok(Node::Branch {
        plane,
        sphere,
        pos,
        neg,
    })
}

/// Whether a branch has a positive child, and a negative one.
fn children(tag: &[u8; 4]) -> Result<(bool, bool)> {
    Ok(match tag {
        b"BPIN" | b"BPnN" | b"PORT" => (true, true),
        b"BPnn" | b"BPIn" => (true, false),
        b"BpIN" | b"BpnN" => (false, true),
        [b'B', ..] => (false, false),
        _ => return Err(format!("a BSP node has the tag \"{}\"", tag.escape_ascii())),
    })
}

/// Steps over a drawing tree of any depth, and gives the sphere of its root.
pub fn drawing_sphere(bytes: &mut Bytes<'_>) -> Result<Sphere> {
    // For each branch above: how many children are still to come, and whether it is a portal.
    let mut above: Vec<(u8, bool)> = Vec::new();
    let mut sphere = Sphere::default();
    loop {
        let tag = bytes.u32()?.to_be_bytes();
        if &tag == b"LEAF" {
            let _index = bytes.u32()?;
        } else {
            let ((pos, neg), _plane) = (children(&tag)?, bytes.words::<4>()?);
            above.push((u8::from(pos) + u8::from(neg), &tag == b"PORT"));
        }
        while let Some((_, is_portal)) = above.pop_if(|(left, _)| *left == 0) {
            sphere = bytes.sphere()?;
            let polygons = bytes.u32()?;
            let portals = if is_portal { bytes.u32()? } else { 0 };
            bytes.skip_each(polygons, 2)?;
            bytes.skip_each(portals, 4)?;
        }
        match above.last_mut() {
            Some((left, _)) => *left -= 1,
            None => return Ok(sphere),
        }
    }
}

fn leaf(bytes: &mut Bytes<'_>, kind: Tree) -> Result<Node> {
    let _index = bytes.u32()?;
    if kind != Tree::Physics {
        return Ok(Node::BARE_LEAF);
    }
    let (solid, sphere) = (bytes.u32()? != 0, bytes.sphere()?);
    let polygons = bytes.counted(|bytes| bytes.u16().map(i32::from))?;
    // Nothing reads the sphere of an empty leaf, so a writer need not have set it.
    let is_set = sphere.radius >= 0.0 && sphere.center.iter().all(|part| part.is_finite());
    let is_kept = is_set || !polygons.is_empty();
    Ok(Node::Leaf {
        solid,
        sphere: Some(if is_kept { sphere } else { Sphere::default() }),
        polygons,
    })
}
