//! Geometry and the objects that stand in it.

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::value::{flag, is_default};
use crate::{CylSphere, Hex, MotionTable, Pose, Position, Sphere, Weenie};

/// A `NAME.world.json`, or the same written inside a scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WorldFile {
    pub gfxobjs: Vec<GfxObj>,
    pub setups: Vec<Setup>,
    pub landblocks: Vec<Landblock>,
    pub cells: Vec<Cell>,
    pub objects: Vec<Object>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub motion_tables: Vec<MotionTable>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drawn: Vec<Drawn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restrictions: Vec<Restriction>,
}

impl WorldFile {
    /// Its rooms and objects, which decide how long it takes to set up.
    #[doc(hidden)]
    pub fn bulk(&self) -> usize {
        self.cells.len() + self.objects.len()
    }

    /// These tables, and a landblock to lend the object a cell.
    #[doc(hidden)]
    pub fn of_a_motion_case(motion_tables: Vec<MotionTable>) -> Self {
        let landblock = Landblock {
            id: Hex(0x0101_0000),
            heights: vec![0.0; 81],
            terrain: vec![0; 81],
            buildings: Vec::new(),
        };
        WorldFile {
            landblocks: vec![landblock],
            motion_tables,
            ..WorldFile::default()
        }
    }

    pub fn setup(&self, id: Hex) -> Option<&Setup> {
        self.setups.iter().find(|setup| setup.id == id)
    }

    pub fn gfxobj(&self, id: Hex) -> Option<&GfxObj> {
        self.gfxobjs.iter().find(|gfxobj| gfxobj.id == id)
    }

    pub fn buildings(&self) -> impl Iterator<Item = &Building> {
        self.landblocks.iter().flat_map(|block| &block.buildings)
    }
}

/// A mesh that parts and buildings collide with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GfxObj {
    pub id: Hex,
    pub vertices: Vec<[f32; 3]>,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Option<Node>,
}

/// How a gfxobj is drawn, where that decides which cells a part of it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Drawn {
    pub gfxobj: Hex,
    /// It stands in for the sphere of a physics BSP tree, if there is none.
    pub sphere: Option<Sphere>,
    #[serde(default, with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub always_2d: bool,
}

/// A cell that a player enters only by leave of a house.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Restriction {
    pub cell: Hex,
    /// The id of the house's object. 0 is none.
    pub house: Hex,
}

/// The shape of an object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub id: Hex,
    pub parts: Vec<Part>,
    pub spheres: Vec<Sphere>,
    pub cylspheres: Vec<CylSphere>,
    pub sorting_sphere: Sphere,
    pub height: f32,
    pub radius: f32,
    pub step_up_height: f32,
    pub step_down_height: f32,
    #[serde(default, with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub allow_free_heading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub gfxobj: Hex,
    pub frame: Pose,
    pub scale: [f32; 3],
}

impl Part {
    /// A mesh as it is: not moved, turned or scaled.
    pub fn of(gfxobj: Hex) -> Self {
        Part {
            gfxobj,
            frame: Pose::IDENTITY,
            scale: [1.0; 3],
        }
    }
}

/// 192 m square of terrain. Both grids hold 81 entries, at index 9x + y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Landblock {
    pub id: Hex,
    #[serde(deserialize_with = "grid")]
    #[cfg_attr(feature = "schema", schemars(length(equal = 81)))]
    pub heights: Vec<f32>,
    /// The client's own words: the terrain type is bits 2 to 6.
    #[serde(deserialize_with = "grid")]
    #[cfg_attr(feature = "schema", schemars(length(equal = 81)))]
    pub terrain: Vec<u16>,
    #[serde(default)]
    pub buildings: Vec<Building>,
}

