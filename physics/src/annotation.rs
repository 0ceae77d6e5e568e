//! What ties this crate's functions and fields to the retail client's.

pub(crate) use asheron_physics_macros::{
    Fields, retail, retail_omitted, shortcut, skip_body_if_withheld, skip_call_if_withheld,
};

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

pub(crate) use quirk;
