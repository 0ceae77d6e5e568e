//! Frames that differ over what the game's files leave open: the order of objects, which depends
//! on the player's route, and places where nobody can say what retail does.

use std::collections::BTreeSet;

use asheron_formats::{CellOrder, States, World};
use asheron_physics::CellId;
use asheron_scenario::{Frame, Hex, Pose, Position, State};

use crate::replay::{FrameVerdict, Halt, Observed, Replay, Verdict};

/// What came before so many cells is left to the routes that lead to the first of them.
const CELLS_KEPT: usize = 6;
/// Once no order has helped in so many cells, the trace has failed, and no more are sought.
const MOST_IN_VAIN: usize = 8;

#[derive(Default)]
pub(super) struct Route {
    /// Where the mover entered each of its last cells.
    entries: Vec<Position>,
    in_vain: BTreeSet<Hex>,
}

/// Why no verdict can rest on the world where any of these states is.
fn unknown_at(world: &World, states: [&States; 3]) -> Option<&'static str> {
    let each = states
        .into_iter()
        .flat_map(|it| it.others.values().chain([&it.mover]));
    let mut cells = each.filter_map(|it| it.position.objcell_id);
    cells.find_map(|cell| world.unknown_at(cell))
}

fn set_orders(replay: &mut Replay, orders: &[CellOrder]) {
    replay.with_stage(|stage| {
        for CellOrder { cell, objects } in orders {
            let handles = objects.iter().filter_map(|&it| stage.object_handle(it));
            let handles: Vec<_> = handles.collect();
            stage.world().set_order(CellId(cell.0), &handles);
        }
    });
}

impl Route {
    /// [`Replay::step`], with those frames let pass or skipped.
    pub fn step(
        &mut self,
        world: &World,
        replay: &mut Replay,
        input: &Frame,
        theirs: Observed,
    ) -> Result<FrameVerdict, Halt> {
        let judged = replay.step(input, theirs)?;
        Ok(self.reconsider(world, replay, input, theirs, judged))
    }

    /// The verdict on the frame that `replay` has just played.
    pub fn reconsider(
        &mut self,
        world: &World,
        replay: &mut Replay,
        input: &Frame,
        theirs: Observed,
        mut judged: FrameVerdict,
    ) -> FrameVerdict {
        if world.from_game.is_none() {
            return judged;
        }
        self.visit(&judged.states_before.mover);
        if judged.verdict != Verdict::Diverged {
            return judged;
        }
        if let Some(other) = self.in_another_order(world, replay, input, theirs, &judged) {
            return other;
        }
        if let Some(why) = unknown_at(
            world,
            [&judged.states_before, &judged.states, theirs.states],
        ) {
            judged.verdict = Verdict::Unknown(why);
        }
        judged
    }

    fn cell(&self) -> Option<Hex> {
        self.entries.last().map(|it| it.objcell_id)
    }

    fn visit(&mut self, state: &State) {
        let at = state.position;
        if let Some((objcell_id, origin)) = at.objcell_id.zip(at.origin)
            && self.cell() != Some(objcell_id)
        {
            let quat = Pose::IDENTITY.quat;
            self.entries.push(Position {
                objcell_id,
                origin,
                quat,
            });
            self.entries
                .drain(..self.entries.len().saturating_sub(CELLS_KEPT));
        }
    }

    /// The frame as it goes in an order that retail may have too, if that gives the other side's.
    fn in_another_order(
        &mut self,
        world: &World,
        replay: &mut Replay,
        input: &Frame,
        theirs: Observed,
        judged: &FrameVerdict,
    ) -> Option<FrameVerdict> {
        let cell = self.cell().filter(|_| self.in_vain.len() < MOST_IN_VAIN)?;
        let ours = Some(world.unsettled_near(cell)).filter(|it| !it.is_empty())?;
        let after = replay.snapshot();
        let mut play = |orders: &[CellOrder]| {
            replay.restore(&judged.before);
            set_orders(replay, orders);
            replay.step(input, theirs).ok()
        };
        // Walking the routes takes long, and in most frames the order is of no account.
        let mut backwards = ours.clone();
        backwards.iter_mut().for_each(|it| it.objects.reverse());
        let is_as_before =
            |it: FrameVerdict| it.states == judged.states && it.calls == judged.calls;
        let matters = !play(&backwards).is_some_and(is_as_before);
        let orders = match matters {
            true => world.other_orders(&self.entries),
            false => Vec::new(),
        };
        let mut played = orders.iter().filter_map(|orders| play(orders));
        let agreeing = played.find(|it| it.verdict != Verdict::Diverged);
        if agreeing.is_none() {
            replay.restore(&after);
            self.in_vain.extend(matters.then_some(cell));
        }
        set_orders(replay, &ours);
        agreeing
    }
}
