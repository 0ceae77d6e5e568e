// Reads the parts of a request into their types. Only protocol.cpp includes it: as a file of its
// own, it would have the same containers compiled twice.

#pragma once

#include <limits>
#include <stdexcept>
#include <utility>

#include "scenario.hpp"

namespace oracle::requests {

/// The overloads of `read` take this, and not a `Json`, so that each finds those that follow it.
struct Input {
    const Json& json;
};

/// Says where in the request the fault is.
[[noreturn]] inline void fail_within(std::string_view place, const std::exception& error) {
    throw std::runtime_error(std::string(place) + ": " + error.what());
}

template <class T> void need(Input in, std::string_view key, T& field) {
    const Json& given = in.json[key];
    try {
        read(Input{given}, field);
    } catch (const std::runtime_error& error) {
        fail_within(key, error);
    }
}

/// Leaves the field as it is if the key is absent or null.
template <class T> void may(Input in, std::string_view key, T& field) {
    if (in.json.find(key))
        need(in, key, field);
}

// For a field that has the name of its key.
#define NEED(field) need(in, #field, it.field)
#define MAY(field) may(in, #field, it.field)

template <class T> T integer(Input in) {
    const std::int64_t number = in.json.as_integer();
    if (number < std::numeric_limits<T>::min() || number > std::numeric_limits<T>::max())
        throw std::runtime_error(in.json.dump() + " is out of range");
    return static_cast<T>(number);
}

inline void read(Input in, bool& it) { it = in.json.as_flag(); }
inline void read(Input in, int& it) { it = integer<int>(in); }
inline void read(Input in, std::uint16_t& it) { it = integer<std::uint16_t>(in); }
inline void read(Input in, float& it) { it = in.json.as_float(); }
inline void read(Input in, double& it) { it = in.json.as_double(); }
inline void read(Input in, std::string& it) { it = in.json.as_text(); }

/// A `Hex`, or a count.
inline void read(Input in, std::uint32_t& it) {
    it = in.json.is_text() ? in.json.as_hex() : integer<std::uint32_t>(in);
}

template <class T> void read_each(const std::vector<Json>& items, T* first) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        try {
            read(Input{items[index]}, first[index]);
        } catch (const std::runtime_error& error) {
            fail_within("item " + std::to_string(index), error);
        }
    }
}

template <class T, std::size_t N> void read(Input in, std::array<T, N>& it) {
    read_each(in.json.items(N), it.data());
}

template <class T> void read(Input in, std::vector<T>& it) {
    std::vector<T>(in.json.items().size()).swap(it);
    read_each(in.json.items(), it.data());
}

template <class T> void read(Input in, std::map<Hex, T>& it) {
    for (const std::string& key : in.json.keys())
        need(in, key, it[Json(key).as_hex()]);
}

template <class T> void read(Input in, std::optional<T>& it) { read(in, it.emplace()); }

template <class T> void read(Input in, std::shared_ptr<const T>& it) {
    T* made = new T;
    it.reset(made);
    read(in, *made);
}

inline void read(Input in, Pose& it) {
    NEED(origin);
    NEED(quat);
}

inline void read(Input in, Position& it) {
    NEED(objcell_id);
    NEED(origin);
    NEED(quat);
}

inline void read(Input in, Sphere& it) {
    NEED(center);
    NEED(radius);
}

inline void read(Input in, CylSphere& it) {
    NEED(low_pt);
    NEED(height);
    NEED(radius);
}

inline void read(Input in, Polygon& it) {
    NEED(id);
    NEED(vertices);
    NEED(sides_type);
}

inline void read(Input in, BspNode& it) {
    MAY(leaf);
    MAY(solid);
    MAY(sphere);
    MAY(polygons);
    MAY(plane);
    MAY(pos);
    MAY(neg);
}

inline void read(Input in, GfxObj& it) {
    NEED(id);
    NEED(vertices);
    NEED(physics_polygons);
    MAY(physics_bsp);
}

inline void read(Input in, Drawn& it) {
    NEED(gfxobj);
    MAY(sphere);
    NEED(always_2d);
}

inline void read(Input in, Part& it) {
    NEED(gfxobj);
    NEED(frame);
    NEED(scale);
}

