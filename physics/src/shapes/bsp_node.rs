//! `BSPNODE` and `BSPLEAF`: the walks that find polygons and solid space near a sphere.

use super::{Polygon, Sphere};
use crate::annotation::{quirk, retail};
use crate::math::{EPSILON, F32, Plane, Vec3};
use crate::transition::SpherePath;

/// A node or a leaf. A missing child is an empty leaf.
#[derive(Clone, Debug)]
pub enum Bsp {
    Node(Box<BspNode>),
    Leaf(BspLeaf),
}

#[derive(Clone, Debug)]
pub struct BspNode {
    pub sphere: Sphere,
    pub splitting_plane: Plane,
    pub pos_node: Bsp,
    pub neg_node: Bsp,
}

#[derive(Clone, Debug, Default)]
pub struct BspLeaf {
    pub sphere: Sphere,
    pub solid: bool,
    pub in_polys: Vec<Polygon>,
}

/// Retail's virtual calls.
macro_rules! dispatch {
    ($($name:ident$(<$life:lifetime>)?($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)+) => {$(
        #[inline]
        pub fn $name$(<$life>)?(&$($life)? self, $($argument: $kind),*) $(-> $result)? {
            match self {
                Bsp::Node(node) => node.$name($($argument),*),
                Bsp::Leaf(leaf) => leaf.$name($($argument),*),
            }
        }
    )+};
}

impl Bsp {
    pub fn sphere(&self) -> Sphere {
        match self {
            Bsp::Node(node) => node.sphere,
            Bsp::Leaf(leaf) => leaf.sphere,
        }
    }

    dispatch! {
        sphere_intersects_poly<'a>(
            check_pos: &Sphere, movement: &Vec3, polygon: &mut Option<&'a Polygon>
        ) -> bool;
        sphere_intersects_solid(check_pos: &Sphere, center_check: bool) -> bool;
        sphere_intersects_solid_poly<'a>(
            check_pos: &Sphere, radius: F32, center_solid: &mut bool,
            hit_poly: &mut Option<&'a Polygon>, center_check: bool
        ) -> bool;
        hits_walkable(path: &SpherePath, valid_pos: &Sphere, up: &Vec3) -> bool;
        find_walkable<'a>(
            path: &mut SpherePath, valid_pos: &mut Sphere, polygon: &mut Option<&'a Polygon>,
            movement: &Vec3, up: &Vec3
        );
    }
}

