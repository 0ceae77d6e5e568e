// What the protocol carries. The names are the retail client's.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace oracle {

/// An id, or a set of bits.
using Hex = std::uint32_t;
using Vec3 = std::array<float, 3>;
/// `{w, x, y, z}`, to be used as given.
using Quat = std::array<float, 4>;
/// The normal, then `d`.
using Plane = std::array<float, 4>;

struct Pose {
    Vec3 origin{};
    Quat quat{};
};

struct Position {
    Hex objcell_id{};
    /// In metres from the corner of the cell's landblock.
    Vec3 origin{};
    Quat quat{};
};

struct Sphere {
    Vec3 center{};
    float radius{};
};

struct CylSphere {
    Vec3 low_pt{};
    float height{}, radius{};
};

struct Polygon {
    int id{};
    /// Indices into the vertices of its gfxobj or cell.
    std::vector<std::uint32_t> vertices;
    int sides_type{};
};

/// A leaf has the ids of polygons; a branch has a plane and children. A cell BSP has no spheres.
struct BspNode {
    bool leaf{}, solid{};
    std::optional<Sphere> sphere;
    std::vector<int> polygons;
    std::optional<Plane> plane;
    /// Either may be null.
    std::shared_ptr<const BspNode> pos, neg;
};

struct GfxObj {
    Hex id{};
    std::vector<Vec3> vertices;
    std::vector<Polygon> physics_polygons;
    std::optional<BspNode> physics_bsp;
};

/// How a gfxobj is drawn, where that decides which cells a part of it reaches.
struct Drawn {
    Hex gfxobj{};
    std::optional<Sphere> sphere;
    bool always_2d{};
};

struct Part {
    Hex gfxobj{};
    Pose frame;
    Vec3 scale{};
};

struct Setup {
    Hex id{};
    std::vector<Part> parts;
    std::vector<Sphere> spheres;
    std::vector<CylSphere> cylspheres;
    Sphere sorting_sphere;
    float height{}, radius{}, step_up_height{}, step_down_height{};
    bool allow_free_heading{};
};

struct BuildingPortal {
    int portal_side{};
    Hex other_cell_id{};
    int other_portal_id{};
    std::vector<Hex> stab_list;
};

struct Building {
    Hex gfxobj{};
    Pose frame;
    std::vector<BuildingPortal> portals;
};

/// Both grids are indexed by 9x + y.
struct Landblock {
    Hex id{};
    /// In metres.
    std::array<float, 81> heights{};
    std::array<std::uint16_t, 81> terrain{};
    std::vector<Building> buildings;
};

struct CellPortal {
    /// `0xFFFFFFFF` leads outdoors.
    Hex other_cell_id{};
    int other_portal_id{}, portal_side{};
    Polygon polygon;
};

struct Cell {
    Hex id{};
    Pose frame;
    std::vector<Vec3> vertices;
    std::vector<Polygon> physics_polygons;
    std::optional<BspNode> physics_bsp;
    BspNode cell_bsp;
    bool seen_outside{};
    std::vector<Hex> stab_list;
    std::vector<CellPortal> portals;
};

/// A cell that a player enters only by leave of the object `house`. 0 is none.
struct Restriction {
    Hex cell{}, house{};
};

struct Weenie {
    bool is_player{}, is_creature{}, is_pk{}, is_pk_lite{}, is_impenetrable{};
    /// The local player. Only its weenie answers questions about running and jumping.
    bool is_the_player{};
    int run_skill{}, jump_skill{}, strength{}, encumb_augmentations{}, burden{}, stamina{};
};

struct Object {
    /// It need not be unique: static objects from the game's files all have 0.
    Hex id{};
    Hex setup{};
    Position position;
    Hex state{};
    float scale{};
    /// Scale it only after it has entered its cells, and leave its parts where they are.
    bool scenery{};
    std::optional<Weenie> weenie;
    std::optional<Hex> motion_table;
    /// Of another object that is updated. With none it is active, and in the air.
    std::optional<Hex> transient_state;
};

struct Mover {
    Object object;
    Hex transient_state{};
    Vec3 velocity{}, omega{};
    /// Without one, `calc_acceleration` runs.
    std::optional<Vec3> acceleration;
    float elasticity{}, friction{};
    Plane contact_plane{};
    Hex contact_plane_cell_id{};
    Vec3 sliding_normal{};
    bool has_movement_manager{};
    float max_speed{}, adjusted_max_speed{};
    std::optional<Vec3> leave_ground_velocity;
};

struct SetPosition {
    Position position;
    Hex flags{};
};

struct ConstrainTo {
    Position position;
    float start_distance{}, max_distance{};
};

struct InterpolateTo {
    Position position;
    bool keep_heading{};
};

struct StatePosition {
    std::optional<Hex> objcell_id{};
    std::optional<Vec3> origin{};
    std::optional<Quat> quat{};
};

/// An object after a frame. What is left unset is unknown, and is not compared.
struct State {
    StatePosition position;
    std::optional<Vec3> velocity, acceleration, omega, cached_velocity;
    std::optional<Hex> transient_state;
    std::optional<Plane> contact_plane;
    std::optional<Hex> contact_plane_cell_id;
    std::optional<Vec3> sliding_normal;
    std::optional<double> update_time;
    /// Its `PhysicsState`.
    std::optional<Hex> state_bits;
};

/// A static object that a mover in `cell` is tested against.
struct Registration {
    Hex cell{}, setup{};
    /// The object's, in its own landblock.
    Vec3 origin{};
    /// From a port that registers parts one by one.
    std::optional<std::size_t> part{};
};

} // namespace oracle
