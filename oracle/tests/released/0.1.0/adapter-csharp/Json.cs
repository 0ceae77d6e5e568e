// How the protocol spells ids, flags and vectors.

using System.Globalization;
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Oracle;

public static class Json
{
    /// <summary>Also for a function vector's values: <c>input["v"].Deserialize&lt;Vector3&gt;(Json.Options)</c>.</summary>
    public static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals,
        // BSP trees nest deeply.
        MaxDepth = 256,
        Converters =
        {
            new JsonStringEnumConverter(JsonNamingPolicy.SnakeCaseLower),
            new Hex(),
            new Flag(),
            new Floats<Vector3>(v => new(v[0], v[1], v[2]), v => [v.X, v.Y, v.Z]),
            new Floats<Quaternion>(q => new(q[1], q[2], q[3], q[0]), q => [q.W, q.X, q.Y, q.Z]),
            new Floats<Plane>(p => new(p[0], p[1], p[2], p[3]), p => [p.Normal.X, p.Normal.Y, p.Normal.Z, p.D]),
        },
    };

    sealed class Hex : JsonConverter<uint>
    {
        public override uint Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            Convert.ToUInt32(reader.GetString(), 16);

        public override void Write(Utf8JsonWriter writer, uint value, JsonSerializerOptions options) =>
            writer.WriteStringValue("0x" + value.ToString("X8", CultureInfo.InvariantCulture));
    }

    sealed class Flag : JsonConverter<bool>
    {
        public override bool Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            reader.GetInt32() != 0;

        public override void Write(Utf8JsonWriter writer, bool value, JsonSerializerOptions options) =>
            writer.WriteBooleanValue(value);
    }

    sealed class Floats<T>(Func<float[], T> join, Func<T, float[]> split) : JsonConverter<T>
    {
        public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            join(JsonSerializer.Deserialize<float[]>(ref reader, options) ?? []);

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            JsonSerializer.Serialize(writer, split(value), options);
    }
}
