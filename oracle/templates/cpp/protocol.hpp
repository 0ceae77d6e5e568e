// The build's end of the protocol oracle/1. Your code goes in my_port.cpp.

#pragma once

#include <stdexcept>

#include "scenario.hpp"

namespace oracle {

/// A group of retail's functions; `oracle functions` gives the layer of each.
enum class Layer {
    Math,       // Vectors, frames, positions and landblock coordinates
    Shapes,     // Spheres, cylspheres, polygons and BSP trees
    Cells,      // Terrain, buildings, indoor cells, and the search for cells
    Transition, // The sweep: stepping up and down, and sliding
    Object,     // The update of an object, its commit, and its registration in cells
    Motion,     // Root motion, jumps, interpolation, sticking and constraints
};

enum class Offer {
    Keys,        // Scenarios with motion tables, skills, and commands to the motion layer
    Objects,     // Those in which other objects are updated, or the server sets a state or position
    MotionCases, // Cases of the motion layer alone, which need no collision code
};

/// Throw it to have the rest of a scenario skipped, which within your layers keeps a run from
/// passing. Any other exception is an error.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A port of the client's physics, as the oracle drives it.
class Port {
public:
    virtual ~Port() = default;

    /// The layers in which the port's own code runs, as it does in the game.
    virtual std::vector<Layer> layers() const = 0;

    /// Replaces all that was loaded, and sets the clock to 0. You may point into the scenario until
    /// the next `load`, and into its world for as long as `is_same_world`.
    virtual void load(const Scenario& scenario) = 0;

    /// Runs the frame's commands, advances the clock and updates the mover.
    virtual State step(const Frame& frame) = 0;

    /// What it may be sent besides plain scenarios.
    virtual std::vector<Offer> offers() const { return {}; }

    /// Whether it has only the sweep, and so is sent each scenario as frames of `transition_to`.
    virtual bool only_resolves() const { return false; }

    /// With `Objects`: after a step, each object of `updated` but the mover, by id.
    virtual std::map<Hex, State> objects() const { return {}; }

    /// With `MotionCases`: makes the object of a case, which may use any of the tables.
    virtual void load_motion(const MotionCase&, const std::vector<MotionTable>&) {
        throw Unsupported("motion cases");
    }

    /// Runs a line of that case.
    virtual MotionOutput tick(const MotionInput&) { throw Unsupported("motion cases"); }

    /// Calls the port of the retail function at an address, on a vector's `in`.
    virtual Json call(Hex /*address*/, const Json& /*input*/) {
        throw Unsupported("function vectors");
    }

    /// Loads a landblock from the port's own DAT files, and lists what its cells hold.
    virtual std::vector<Registration> landblock(Hex /*id*/) {
        throw Unsupported("loading a landblock");
    }
};

/// Answers each request on standard input until that ends, and returns the exit status.
int serve(Port& port);

} // namespace oracle
