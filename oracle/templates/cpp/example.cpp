// An example port: flight above open terrain, and nothing else. It has one bug, for `oracle diff`
// to find.

#include <algorithm>
#include <cmath>
#include <limits>

#include "protocol.hpp"

namespace oracle {
namespace {

constexpr Hex gravity = 0x400;
/// ALIGNPATH, HIDDEN, SLEDDING and FROZEN.
constexpr Hex special = 0x100 | 0x4000 | 0x800000 | 0x1000000;
constexpr Hex active = 0x80;
constexpr float epsilon = 0.0002f, small_velocity = 0.25f, max_velocity = 50;
constexpr double min_quantum = 1.0 / 30, max_quantum = 0.2, huge_quantum = 2;
constexpr float cell_size = 24, block_size = 192;
constexpr const char* not_in_flight = "a mover that is not in flight";

void require(bool condition, const char* otherwise) {
    if (!condition)
        throw Unsupported(otherwise);
}

float length_squared(const Vec3& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

Vec3 add_scaled(Vec3 start, const Vec3& direction, float amount) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        start[axis] += direction[axis] * amount;
    return start;
}

Vec3 limited(Vec3 velocity) {
    const float speed = std::sqrt(length_squared(velocity));
    if (speed > max_velocity) {
        for (float& axis : velocity)
            axis = axis / speed * max_velocity;
    }
    return velocity;
}

/// `CPhysicsObj::calc_acceleration`
Vec3 calc_acceleration(Hex state) { return {0, 0, (state & gravity) ? -9.8f : 0}; }

class MyPort : public Port {
public:
    std::vector<Layer> layers() const override { return {Layer::Object}; }

    void load(const Scenario& scenario) override {
        const World& world = scenario.world;
        const Mover& mover = scenario.mover;
        const Object& object = mover.object;
        require(world.objects.empty() && scenario.objects.empty() && world.cells.empty(),
                "objects and rooms");
        summit = std::numeric_limits<float>::lowest();
        for (const Landblock& block : world.landblocks) {
            require(block.buildings.empty(), "buildings");
            summit =
                std::max(summit, *std::max_element(block.heights.begin(), block.heights.end()));
        }
        require((object.state & special) == 0, "special movers");
        require(mover.transient_state == active, not_in_flight);
        const auto setup = std::find_if(world.setups.begin(), world.setups.end(),
                                        [&](const Setup& it) { return it.id == object.setup; });
        require(setup != world.setups.end() && !setup->spheres.empty(), "a mover without spheres");

        reach = 0;
        for (const Sphere& sphere : setup->spheres)
            reach = std::max(reach, std::sqrt(length_squared(sphere.center)) + sphere.radius);
        reach *= object.scale;
        block_id = object.position.objcell_id & 0xFFFF0000;
        origin = object.position.origin;
        velocity = mover.velocity;
        acceleration = mover.acceleration.value_or(calc_acceleration(object.state));
        clock = update_time = 0;
        require_open_air();
    }

    State step(const Frame& frame) override {
        const bool is_plain = !frame.set_position && !frame.constrain_to && !frame.interpolate_to &&
                              !frame.stick_to_object && !frame.transition_to;
        require(is_plain, "placement and the position manager");
        if (frame.set_velocity)
            velocity = limited(*frame.set_velocity);
        clock += frame.dt;
        update_object();

        const Hex x = static_cast<Hex>(origin[0] / cell_size);
        const Hex y = static_cast<Hex>(origin[1] / cell_size);
        State state;
        state.position.objcell_id = block_id + 8 * x + y + 1;
        state.position.origin = origin;
        state.velocity = velocity;
        state.acceleration = acceleration;
        state.transient_state = active;
        state.update_time = update_time;
        return state;
    }

    Json call(Hex address, const Json& input) override {
        require(address == 0x00510950, "any function but CPhysicsObj::calc_acceleration");
        require((input["this"]["transient_state"].as_hex() & ~active) == 0, not_in_flight);
        Json out;
        out["this"]["m_accelerationVector"] = calc_acceleration(input["this"]["state"].as_hex());
        return out;
    }

private:
    Hex block_id{};
    Vec3 origin{}, velocity{}, acceleration{};
    double clock{}, update_time{};
    /// How far the mover's spheres reach from its origin.
    float reach{};
    /// The top of the terrain.
    float summit{};

    /// `CPhysicsObj::update_object`
    void update_object() {
        double remaining = clock - update_time;
        if (remaining <= epsilon || remaining > huge_quantum) {
            update_time = clock;
            return;
        }
        const bool is_split = remaining > max_quantum;
        for (; remaining > max_quantum; remaining -= max_quantum)
            advance(max_quantum);
        if (!is_split || remaining > min_quantum)
            advance(remaining);
    }

    void advance(double quantum) {
        update_physics_internal(static_cast<float>(quantum));
        update_time += quantum;
        require_open_air();
    }

    /// `CPhysicsObj::UpdatePhysicsInternal`
    void update_physics_internal(float quantum) {
        if (velocity != Vec3{}) {
            velocity = limited(velocity);
            if (length_squared(velocity) - small_velocity < epsilon)
                velocity = Vec3{};
            const Vec3 mean_velocity = add_scaled(velocity, acceleration, 0.5f * quantum);
            origin = add_scaled(origin, mean_velocity, quantum);
        }
        velocity = add_scaled(velocity, acceleration, quantum);
    }

    void require_open_air() const {
        const auto is_inside = [&](float at) { return at >= reach && at < block_size - reach; };
        require(origin[2] - reach > summit, "touching the ground");
        require(is_inside(origin[0]) && is_inside(origin[1]), "leaving the landblock");
    }
};

} // namespace
} // namespace oracle

int main() {
    oracle::MyPort port;
    return oracle::serve(port);
}
