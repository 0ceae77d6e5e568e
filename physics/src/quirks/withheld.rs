//! Objects and parts that a port's world lacks.

use std::sync::{Mutex, PoisonError};

use crate::object::{PhysicsObj, PhysicsPart};
use crate::transition::{Transition, TransitionState};
use crate::{Handle, World};

/// An object, or one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// The object.
    pub object: Handle,
    /// The part's index, or `None` for all of the object.
    pub part: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Withheld {
    pieces: Vec<Piece>,
    /// Kept only once somebody has withheld something, or nothing.
    touched: Option<Mutex<Vec<Piece>>>,
}

impl PhysicsObj {
    #[inline]
    pub(crate) fn piece(&self) -> Option<Piece> {
        Some(Piece {
            object: self.handle,
            part: None,
        })
    }
}

impl PhysicsPart {
    #[inline]
    pub(crate) fn piece(&self) -> Option<Piece> {
        let (object, index) = self.place?;
        Some(Piece {
            object,
            part: Some(index),
        })
    }
}

impl Withheld {
    #[inline]
    pub fn has(&self, piece: Option<Piece>) -> bool {
        piece.is_some_and(|piece| self.pieces.contains(&piece))
    }

    /// Notes a piece that was tested, if it was in the way.
    #[inline]
    pub fn note_test(
        &self,
        piece: Option<Piece>,
        result: TransitionState,
        transition: &Transition,
    ) {
        let (Some(touched), Some(piece)) = (&self.touched, piece) else {
            return;
        };
        // A face that only the head grazes leaves the state OK, and stops the mover later. An
        // ethereal object leaves it OK too, and is listed for its report.
        let listed = &transition.collision_info.collide_object;
        if result != TransitionState::Ok
            || transition.sphere_path.neg_poly_hit
            || piece.part.is_none() && listed.contains(&piece.object)
        {
            let mut touched = touched.lock().unwrap_or_else(PoisonError::into_inner);
            if !touched.contains(&piece) {
                touched.push(piece);
            }
        }
    }
}

impl World {
    /// Lets movers pass through exactly these, and starts a new list of what they [touch](Self::touched).
    pub fn withhold(&mut self, pieces: &[Piece]) {
        self.scene.withheld = Withheld {
            pieces: pieces.to_vec(),
            touched: Some(Mutex::default()),
        };
    }

    /// What has been in a mover's way since [`withhold`](Self::withhold), a part before its object.
    pub fn touched(&self) -> Vec<Piece> {
        let touched = self.scene.withheld.touched.as_ref();
        touched.map_or_else(Vec::new, |touched| {
            let touched = touched.lock().unwrap_or_else(PoisonError::into_inner);
            touched.clone()
        })
    }
}
