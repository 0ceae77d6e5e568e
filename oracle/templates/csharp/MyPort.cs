// Yours to fill in. After each change, `oracle adapter check` says what to do next.

namespace Oracle;

public sealed class MyPort : IPort
{
    // List a layer only if the calls below reach your own code for it, by the path that your game takes.
    public Layer[] Layers => [];

    public void Load(Scenario scenario)
    {
        // 1. Forget the last scenario, and set your clock to 0.
        // 2. Hand the shapes, landblocks and cells of scenario.World to your loader. No others exist.
        //    If scenario.IsSameWorld, you may keep what you built of them last time.
        // 3. Enter the world's objects, then the scenario's, then the mover: each exactly where it is
        //    given, with no search for room.
        // 4. Give the mover the rest of its fields. It is the player, and nothing else is updated.
        throw new UnsupportedException("Load is not written yet");
    }

    public State Step(Frame frame)
    {
        // 1. Run the frame's commands, in the order of its fields. Throw UnsupportedException for one
        //    that you lack.
        // 2. Advance your clock by frame.Dt.
        // 3. Run your update_object, with the frame's root motion in place of the animation's.
        // 4. Return as many fields as you have.
        throw new UnsupportedException("Step is not written yet");
    }

    // The other members of IPort are optional. For keys and things that move, start with Offers.
}
