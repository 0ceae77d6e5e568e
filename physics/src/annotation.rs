//! What ties this crate's functions and fields to the retail client's.

pub(crate) use asheron_physics_macros::{Fields, retail, retail_omitted};

/// A known port bug's one line at its site. Without the `quirks` feature it is `false`, or nothing.
macro_rules! quirk {
    ($quirk:ident) => {{
        #[cfg(feature = "quirks")]
        let is_on = $crate::quirks::Quirk::$quirk.is_on();
        #[cfg(not(feature = "quirks"))]
        let is_on = false;
        is_on
    }};
    ($quirk:ident => let $name:ident = $value:expr) => {
        #[cfg(feature = "quirks")]
        let $name = if quirk!($quirk) {
            #[allow(unused_imports)]
            use $crate::quirks::bodies::*;
            $value
        } else {
            $name
        };
    };
    ($quirk:ident => $action:expr) => {
        #[cfg(feature = "quirks")]
        if quirk!($quirk) {
            #[allow(unused_imports)]
            use $crate::quirks::bodies::*;
            $action;
        }
    };
}

/// Where an object or part can be left out, and where it is seen to be in the way. Without the
/// `quirks` feature it is nothing.
macro_rules! piece {
    ($scene:ident lacks $object:expr, $part:expr => $action:expr) => {
        #[cfg(feature = "quirks")]
        if $scene.withheld.has($object, $part) {
            $action;
        }
    };
    ($scene:ident meets $object:expr, $part:expr, $state:ident, $transition:ident) => {
        // A face that only the head grazes leaves the state OK, and stops the mover later.
        #[cfg(feature = "quirks")]
        if $state != $crate::transition::TransitionState::Ok || $transition.sphere_path.neg_poly_hit
        {
            $scene.withheld.note_touch($object, $part);
        }
    };
}

/// A way round retail's work, which only the shipped build takes. Probes see nothing of it.
macro_rules! shortcut {
    (let $pattern:pat = $attempt:expr => $action:expr) => {
        shortcut!(if let $pattern = $attempt {
            $action
        })
    };
    ($action:expr) => {
        if $crate::shortcuts::are_on() {
            #[allow(unused_imports)]
            use $crate::shortcuts::*;
            $action;
        }
    };
}

pub(crate) use {piece, quirk, shortcut};
