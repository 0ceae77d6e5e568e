//! The stand-in client: it runs through a session's calls, and shows a debugger the registers,
//! stack and structures that retail would have at each.

use std::vec;

use asheron_physics::probe::{Function, Inspected, function_at, functions};
use asheron_scenario::{Hex, Object};
use serde_json::{Map, Value, json};

use super::image::{Image, RUBBISH};
use super::playback::Stop;
use super::session::{
    CELL_COLLISIONS, COMBINE, Session, TICK, UPDATE_OBJECT, VALIDATE_TRANSITION, parameters,
};

const STACK: u32 = 0x0019_F000;
const RETURN_SITES: u32 = 0x0070_0000;
const IS_VIEWER: u32 = 4;

#[derive(Clone, Copy)]
pub struct Build {
    pub version: &'static str,
    pub checksum: u32,
    pub player_object: u32,
    cur_time: u32,
    player_updated: u32,
    heap: u32,
    entry: fn(&Function) -> Option<u32>,
}

pub const BUILDS: [Build; 2] = [
    Build {
        version: "11.4186",
        checksum: 0x0049_D162,
        player_object: 0x0084_3D58,
        cur_time: 0x0083_69A8,
        player_updated: 0x0045_2D60,
        heap: 0x0A00_0000,
        entry: |function| Some(function.address),
    },
    Build {
        version: "11.6096",
        checksum: 0x004A_60C3,
        player_object: 0x0084_4D68,
        cur_time: 0x0083_79A8,
        player_updated: 0x0045_2DA0,
        // Above 2 GB, a pointer in a register is sign-extended.
        heap: 0x9000_0000,
        entry: |function| function.address_2015,
    },
];

/// Whose call it is. Only the player's belong in a recording.
#[derive(Clone, Copy, PartialEq)]
enum Caller {
    Player,
    Stranger,
    Camera,
}

