//! `MotionData`: one entry of a motion table, and putting it into a sequence.

use super::{AnimData, AnimSequence};
use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, F32, Store, Vec3};

#[derive(Clone, Debug)]
pub struct MotionData {
    pub anims: Vec<AnimData>,
    pub velocity: Vec3,
    pub omega: Vec3,
    /// Bit 0x1 of retail's `bitfield`.
    pub bars_modifiers: bool,
    /// Bit 0x2.
    pub only_from_default: bool,
}

pub fn num_anims(data: Option<&MotionData>) -> u32 {
    data.map_or(0, |data| data.anims.len() as u32)
}

/// Whether two speeds play the same way. Zero counts as forwards.
#[retail(same_sign, 0x0052_2260, 0x0052_2DB0, lost_comparison, animation)]
pub fn same_sign(a: F32, b: F32) -> bool {
    quirk!(AceZeroSign => return a.0.partial_cmp(&0.0) == b.0.partial_cmp(&0.0));
    if a < 0.0 { !(b >= 0.0) } else { !(b < 0.0) }
}

/// Rescales the cycle's frame rate. One that has all but stopped cannot be sped up again.
#[retail(change_cycle_speed, 0x0052_2290, 0x0052_2DE0, animation)]
pub fn change_cycle_speed(sequence: &mut AnimSequence, old_speed: F32, new_speed: F32) {
    if !(old_speed.abs() <= EPSILON) {
        sequence.multiply_cyclic_animation_fr((new_speed / old_speed).store());
    } else if new_speed.abs() < EPSILON {
        sequence.multiply_cyclic_animation_fr(F32::ZERO);
    }
}

/// Appends an entry's animations, and replaces the sequence's velocity and spin with its own.
#[retail(add_motion, 0x0052_24B0, 0x0052_3000, animation)]
pub fn add_motion(sequence: &mut AnimSequence, data: Option<&MotionData>, speed_mod: F32) {
    if let Some(data) = data {
        (sequence.physics).set_velocity((data.velocity * speed_mod).store());
        sequence.physics.set_omega((data.omega * speed_mod).store());
        for anim in data.anims.iter() {
            sequence.append_animation(anim.times(speed_mod));
        }
    }
}

/// Adds an entry's velocity and spin to the sequence's.
#[retail(combine_motion, 0x0052_2580, 0x0052_30D0, animation)]
pub fn combine_motion(sequence: &mut AnimSequence, data: &MotionData, speed_mod: F32) {
    sequence.physics.combine_physics(
        (data.velocity * speed_mod).store(),
        (data.omega * speed_mod).store(),
    );
}

/// Takes an entry's velocity and spin from the sequence's.
#[retail(subtract_motion, 0x0052_2600, 0x0052_3150, animation)]
pub fn subtract_motion(sequence: &mut AnimSequence, data: &MotionData, speed_mod: F32) {
    sequence.physics.subtract_physics(
        (data.velocity * speed_mod).store(),
        (data.omega * speed_mod).store(),
    );
}
