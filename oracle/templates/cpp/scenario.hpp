// What `load` and `step` are given. docs/reference/formats.md says what to do with it.

#pragma once

#include "messages.hpp"
#include "motion.hpp"

namespace oracle {

struct World {
    std::vector<GfxObj> gfxobjs;
    std::vector<Setup> setups;
    std::vector<Landblock> landblocks;
    std::vector<Cell> cells;
    std::vector<Object> objects;
    std::vector<MotionTable> motion_tables;
    std::vector<Drawn> drawn;
    std::vector<Restriction> restrictions;
};

struct Scenario {
    std::string name;
    World world;
    /// The last scenario had this world too, so geometry that was built for it may be kept.
    bool is_same_world{};
    /// They enter after the world's own, and before the mover.
    std::vector<Object> objects;
    Mover mover;
    /// The ids of all that is updated, in the order of update. Empty if only the mover is.
    std::vector<Hex> updated;
};

/// The commands run in this order, up to `commands`. Root motion lasts for this frame only.
struct Frame {
    double dt{};
    bool teleport_hook{};
    std::optional<SetPosition> set_position;
    bool unconstrain{};
    std::optional<ConstrainTo> constrain_to;
    std::optional<InterpolateTo> interpolate_to;
    bool unstick_from_object{};
    std::optional<Hex> stick_to_object;
    std::optional<float> set_heading;
    std::optional<Vec3> set_velocity;
    /// Empty unless you offer `Keys` or `Objects`.
    std::vector<Command> commands;
    std::optional<Vec3> root_velocity, root_omega, root_offset;
    std::optional<Quat> root_quat;
    std::optional<Vec3> transition_to;
};

} // namespace oracle
