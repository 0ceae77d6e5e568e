// Writes the parts of a reply. Like requests.hpp, it is only for protocol.cpp.

#pragma once

#include <utility>

#include "motion.hpp"

namespace oracle::replies {

/// The overloads of `write` take this, and not a `Json`, so that each finds those that follow it.
struct Output {
    Json& json;
};

/// A number, a flag or a vector.
template <class T> void write(Output out, const T& it) { out.json = it; }

template <class T> void write(Output out, const std::vector<T>& it) {
    out.json = Json::list();
    for (const T& item : it) {
        Json written;
        write(Output{written}, item);
        out.json.push(std::move(written));
    }
}

template <class T> void put(Output out, const char* key, const T& field) {
    write(Output{out.json[key]}, field);
}

template <class T> void put(Output out, const char* key, const std::optional<T>& field) {
    if (field)
        put(out, key, *field);
}

template <class T> void put(Output out, const char* key, const OrNone<T>& field) {
    if (field.is_reported)
        out.json[key] = Json();
    put(out, key, field.value);
}

inline void put_hex(Output out, const char* key, std::optional<Hex> field) {
    if (field)
        out.json[key] = Json::hex(*field);
}

// For a field that has the name of its key.
#define PUT(field) put(out, #field, it.field)
#define PUT_HEX(field) put_hex(out, #field, it.field)

inline void write(Output out, const StatePosition& it) {
    out.json = Json::object();
    PUT_HEX(objcell_id);
    PUT(origin);
    PUT(quat);
}

inline void write(Output out, const State& it) {
    out.json = Json::object();
    put(out, "m_position", it.position);
    put(out, "m_velocityVector", it.velocity);
    put(out, "m_accelerationVector", it.acceleration);
    put(out, "m_omegaVector", it.omega);
    PUT(cached_velocity);
    PUT_HEX(transient_state);
    PUT(contact_plane);
    PUT_HEX(contact_plane_cell_id);
    PUT(sliding_normal);
    PUT(update_time);
    put_hex(out, "state", it.state_bits);
}

inline void write(Output out, const Registration& it) {
    out.json = Json::object();
    PUT_HEX(cell);
    PUT_HEX(setup);
    PUT(origin);
    PUT(part);
}

inline void write(Output out, const Action& it) {
    out.json = Json::list({Json::hex(it.action), it.speed, it.stamp, it.autonomous});
}

inline void write(Output out, const PendingMotion& it) {
    out.json = Json::list({it.context_id, Json::hex(it.motion), it.jump_error_code});
}

inline void write(Output out, const MotionAtSpeed& it) {
    out.json = Json::list({Json::hex(it.motion), it.speed_mod});
}

inline void write(Output out, const PendingAnimation& it) {
    out.json = Json::list({Json::hex(it.motion), it.num_anims});
}

inline void write(Output out, const AnimData& it) {
    out.json = Json::list({Json::hex(it.anim_id), it.low_frame, it.high_frame, it.framerate});
}

inline void write(Output out, const RawState& it) {
    out.json = Json::object();
    PUT(current_holdkey);
    PUT_HEX(current_style);
    PUT_HEX(forward_command);
    PUT(forward_holdkey);
    PUT(forward_speed);
    PUT_HEX(sidestep_command);
    PUT(sidestep_holdkey);
    PUT(sidestep_speed);
    PUT_HEX(turn_command);
    PUT(turn_holdkey);
    PUT(turn_speed);
    PUT(actions);
}

inline void write(Output out, const InterpretedState& it) {
    out.json = Json::object();
    PUT_HEX(current_style);
    PUT_HEX(forward_command);
    PUT(forward_speed);
    PUT_HEX(sidestep_command);
    PUT(sidestep_speed);
    PUT_HEX(turn_command);
    PUT(turn_speed);
    PUT(actions);
}

inline void write(Output out, const InterpreterState& it) {
    out.json = Json::object();
    PUT(raw_state);
    PUT(interpreted_state);
    PUT(standing_longjump);
    PUT(jump_extent);
    PUT(server_action_stamp);
    PUT(my_run_rate);
    PUT(pending_motions);
}

inline void write(Output out, const TableManagerState& it) {
    out.json = Json::object();
    PUT_HEX(style);
    PUT_HEX(substate);
    PUT(substate_mod);
    PUT(modifiers);
    PUT(actions);
    PUT(animation_counter);
    PUT(pending_animations);
}

inline void write(Output out, const SequenceState& it) {
    out.json = Json::object();
    PUT(anim_list);
    PUT(first_cyclic);
    PUT(curr_anim);
    PUT(velocity);
    PUT(omega);
    PUT(frame_number);
}

inline void write(Output out, const MotionState& it) {
    out.json = Json::object();
    PUT_HEX(transient_state);
    PUT(last_move_was_autonomous);
    put(out, "m_velocityVector", it.velocity);
    PUT(motion_interpreter);
    PUT(motion_table_manager);
    PUT(sequence);
}

inline void write(Output out, const CommandOutput& it) {
    out.json = Json::object();
    put(out, "return", it.result);
    PUT(stamina_cost);
    PUT(motions_pending);
    PUT(is_standing_still);
    PUT(get_max_speed);
    PUT(get_adjusted_max_speed);
    PUT(calls);
}

inline void write(Output out, const MotionOutput& it) {
    out.json = Json::object();
    PUT(commands);
    PUT(root_offset);
    PUT(root_quat);
    PUT(scaled_offset);
    PUT(calls);
    PUT(state);
}

#undef PUT
#undef PUT_HEX

} // namespace oracle::replies
