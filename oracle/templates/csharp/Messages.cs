// What the protocol carries. The names are the retail client's; a uint is an id or a set of bits.

using System.Numerics;
using System.Text.Json.Serialization;
using Oracle.MotionMessages;

namespace Oracle;

/// <summary>A group of retail's functions; <c>oracle functions</c> gives the layer of each.</summary>
public enum Layer
{
    /// <summary>Vectors, frames, positions and landblock coordinates.</summary>
    Math,
    /// <summary>Spheres, cylspheres, polygons and BSP trees.</summary>
    Shapes,
    /// <summary>Terrain, buildings, indoor cells, and the search for cells.</summary>
    Cells,
    /// <summary>The sweep: stepping up and down, and sliding.</summary>
    Transition,
    /// <summary>The update of an object, its commit, and its registration in cells.</summary>
    Object,
    /// <summary>Root motion, jumps, interpolation, sticking and constraints.</summary>
    Motion,
}

/// <summary>The world's objects enter first, then these, then the mover.</summary>
public sealed record Scenario(string Name, World World, WorldObject[] Objects, Mover Mover)
{
    /// <summary>The last scenario had this world too, so geometry that was built for it may be kept.</summary>
    public bool IsSameWorld { get; init; }
    /// <summary>The ids of all that is updated, in the order of update. Empty if only the mover is.</summary>
    public uint[] Updated { get; init; } = [];
}

public sealed record World(GfxObj[] Gfxobjs, Setup[] Setups, Landblock[] Landblocks, Cell[] Cells, WorldObject[] Objects)
{
    public MotionTable[] MotionTables { get; init; } = [];
    public Drawn[] Drawn { get; init; } = [];
    public Restriction[] Restrictions { get; init; } = [];
}

/// <summary>How a gfxobj is drawn, where that decides which cells a part of it reaches.</summary>
public sealed record Drawn(uint Gfxobj, Sphere? Sphere, [property: JsonPropertyName("always_2d")] bool Always2D);

/// <summary>A cell that a player enters only by leave of the object House. 0 is none.</summary>
public sealed record Restriction(uint Cell, uint House);

public sealed record Pose(Vector3 Origin, Quaternion Quat);

/// <summary>The origin is in metres from the corner of the cell's landblock.</summary>
public sealed record Position(uint ObjcellId, Vector3 Origin, Quaternion Quat);

public sealed record Sphere(Vector3 Center, float Radius);

public sealed record CylSphere(Vector3 LowPt, float Height, float Radius);

/// <summary>Its vertices are indices into those of its gfxobj or cell.</summary>
public sealed record Polygon(int Id, int[] Vertices, int SidesType);

/// <summary>A leaf has the ids of polygons; a branch has a plane and children. A cell BSP has no spheres.</summary>
public sealed record BspNode(bool Leaf, bool Solid, Sphere? Sphere, int[]? Polygons, Plane? Plane, BspNode? Pos, BspNode? Neg);

public sealed record GfxObj(uint Id, Vector3[] Vertices, Polygon[] PhysicsPolygons, BspNode? PhysicsBsp);

public sealed record Part(uint Gfxobj, Pose Frame, Vector3 Scale);

public sealed record Setup(
    uint Id,
    Part[] Parts,
    Sphere[] Spheres,
    CylSphere[] Cylspheres,
    Sphere SortingSphere,
    float Height,
    float Radius,
    float StepUpHeight,
    float StepDownHeight,
    bool AllowFreeHeading);

/// <summary>Both grids hold 81 entries, at 9x + y. The heights are in metres.</summary>
public sealed record Landblock(uint Id, float[] Heights, ushort[] Terrain, Building[] Buildings);

public sealed record Building(uint Gfxobj, Pose Frame, BuildingPortal[] Portals);

public sealed record BuildingPortal(int PortalSide, uint OtherCellId, int OtherPortalId, uint[] StabList);

public sealed record Cell(
    uint Id,
    Pose Frame,
    Vector3[] Vertices,
    Polygon[] PhysicsPolygons,
    BspNode? PhysicsBsp,
    BspNode CellBsp,
    bool SeenOutside,
    uint[] StabList,
    CellPortal[] Portals);

