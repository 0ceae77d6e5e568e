// An example port: flight above open terrain, and nothing else. It has one bug, for `oracle diff` to find.

using System.Numerics;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Oracle;

public sealed class MyPort : IPort
{
    const uint Gravity = 0x400;
    const uint AlignPath = 0x100, Hidden = 0x4000, Sledding = 0x800000, Frozen = 0x1000000;
    const uint Active = 0x80;
    const float Epsilon = 0.0002f, SmallVelocity = 0.25f, MaxVelocity = 50;
    const double MinQuantum = 1.0 / 30, MaxQuantum = 0.2, HugeQuantum = 2;
    const float CellSize = 24, BlockSize = 192;

    uint landblock;
    Vector3 origin, velocity, acceleration;
    double clock, updateTime;
    // How far the mover's spheres reach from its origin, and the top of the terrain.
    float reach, summit;

    public Layer[] Layers => [Layer.Object];

    public void Load(Scenario scenario)
    {
        var (world, mover) = (scenario.World, scenario.Mover);
        Require(world.Objects.Length + scenario.Objects.Length + world.Cells.Length == 0, "objects and rooms");
        Require(world.Landblocks.All(block => block.Buildings.Length == 0), "buildings");
        Require((mover.State & (AlignPath | Hidden | Sledding | Frozen)) == 0, "special movers");
        Require(mover.TransientState == Active, "a mover that is not in flight");
        var spheres = world.Setups.First(setup => setup.Id == mover.Setup).Spheres;
        Require(spheres.Length > 0, "a mover without spheres");

        reach = mover.Scale * spheres.Max(sphere => sphere.Center.Length() + sphere.Radius);
        summit = world.Landblocks.SelectMany(block => block.Heights).Max();
        landblock = mover.Position.ObjcellId & 0xFFFF0000;
        origin = mover.Position.Origin;
        velocity = mover.Velocity;
        acceleration = mover.Acceleration ?? CalcAcceleration(mover.State);
        clock = updateTime = 0;
        RequireOpenAir();
    }

    public State Step(Frame frame)
    {
        Require(
            frame is { SetPosition: null, ConstrainTo: null, InterpolateTo: null, StickToObject: null, TransitionTo: null },
            "placement and the position manager");
        if (frame.SetVelocity is { } wanted)
        {
            velocity = Limited(wanted);
        }
        clock += frame.Dt;
        UpdateObject();

        var cell = landblock + 8 * (uint)(origin.X / CellSize) + (uint)(origin.Y / CellSize) + 1;
        return new State
        {
            Position = new StatePosition(cell, origin, Quat: null),
            Velocity = velocity,
            Acceleration = acceleration,
            TransientState = Active,
            UpdateTime = updateTime,
        };
    }

    public JsonNode Call(uint address, JsonNode input)
    {
        Require(address == 0x00510950, "any function but CPhysicsObj::calc_acceleration");
        uint Bits(string field) => input["this"]![field].Deserialize<uint>(Json.Options);
        Require((Bits("transient_state") & ~Active) == 0, "a mover that is not in flight");
        var result = JsonSerializer.SerializeToNode(CalcAcceleration(Bits("state")), Json.Options);
        return new JsonObject { ["this"] = new JsonObject { ["m_accelerationVector"] = result } };
    }

    // CPhysicsObj::update_object
    void UpdateObject()
    {
        var remaining = clock - updateTime;
        if (remaining <= Epsilon || remaining > HugeQuantum)
        {
            updateTime = clock;
            return;
        }
        var isSplit = remaining > MaxQuantum;
        for (; remaining > MaxQuantum; remaining -= MaxQuantum)
        {
            Tick(MaxQuantum);
        }
        if (!isSplit || remaining > MinQuantum)
        {
            Tick(remaining);
        }
    }

    void Tick(double quantum)
    {
        UpdatePhysicsInternal((float)quantum);
        updateTime += quantum;
        RequireOpenAir();
    }

    // CPhysicsObj::UpdatePhysicsInternal
    void UpdatePhysicsInternal(float quantum)
    {
        if (velocity != Vector3.Zero)
        {
            velocity = Limited(velocity);
            if (velocity.LengthSquared() - SmallVelocity < Epsilon)
            {
                velocity = Vector3.Zero;
            }
            origin += velocity * quantum + acceleration * 0.5f * quantum * quantum;
        }
        velocity += acceleration * quantum;
    }

    // CPhysicsObj::calc_acceleration
    static Vector3 CalcAcceleration(uint state) => new(0, 0, (state & Gravity) != 0 ? -9.8f : 0);

    static Vector3 Limited(Vector3 velocity) =>
        velocity.Length() > MaxVelocity ? Vector3.Normalize(velocity) * MaxVelocity : velocity;

    void RequireOpenAir()
    {
        bool IsInside(float metres) => metres > reach && metres < BlockSize - reach;
        Require(origin.Z - reach > summit, "touching the ground");
        Require(IsInside(origin.X) && IsInside(origin.Y), "leaving the landblock");
    }

    static void Require(bool condition, string otherwise)
    {
        if (!condition)
        {
            throw new UnsupportedException(otherwise);
        }
    }
}
