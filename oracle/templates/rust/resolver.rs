//! For a port that has only `resolve(from, to)`. Implement `Resolver` in `my_port.rs`, and there
//! write `pub type MyPort = Resolving<Yours>;`.

// Other ports use none of it.
#![allow(dead_code)]

use crate::messages::{Frame, Hex, Layer, Scenario, State, StatePosition};
use crate::protocol::{Failure, Port};

/// What a mover rests against.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The normal, then `d`, in the landblock of `cell`.
    pub plane: [f32; 4],
    /// The cell that the plane was met in.
    pub cell: Hex,
    /// Whether the mover stands on it.
    pub is_walkable: bool,
}

/// Where a mover is, and what its last move left it touching.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The cell that holds it.
    pub cell: Hex,
    /// Its feet, in that cell's landblock.
    pub origin: [f32; 3],
    /// Retail's `contact_plane`, if it is in contact.
    pub contact: Option<Contact>,
    /// The direction that its next move may not go against.
    pub sliding_normal: Option<[f32; 3]>,
}

/// A port that is built round one call: retail's `CPhysicsObj::transition`.
pub trait Resolver {
    /// Replaces all that was loaded. The mover's setup, scale and state hold for every move.
    fn load(&mut self, scenario: &Scenario) -> Result<(), Failure>;

    /// Sweeps the mover towards `to`, a point in the landblock of `from`. Its velocity says
    /// whether it is leaving its contact. `None` is a transition that fails, and changes nothing.
    fn resolve(
        &mut self,
        from: &Place,
        to: [f32; 3],
        velocity: [f32; 3],
    ) -> Result<Option<Place>, Failure>;
}

/// Makes a [`Port`] of a [`Resolver`], by keeping the mover between its moves.
#[derive(Default)]
pub struct Resolving<R> {
    resolver: R,
    place: Option<Place>,
    velocity: [f32; 3],
    other_flags: u32,
}

const CONTACT: u32 = 0x1;
const ON_WALKABLE: u32 = 0x2;
const SLIDING: u32 = 0x4;

impl<R> Resolving<R> {
    /// For a resolver that has no `Default`.
    pub fn new(resolver: R) -> Self {
        Resolving {
            resolver,
            place: None,
            velocity: [0.0; 3],
            other_flags: 0,
        }
    }
}

impl<R: Resolver> Port for Resolving<R> {
    fn layers(&self) -> &[Layer] {
        &[Layer::Math, Layer::Shapes, Layer::Cells, Layer::Transition]
    }

    fn only_resolves(&self) -> bool {
        true
    }

    fn load(&mut self, scenario: &Scenario) -> Result<(), Failure> {
        let mover = &scenario.mover;
        let has = |flag| mover.transient_state.0 & flag != 0;
        self.place = Some(Place {
            cell: mover.object.position.objcell_id,
            origin: mover.object.position.origin,
            contact: has(CONTACT).then_some(Contact {
                plane: mover.contact_plane,
                cell: mover.contact_plane_cell_id,
                is_walkable: has(ON_WALKABLE),
            }),
            sliding_normal: has(SLIDING).then_some(mover.sliding_normal),
        });
        self.velocity = mover.velocity;
        self.other_flags = mover.transient_state.0 & !(CONTACT | ON_WALKABLE | SLIDING);
        self.resolver.load(scenario)
    }

    fn step(&mut self, frame: &Frame) -> Result<State, Failure> {
        let (Some(place), Some(to)) = (&mut self.place, frame.transition_to) else {
            return Err(Failure::Unsupported("a whole update".into()));
        };
        self.velocity = frame.set_velocity.unwrap_or(self.velocity);
        *place = self
            .resolver
            .resolve(place, to, self.velocity)?
            .unwrap_or(*place);
        let flags = self.other_flags
            | place.contact.map_or(0, |it| {
                CONTACT | if it.is_walkable { ON_WALKABLE } else { 0 }
            })
            | place.sliding_normal.map_or(0, |_| SLIDING);
        Ok(State {
            position: StatePosition {
                objcell_id: Some(place.cell),
                origin: Some(place.origin),
                quat: None,
            },
            velocity: Some(self.velocity),
            transient_state: Some(Hex(flags)),
            contact_plane: place.contact.map(|it| it.plane),
            contact_plane_cell_id: place.contact.map(|it| it.cell),
            sliding_normal: place.sliding_normal,
            ..State::default()
        })
    }
}