/// <summary>To 0xFFFFFFFF, it leads outdoors.</summary>
public sealed record CellPortal(uint OtherCellId, int OtherPortalId, int PortalSide, Polygon Polygon);

public sealed record Weenie(bool IsPlayer, bool IsCreature, bool IsPk, bool IsPkLite, bool IsImpenetrable)
{
    /// <summary>The local player. Only its weenie answers questions about running and jumping.</summary>
    public bool IsThePlayer { get; init; }
    public int RunSkill { get; init; }
    public int JumpSkill { get; init; }
    public int Strength { get; init; }
    public int EncumbAugmentations { get; init; }
    public int Burden { get; init; }
    public int Stamina { get; init; }
}

/// <summary>Ids need not be unique: static objects from the game's files all have 0.</summary>
public record WorldObject(uint Id, uint Setup, Position Position, uint State, float Scale, Weenie? Weenie)
{
    public uint? MotionTable { get; init; }
    /// <summary>Of another object that is updated. With none it is active, and in the air.</summary>
    public uint? TransientState { get; init; }
    /// <summary>Scale it only after it has entered its cells, and leave its parts where they are.</summary>
    public bool Scenery { get; init; }
}

/// <summary>Without an acceleration, calc_acceleration gives it one.</summary>
public sealed record Mover(
    uint Id,
    uint Setup,
    Position Position,
    uint State,
    float Scale,
    Weenie? Weenie,
    uint TransientState,
    [property: JsonPropertyName("m_velocityVector")] Vector3 Velocity,
    [property: JsonPropertyName("m_omegaVector")] Vector3 Omega,
    [property: JsonPropertyName("m_accelerationVector")] Vector3? Acceleration,
    float Elasticity,
    float Friction,
    Plane ContactPlane,
    uint ContactPlaneCellId,
    Vector3 SlidingNormal,
    bool HasMovementManager,
    float MaxSpeed,
    float AdjustedMaxSpeed,
    Vector3? LeaveGroundVelocity) : WorldObject(Id, Setup, Position, State, Scale, Weenie)
{
    public new uint TransientState { get; init; } = TransientState;
}

/// <summary>The commands run in this order, up to SetVelocity. Root motion lasts for this frame only.</summary>
public sealed record Frame(
    double Dt,
    bool TeleportHook,
    SetPosition? SetPosition,
    bool Unconstrain,
    ConstrainTo? ConstrainTo,
    InterpolateTo? InterpolateTo,
    bool UnstickFromObject,
    uint? StickToObject,
    float? SetHeading,
    Vector3? SetVelocity,
    Vector3? RootVelocity,
    Vector3? RootOmega,
    Vector3? RootOffset,
    Quaternion? RootQuat,
    Vector3? TransitionTo)
{
    /// <summary>They run after SetVelocity.</summary>
    public Command[] Commands { get; init; } = [];
}

public sealed record SetPosition(Position Position, uint Flags);

public sealed record ConstrainTo(Position Position, float StartDistance, float MaxDistance);

public sealed record InterpolateTo(Position Position, bool KeepHeading);

/// <summary>An object after a frame. What is left null is unknown, and is not compared.</summary>
public sealed record State
{
    [JsonPropertyName("m_position")]
    public StatePosition? Position { get; init; }
    [JsonPropertyName("m_velocityVector")]
    public Vector3? Velocity { get; init; }
    [JsonPropertyName("m_accelerationVector")]
    public Vector3? Acceleration { get; init; }
    [JsonPropertyName("m_omegaVector")]
    public Vector3? Omega { get; init; }
    public Vector3? CachedVelocity { get; init; }
    public uint? TransientState { get; init; }
    public Plane? ContactPlane { get; init; }
    public uint? ContactPlaneCellId { get; init; }
    public Vector3? SlidingNormal { get; init; }
    public double? UpdateTime { get; init; }
    [JsonPropertyName("state")]
    public uint? StateBits { get; init; }
}

public sealed record StatePosition(uint? ObjcellId, Vector3? Origin, Quaternion? Quat);

/// <summary>
/// A static object that a mover in the cell is tested against. The origin is the object's, in its own landblock.
/// A port that registers parts one by one gives the part's index too.
/// </summary>
public sealed record Registration(uint Cell, uint Setup, Vector3 Origin, int? Part = null);
