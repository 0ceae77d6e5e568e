//! Synthetic captures: what OpenAC would write if its physics were ours, with some quirks on.

use asheron_formats::Case;
use asheron_physics::glam::Vec3;
use asheron_physics::probe::{Probe, function_at};
use asheron_physics::quirks::Quirks;
use asheron_physics::{MoverState, Plane, Position, Resolution, Transient};
use asheron_scenario::{Frame, Hex, Setup, Stage};
use serde_json::{Value, json};

const TRANSITION: u32 = 0x0051_2DC0;

/// A record for each frame of a bundled scenario, measured from the mover's first landblock.
pub fn records(case: &Case, quirks: Quirks) -> Vec<Value> {
    quirks.run(|| {
        let setups = &case.world.file.setups;
        let mover = &case.scenario.mover;
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        let start = stage.mover().get().position();
        let mut writer = Writer {
            stage,
            setup: setups.iter().find(|it| it.id == mover.setup).unwrap(),
            centre: start,
            tick: 0,
        };
        let frames = case.scenario.frames.iter();
        frames.filter_map(|frame| writer.record(frame)).collect()
    })
}

/// Each record as a line that begins as OpenAC's do.
pub fn text(records: &[Value]) -> String {
    let line = |record: &Value| {
        let mut rest = record.clone();
        let tick = rest.as_object_mut().unwrap().remove("tick").unwrap();
        format!("{{\"tick\":{tick},{}\n", &rest.to_string()[1..])
    };
    records.iter().map(line).collect()
}

struct Writer<'a> {
    stage: Stage,
    setup: &'a Setup,
    centre: Position,
    tick: usize,
}

fn vector(vector: Vec3) -> Value {
    json!({"x": vector.x, "y": vector.y, "z": vector.z})
}

fn read_vector(value: &Value) -> Vec3 {
    serde_json::from_value::<[f32; 3]>(value.clone())
        .unwrap()
        .into()
}

