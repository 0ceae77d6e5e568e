//! A vector's `weenie_obj`: a weenie that answers from its fields.

use super::fields::read;
use super::{FieldError, Fields, Probe, ToValue};
use crate::annotation::Fields;
use crate::object::Weenie;
use serde_json::Value;
use std::cell::Cell;
use std::sync::Arc;

thread_local! {
    static JUMP_EXTENT: Cell<Option<f32>> = const { Cell::new(None) };
}

/// The extent that a weenie was last asked a jump's velocity for.
pub(super) fn take_jump_extent() -> Value {
    JUMP_EXTENT.take().to_value()
}

#[derive(Debug, Default, Fields)]
struct Answers {
    is_player: bool,
    is_creature: bool,
    is_pk: bool,
    is_pk_lite: bool,
    is_impenetrable: bool,
    #[field("InqRunRate")]
    run_rate: Option<f32>,
    #[field("InqJumpVelocity")]
    jump_velocity: Option<f32>,
    #[field("CanJump")]
    can_jump: bool,
    #[field("JumpStaminaCost")]
    jump_stamina_cost: Option<i32>,
}

impl Weenie for Answers {
    fn is_player(&self) -> bool {
        self.is_player
    }

    fn is_creature(&self) -> bool {
        self.is_creature
    }

    fn is_pk(&self) -> bool {
        self.is_pk
    }

    fn is_pk_lite(&self) -> bool {
        self.is_pk_lite
    }

    fn is_impenetrable(&self) -> bool {
        self.is_impenetrable
    }

    fn run_rate(&self) -> Option<f32> {
        self.run_rate
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        JUMP_EXTENT.set(Some(extent));
        self.jump_velocity
    }

    fn can_jump(&self, _extent: f32) -> bool {
        self.can_jump
    }

    fn jump_stamina_cost(&self, _extent: f32) -> Option<i32> {
        self.jump_stamina_cost
    }
}

/// Its answers about jumping are those for a full charge.
impl ToValue for dyn Weenie {
    fn to_value(&self) -> Value {
        let asked_by_physics = JUMP_EXTENT.get();
        // A character answers with retail's formulas, and those calls are none of the run's.
        let answers = Probe::new().run(|| Answers {
            is_player: self.is_player(),
            is_creature: self.is_creature(),
            is_pk: self.is_pk(),
            is_pk_lite: self.is_pk_lite(),
            is_impenetrable: self.is_impenetrable(),
            run_rate: self.run_rate(),
            jump_velocity: self.jump_velocity(1.0),
            can_jump: self.can_jump(1.0),
            jump_stamina_cost: self.jump_stamina_cost(1.0),
        });
        JUMP_EXTENT.set(asked_by_physics);
        answers.to_value()
    }
}

impl Fields for Option<Arc<dyn Weenie>> {
    fn assign(&mut self, value: &Value) -> Result<(), FieldError> {
        *self = read::<Option<Answers>>(value)?.map(|answers| Arc::new(answers) as _);
        Ok(())
    }
}
