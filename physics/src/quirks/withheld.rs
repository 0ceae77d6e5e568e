//! Objects and parts that a port's world lacks.

use std::sync::{Mutex, PoisonError};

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

impl Withheld {
    #[inline]
    pub fn has(&self, object: Handle, part: Option<usize>) -> bool {
        self.pieces.contains(&Piece { object, part })
    }

    pub fn note_touch(&self, object: Handle, part: Option<usize>) {
        let Some(touched) = &self.touched else { return };
        let mut touched = touched.lock().unwrap_or_else(PoisonError::into_inner);
        if !touched.contains(&Piece { object, part }) {
            touched.push(Piece { object, part });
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