#[retail(bookkeeping)]
impl BspNode {
    /// Whether a sphere is moving into a polygon under this node. Any touch sets `polygon`.
    #[retail(BSPNODE::sphere_intersects_poly, 0x0053_CA30, 0x0053_D790)]
    pub fn sphere_intersects_poly<'a>(
        &'a self,
        check_pos: &Sphere,
        movement: &Vec3,
        polygon: &mut Option<&'a Polygon>,
    ) -> bool {
        if !self.sphere.intersects(check_pos) {
            return false;
        }
        let distance = self.splitting_plane.distance(check_pos.center);
        let reach = check_pos.radius - EPSILON;
        if distance >= reach {
            return self
                .pos_node
                .sphere_intersects_poly(check_pos, movement, polygon);
        }
        if distance <= -reach {
            return self
                .neg_node
                .sphere_intersects_poly(check_pos, movement, polygon);
        }
        self.pos_node
            .sphere_intersects_poly(check_pos, movement, polygon)
            || self
                .neg_node
                .sphere_intersects_poly(check_pos, movement, polygon)
    }

    /// Whether a sphere touches a polygon under this node, or has its centre in solid space.
    #[retail(BSPNODE::sphere_intersects_solid, 0x0053_CAF0, 0x0053_D850)]
    pub fn sphere_intersects_solid(&self, check_pos: &Sphere, center_check: bool) -> bool {
        if !self.sphere.intersects(check_pos) {
            return false;
        }
        let distance = self.splitting_plane.distance(check_pos.center);
        let reach = check_pos.radius - EPSILON;
        if distance >= reach {
            return self
                .pos_node
                .sphere_intersects_solid(check_pos, center_check);
        }
        if distance <= -reach {
            return self
                .neg_node
                .sphere_intersects_solid(check_pos, center_check);
        }
        let center_behind = distance < 0.0;
        self.pos_node
            .sphere_intersects_solid(check_pos, center_check && !center_behind)
            || self
                .neg_node
                .sphere_intersects_solid(check_pos, center_check && center_behind)
    }

    /// Like `sphere_intersects_solid`, and finds a polygon to push the sphere out by.
    #[retail(BSPNODE::sphere_intersects_solid_poly, 0x0053_CD50, 0x0053_DAB0)]
    pub fn sphere_intersects_solid_poly<'a>(
        &'a self,
        check_pos: &Sphere,
        radius: F32,
        center_solid: &mut bool,
        hit_poly: &mut Option<&'a Polygon>,
        center_check: bool,
    ) -> bool {
        if !self.sphere.intersects(check_pos) {
            return false;
        }
        let distance = self.splitting_plane.distance(check_pos.center);
        let reach = radius - EPSILON;
        if distance >= reach || distance <= -reach {
            let child = if distance >= reach {
                &self.pos_node
            } else {
                &self.neg_node
            };
            return child.sphere_intersects_solid_poly(
                check_pos,
                radius,
                center_solid,
                hit_poly,
                center_check,
            );
        }
        let is_behind = distance < 0.0;
        quirk!(AceCenterOnPlane => let is_behind = distance <= 0.0);
        let (near, far) = if is_behind {
            (&self.neg_node, &self.pos_node)
        } else {
            (&self.pos_node, &self.neg_node)
        };
        near.sphere_intersects_solid_poly(check_pos, radius, center_solid, hit_poly, center_check);
        if hit_poly.is_none() {
            return far.sphere_intersects_solid_poly(
                check_pos,
                radius,
                center_solid,
                hit_poly,
                false,
            );
        }
        // A polygon found on the near side counts only if the centre is in solid space too.
        *center_solid
    }

    /// Whether a walkable polygon under this node holds a sphere up.
    #[retail(BSPNODE::hits_walkable, 0x0053_CBD0, 0x0053_D930)]
    pub fn hits_walkable(&self, path: &SpherePath, valid_pos: &Sphere, up: &Vec3) -> bool {
        if !self.sphere.intersects(valid_pos) {
            return false;
        }
        let distance = self.splitting_plane.distance(valid_pos.center);
        let reach = valid_pos.radius - EPSILON;
        if distance >= reach {
            return self.pos_node.hits_walkable(path, valid_pos, up);
        }
        if distance <= -reach {
            return self.neg_node.hits_walkable(path, valid_pos, up);
        }
        self.pos_node.hits_walkable(path, valid_pos, up)
            || self.neg_node.hits_walkable(path, valid_pos, up)
    }

    /// Backs a sphere out of every walkable polygon under this node, and gives the last of them.
    #[retail(BSPNODE::find_walkable, 0x0053_CC80, 0x0053_D9E0)]
    pub fn find_walkable<'a>(
        &'a self,
        path: &mut SpherePath,
        valid_pos: &mut Sphere,
        polygon: &mut Option<&'a Polygon>,
        movement: &Vec3,
        up: &Vec3,
    ) {
        if !self.sphere.intersects(valid_pos) {
            return;
        }
        let distance = self.splitting_plane.distance(valid_pos.center);
        let reach = valid_pos.radius - EPSILON;
        if distance >= reach {
            self.pos_node
                .find_walkable(path, valid_pos, polygon, movement, up);
        } else if distance <= -reach {
            self.neg_node
                .find_walkable(path, valid_pos, polygon, movement, up);
        } else {
            self.pos_node
                .find_walkable(path, valid_pos, polygon, movement, up);
            self.neg_node
                .find_walkable(path, valid_pos, polygon, movement, up);
        }
    }
}

