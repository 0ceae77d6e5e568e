// What the offers add: motion tables, commands and motion cases. See docs/reference/motion.md.

#pragma once

#include <map>
#include <string>

#include "json.hpp"
#include "messages.hpp"

namespace oracle {

struct AnimData {
    Hex anim_id{};
    int low_frame{}, high_frame{};
    float framerate{};
};

struct MotionData {
    std::uint32_t bitfield{};
    Vec3 velocity{}, omega{};
    std::vector<AnimData> anims;
};

struct Animation {
    std::uint32_t num_frames{};
    /// This and the next are empty if it has none.
    std::vector<Pose> pos_frames;
    /// For each frame, the pose of each part.
    std::vector<std::vector<Pose>> part_frames;
};

/// A key is `style << 16 | motion & 0xFFFFFF`.
struct MotionTable {
    Hex id{}, default_style{};
    std::map<Hex, Hex> style_defaults;
    std::map<Hex, MotionData> cycles, modifiers;
    /// By the key of where they start, then by the whole command that they lead to.
    std::map<Hex, std::map<Hex, MotionData>> links;
    /// Other tables may name these too.
    std::map<Hex, Animation> animations;
};

struct Action {
    Hex action{};
    float speed{};
    std::uint32_t stamp{};
    bool autonomous{};
};

struct InterpretedState {
    Hex current_style{}, forward_command{}, sidestep_command{}, turn_command{};
    float forward_speed{}, sidestep_speed{}, turn_speed{};
    std::vector<Action> actions;
};

struct Ground {
    bool contact{}, on_walkable{};
};

/// Fields of the object to write, with no other effect.
struct SetFields {
    std::optional<Hex> state;
    /// Whether it has one.
    std::optional<bool> cell;
    std::optional<bool> active, last_move_was_autonomous, fully_constrained;
    std::optional<Quat> quat;
    std::optional<Vec3> velocity;
};

/// Beside each are its fields in `Command`.
enum class Op {
    DoMotion,         // motion, speed, hold_key_to_apply, bitfield, context_id, action_stamp
    StopMotion,       // the same
    PerformMovement,  // the same, and type
    StopCompletely,   // none
    SetMotionTableId, // mtable_id
    ReportExhaustion, // none
    SetWeenieObjPtr,  // weenie, if there is one
    Qualities,        // weenie: it changes the answers, and tells nobody
    SetHoldRun,       // val
    ChargeJump,       // none
    FinishJump,       // none
    Jump,             // extent
    UnpackMovement,   // autonomous, style, standing_longjump, interpreted_state
    EnterWorld,       // none
    ExitWorld,        // none
    Inquire,          // none
    Ground,           // ground
    Set,              // set
    SetState,         // state
    SetEthereal,      // ethereal
    MoveOrTeleport,   // position, teleport_timestamp, contact
    SetVelocity,      // velocity
    SetHeading,       // degrees
    StickToObject,    // target
    Unknown,          // from a newer oracle
};

/// Only the fields of its `op` are filled in.
struct Command {
    Op op = Op::Unknown;
    /// With none, it is for the mover.
    std::optional<Hex> object;

    Hex motion{}, bitfield{}, mtable_id{}, style{}, state{}, target{};
    /// 0 goes by the key that is held, 1 is none, and 2 is the run key.
    std::uint32_t hold_key_to_apply{};
    std::uint32_t type{}, context_id{}, action_stamp{};
    std::uint16_t teleport_timestamp{};
    float speed{}, extent{}, degrees{};
    bool val{}, autonomous{}, standing_longjump{}, ethereal{}, contact{};
    std::optional<Weenie> weenie;
    InterpretedState interpreted_state;
    Ground ground;
    SetFields set;
    Position position;
    Vec3 velocity{};
};

/// Its object starts with no cell and no table.
struct MotionCase {
    std::string name;
    float scale{};
    std::optional<Weenie> weenie;
};

/// Commands, and then a tick if there is a quantum.
struct MotionInput {
    std::vector<Command> commands;
    std::optional<float> quantum;
    std::optional<Ground> ground;
};

// The rest is a tick's output. What is left unset is not compared. Lists run from head to tail.

/// Assign it a value, or `std::nullopt` to say that the object has no such thing.
template <class T> struct OrNone {
    bool is_reported{};
    std::optional<T> value;

    OrNone& operator=(const std::optional<T>& reported) {
        is_reported = true;
        value = reported;
        return *this;
    }
};

struct RawState {
    std::optional<std::uint32_t> current_holdkey, forward_holdkey, sidestep_holdkey, turn_holdkey;
    std::optional<Hex> current_style, forward_command, sidestep_command, turn_command;
    std::optional<float> forward_speed, sidestep_speed, turn_speed;
    std::optional<std::vector<Action>> actions;
};

struct PendingMotion {
    std::uint32_t context_id{};
    Hex motion{};
    std::uint32_t jump_error_code{};
};

struct InterpreterState {
    std::optional<RawState> raw_state;
    std::optional<InterpretedState> interpreted_state;
    /// `charge_jump` sets it to 1, and `unpack_movement` to 512.
    std::optional<std::uint32_t> standing_longjump;
    std::optional<float> jump_extent, my_run_rate;
    std::optional<std::uint32_t> server_action_stamp;
    std::optional<std::vector<PendingMotion>> pending_motions;
};

struct MotionAtSpeed {
    Hex motion{};
    float speed_mod{};
};

struct PendingAnimation {
    Hex motion{};
    /// How many it waits for.
    std::uint32_t num_anims{};
};

struct TableManagerState {
    std::optional<Hex> style, substate;
    std::optional<float> substate_mod;
    std::optional<std::vector<MotionAtSpeed>> modifiers, actions;
    std::optional<std::uint32_t> animation_counter;
    std::optional<std::vector<PendingAnimation>> pending_animations;
};

struct SequenceState {
    std::optional<std::vector<AnimData>> anim_list;
    /// Indices into that list.
    OrNone<std::size_t> first_cyclic, curr_anim;
    std::optional<Vec3> velocity, omega;
    std::optional<double> frame_number;
};

struct MotionState {
    std::optional<Hex> transient_state;
    std::optional<bool> last_move_was_autonomous;
    std::optional<Vec3> velocity;
    OrNone<InterpreterState> motion_interpreter;
    OrNone<TableManagerState> motion_table_manager;
    std::optional<SequenceState> sequence;
};

/// Each is such as `Json::list({"MotionDone", Json::hex(motion), 1})`.
using Calls = std::vector<Json>;

struct CommandOutput {
    /// The protocol's `return`.
    std::optional<std::uint32_t> result;
    /// Of `jump`.
    OrNone<int> stamina_cost;
    /// These four are of `inquire`.
    std::optional<bool> motions_pending, is_standing_still;
    std::optional<double> get_max_speed, get_adjusted_max_speed;
    std::optional<Calls> calls;
};

struct MotionOutput {
    /// One for each command.
    std::optional<std::vector<CommandOutput>> commands;
    std::optional<Vec3> root_offset, scaled_offset;
    std::optional<Quat> root_quat;
    std::optional<Calls> calls;
    std::optional<MotionState> state;
};

} // namespace oracle
