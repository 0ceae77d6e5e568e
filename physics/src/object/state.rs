//! `CPhysicsObj`: taking new state bits from the server. Lights, scripts and drawing are the game's.

use super::{PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail};
use crate::scene::Scene;

#[retail]
impl PhysicsObj {
    /// Takes new state bits as they are, and acts on a change of HIDDEN.
    #[retail(CPhysicsObj::set_state, 0x0051_4DD0)]
    pub fn set_state(&mut self, scene: &Scene, new_state: State) {
        let changed = new_state ^ self.body.state;
        quirk!(AceStateNotStored => let new_state = self.body.state);
        self.body.state = new_state;
        if changed.contains(State::HIDDEN) {
            self.set_hidden(scene, new_state.contains(State::HIDDEN));
        }
    }

    /// Hides the object, which ends its collisions and has others ignore it, or shows it again.
    #[retail(CPhysicsObj::set_hidden, 0x0051_4C60)]
    pub fn set_hidden(&mut self, scene: &Scene, hidden: bool) {
        let reports = self.body.state.contains(State::REPORT_COLLISIONS);
        if hidden && reports {
            self.report_collision_end(scene, true);
        }
        self.body.state.set(State::HIDDEN, hidden);
        self.body.state.set(State::IGNORE_COLLISIONS, hidden);
        self.body.state.set(State::REPORT_COLLISIONS, !hidden);
        if !hidden && !reports {
            self.report_collision_start(scene);
        }
        self.handle_enter_world();
    }

    /// Reports again each object that it is touching.
    #[retail(CPhysicsObj::report_collision_start, 0x0051_3FD0)]
    pub fn report_collision_start(&mut self, scene: &Scene) {
        let has_contact = self.body.transient_state.contains(Transient::CONTACT);
        for index in 0..self.collision_table.len() {
            if let Some(object) = scene.objects.by_id(self.collision_table[index].id) {
                self.report_object_collision(object, has_contact);
            }
        }
    }
}
