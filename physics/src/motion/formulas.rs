//! Burden, run rate, jump height and the stamina that a jump costs.
//!
//! A *load* is burden over capacity, and *scaling* is 1 wherever the client calls these.

use crate::annotation::{quirk, retail};
use crate::math::{F32, Store};

/// The burden that can be carried freely: 150 for each point of strength, and up to twice that.
#[retail(
    EncumbranceSystem::EncumbranceCapacity,
    0x004F_CC00,
    0x004F_D7A0,
    vectors
)]
pub fn encumbrance_capacity(strength: i32, encumb_augmentations: i32) -> i32 {
    if strength <= 0 {
        return 0;
    }
    let bonus = encumb_augmentations.wrapping_mul(30).clamp(0, 150);
    strength.wrapping_mul(150 + bonus)
}

/// Burden over capacity; 3 with no capacity.
#[retail(EncumbranceSystem::Load, 0x004F_CC40, 0x004F_D7E0, vectors)]
pub fn load(encumb_capacity: i32, encumb_val: i32) -> f64 {
    if encumb_capacity <= 0 {
        3.0
    } else if encumb_val < 0 {
        0.0
    } else {
        f64::from(encumb_val) / f64::from(encumb_capacity)
    }
}

/// What a load leaves of a skill's effect: all up to a load of 1, and nothing from 2.
#[retail(EncumbranceSystem::LoadMod, 0x004F_CC70, 0x004F_D810, vectors)]
pub fn load_mod(load: f32) -> f64 {
    if load >= 2.0 {
        0.0
    } else if load >= 1.0 {
        2.0 - F32(load)
    } else {
        1.0
    }
}

/// The multiple of 4 m/s at which a creature runs. It is 4.5 at a skill of exactly 800, and
/// under 3.75 at any other.
#[retail(MovementSystem::GetRunRate, 0x006B_0950, 0x006B_1820, vectors)]
pub fn get_run_rate(load: f32, runskill: i32, scaling: f32) -> f64 {
    let skill = f64::from(runskill);
    if skill == 800.0 || quirk!(AceRunRate) && skill > 800.0 {
        return 18.0 / 4.0;
    }
    (load_mod(load) * (skill / (skill + 200.0) * 11.0) + 4.0) / F32(scaling) / 4.0
}

/// The height in metres of a jump charged from 0 to 1; never under 0.35.
#[retail(MovementSystem::GetJumpHeight, 0x006B_09B0, 0x006B_1880, vectors)]
pub fn get_jump_height(load: f32, jumpskill: i32, power: f32, scaling: f32) -> f64 {
    let power = F32(power.clamp(0.0, 1.0));
    let skill = f64::from(jumpskill).store();
    let full_height = skill / (skill + 1300.0) * F32(22.2) + F32(0.05);
    let height = load_mod(load) * full_height * power / F32(scaling);
    if height < F32(0.35) {
        F32(0.35).wide()
    } else {
        height
    }
}

/// The stamina that a jump costs; far more for a player killer who has just fought.
#[retail(MovementSystem::JumpStaminaCost, 0x006B_0A40, 0x006B_1910, vectors)]
pub fn jump_stamina_cost(power: f32, load: f32, #[field("bPK")] is_pk: bool) -> i64 {
    if is_pk {
        ((F32(power) + 1.0) * 100.0) as i64
    } else {
        ((F32(load) + 0.5) * F32(power) * 8.0 + 2.0).ceil() as i64
    }
}