inline void read(Input in, Setup& it) {
    NEED(id);
    NEED(parts);
    NEED(spheres);
    NEED(cylspheres);
    NEED(sorting_sphere);
    NEED(height);
    NEED(radius);
    NEED(step_up_height);
    NEED(step_down_height);
    MAY(allow_free_heading);
}

inline void read(Input in, BuildingPortal& it) {
    NEED(portal_side);
    NEED(other_cell_id);
    NEED(other_portal_id);
    NEED(stab_list);
}

inline void read(Input in, Building& it) {
    NEED(gfxobj);
    NEED(frame);
    NEED(portals);
}

inline void read(Input in, Landblock& it) {
    NEED(id);
    NEED(heights);
    NEED(terrain);
    NEED(buildings);
}

inline void read(Input in, CellPortal& it) {
    NEED(other_cell_id);
    NEED(other_portal_id);
    NEED(portal_side);
    NEED(polygon);
}

inline void read(Input in, Cell& it) {
    NEED(id);
    NEED(frame);
    NEED(vertices);
    NEED(physics_polygons);
    MAY(physics_bsp);
    NEED(cell_bsp);
    NEED(seen_outside);
    NEED(stab_list);
    NEED(portals);
}

inline void read(Input in, Restriction& it) {
    NEED(cell);
    NEED(house);
}

inline void read(Input in, Weenie& it) {
    MAY(is_player);
    MAY(is_creature);
    MAY(is_pk);
    MAY(is_pk_lite);
    MAY(is_impenetrable);
    MAY(is_the_player);
    MAY(run_skill);
    MAY(jump_skill);
    MAY(strength);
    MAY(encumb_augmentations);
    MAY(burden);
    MAY(stamina);
}

inline void read(Input in, Object& it) {
    NEED(id);
    NEED(setup);
    NEED(position);
    NEED(state);
    NEED(scale);
    MAY(scenery);
    MAY(weenie);
    MAY(motion_table);
    MAY(transient_state);
}

inline void read(Input in, Mover& it) {
    read(in, it.object);
    NEED(transient_state);
    need(in, "m_velocityVector", it.velocity);
    need(in, "m_omegaVector", it.omega);
    may(in, "m_accelerationVector", it.acceleration);
    NEED(elasticity);
    NEED(friction);
    NEED(contact_plane);
    NEED(contact_plane_cell_id);
    NEED(sliding_normal);
    NEED(has_movement_manager);
    MAY(max_speed);
    MAY(adjusted_max_speed);
    MAY(leave_ground_velocity);
}

inline void read(Input in, AnimData& it) {
    NEED(anim_id);
    NEED(low_frame);
    NEED(high_frame);
    NEED(framerate);
}

inline void read(Input in, MotionData& it) {
    NEED(bitfield);
    NEED(velocity);
    NEED(omega);
    NEED(anims);
}

inline void read(Input in, Animation& it) {
    NEED(num_frames);
    MAY(pos_frames);
    MAY(part_frames);
}

inline void read(Input in, MotionTable& it) {
    NEED(id);
    NEED(default_style);
    NEED(style_defaults);
    NEED(cycles);
    NEED(modifiers);
    NEED(links);
    NEED(animations);
}

inline void read(Input in, World& it) {
    NEED(gfxobjs);
    NEED(setups);
    NEED(landblocks);
    NEED(cells);
    NEED(objects);
    MAY(motion_tables);
    MAY(drawn);
    MAY(restrictions);
}

inline void read(Input in, SetPosition& it) {
    NEED(position);
    NEED(flags);
}

inline void read(Input in, ConstrainTo& it) {
    NEED(position);
    NEED(start_distance);
    NEED(max_distance);
}

inline void read(Input in, InterpolateTo& it) {
    NEED(position);
    NEED(keep_heading);
}

inline void read(Input in, Action& it) {
    const std::vector<Json>& row = in.json.items(4);
    it = {row[0].as_hex(), row[1].as_float(), integer<std::uint32_t>({row[2]}), row[3].as_flag()};
}

inline void read(Input in, InterpretedState& it) {
    NEED(current_style);
    NEED(forward_command);
    NEED(forward_speed);
    NEED(sidestep_command);
    NEED(sidestep_speed);
    NEED(turn_command);
    NEED(turn_speed);
    NEED(actions);
}

inline void read(Input in, Ground& it) {
    NEED(contact);
    NEED(on_walkable);
}