#[retail(bookkeeping)]
impl BspLeaf {
    /// Whether a sphere is moving into one of the polygons. Any touch sets `polygon`.
    #[retail(BSPLEAF::sphere_intersects_poly, 0x0053_D580, 0x0053_E2E0)]
    #[inline(never)]
    pub fn sphere_intersects_poly<'a>(
        &'a self,
        check_pos: &Sphere,
        movement: &Vec3,
        polygon: &mut Option<&'a Polygon>,
    ) -> bool {
        if self.in_polys.is_empty() || !self.sphere.intersects(check_pos) {
            return false;
        }
        // Retail hands the contact point up to callers that never read it.
        let mut contact_pt = Vec3::ZERO;
        for poly in &self.in_polys {
            if poly.pos_hits_sphere(check_pos, *movement, &mut contact_pt, polygon) {
                return true;
            }
        }
        false
    }

    /// Whether a sphere touches one of the polygons, or has its centre in this solid leaf.
    #[retail(BSPLEAF::sphere_intersects_solid, 0x0053_D5F0, 0x0053_E350)]
    #[inline(never)]
    pub fn sphere_intersects_solid(&self, check_pos: &Sphere, center_check: bool) -> bool {
        if self.in_polys.is_empty() {
            return false;
        }
        if center_check && self.solid {
            return true;
        }
        self.sphere.intersects(check_pos)
            && self.in_polys.iter().any(|poly| poly.hits_sphere(check_pos))
    }

    /// Like `sphere_intersects_solid`, and gives the polygon.
    #[retail(BSPLEAF::sphere_intersects_solid_poly, 0x0053_D780, 0x0053_E4E0)]
    pub fn sphere_intersects_solid_poly<'a>(
        &'a self,
        check_pos: &Sphere,
        _radius: F32,
        center_solid: &mut bool,
        hit_poly: &mut Option<&'a Polygon>,
        center_check: bool,
    ) -> bool {
        if self.in_polys.is_empty() {
            return false;
        }
        if center_check && self.solid {
            *center_solid = true;
        }
        if self.sphere.intersects(check_pos)
            && let Some(poly) = self
                .in_polys
                .iter()
                .find(|poly| poly.hits_sphere(check_pos))
        {
            *hit_poly = Some(poly);
            return true;
        }
        *center_solid
    }

    /// Whether one of the polygons is walkable and holds a sphere up.
    #[retail(BSPLEAF::hits_walkable, 0x0053_D670, 0x0053_E3D0)]
    #[inline(never)]
    pub fn hits_walkable(&self, path: &SpherePath, valid_pos: &Sphere, up: &Vec3) -> bool {
        if self.in_polys.is_empty() || !self.sphere.intersects(valid_pos) {
            return false;
        }
        for poly in &self.in_polys {
            if poly.walkable_hits_sphere(path, valid_pos, *up)
                && poly.check_small_walkable(valid_pos, *up)
            {
                return true;
            }
        }
        false
    }

    /// Backs a sphere out of each walkable polygon in turn, and gives the last that moved it.
    #[retail(BSPLEAF::find_walkable, 0x0053_D6F0, 0x0053_E450)]
    #[inline(never)]
    pub fn find_walkable<'a>(
        &'a self,
        path: &mut SpherePath,
        valid_pos: &mut Sphere,
        polygon: &mut Option<&'a Polygon>,
        movement: &Vec3,
        up: &Vec3,
    ) {
        if self.in_polys.is_empty() || !self.sphere.intersects(valid_pos) {
            return;
        }
        for poly in &self.in_polys {
            if poly.walkable_hits_sphere(path, valid_pos, *up)
                && poly.adjust_sphere_to_plane(path, valid_pos, *movement)
            {
                *polygon = Some(poly);
            }
        }
    }
}
