// How the protocol spells ids, flags, vectors and tuples.

using System.Globalization;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Oracle.MotionMessages;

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
            new Generics(),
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
            writer.WriteStringValue(Text(value));

        public override uint ReadAsPropertyName(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            Read(ref reader, type, options);

        public override void WriteAsPropertyName(Utf8JsonWriter writer, uint value, JsonSerializerOptions options) =>
            writer.WritePropertyName(Text(value));

        static string Text(uint value) => "0x" + value.ToString("X8", CultureInfo.InvariantCulture);
    }

    sealed class Flag : JsonConverter<bool>
    {
        public override bool Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            reader.GetInt32() != 0;

        public override void Write(Utf8JsonWriter writer, bool value, JsonSerializerOptions options) =>
            writer.WriteBooleanValue(value);
    }

    sealed class Generics : JsonConverterFactory
    {
        public override bool CanConvert(Type type) =>
            type.IsAssignableTo(typeof(ITuple)) || type.IsGenericType && type.GetGenericTypeDefinition() == typeof(OrNone<>);

        public override JsonConverter? CreateConverter(Type type, JsonSerializerOptions options) =>
            (JsonConverter?)Activator.CreateInstance(type.IsAssignableTo(typeof(ITuple))
                ? typeof(Row<>).MakeGenericType(type)
                : typeof(Bare<>).MakeGenericType(type.GenericTypeArguments));
    }

    sealed class Row<T> : JsonConverter<T> where T : ITuple
    {
        public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options)
        {
            var items = JsonElement.ParseValue(ref reader).EnumerateArray();
            return (T)Activator.CreateInstance(type, [.. items.Zip(type.GenericTypeArguments, (item, its) => item.Deserialize(its, options))])!;
        }

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            JsonSerializer.Serialize(writer, Enumerable.Range(0, value.Length).Select(index => value[index]), options);
    }

    sealed class Bare<T> : JsonConverter<OrNone<T>>
    {
        public override OrNone<T> Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            new(JsonSerializer.Deserialize<T>(ref reader, options));

        public override void Write(Utf8JsonWriter writer, OrNone<T> value, JsonSerializerOptions options) =>
            JsonSerializer.Serialize(writer, value.Value, options);
    }

    sealed class Floats<T>(Func<float[], T> join, Func<T, float[]> split) : JsonConverter<T>
    {
        public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            join(JsonSerializer.Deserialize<float[]>(ref reader, options) ?? []);

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            JsonSerializer.Serialize(writer, split(value), options);
    }
}