fn grid<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    let entries = Vec::deserialize(input)?;
    match entries.len() {
        81 => Ok(entries),
        length => Err(de::Error::invalid_length(length, &"81 entries, 9 by 9")),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Building {
    pub gfxobj: Hex,
    pub frame: Pose,
    pub portals: Vec<BuildingPortal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BuildingPortal {
    pub portal_side: i32,
    pub other_cell_id: Hex,
    pub other_portal_id: i32,
    pub stab_list: Vec<Hex>,
}

/// An indoor cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub id: Hex,
    pub frame: Pose,
    pub vertices: Vec<[f32; 3]>,
    pub physics_polygons: Vec<Polygon>,
    pub physics_bsp: Option<Node>,
    pub cell_bsp: Node,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub seen_outside: bool,
    pub stab_list: Vec<Hex>,
    pub portals: Vec<CellPortal>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CellPortal {
    /// `0xFFFFFFFF` leads outdoors.
    pub other_cell_id: Hex,
    pub other_portal_id: i32,
    pub portal_side: i32,
    pub polygon: Polygon,
}

/// Its plane is what `CPolygon::make_plane` makes of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Polygon {
    pub id: i32,
    /// Indices into the vertices of the gfxobj or cell.
    pub vertices: Vec<u32>,
    pub sides_type: i32,
}

/// A node of a BSP tree. Those of a `cell_bsp` have no spheres, and their leaves are bare.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(with = "NodeFields"))]
#[serde(try_from = "NodeFields")]
pub enum Node {
    Branch {
        plane: [f32; 4],
        sphere: Option<Sphere>,
        pos: Option<Box<Node>>,
        neg: Option<Box<Node>>,
    },
    Leaf {
        solid: bool,
        sphere: Option<Sphere>,
        /// Polygon ids, in the order that they are tested.
        polygons: Vec<i32>,
    },
}

impl Node {
    /// A leaf as a `cell_bsp` has them.
    pub const BARE_LEAF: Node = Node::Leaf {
        solid: false,
        sphere: None,
        polygons: Vec::new(),
    };
}

/// Both kinds of node in one record. An untagged enum would lose the line of an error.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct NodeFields {
    #[serde(with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    leaf: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    solid: Option<Solid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plane: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sphere: Option<Sphere>,
    #[serde(skip_serializing_if = "Option::is_none")]
    polygons: Option<Vec<i32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pos: Option<Box<Node>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    neg: Option<Box<Node>>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
struct Solid(
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    bool,
);

impl TryFrom<NodeFields> for Node {
    type Error = &'static str;

    fn try_from(node: NodeFields) -> Result<Self, Self::Error> {
        if node.leaf {
            if node.plane.is_some() || node.pos.is_some() || node.neg.is_some() {
                return Err("a BSP leaf has no `plane`, `pos` or `neg`");
            }
            return Ok(Node::Leaf {
                solid: node.solid.is_some_and(|solid| solid.0),
                sphere: node.sphere,
                polygons: node.polygons.unwrap_or_default(),
            });
        }
        if node.solid.is_some() || node.polygons.is_some() {
            return Err("only a BSP node with `\"leaf\": 1` has `solid` or `polygons`");
        }
        Ok(Node::Branch {
            plane: node.plane.ok_or("a BSP node needs a `plane` or `leaf`")?,
            sphere: node.sphere,
            pos: node.pos,
            neg: node.neg,
        })
    }
}

// Written out, since going by `NodeFields` would copy the whole subtree at every level.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut node = serializer.serialize_map(None)?;
        match self {
            Node::Branch {
                plane,
                sphere,
                pos,
                neg,
            } => {
                node.serialize_entry("plane", plane)?;
                if let Some(sphere) = sphere {
                    node.serialize_entry("sphere", sphere)?;
                }
                node.serialize_entry("pos", pos)?;
                node.serialize_entry("neg", neg)?;
            }
            leaf if *leaf == Node::BARE_LEAF => node.serialize_entry("leaf", &1)?,
            Node::Leaf {
                solid,
                sphere,
                polygons,
            } => {
                node.serialize_entry("leaf", &1)?;
                node.serialize_entry("solid", &u8::from(*solid))?;
                if let Some(sphere) = sphere {
                    node.serialize_entry("sphere", sphere)?;
                }
                node.serialize_entry("polygons", polygons)?;
            }
        }
        node.end()
    }
}

/// Something that stands in the world. Ids need not be unique: a DAT's static objects all have 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub id: Hex,
    pub setup: Hex,
    pub position: Position,
    /// `PhysicsState` bits.
    pub state: Hex,
    pub scale: f32,
    /// The client scattered it, and so scales it only after it has entered its cells.
    #[serde(default, with = "flag", skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub scenery: bool,
    pub weenie: Option<Weenie>,
    /// The id of one of the world's `motion_tables`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion_table: Option<Hex>,
    /// With this it is updated. With CONTACT it stands on a level plane through its origin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transient_state: Option<Hex>,
}

impl Object {
    /// One of scale 1, with no weenie and no motion table.
    pub fn new(id: Hex, setup: Hex, position: Position, state: Hex) -> Self {
        Object {
            id,
            setup,
            position,
            state,
            scale: 1.0,
            scenery: false,
            weenie: None,
            motion_table: None,
            transient_state: None,
        }
    }
}
