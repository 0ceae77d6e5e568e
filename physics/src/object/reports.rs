//! `CPhysicsObj`: telling the game when a collision begins and ends.

use super::{PhysicsObj, State, Transient};
use crate::annotation::{quirk, retail};
use crate::scene::{Handle, Scene};

/// Something that retail tells an object's weenie or its animation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Report {
    /// It hit the terrain, a wall or a static object, or it landed.
    #[non_exhaustive]
    Environment {
        /// Its velocity before the bounce.
        velocity: glam::Vec3,
        /// Whether it was touching a surface before.
        in_contact: bool,
    },
    /// It began to touch another object.
    #[non_exhaustive]
    Object {
        /// The other object.
        other: Handle,
        /// The mover's velocity less the obstacle's, whichever of them is being told.
        velocity: glam::Vec3,
        /// Whether it was touching a surface before.
        in_contact: bool,
    },
    /// It is a missile, and has struck another object.
    #[non_exhaustive]
    Attack {
        /// The object struck.
        other: Handle,
    },
    /// It has not touched an object for a second, or for a tick if that one is ethereal.
    #[non_exhaustive]
    CollisionEnd {
        /// That object's id; it may have left the world.
        id: u32,
    },
    /// It is a creature that has landed, and its animation should resume.
    HitGround,
    /// It is a creature that has left the ground, and its animation should fall.
    LeaveGround,
}

/// An object that was touched lately.
#[derive(Clone, Copy, Debug)]
pub struct CollisionRecord {
    pub id: u32,
    touched_time: f64,
    ethereal: bool,
}

/// What a missile loses when it hits.
const FLIGHT: State = State::MISSILE
    .union(State::ALIGNPATH)
    .union(State::PATHCLIPPED);

#[retail]
impl PhysicsObj {
    fn wants_reports(&self) -> bool {
        self.body.state.contains(State::REPORT_COLLISIONS) && self.weenie_obj.is_some()
    }

    pub fn report(&mut self, report: Report) {
        self.reports.push((self.handle, report));
    }

    /// Reports hitting the environment, once until the object is clear of it.
    #[retail(
        CPhysicsObj::report_environment_collision,
        0x0051_2FC0,
        0x0051_3AC0,
        vectors
    )]
    pub fn report_environment_collision(&mut self, prev_has_contact: bool) -> bool {
        if self.colliding_with_environment {
            return false;
        }
        let reports = self.wants_reports();
        if reports {
            self.report(Report::Environment {
                velocity: self.body.velocity.into(),
                in_contact: prev_has_contact,
            });
        }
        self.colliding_with_environment = true;
        quirk!(AceMissileKeepsAligning => self.body.state.remove(State::MISSILE));
        if self.body.state.contains(State::MISSILE) {
            self.body.state.remove(FLIGHT);
        }
        reports
    }

    /// Reports a new collision to both objects.
    #[retail(
        CPhysicsObj::report_object_collision,
        0x0051_3060,
        0x0051_3B60,
        vectors
    )]
    pub fn report_object_collision(&mut self, object: &PhysicsObj, prev_has_contact: bool) -> bool {
        if object
            .body
            .state
            .contains(State::REPORT_COLLISIONS_AS_ENVIRONMENT)
        {
            return self.report_environment_collision(prev_has_contact);
        }
        let velocity = (self.body.velocity - object.body.velocity).store().into();
        let seen_by = |told: State, other, in_contact| {
            if told.contains(State::MISSILE) {
                Report::Attack { other }
            } else {
                Report::Object {
                    other,
                    velocity,
                    in_contact,
                }
            }
        };
        let mut reported = false;
        if !object.body.state.contains(State::IGNORE_COLLISIONS) {
            if self.wants_reports() {
                self.report(seen_by(self.body.state, object.handle, prev_has_contact));
                reported = true;
            }
            if self.body.state.contains(State::MISSILE) {
                self.body.state.remove(FLIGHT);
            }
        }
        if object.wants_reports() && !self.body.state.contains(State::IGNORE_COLLISIONS) {
            let in_contact = object.body.transient_state.contains(Transient::CONTACT);
            self.reports.push((
                object.handle,
                seen_by(object.body.state, self.handle, in_contact),
            ));
            reported = true;
        }
        reported
    }

    /// Notes that an object was touched, and reports it unless it was touched lately.
    #[retail(CPhysicsObj::track_object_collision, 0x0051_3F10, 0x0051_4A10)]
    pub fn track_object_collision(
        &mut self,
        object: &PhysicsObj,
        prev_has_contact: bool,
        physics_time: f64,
    ) -> bool {
        if object.body.state.contains(State::STATIC) {
            return self.report_environment_collision(prev_has_contact);
        }
        let ethereal = object.body.state.contains(State::ETHEREAL);
        let record = CollisionRecord {
            id: object.id,
            touched_time: physics_time,
            ethereal,
        };
        if let Some(known) = self
            .collision_table
            .iter_mut()
            .find(|known| known.id == object.id)
        {
            *known = record;
            return false;
        }
        self.collision_table.push(record);
        self.report_object_collision(object, prev_has_contact)
    }

    /// Forgets the objects not touched lately, or all of them, oldest first.
    #[retail(CPhysicsObj::report_collision_end, 0x0051_4620, 0x0051_5120)]
    #[inline]
    pub fn report_collision_end(&mut self, scene: &Scene, force_end: bool) {
        let mut index = 0;
        while let Some(&record) = self.collision_table.get(index) {
            let age = scene.physics_time - record.touched_time;
            if age > 1.0 || record.ethereal && age > 0.0 || force_end {
                self.collision_table.remove(index);
                self.report_object_collision_end(scene, record.id);
            } else {
                index += 1;
            }
        }
    }

    /// Reports the end of a collision to both objects. Says whether the other still exists.
    #[retail(CPhysicsObj::report_object_collision_end, 0x0051_0A90, 0x0051_1560)]
    pub fn report_object_collision_end(&mut self, scene: &Scene, object_id: u32) -> bool {
        let object = scene.objects.by_id(object_id);
        if object.is_some_and(|object| {
            object
                .body
                .state
                .contains(State::REPORT_COLLISIONS_AS_ENVIRONMENT)
        }) {
            return true;
        }
        if self.wants_reports() {
            self.report(Report::CollisionEnd { id: object_id });
        }
        if let Some(object) = object
            && object.wants_reports()
        {
            self.reports
                .push((object.handle, Report::CollisionEnd { id: self.id }));
        }
        object.is_some()
    }
}
