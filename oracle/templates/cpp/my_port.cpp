// Yours to fill in. After each change, `oracle adapter check` says what to do next.

#include "protocol.hpp"

// In here `Frame` or `Position` is the oracle's. One of your own of that name is `::Frame`.
namespace oracle {

class MyPort : public Port {
public:
    std::vector<Layer> layers() const override {
        // List a layer only if the calls below reach your own code for it, by the path that your
        // game takes.
        return {};
    }

    void load(const Scenario& /*scenario*/) override {
        // 1. Forget the last scenario, and set your clock to 0.
        // 2. Hand the shapes, landblocks and cells of its world to your loader. No others exist.
        //    If `is_same_world`, you may keep what you built of them last time.
        // 3. Enter the world's objects, then the scenario's, then the mover: each exactly where it
        //    is given, with no search for room.
        // 4. Give the mover the rest of its fields. It is the player, and nothing else is updated.
        throw Unsupported("`load` is not written yet");
    }

    State step(const Frame& /*frame*/) override {
        // 1. Run the frame's commands, in the order of its fields. Throw `Unsupported` for one that
        //    you lack.
        // 2. Advance your clock by `dt`.
        // 3. Run your `update_object`, with the frame's root motion in place of the animation's.
        // 4. Return as many fields as you have.
        throw Unsupported("`step` is not written yet");
    }

    // The other methods of `Port` are optional. For keys and things that move, start with `offers`.
    // If all that you have is `resolve(from, to)`, see resolver.hpp.
};

} // namespace oracle

int main() {
    oracle::MyPort port;
    return oracle::serve(port);
}
