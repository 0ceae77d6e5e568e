//! The vector adapters that cannot be derived from a signature.

use super::fields::read;
use super::vector::{Adapted, Adapter, VectorCall};
use super::{FieldError, ToValue};
use crate::math::{Frame, Plane, Quat, Vec3, Wide};
use crate::object::PhysicsObj;
use crate::shapes::{Polygon, PolygonId};
use crate::transition::{CollisionInfo, SpherePath};
use serde_json::{Value, json};

pub(super) fn irregular(address: u32) -> Option<Adapter> {
    Some(match address {
        0x0050_C3E0 => check_walkables,
        0x0050_CC80 => precipice_slide,
        0x0051_2140 => get_local_physics_velocity,
        0x0053_4DF0 => cache,
        0x0053_5080 => set_rotate,
        0x0053_6A20 => plane,
        0x0053_94F0 => pos_hits_sphere,
        _ => return None,
    })
}

/// The only vectors that show a frame's matrix.
fn cache(call: &mut VectorCall) -> Adapted {
    let mut frame: Frame = call.argument("this")?;
    frame.cache();
    let matrix = frame
        .axes
        .map(Wide::store)
        .map(|axis| [axis.x, axis.y, axis.z]);
    call.output("this", json!({"m_fl2gv": matrix.as_flattened().to_value()}));
    Ok(())
}

/// A constructor, whose result is `this`.
fn plane(call: &mut VectorCall) -> Adapted {
    let plane = Plane::new(call.argument("normal")?, call.argument("point")?);
    call.output("this", plane.to_value());
    Ok(())
}

fn get_local_physics_velocity(call: &mut VectorCall) -> Adapted {
    let object: PhysicsObj = call.argument("this")?;
    call.output("retval", object.get_local_physics_velocity().to_value());
    Ok(())
}

fn set_rotate(call: &mut VectorCall) -> Adapted {
    let mut frame: Frame = call.argument("this")?;
    frame.set_rotate(Quat {
        w: call.argument("new_qw")?,
        x: call.argument("new_qx")?,
        y: call.argument("new_qy")?,
        z: call.argument("new_qz")?,
    });
    call.output("this", frame.to_value());
    Ok(())
}

fn pos_hits_sphere(call: &mut VectorCall) -> Adapted {
    let polygon: Polygon = call.argument("this")?;
    let (object, movement) = (call.argument("object")?, call.argument("movement")?);
    let mut contact_pt: Vec3 = call.argument("contact_pt")?;
    let unwritten = call.take("struck_poly").unwrap_or_default();
    let mut struck = None;
    let hits = polygon.pos_hits_sphere(&object, movement, &mut contact_pt, &mut struck);
    call.output("return", hits.to_value());
    call.output("contact_pt", contact_pt.to_value());
    call.output("struck_poly", struck.map_or(unwritten, |_| "this".into()));
    Ok(())
}

/// A path that holds its `walkable` polygon by number, and the list that the number is in.
struct PathOnPolygon {
    path: SpherePath,
    polygons: Vec<Polygon>,
}

impl PathOnPolygon {
    fn read(call: &mut VectorCall) -> Result<Self, FieldError> {
        let walkable = call.take_field("this", "walkable").unwrap_or_default();
        let walkable: Option<Polygon> =
            read(&walkable).map_err(|error| error.within("this.walkable"))?;
        let mut path: SpherePath = call.argument("this")?;
        path.walkable = walkable.is_some().then_some(PolygonId(0));
        let polygons = walkable.into_iter().collect();
        Ok(Self { path, polygons })
    }

    fn to_value(&self) -> Value {
        let mut path = self.path.to_value();
        path["walkable"] = self.path.walkable.and(self.polygons.first()).to_value();
        path
    }
}

fn check_walkables(call: &mut VectorCall) -> Adapted {
    let mut this = PathOnPolygon::read(call)?;
    let supported = this.path.check_walkables(&this.polygons);
    call.output("return", supported.to_value());
    call.output("this", this.to_value());
    Ok(())
}

fn precipice_slide(call: &mut VectorCall) -> Adapted {
    let mut this = PathOnPolygon::read(call)?;
    let mut collisions: CollisionInfo = call.argument("collisions")?;
    let state = this.path.precipice_slide(&this.polygons, &mut collisions);
    call.output("return", state.to_value());
    call.output("this", this.to_value());
    call.output("collisions", collisions.to_value());
    Ok(())
}