#[derive(Clone, Copy)]
enum Event<'a> {
    Enter(&'a Inspected, Caller),
    Leave(&'a Inspected, Caller),
    Animate(&'a Stop, Caller),
    /// After this call of `update_object`.
    Updated(&'a Inspected),
    Chatter,
}

pub struct Client<'a> {
    pub image: Image,
    build: Build,
    session: &'a Session,
    events: vec::IntoIter<Event<'a>>,
    player: u32,
    stranger: u32,
    eax: u32,
    ecx: u32,
}

impl<'a> Client<'a> {
    pub fn new(build: Build, session: &'a Session) -> Self {
        let stops = |frame| session.stops.get(frame).map_or(&[][..], Vec::as_slice);
        let events: Vec<_> = (session.frames.iter().enumerate())
            .flat_map(|(frame, calls)| events_of_frame(calls, stops(frame)))
            .collect();
        let mut client = Client {
            image: Image::new(build.heap),
            build,
            session,
            events: events.into_iter(),
            player: 0,
            stranger: 0,
            eax: 0,
            ecx: 0,
        };
        let mover = session.case.scenario.mover.object();
        client.player = client.add_object("player", &mover);
        client.stranger = client.add_object("stranger", &mover);
        client.image.set(build.player_object, client.player);
        client.image.set(0x0040_003C, 0x130);
        client.image.set(0x0040_0130 + 0x58, build.checksum);
        client.add_shadows();
        client
    }

    pub fn register(&self, name: &str) -> u32 {
        match name {
            "@eax" => self.eax,
            "@ecx" => self.ecx,
            _ => STACK,
        }
    }

    pub fn begins_instruction(&self, address: u32) -> bool {
        let is_its = |function| {
            (self.build.entry)(function) == Some(address) || return_site(function) == address
        };
        address == self.build.player_updated || functions().iter().any(is_its)
    }

    /// Runs to the next address that `armed` knows, or to the session's end.
    pub fn run_until<T>(
        &mut self,
        armed: impl Fn(u32) -> Option<T>,
        log: &mut String,
    ) -> Option<T> {
        loop {
            let event = self.events.next()?;
            let address = match event {
                Event::Enter(call, _) => (self.build.entry)(call.function).unwrap(),
                Event::Leave(call, _) => return_site(call.function),
                Event::Animate(stop, _) => {
                    (self.build.entry)(function_at(stop.function).unwrap()).unwrap()
                }
                Event::Updated(_) => self.build.player_updated,
                Event::Chatter => {
                    *log += "ModLoad: 6f3a0000 6f3c8000   C:\\Windows\\SysWOW64\\dsound.dll\nSound 0a0002f1 is late";
                    continue;
                }
            };
            if let Some(hit) = armed(address) {
                self.show(event);
                return Some(hit);
            }
        }
    }

    fn show(&mut self, event: Event) {
        (self.eax, self.ecx) = (RUBBISH, RUBBISH);
        self.image.set_all(STACK, [RUBBISH; 12]);
        match event {
            Event::Enter(call, caller) => {
                let words = self.arguments(call, &call.before, caller);
                self.ecx = words[0];
                self.image.set(STACK, return_site(call.function));
                self.image.set_all(STACK + 4, words[1..].iter().copied());
                if let Some(time) = call.before.get("Timer::cur_time") {
                    self.image.write(self.build.cur_time, "double", time);
                }
            }
            Event::Leave(call, caller) => {
                let mut written = call.after.clone();
                match &call.result {
                    Some(vector @ Value::Array(_)) => {
                        _ = written.insert("result".to_owned(), vector.clone())
                    }
                    Some(Value::Null) | None => {}
                    Some(result) => self.eax = self.image.encode("", "int", result),
                }
                self.arguments(call, &written, caller);
            }
            Event::Animate(stop, caller) => {
                let parts = self
                    .image
                    .member(self.object_of(caller), "CPhysicsObj", "part_array");
                let parts = self.image.word(parts).unwrap();
                self.ecx = self.image.member(parts, "CPartArray", "sequence");
                self.image.write(self.ecx, "CSequence", &stop.sequence);
                self.image.write(STACK + 4, "double", &json!(stop.quantum));
            }
            Event::Updated(call) => {
                self.image
                    .write(self.player, "CPhysicsObj", &call.after["this"])
            }
            Event::Chatter => {}
        }
    }

    fn object_of(&self, caller: Caller) -> u32 {
        if caller == Caller::Stranger {
            self.stranger
        } else {
            self.player
        }
    }

    /// Lays the values out, and gives `this` and the words of the stack.
    fn arguments(
        &mut self,
        call: &Inspected,
        values: &Map<String, Value>,
        caller: Caller,
    ) -> Vec<u32> {
        let object = self.object_of(caller);
        self.image.swept_object = object;
        let mut words = Vec::new();
        for (kind, name) in parameters(call.function.address) {
            let block = format!("{kind}{name}");
            let value = values.iter().find(|(key, _)| key.trim_matches('_') == name);
            let word = match (value, kind.as_str()) {
                (Some((_, value)), _) => self.image.encode(&block, &kind, value),
                // What `physics` has no use for, the client passes all the same.
                (None, "OBJECTINFO *") => {
                    self.image
                        .encode(&block, &kind, &json!({"object": {}, "state": 0}))
                }
                (None, "CPhysicsObj *") => object,
                (None, pointer) if pointer.ends_with('*') => {
                    self.image.encode(&block, &kind, &json!({}))
                }
                (None, _) => RUBBISH,
            };
            if caller == Caller::Camera && matches!(kind.as_str(), "CTransition *" | "OBJECTINFO *")
            {
                self.image
                    .set_member(word, "OBJECTINFO", "state", IS_VIEWER);
            }
            words.push(word);
        }
        // A tick combines the object's own frame, where it lies, with its offset.
        if call.function.address == COMBINE {
            let own = self.image.member(object, "CPhysicsObj", "m_position");
            let own = self.image.member(own, "Position", "frame");
            let origin = |frame| self.image.member(frame, "Frame", "m_fOrigin");
            let same = |offset| {
                self.image.word(origin(own) + offset) == self.image.word(origin(words[1]) + offset)
            };
            if [0, 4, 8].into_iter().all(same) {
                words[1] = own;
            }
        }
        words
    }

    fn add_object(&mut self, name: &str, object: &Object) -> u32 {
        let image = &mut self.image;
        let mut setups = self.session.case.world.file.setups.iter();
        let setup = setups.find(|setup| setup.id == object.setup).unwrap();
        let mut members = json!(setup);
        members["allow_free_heading"] = setup.allow_free_heading.into();
        // The setup that the client makes for a lone gfxobj has no id.
        members["m_DID"] = json!(if setup.id.0 >> 24 == 1 {
            Hex(0)
        } else {
            setup.id
        });
        members["parts"] = setup.parts.iter().map(|part| json!(part.gfxobj)).collect();
        members["num_parts"] = setup.parts.len().into();
        (members["sphere"], members["num_sphere"]) =
            (json!(setup.spheres), setup.spheres.len().into());
        (members["cylsphere"], members["num_cylsphere"]) =
            (json!(setup.cylspheres), setup.cylspheres.len().into());
        let parts = image.place(
            &format!("{name}'s parts"),
            "CPartArray",
            &json!({"setup": members}),
        );

        let weenie = object.weenie.map_or(0, |weenie| {
            let flags = [
                (weenie.is_player, 0x8),
                (weenie.is_pk, 0x20),
                (weenie.is_impenetrable, 0x20_0000),
                (weenie.is_pk_lite, 0x200_0000),
            ];
            let flags: u32 = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).sum();
            let item_type = if weenie.is_creature { 0x10 } else { 0x80 };
            let members = json!({"pwd": {"_type": item_type, "_bitfield": flags | 0x14}});
            image.place(&format!("{name}'s weenie"), "ACCWeenieObject", &members)
        });
        let members = json!({
            "id": object.id,
            "m_position": object.position,
            "state": object.state,
            "m_scale": object.scale,
            "parent": null,
        });
        let address = image.place(name, "CPhysicsObj", &members);
        image.set_member(address, "CPhysicsObj", "part_array", parts);
        image.set_member(address, "CPhysicsObj", "weenie_obj", weenie);
        address
    }

    fn add_shadows(&mut self) {
        let session = self.session;
        // The last comes first in memory, so that addresses do not give the order away.
        let backwards = session.objects.iter().enumerate().rev();
        let placed =
            backwards.map(|(index, object)| self.add_object(&format!("object {index}"), object));
        let mut objects: Vec<u32> = placed.collect();
        objects.reverse();
        // What the player holds is in its cells' lists too, and must not become an obstacle.
        let held = self.add_object("held", &session.case.scenario.mover.object());
        self.image
            .set_member(held, "CPhysicsObj", "parent", self.player);

        for (id, listed) in &session.shadows {
            let listed = listed
                .iter()
                .map(|&index| objects[index])
                .chain([held, self.player]);
            let shadow = |object| {
                let shadow = self
                    .image
                    .place(&format!("{id} {object}"), "CShadowObj", &json!({}));
                self.image
                    .set_member(shadow, "CShadowObj", "physobj", object);
                shadow
            };
            let shadows: Vec<u32> = listed.map(shadow).collect();
            let list = self
                .image
                .block(&format!("{id}'s shadows"), 4 * shadows.len() as u32);
            let cell = self.image.cell(&json!(id));
            self.image
                .set_member(cell, "CObjCell", "shadow_object_list", list);
            self.image
                .set_member(cell, "CObjCell", "num_shadow_objects", shadows.len() as u32);
            self.image.set_all(list, shadows);
        }
    }
}

fn return_site(function: &Function) -> u32 {
    RETURN_SITES + 16 * function.index as u32
}

/// Another creature makes the player's very moves first, and afterwards the camera sweeps.
fn events_of_frame<'a>(calls: &'a [Inspected], stops: &'a [Stop]) -> Vec<Event<'a>> {
    let of = |address| {
        calls
            .iter()
            .filter(move |call| call.function.address == address)
    };
    let mut events = nested(calls, Caller::Stranger);
    events.extend(nested(calls, Caller::Player));
    // What the player holds is animated within the player's update too.
    for caller in [Caller::Player, Caller::Stranger] {
        events.extend(stops.iter().map(|stop| Event::Animate(stop, caller)));
    }
    // Within the player's update, the client may also test another object against it.
    if let Some(step) = of(VALIDATE_TRANSITION)
        .next()
        .filter(|_| of(TICK).next().is_some())
    {
        events.extend([
            Event::Enter(step, Caller::Stranger),
            Event::Leave(step, Caller::Stranger),
        ]);
    }
    events.extend(of(UPDATE_OBJECT).map(Event::Updated));
    events.push(Event::Chatter);
    for call in of(CELL_COLLISIONS).chain(of(VALIDATE_TRANSITION)) {
        events.extend([
            Event::Enter(call, Caller::Camera),
            Event::Leave(call, Caller::Camera),
        ]);
    }
    events
}

fn nested(calls: &[Inspected], caller: Caller) -> Vec<Event<'_>> {
    let leave = |call| Event::Leave(call, caller);
    let mut events = Vec::new();
    let mut open = Vec::new();
    for call in calls {
        events.extend(open.drain(call.depth..).rev().map(leave));
        events.push(Event::Enter(call, caller));
        open.push(call);
    }
    events.extend(open.into_iter().rev().map(leave));
    events
}
