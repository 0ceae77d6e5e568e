// For a port that has only `resolve(from, to)`. In my_port.cpp, include this, derive your class
// from `Resolver`, and have `main` serve a `Resolving<Yours>`.

#pragma once

#include <utility>

#include "protocol.hpp"

namespace oracle {

/// What a mover rests against.
struct Contact {
    /// In the landblock of `cell`.
    Plane plane{};
    /// The cell that the plane was met in.
    Hex cell{};
    /// Whether the mover stands on it.
    bool is_walkable{};
};

/// Where a mover is, and what its last move left it touching.
struct Place {
    /// The cell that holds it.
    Hex cell{};
    /// Its feet, in that cell's landblock.
    Vec3 origin{};
    /// Retail's `contact_plane`, if it is in contact.
    std::optional<Contact> contact{};
    /// The direction that its next move may not go against.
    std::optional<Vec3> sliding_normal{};
};

/// A port that is built round one call: retail's `CPhysicsObj::transition`.
class Resolver {
public:
    virtual ~Resolver() = default;

    /// Replaces all that was loaded. The mover's setup, scale and state hold for every move.
    virtual void load(const Scenario& scenario) = 0;

    /// Sweeps the mover towards `to`, a point in the landblock of `from`. Its velocity says whether
    /// it is leaving its contact. `std::nullopt` is a transition that fails, and changes nothing.
    virtual std::optional<Place> resolve(const Place& from, const Vec3& to,
                                         const Vec3& velocity) = 0;
};

/// Makes a `Port` of a `Resolver`, by keeping the mover between its moves.
template <class R> class Resolving : public Port {
public:
    /// Any arguments are for the resolver's constructor.
    template <class... Arguments>
    explicit Resolving(Arguments&&... arguments)
        : resolver(std::forward<Arguments>(arguments)...) {}

    std::vector<Layer> layers() const override {
        return {Layer::Math, Layer::Shapes, Layer::Cells, Layer::Transition};
    }

    bool only_resolves() const override { return true; }

    void load(const Scenario& scenario) override {
        const Mover& mover = scenario.mover;
        const Hex flags = mover.transient_state;
        place = Place{mover.object.position.objcell_id, mover.object.position.origin};
        if (flags & in_contact)
            place->contact = Contact{mover.contact_plane, mover.contact_plane_cell_id,
                                     (flags & on_walkable) != 0};
        if (flags & sliding)
            place->sliding_normal = mover.sliding_normal;
        velocity = mover.velocity;
        other_flags = flags & ~(in_contact | on_walkable | sliding);
        static_cast<Resolver&>(resolver).load(scenario);
    }

    State step(const Frame& frame) override {
        if (!place || !frame.transition_to)
            throw Unsupported("a whole update");
        velocity = frame.set_velocity.value_or(velocity);
        if (auto moved =
                static_cast<Resolver&>(resolver).resolve(*place, *frame.transition_to, velocity))
            place = moved;

        State state;
        Hex flags = other_flags | (place->sliding_normal ? sliding : 0);
        if (const auto& contact = place->contact) {
            flags |= in_contact | (contact->is_walkable ? on_walkable : 0);
            state.contact_plane = contact->plane;
            state.contact_plane_cell_id = contact->cell;
        }
        state.position = {place->cell, place->origin};
        state.velocity = velocity;
        state.transient_state = flags;
        state.sliding_normal = place->sliding_normal;
        return state;
    }

private:
    static constexpr Hex in_contact = 0x1, on_walkable = 0x2, sliding = 0x4;

    R resolver;
    std::optional<Place> place;
    Vec3 velocity{};
    Hex other_flags{};
};

} // namespace oracle
