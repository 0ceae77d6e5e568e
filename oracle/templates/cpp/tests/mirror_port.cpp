// Reaches what the example does not, by answering with what it is given. `.ci/adapters` sends it
// the lines of exchange.txt that begin with `>`, and expects those that begin with `<`.

#include <clocale>
#include <cstdio>

#include "resolver.hpp"

namespace oracle {
namespace {

/// Lands wherever it is sent, unless that is below 0.
class Lander : public Resolver {
public:
    void load(const Scenario&) override {}

    std::optional<Place> resolve(const Place& from, const Vec3& to, const Vec3&) override {
        if (to[2] < 0)
            return std::nullopt;
        return Place{from.cell, to, Contact{{0, 0, 1, -to[2]}, from.cell, true}};
    }
};

MotionState every_field(const InterpretedState& given) {
    InterpreterState interpreter;
    interpreter.raw_state = RawState{1, 2, 3, 4, 5, 6, 7, 8, 0.25f, 0.5f, 0.75f, given.actions};
    interpreter.interpreted_state = given;
    interpreter.standing_longjump = 512;
    interpreter.jump_extent = 0.5f;
    interpreter.my_run_rate = 1.5f;
    interpreter.server_action_stamp = 9;
    interpreter.pending_motions.emplace().push_back({1, 2, 3});

    TableManagerState manager;
    manager.style = 1;
    manager.substate = 2;
    manager.substate_mod = 0.5f;
    manager.modifiers.emplace().push_back({3, 1.5f});
    manager.actions.emplace();
    manager.animation_counter = 4;
    manager.pending_animations.emplace().push_back({5, 6});

    MotionState state;
    state.transient_state = 0x83;
    state.last_move_was_autonomous = true;
    state.velocity = Vec3{1, 2, 3};
    state.motion_interpreter = interpreter;
    state.motion_table_manager = manager;
    SequenceState& sequence = state.sequence.emplace();
    sequence.anim_list.emplace().push_back({1, 0, -1, 30});
    sequence.first_cyclic = 0;
    sequence.curr_anim = std::nullopt;
    sequence.velocity = Vec3{4, 5, 6};
    sequence.omega = Vec3{7, 8, 9};
    sequence.frame_number = 0.1;
    return state;
}

class Mirror : public Resolving<Lander> {
public:
    std::vector<Offer> offers() const override {
        return {Offer::Keys, Offer::Objects, Offer::MotionCases};
    }

    void load(const Scenario& scenario) override {
        Resolving::load(scenario);
        others.clear();
        for (const Object& object : scenario.objects)
            others[object.id].state_bits = object.state;
    }

    std::map<Hex, State> objects() const override { return others; }

    void load_motion(const MotionCase&, const std::vector<MotionTable>& tables) override {
        if (tables.empty())
            throw Unsupported("no tables");
    }

    MotionOutput tick(const MotionInput& line) override {
        MotionOutput out;
        out.commands.emplace();
        for (const Command& command : line.commands) {
            CommandOutput& result = out.commands->emplace_back();
            if (command.op == Op::Unknown)
                throw Unsupported("that command");
            if (command.op == Op::UnpackMovement)
                out.state = every_field(command.interpreted_state);
            if (command.op == Op::Jump) {
                result.result = 0;
                result.stamina_cost = std::nullopt;
                result.calls = Calls{Json::list({"MotionDone", Json::hex(3), 1, command.extent})};
            }
        }
        return out;
    }

    Json call(Hex, const Json& input) override {
        std::printf("%s", input.find("print") ? "half a line" : "");
        if (input.find("throw"))
            throw 1;
        Json out = input;
        if (const Json* floats = input.find("floats"))
            out["floats"] = floats->as_floats<4>();
        if (const Json* number = input.find("double"))
            out["double"] = number->as_double();
        return out;
    }

    std::vector<Registration> landblock(Hex id) override {
        return {{id + 1, 2, {1, 2, 3}}, {id + 2, 2, {1, 2, 3}, 4}};
    }

private:
    std::map<Hex, State> others;
};

} // namespace
} // namespace oracle

int main() {
    // As a port may, so that a decimal comma can be tried.
    std::setlocale(LC_ALL, "");
    oracle::Mirror port;
    return oracle::serve(port);
}