impl Writer<'_> {
    /// `None` for a frame of several ticks, which leaves a gap.
    fn record(&mut self, frame: &Frame) -> Option<Value> {
        let (start, mut before) = (self.stage.snapshot(), self.stage.mover().get().state());
        let mut probe = Probe::new().inspecting(function_at(TRANSITION));
        probe.run(|| self.stage.play(frame)).unwrap();
        self.tick += 1;
        let (from, mut to) = (before.position, before.position);
        let mut outcome = None;
        match probe.inspected() {
            [] => {}
            [call] if frame.set_position.is_none() => {
                let end = self.stage.snapshot();
                to.origin = read_vector(&call.before["new_pos"]["origin"]);
                before.velocity = read_vector(&call.before["this"]["m_velocityVector"]);
                self.stage.restore(&start);
                self.stage.mover().set_state(&before);
                outcome = self.stage.mover().resolve_move(from, to).unwrap();
                self.stage.restore(&end);
            }
            _ => return None,
        }
        Some(self.write(&before, to, outcome.as_ref()))
    }

    fn write(&self, before: &MoverState, to: Position, outcome: Option<&Resolution>) -> Value {
        let mut after = *before;
        let touches = |state: &MoverState| state.transient_state.contains(Transient::CONTACT);
        let mut is_on_ground = touches(before);
        if let Some(outcome) = outcome {
            is_on_ground = outcome.contact_plane.is_some();
            after.position = outcome.position;
            after.contact_plane = outcome.contact_plane.unwrap_or(after.contact_plane);
            after.contact_plane_cell = outcome.contact_plane_cell;
            after.sliding_normal = outcome.sliding_normal.unwrap_or_default();
            (after.transient_state).set(Transient::SLIDING, outcome.sliding_normal.is_some());
        }
        let place = |position: &Position| vector(self.centre.origin_of(position));
        let hit = outcome.and_then(|outcome| outcome.collision_normal);
        let (foot, head) = (self.setup.spheres[0], self.setup.spheres.get(1));
        let edge_slide = before.state.contains(asheron_physics::State::EDGE_SLIDE);
        json!({
            "tick": self.tick - 1,
            "synthetic": true,
            "input": {
                "currentPos": place(&before.position),
                "targetPos": place(&to),
                "cellId": before.position.cell.0,
                "sphereRadius": foot.radius,
                "sphereHeight": head.map_or(0.0, |_| self.setup.height),
                "stepUpHeight": self.setup.step_up_height,
                "stepDownHeight": self.setup.step_down_height,
                "isOnGround": before.transient_state.contains(Transient::ON_WALKABLE),
                "moverFlags": if edge_slide { 0x300 } else { 0x100 },
                "movingEntityId": 1_000_000,
            },
            "bodyBefore": self.body(before, touches(before), to),
            "result": {
                "position": place(&after.position),
                "cellId": after.position.cell.0,
                "isOnGround": is_on_ground,
                "collisionNormalValid": hit.is_some(),
                "collisionNormal": vector(hit.unwrap_or_default()),
            },
            "bodyAfter": self.body(&after, is_on_ground, to),
        })
    }

    fn body(&self, state: &MoverState, has_plane: bool, to: Position) -> Value {
        let Plane { normal, d } = state.contact_plane;
        let corner = Position::new(state.contact_plane_cell, Vec3::ZERO);
        let shift = if has_plane {
            normal.dot(self.centre.origin_of(&corner))
        } else {
            0.0
        };
        let plane = json!({"normal": vector(normal), "d": d - shift});
        json!({
            "position": vector(self.centre.origin_of(&to)),
            "orientation": {"isIdentity": true, "x": 0, "y": 0, "z": 0, "w": 1},
            "velocity": vector(state.velocity),
            "acceleration": vector(state.acceleration),
            "omega": vector(state.omega),
            "groundNormal": vector(normal),
            "slidingNormal": vector(state.sliding_normal),
            "contactPlaneValid": has_plane,
            "contactPlane": plane,
            "contactPlaneCellId": state.contact_plane_cell.0,
            "contactPlaneIsWater": state.transient_state.contains(Transient::WATER_CONTACT),
            "walkablePolygonValid": false,
            "walkablePlane": plane,
            "walkableVertices": null,
            "walkableUp": vector(Vec3::Z),
            "elasticity": state.elasticity,
            "friction": state.friction,
            "state": state.state.bits(),
            "transientState": state.transient_state.bits(),
            "lastUpdateTime": 0,
        })
    }
}

/// The console of a build that keys parts by `id * 256 + part`, and tests all that keep their key.
pub fn console(case: &Case) -> String {
    let mut log = "synthetic console log\n".to_owned();
    let mut tests = std::collections::BTreeMap::new();
    for object in &case.scenario.objects {
        let setups = &case.world.file.setups;
        let setup = setups.iter().find(|it| it.id == object.setup).unwrap();
        let [w, x, y, z] = object.position.quat;
        let turn = asheron_physics::glam::Quat::from_xyzw(x, y, z, w);
        for (index, part) in (0..).zip(&setup.parts) {
            let (key, id, gfx) = (Hex(object.id.0 << 8 | index), object.id, part.gfxobj);
            log += &format!(
                "[entity-source] id={key} entityId={id} src={} gfxObj={gfx} lb=0xF682FFFF \
                 type=BSP note=setup-part{index} state=0x00000000 flags=None\n",
                setup.id
            );
            let at = Vec3::from(object.position.origin) + turn * Vec3::from(part.frame.origin);
            let test = format!(
                "[bsp-test] obj={key} gfx={gfx} state=0x00000000 radius=1.054 \
                 pos=({:.2},{:.2},{:.2}) distXY=1.000 cacheHit=True\n",
                at.x, at.y, at.z
            );
            tests.insert(key, test);
        }
    }
    log.extend(tests.into_values());
    log
}
