// The build's end of the protocol oracle/1. Your code goes in MyPort.cs.

using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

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
                    return new { State = port.Step(frame) };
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
                    return new { Protocol = "oracle/1", Supports = new[] { "vector", "landblock", "same_world" }, port.Layers };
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

    sealed record Request(JsonNode? Hello, Scenario? Load, Frame? Step, VectorRequest? Vector, LandblockRequest? Landblock);

    sealed record VectorRequest(uint Address, JsonNode In);

    sealed record LandblockRequest(uint Id);
}
