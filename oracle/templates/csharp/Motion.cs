// What the offers add: motion tables, commands and motion cases. See docs/reference/motion.md.

using System.Numerics;
using System.Text.Json;
using System.Text.Json.Serialization;

// A namespace of its own, since a port has types of these names too.
namespace Oracle.MotionMessages;

public enum Offer
{
    /// <summary>Scenarios with motion tables, skills, and commands to the motion layer.</summary>
    Keys,
    /// <summary>Scenarios in which other objects are updated, or the server sets a state or a position.</summary>
    Objects,
    /// <summary>Cases of the motion layer alone, which need no collision code.</summary>
    MotionCases,
}

/// <summary>
/// A key is <c>style &lt;&lt; 16 | motion &amp; 0xFFFFFF</c>. Links go by the key of where they start, then by the whole
/// command that they lead to. Other tables may name its animations too.
/// </summary>
public sealed record MotionTable(
    uint Id,
    uint DefaultStyle,
    Dictionary<uint, uint> StyleDefaults,
    Dictionary<uint, MotionData> Cycles,
    Dictionary<uint, MotionData> Modifiers,
    Dictionary<uint, Dictionary<uint, MotionData>> Links,
    Dictionary<uint, Animation> Animations);

public sealed record MotionData(int Bitfield, Vector3 Velocity, Vector3 Omega, AnimData[] Anims);

public sealed record AnimData(uint AnimId, int LowFrame, int HighFrame, float Framerate);

/// <summary>PartFrames has, for each frame, the pose of each part.</summary>
public sealed record Animation(int NumFrames, Pose[]? PosFrames, Pose[][]? PartFrames);

/// <summary>It has only the fields of its Op. Without an Object, it is for the mover.</summary>
public sealed record Command(
    string Op,
    uint? Object,
    // DoMotion, StopMotion and PerformMovement. Hold key 0 goes by the one that is held, 1 is none, and 2 is run.
    int Type,
    uint Motion,
    float Speed,
    int HoldKeyToApply,
    uint Bitfield,
    long ContextId,
    long ActionStamp,
    // SetMotionTableID; set_weenie_obj_ptr and qualities; set_hold_run; jump
    uint MtableId,
    Weenie? Weenie,
    bool Val,
    float Extent,
    // unpack_movement
    bool Autonomous,
    uint Style,
    bool StandingLongjump,
    // ground
    bool Contact,
    bool OnWalkable,
    // set, which writes those that are not null
    bool? Cell,
    bool? Active,
    Quaternion? Quat,
    [property: JsonPropertyName("m_velocityVector")] Vector3? VelocityVector,
    bool? LastMoveWasAutonomous,
    bool? FullyConstrained,
    // MoveOrTeleport, with Contact
    Position? Position,
    int TeleportTimestamp,
    // set_ethereal; set_velocity; set_heading; stick_to_object
    bool Ethereal,
    Vector3 Velocity,
    float Degrees,
    uint Target,
    // One of the two below
    JsonElement? State)
{
    /// <summary>Of set and set_state.</summary>
    public uint? StateBits() => State?.Deserialize<uint>(Json.Options);

    /// <summary>Of unpack_movement.</summary>
    public InterpretedState? InterpretedState() => State?.Deserialize<InterpretedState>(Json.Options);
}

public sealed record InterpretedState(
    uint CurrentStyle,
    uint ForwardCommand,
    float ForwardSpeed,
    uint SidestepCommand,
    float SidestepSpeed,
    uint TurnCommand,
    float TurnSpeed,
    (uint Action, float Speed, long Stamp, bool Autonomous)[] Actions);

/// <summary>Its object starts with no cell and no table.</summary>
public sealed record MotionCase(string Name, float Scale, Weenie? Weenie);

/// <summary>Commands, and then a tick if there is a quantum.</summary>
public sealed record MotionInput(Command[] Commands, float? Quantum, Ground? Ground);

public sealed record Ground(bool Contact, bool OnWalkable);

/// <summary>Here and below, what is left null is not compared, and lists run from head to tail.</summary>
/// <param name="Commands">One for each command.</param>
/// <param name="Calls">Each is such as <c>["MotionDone", motion, 1]</c>.</param>
public sealed record MotionOutput(
    CommandOutput[]? Commands = null,
    Vector3? RootOffset = null,
    Quaternion? RootQuat = null,
    Vector3? ScaledOffset = null,
    object[][]? Calls = null,
    MotionState? State = null);

/// <summary>Reports a value, or with null that the object has no such thing.</summary>
public sealed record OrNone<T>(T? Value);

/// <summary>StaminaCost is of jump, and the four after it are of inquire.</summary>
public sealed record CommandOutput(
    int? Return = null,
    OrNone<int?>? StaminaCost = null,
    bool? MotionsPending = null,
    bool? IsStandingStill = null,
    double? GetMaxSpeed = null,
    double? GetAdjustedMaxSpeed = null,
    object[][]? Calls = null);

public sealed record MotionState(
    uint? TransientState = null,
    bool? LastMoveWasAutonomous = null,
    [property: JsonPropertyName("m_velocityVector")] Vector3? Velocity = null,
    OrNone<InterpreterState>? MotionInterpreter = null,
    OrNone<TableManagerState>? MotionTableManager = null,
    SequenceState? Sequence = null);

/// <summary>charge_jump sets StandingLongjump to 1, and unpack_movement to 512.</summary>
public sealed record InterpreterState(
    RawState? RawState = null,
    InterpretedState? InterpretedState = null,
    int? StandingLongjump = null,
    float? JumpExtent = null,
    long? ServerActionStamp = null,
    float? MyRunRate = null,
    (long ContextId, uint Motion, int JumpErrorCode)[]? PendingMotions = null);

public sealed record RawState(
    int? CurrentHoldkey = null,
    uint? CurrentStyle = null,
    uint? ForwardCommand = null,
    int? ForwardHoldkey = null,
    float? ForwardSpeed = null,
    uint? SidestepCommand = null,
    int? SidestepHoldkey = null,
    float? SidestepSpeed = null,
    uint? TurnCommand = null,
    int? TurnHoldkey = null,
    float? TurnSpeed = null,
    (uint Action, float Speed, long Stamp, bool Autonomous)[]? Actions = null);

public sealed record TableManagerState(
    uint? Style = null,
    uint? Substate = null,
    float? SubstateMod = null,
    (uint Motion, float SpeedMod)[]? Modifiers = null,
    (uint Motion, float SpeedMod)[]? Actions = null,
    long? AnimationCounter = null,
    (uint Motion, long NumAnims)[]? PendingAnimations = null);

public sealed record SequenceState(
    (uint AnimId, int LowFrame, int HighFrame, float Framerate)[]? AnimList = null,
    OrNone<int?>? FirstCyclic = null,
    OrNone<int?>? CurrAnim = null,
    Vector3? Velocity = null,
    Vector3? Omega = null,
    double? FrameNumber = null);
