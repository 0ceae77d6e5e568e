// The build's end of the protocol oracle/1. Your code goes in MyPort.cs.

using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using Oracle.MotionMessages;

namespace Oracle;

/// <summary>A port of the client's physics, as the oracle drives it.</summary>
public interface IPort
{
    /// <summary>The layers in which the port's own code runs, as it does in the game.</summary>
    Layer[] Layers { get; }

    /// <summary>Replaces all that was loaded, and sets the clock to 0.</summary>
    void Load(Scenario scenario);

    /// <summary>Runs the frame's commands, advances the clock and updates the mover.</summary>
    State Step(Frame frame);

    /// <summary>What it may be sent besides plain scenarios.</summary>
    Offer[] Offers => [];

    /// <summary>With Objects: after a step, each object of Updated but the mover, by id.</summary>
    Dictionary<uint, State>? Objects() => null;

    /// <summary>With MotionCases: makes the object of a case, which may use any of the tables.</summary>
    void LoadMotion(MotionCase header, MotionTable[] tables) => throw new UnsupportedException("motion cases");

    /// <summary>Runs a line of that case.</summary>
    MotionOutput Tick(MotionInput line) => throw new UnsupportedException("motion cases");

    /// <summary>Calls the port of the retail function at an address, on a vector's "in".</summary>
    JsonNode Call(uint address, JsonNode input) => throw new UnsupportedException("function vectors");

    /// <summary>Loads a landblock from the port's own DAT files, and lists what its cells hold.</summary>
    IEnumerable<Registration> Landblock(uint id) => throw new UnsupportedException("loading a landblock");
}

/// <summary>Has the rest of a scenario skipped, which within your layers keeps a run from passing. Any other exception is an error.</summary>
public sealed class UnsupportedException(string what) : Exception(what);

public static class Protocol
{
    static World? lastWorld;
    static MotionTable[] lastTables = [];

    /// <summary>Answers each line of standard input with one line of standard output.</summary>
    public static void Serve(IPort port)
    {
        using var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8, bufferSize: 1 << 16);
        using var replies = new BufferedStream(Console.OpenStandardOutput());
        // What the port prints must not end up inside a reply.
        Console.SetOut(Console.Error);
        while (requests.ReadLine() is { } line)
        {
            replies.Write(JsonSerializer.SerializeToUtf8Bytes(Answer(port, line), Json.Options));
            replies.WriteByte((byte)'\n');
            replies.Flush();
        }
    }

    static object Answer(IPort port, string line)
    {
        try
        {
            switch (JsonSerializer.Deserialize<Request>(line, Json.Options))
            {
                case { Step: { } frame }:
                    return new { State = port.Step(frame), Objects = port.Objects() };
                case { Tick: { } input }:
                    return new { Motion = port.Tick(input) };
                case { LoadMotion: { } load }:
                    // The tables are left out if they are the last ones.
                    port.LoadMotion(load.Header, lastTables = load.Tables ?? lastTables);
                    return new { Ok = true };
                case { Load: { } scenario }:
                    // A world is left out if it is the last one.
                    var isSameWorld = scenario.World is null;
                    lastWorld = scenario.World ?? lastWorld ?? throw new InvalidDataException("`load` has no world");
                    port.Load(scenario with { World = lastWorld, IsSameWorld = isSameWorld });
                    return new { Ok = true };
                case { Vector: { } vector }:
                    return new { Out = port.Call(vector.Address, vector.In) };
                case { Landblock: { } landblock }:
                    return new { Registered = port.Landblock(landblock.Id).ToList() };
                case { Hello: not null }:
                    object[] supports = ["vector", "landblock", "same_world", .. port.Offers];
                    return new { Protocol = "oracle/1", Supports = supports, port.Layers };
                default:
                    return new { Unsupported = "this request" };
            }
        }
        catch (UnsupportedException exception)
        {
            return new { Unsupported = exception.Message };
        }
        catch (Exception exception)
        {
            return new { Failed = exception.ToString() };
        }
    }

    sealed record Request(
        JsonNode? Hello,
        Scenario? Load,
        Frame? Step,
        LoadMotionRequest? LoadMotion,
        MotionInput? Tick,
        VectorRequest? Vector,
        LandblockRequest? Landblock);

    sealed record LoadMotionRequest(MotionCase Header, MotionTable[]? Tables);

    sealed record VectorRequest(uint Address, JsonNode In);

    sealed record LandblockRequest(uint Id);
}