inline void read(Input in, SetFields& it) {
    MAY(state);
    MAY(cell);
    MAY(active);
    MAY(quat);
    may(in, "m_velocityVector", it.velocity);
    MAY(last_move_was_autonomous);
    MAY(fully_constrained);
}

inline void read(Input in, Op& it) {
    static constexpr std::pair<const char*, Op> names[] = {
        {"DoMotion", Op::DoMotion},
        {"StopMotion", Op::StopMotion},
        {"PerformMovement", Op::PerformMovement},
        {"StopCompletely", Op::StopCompletely},
        {"SetMotionTableID", Op::SetMotionTableId},
        {"FinishJump", Op::FinishJump},
        {"MoveOrTeleport", Op::MoveOrTeleport},
        {"report_exhaustion", Op::ReportExhaustion},
        {"set_weenie_obj_ptr", Op::SetWeenieObjPtr},
        {"qualities", Op::Qualities},
        {"set_hold_run", Op::SetHoldRun},
        {"charge_jump", Op::ChargeJump},
        {"jump", Op::Jump},
        {"unpack_movement", Op::UnpackMovement},
        {"enter_world", Op::EnterWorld},
        {"exit_world", Op::ExitWorld},
        {"inquire", Op::Inquire},
        {"ground", Op::Ground},
        {"set", Op::Set},
        {"set_state", Op::SetState},
        {"set_ethereal", Op::SetEthereal},
        {"set_velocity", Op::SetVelocity},
        {"set_heading", Op::SetHeading},
        {"stick_to_object", Op::StickToObject},
    };
    it = Op::Unknown;
    for (const auto& [name, op] : names) {
        if (in.json.as_text() == name)
            it = op;
    }
}

inline void read(Input in, Command& it) {
    NEED(op);
    MAY(object);
    switch (it.op) {
    case Op::PerformMovement: MAY(type); [[fallthrough]];
    case Op::DoMotion:
    case Op::StopMotion:
        NEED(motion);
        NEED(speed);
        NEED(hold_key_to_apply);
        NEED(bitfield);
        NEED(context_id);
        NEED(action_stamp);
        break;
    case Op::UnpackMovement:
        NEED(autonomous);
        NEED(style);
        NEED(standing_longjump);
        need(in, "state", it.interpreted_state);
        break;
    case Op::MoveOrTeleport:
        NEED(position);
        NEED(teleport_timestamp);
        NEED(contact);
        break;
    case Op::SetMotionTableId: NEED(mtable_id); break;
    case Op::SetWeenieObjPtr: MAY(weenie); break;
    case Op::Qualities: NEED(weenie); break;
    case Op::SetHoldRun: NEED(val); break;
    case Op::Jump: NEED(extent); break;
    case Op::Ground: read(in, it.ground); break;
    case Op::Set: read(in, it.set); break;
    case Op::SetState: NEED(state); break;
    case Op::SetEthereal: NEED(ethereal); break;
    case Op::SetVelocity: NEED(velocity); break;
    case Op::SetHeading: NEED(degrees); break;
    case Op::StickToObject: NEED(target); break;
    default: break;
    }
}

inline void read(Input in, Frame& it) {
    NEED(dt);
    MAY(teleport_hook);
    MAY(set_position);
    MAY(unconstrain);
    MAY(constrain_to);
    MAY(interpolate_to);
    MAY(unstick_from_object);
    MAY(stick_to_object);
    MAY(set_heading);
    MAY(set_velocity);
    MAY(commands);
    MAY(root_velocity);
    MAY(root_omega);
    MAY(root_offset);
    MAY(root_quat);
    MAY(transition_to);
}

inline void read(Input in, MotionCase& it) {
    NEED(name);
    NEED(scale);
    MAY(weenie);
}

inline void read(Input in, MotionInput& it) {
    NEED(commands);
    MAY(quantum);
    MAY(ground);
}

/// Over the last scenario, whose world stays if the request has none.
inline void read(Input in, Scenario& it) {
    it.is_same_world = !in.json.find("world");
    if (!it.is_same_world)
        it.world = World();
    it.updated.clear();
    NEED(name);
    MAY(world);
    NEED(objects);
    it.mover = Mover();
    NEED(mover);
    MAY(updated);
}

#undef NEED
#undef MAY

} // namespace oracle::requests
