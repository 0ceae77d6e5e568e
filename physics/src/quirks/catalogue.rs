//! Each quirk's name, its function, and what it does.

/// What a quirk is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// Its name on the command line. The first word is the port that has it.
    pub name: &'static str,
    /// The retail function that it first shows in, by its address in client 11.4186.
    pub address: u32,
    /// What the port does.
    pub change: &'static str,
    /// What retail does instead.
    pub retail: &'static str,
    /// What a player sees.
    pub symptom: &'static str,
    /// Whether it acts in the set-up or keeps state of its own, so that one frame cannot show it.
    pub needs_history: bool,
}

impl Description {
    /// The project that it is from, and the commit or else the date.
    pub fn origin(&self) -> &'static str {
        match self.name.split('-').next() {
            Some("ace") => "ACEmulator/ACE, commit 7b47913",
            Some("acdream") => {
                "acdream, now OpenAC's retired C# client, by its design notes of July 2026, near commit 96ae2740"
            }
            Some("holtburger") => {
                "the fork of holtburger in WorldBuilder-ACME-Edition, by its notes of June 2026, which give no commit; not merklejerk/holtburger"
            }
            _ => {
                "a change that acdream's design notes of July 2026 weigh; no commit is known to have it"
            }
        }
    }
}

macro_rules! catalogue {
    ($($quirk:ident $name:literal in $address:literal {
        change: $change:literal,
        retail: $retail:literal,
        symptom: $symptom:literal,
        $(needs_history: $needs_history:literal,)?
    })+) => {
        /// A known bug of a port.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Quirk {
            $(#[doc = $change] $quirk,)+
        }

        impl Quirk {
            /// Every quirk.
            pub const ALL: &[Quirk] = &[$(Quirk::$quirk),+];

            /// Its function, and what it does.
            pub fn description(self) -> &'static Description {
                match self {
                    $(Quirk::$quirk => &Description {
                        name: $name,
                        address: $address,
                        change: $change,
                        retail: $retail,
                        symptom: $symptom,
                        needs_history: false $(| $needs_history)?,
                    },)+
                }
            }
        }
    };
}

catalogue! {
    AcdreamNoFsf "acdream-no-fsf" in 0x0050_AA70 {
        change: "Never counts `frames_stationary_fall`.",
        retail: "Counts the ticks that a falling mover is held still, stops it at two and stands it up at three.",
        symptom: "A jump that is blocked hangs in the air, in the falling pose.",
    }
    AcdreamSmallVelocityGated "acdream-small-velocity-gated" in 0x0051_0700 {
        change: "Zeroes a small velocity only on walkable ground.",
        retail: "Zeroes any speed under 0.25 m/s, in the air too.",
        symptom: "The arc of an upright jump is off by centimetres.",
    }
    AcdreamFrictionThreshold "acdream-friction-threshold" in 0x0050_EE70 {
        change: "Skips friction unless the velocity points into the ground.",
        retail: "Skips it only when the velocity leaves the ground at 0.25 m/s or more.",
        symptom: "A level skid never slows down.",
    }
    AcdreamReflectSuppressed "acdream-reflect-suppressed" in 0x0051_4780 {
        change: "Bounces only a mover that was off walkable ground and still is.",
        retail: "Bounces unless the mover was on walkable ground and still is; a sled always bounces.",
        symptom: "A landing lacks its small rebound.",
    }
    AcdreamLandingClamp "acdream-landing-clamp" in 0x0051_5330 {
        change: "Lands only a mover that is not rising, and zeroes its vertical velocity.",
        retail: "Lands on any walkable plane, and leaves the velocity to the bounce.",
        symptom: "Meeting a slope on the way up is no landing.",
    }
    AcdreamNoCachedVelocity "acdream-no-cached-velocity" in 0x0051_56B0 {
        change: "Never writes `cached_velocity`.",
        retail: "Stores the movement achieved over the length of the tick.",
        symptom: "The camera and move-to see a mover that never moves.",
    }
    AcdreamPartId256 "acdream-part-id-256" in 0x0051_4AE0 {
        change: "Registers each BSP part under id × 256 + index in 32 bits, where a repeated key evicts the earlier part.",
        retail: "Registers the whole object once in each cell, under no key.",
        symptom: "Steps vanish from a staircase, and the player stops at an invisible ledge.",
    }
    AcdreamShapeIdOffset "acdream-shape-id-offset" in 0x0051_4AE0 {
        change: "Registers each sphere or cylsphere under id + index × 0x10000000, where a repeated key evicts the earlier shape.",
        retail: "Registers the whole object once in each cell, under no key.",
        symptom: "Part of an object can be walked through.",
    }
    AcdreamSpheresAsCylinders "acdream-spheres-as-cylinders" in 0x0050_F050 {
        change: "Collides with each of an object's spheres as the cylinder that encloses it.",
        retail: "Collides with spheres as spheres.",
        symptom: "Round things have flat tops and upright sides.",
    }
    AcdreamBspSlidingNormal "acdream-bsp-sliding-normal" in 0x0053_A440 {
        change: "Sets the sliding normal whenever a grounded mover runs into a polygon.",
        retail: "Sets it only in `validate_transition`, from the collision normal.",
        symptom: "The player stops dead on the first kerb or stair.",
    }
    SlidingNormalKeepsZ "sliding-normal-keeps-z" in 0x0050_A060 {
        change: "Keeps the Z of the sliding normal.",
        retail: "Zeroes its Z, then normalises it.",
        symptom: "Slides along tilted faces go astray, most of all in the air.",
    }
    PlanMovedFlag "plan-moved-flag" in 0x0050_AA70 {
        change: "Resets the stationary-fall count only after a step that moved.",
        retail: "Also resets it after a blocked step on walkable ground.",
        symptom: "Walking into a wall replaces the ground with a level plane.",
    }
    PlanFsfBits "plan-fsf-bits" in 0x0051_4780 {
        change: "Keeps the stationary-fall count as one bit each for 1, 2 and 3.",
        retail: "Adds a bit for 1 and for 2, and clears them all at 3.",
        symptom: "A wedged mover stays at a count of 3.",
    }
    HoltburgerNoSubdivision "holtburger-no-subdivision" in 0x0051_5D10 {
        change: "Runs any interval as one tick.",
        retail: "Cuts an interval over 0.2 s into ticks of 0.2 s.",
        symptom: "Collisions and friction come out differently after a hitch.",
    }
    HoltburgerNoHugeQuantum "holtburger-no-huge-quantum" in 0x0051_5D10 {
        change: "Simulates intervals over 2 s.",
        retail: "Drops an interval over 2 s.",
        symptom: "A stall in mid-air becomes a long fall.",
    }
    HoltburgerNoTerminalVelocity "holtburger-no-terminal-velocity" in 0x0051_0700 {
        change: "Has no limit on speed.",
        retail: "Clamps the speed to 50 m/s, here and in `set_velocity`.",
        symptom: "A fall of over 128 m keeps getting faster.",
    }
    HoltburgerSlope "holtburger-slope" in 0x0050_F530 {
        change: "Stands on any plane whose normal has a Z of 0.5.",
        retail: "Needs a Z of 0.66417414, a slope of 48.4°.",
        symptom: "Slopes up to 60° can be climbed.",
    }
    HoltburgerFriction "holtburger-friction" in 0x0050_EE70 {
        change: "Uses a friction of 0.5.",
        retail: "Uses the object's own friction, by default 0.95.",
        symptom: "A skid goes about four times as far.",
    }
    HoltburgerEuler "holtburger-euler" in 0x0051_0700 {
        change: "Adds the acceleration to the velocity, then moves by the new velocity.",
        retail: "Moves by v·dt + ½·a·dt², then adds the acceleration.",
        symptom: "Jumps are lower and shorter.",
    }
    HoltburgerNoStepUp "holtburger-no-step-up" in 0x0050_B610 {
        change: "Never steps up.",
        retail: "Tries to stand on whatever the foot meets, up to the setup's step height.",
        symptom: "Kerbs and stairs block like walls.",
    }
    HoltburgerNoStepDown "holtburger-no-step-down" in 0x0050_B6F0 {
        change: "Steps down by only 0.04 m.",
        retail: "Steps down by the setup's step-down height.",
        symptom: "Going down a stair stops at its edge.",
    }
    HoltburgerNoEdgeSlide "holtburger-no-edge-slide" in 0x0051_1CC0 {
        change: "Ignores EDGE_SLIDE.",
        retail: "Passes EDGE_SLIDE on to the transition.",
        symptom: "The player walks off ledges instead of sliding along them.",
    }
    HoltburgerBackstep "holtburger-backstep" in 0x0052_8010 {
        change: "Backs up at 1/3.12 of the walking speed.",
        retail: "Backs up at 0.65 of it.",
        symptom: "Backing up is about half as fast.",
    }
    HoltburgerAccelCap "holtburger-accel-cap" in 0x0051_2C30 {
        change: "Lets the walking velocity change by only 8 m/s² on the ground.",
        retail: "Adds the root motion to the position as it is.",
        symptom: "Starts, stops and turns lag.",
        needs_history: true,
    }
    AceMaxQuantum "ace-max-quantum" in 0x0051_5D10 {
        change: "Cuts time into ticks of 0.1 s.",
        retail: "Cuts it into ticks of 0.2 s.",
        symptom: "A frame of over 0.1 s is split, and its remainder may be put off.",
    }
    AceRunRate "ace-run-rate" in 0x006B_0950 {
        change: "Runs at a rate of 4.5 for any skill from 800 up.",
        retail: "Does so only at exactly 800.",
        symptom: "A runner with a skill over 800 is about 40% too fast.",
    }
    AceEdgeSlideOrder "ace-edge-slide-order" in 0x0050_B3D0 {
        change: "Slides along a cliff or a known edge, and then restores the saved position.",
        retail: "Restores the saved position before it slides.",
        symptom: "The player stalls at an edge instead of gliding along it.",
    }
    AceSteepTerrainAdjusted "ace-steep-terrain-adjusted" in 0x0050_D010 {
        change: "Returns ADJUSTED for a walker who is under terrain too steep to walk.",
        retail: "Returns OK, which leads on to the step down and the cliff slide.",
        symptom: "The player stops at the foot of a steep hill.",
    }
    AceSlideOpposedOk "ace-slide-opposed-ok" in 0x0053_7440 {
        change: "Returns OK when the surface hit is directly opposite the ground.",
        retail: "Returns COLLIDED.",
        symptom: "The head goes into a level ceiling.",
    }
    AceSlidingNormalLength "ace-sliding-normal-length" in 0x0050_A060 {
        change: "Zeroes the sliding normal's Z without normalising it.",
        retail: "Normalises it.",
        symptom: "Slides along tilted faces go astray.",
    }
    AceWalkableCorner "ace-walkable-corner" in 0x0053_8E60 {
        change: "Finds no support once the centre is outside an edge and beyond its ends.",
        retail: "Goes on to the corners and the other edges.",
        symptom: "The player stops short of a platform's corner.",
    }
    AceCheckWalkableBackup "ace-check-walkable-backup" in 0x0050_AFF0 {
        change: "Saves the position in `backup_check_pos` during the support test.",
        retail: "Saves it in a local, and leaves the backup alone.",
        symptom: "After a failed support test, edge handling starts too low.",
    }
    AceSledNoGravity "ace-sled-no-gravity" in 0x0051_0950 {
        change: "Takes gravity and spin from a sled on walkable ground.",
        retail: "Exempts sleds.",
        symptom: "A sled gathers no speed downhill.",
    }
    AceSledFriction "ace-sled-friction" in 0x0050_EE70 {
        change: "Gives a fast sled its low friction on level ground.",
        retail: "Gives it on slopes steeper than 10°.",
        symptom: "Sleds coast on the flat and brake on slopes.",
    }
    AceLastKnownCell "ace-last-known-cell" in 0x0050_E8E0 {
        change: "Writes the cell id to `last_known_contact_plane_cell_id`.",
        retail: "Writes it to `contact_plane_cell_id`.",
        symptom: "On the first tick of a jump the contact plane's cell is 0.",
    }
    AceCellBlockOneLandblock "ace-cell-block-one-landblock" in 0x0053_31D0 {
        change: "Registers an object's parts only in the landblock of its own cell.",
        retail: "Registers them in every land cell that they cover.",
        symptom: "What overhangs a landblock's border can be walked through.",
        needs_history: true,
    }
    AceObjectOrder "ace-object-order" in 0x0052_B750 {
        change: "Tests a cell's objects from the last to the first.",
        retail: "Tests them in order of entry, and stops at the first that is in the way.",
        symptom: "Between two objects, the mover slides off or stands on the other one.",
    }
    AceNeverWakes "ace-never-wakes" in 0x0051_5D10 {
        change: "Never sets or clears ACTIVE by the distance to the player.",
        retail: "Wakes every object within 96 m of the player, at each update.",
        symptom: "A mover that has come to rest stays asleep until it is given a velocity.",
    }
    AceNoLostCell "ace-no-lost-cell" in 0x0051_56B0 {
        change: "Takes a sweep that ends in no loaded cell as failed.",
        retail: "Commits it, and the mover is lost until its cell loads.",
        symptom: "The edge of the loaded world is a wall.",
    }
    AceSpinAxes "ace-spin-axes" in 0x0053_57A0 {
        change: "Reads a rotation vector as yaw, pitch and roll with Y up, and turns in the object's own frame.",
        retail: "Turns about that vector, in the world's frame.",
        symptom: "A spin about X becomes one about Y, and the reverse.",
    }
    AcePitchAxis "ace-pitch-axis" in 0x0053_5DB0 {
        change: "Pitches about the world's Y axis.",
        retail: "Pitches about the object's own X axis.",
        symptom: "A missile that flies north rolls as it climbs, and stays level.",
    }
    AceSledHeading "ace-sled-heading" in 0x0051_56B0 {
        change: "Points a sled along its whole velocity, however small.",
        retail: "Gives it only the compass heading of its velocity.",
        symptom: "A falling sled tips over.",
    }
    AceCollisionNormalLength "ace-collision-normal-length" in 0x0050_A000 {
        change: "Keeps the collision normal at the length that it was given.",
        retail: "Normalises it.",
        symptom: "Slides and bounces off a sphere are too weak or too strong.",
    }
    AceSolidMissiles "ace-solid-missiles" in 0x0050_CEB0 {
        change: "Lets a mover collide with a missile, which ACE does for movers with a player's id.",
        retail: "Passes through every missile.",
        symptom: "A missile in flight blocks the way.",
        needs_history: true,
    }
    AceNegPolyKept "ace-neg-poly-kept" in 0x0050_B6F0 {
        change: "Leaves `neg_poly_hit` set when the mover's own cell returns COLLIDED.",
        retail: "Clears it after any result but OK.",
        symptom: "The next step slides along a face that it no longer touches.",
    }
    AceSupportRadiusKept "ace-support-radius-kept" in 0x0050_C3E0 {
        change: "Halves a copy of the support test's radius.",
        retail: "Halves the radius itself, so that a second test of one floor is stricter.",
        symptom: "The mover can stand slightly further over an edge.",
    }
    AceCylinderHeadOffset "ace-cylinder-head-offset" in 0x0053_B440 {
        change: "Slides the head off a cylinder by the foot's offset from it.",
        retail: "Uses the head's own offset.",
        symptom: "Under an overhanging cylinder, the normal points up.",
    }
    AceMissileKeepsAligning "ace-missile-keeps-aligning" in 0x0051_2FC0 {
        change: "Clears only MISSILE when a missile hits the environment.",
        retail: "Clears ALIGNPATH and PATHCLIPPED too.",
        symptom: "A missile that has bounced turns to face its new path.",
        needs_history: true,
    }
    AceHeadingTilt "ace-heading-tilt" in 0x0053_5E40 {
        change: "Adds the slope of the object's X axis to the pitch that a new heading keeps.",
        retail: "Keeps the slope of its Y axis alone.",
        symptom: "A tilted sled or missile nods when it is turned.",
    }
    AceRotationLerp "ace-rotation-lerp" in 0x0053_5390 {
        change: "Blends two rotations along the chord.",
        retail: "Blends them along the arc.",
        symptom: "A mover that is stopped partway through a sharp turn faces another way.",
    }
    AceConstraintOffset "ace-constraint-offset" in 0x0055_6180 {
        change: "Takes the last tick's movement as the distance from the constraint.",
        retail: "Adds each tick's movement to that distance.",
        symptom: "A constraint holds the mover for one tick at most.",
        needs_history: true,
    }
    AceCellListKept "ace-cell-list-kept" in 0x0052_B4E0 {
        change: "Keeps in a sweep's cell list every cell that an earlier step reached.",
        retail: "Empties the list before each search.",
        symptom: "The mover meets the floor or the objects of a cell that it has just left.",
    }
    AceCellListPruned "ace-cell-list-pruned" in 0x0052_B4E0 {
        change: "Drops the outdoor cells from the list of a step that leaves a room. With `ace-cell-list-kept`, they come back in reverse order.",
        retail: "Drops cells only for static objects, and for a placement that may load none.",
        symptom: "The first step out of a door passes through terrain and objects.",
    }
    AceTurnIsNoMove "ace-turn-is-no-move" in 0x0050_AA70 {
        change: "Compares a frame's rotation with itself, so that a step which only turns counts as held still.",
        retail: "Compares it with the other frame's.",
        symptom: "A blocked mover that turns is taken to be wedged.",
    }
    AceLoneSphereLands "ace-lone-sphere-lands" in 0x0053_7A80 {
        change: "Lands a mover with one sphere on a sphere that it does not touch.",
        retail: "Passes over a sphere that the mover does not touch.",
        symptom: "A small mover stops dead or bounces near a boulder.",
    }
    AceWaterCorner "ace-water-corner" in 0x0053_15F0 {
        change: "Picks the cell's corner by the point's remainder over 24 m, and the upper one from 12 m on.",
        retail: "Measures from the cell's own edge, and takes the upper corner only beyond 12 m.",
        symptom: "On the edge or the middle line of a shore's cell, the mover stands at the wrong depth.",
    }
    AcePlacementPush "ace-placement-push" in 0x0053_8CE0 {
        change: "Reverses the push if the centre is in solid or behind the face.",
        retail: "Reverses it once for each, so twice if both hold.",
        symptom: "A mover that is placed partly in a wall is pushed further in, and finds no room.",
    }
    AceMissileHead "ace-missile-head" in 0x0053_A440 {
        change: "Tests a missile's second sphere against polygons too.",
        retail: "Tests only the first sphere of a mover whose path is clipped.",
        symptom: "A tall missile stops at what it would have passed.",
    }
    AceCylinderCellId "ace-cylinder-cell-id" in 0x0053_A9B0 {
        change: "Leaves `contact_plane_cell_id` as it was when it steps down on to a cylinder.",
        retail: "Sets it to the mover's cell.",
        symptom: "On top of a post, the ground is held to lie in another cell, or in none.",
    }
    AceLandingNoRoot "ace-landing-no-root" in 0x0053_7A80 {
        change: "Passes over a sphere that the foot's way back never meets, as a NaN fails both its tests.",
        retail: "Returns COLLIDED for that NaN, as listed. A listing does not always keep the way that a NaN goes.",
        symptom: "A jumper whose head is against a sphere bounces another way.",
    }
    AcePlacementNormalKept "ace-placement-normal-kept" in 0x0050_ADC0 {
        change: "Forgets only the objects that a rejected spot touched.",
        retail: "Forgets its normal and its planes too.",
        symptom: "A mover that is teleported beside an obstacle bounces off nothing.",
    }
    AceMissilePassesEthereal "ace-missile-passes-ethereal" in 0x0050_CEB0 {
        change: "Lets a missile pass any ethereal object, since every object has a weenie.",
        retail: "Lets it pass only one that has a weenie.",
        symptom: "A missile flies on as one after it has touched such an object.",
        needs_history: true,
    }
    AceDoorwaySide "ace-doorway-side" in 0x0052_C680 {
        change: "Lets a building's rooms have an outdoor object's part if it lies across the doorway's plane or outside it.",
        retail: "Does so if it lies across that plane or inside it.",
        symptom: "From indoors, an outdoor object that stands in a house can be walked through.",
        needs_history: true,
    }
    AceBoxCorners "ace-box-corners" in 0x005B_2120 {
        change: "Takes a box's first two corners, once turned, as its least and its greatest, whichever is which.",
        retail: "Starts from the first corner, and grows the box to hold the second.",
        symptom: "The tip of a tilted object that reaches into another cell can be walked through.",
        needs_history: true,
    }
    AceConstraintAsleep "ace-constraint-asleep" in 0x0051_0520 {
        change: "In `MakePositionManager`, wakes the mover only when the manager is first made.",
        retail: "Wakes it whenever the manager is asked for.",
        symptom: "A mover at rest sleeps through a second constraint, or order to stick or to interpolate.",
    }
    AcePlacementPolyKept "ace-placement-poly-kept" in 0x0053_9960 {
        change: "Keeps the polygon and the doubled radius of one push for the next.",
        retail: "Forgets the polygon and restores the radius after each push.",
        symptom: "A mover that is placed in a corner or deep in a solid ends up elsewhere, or finds no room.",
    }
    AceCenterOnPlane "ace-center-on-plane" in 0x0053_CD50 {
        change: "Takes a centre that is exactly on a splitting plane to be behind it.",
        retail: "Takes it to be in front.",
        symptom: "A mover that is placed with its centre on a wall's face is pushed another way, or finds no room.",
    }
    AceRoomWithoutPortals "ace-room-without-portals" in 0x0052_C300 {
        change: "Tests a point against a room that has no portals, as against any other.",
        retail: "Takes such a room to hold no point.",
        symptom: "A mover can be placed and can move in a sealed room, where retail's has no cell.",
    }
    AceDummySphereScaled "ace-dummy-sphere-scaled" in 0x0051_2ED0 {
        change: "Scales the small sphere that stands in for an object which has none.",
        retail: "Never scales it.",
        symptom: "An ethereal mover beside such an object turns solid sooner or later than it should.",
    }
    AceTinyMoves "ace-tiny-moves" in 0x0051_56B0 {
        change: "Keeps a tick's move of under 0.2 mm on each axis, without a sweep.",
        retail: "Drops it, and takes only the tick's rotation.",
        symptom: "A mover creeps on at a speed at which retail's stands still.",
    }
    AceParametersDropped "ace-parameters-dropped" in 0x0052_8D20 {
        change: "Plays or stops a command without its context, its stamp, or its flags for autonomy and for barring jumps.",
        retail: "Passes all the parameters on.",
        symptom: "The player's own action is queued as the server's, and a link that should bar a jump does not.",
    }
    AceHoldKeyNeverRuns "ace-hold-key-never-runs" in 0x0052_8BB0 {
        change: "Ignores the run key that comes with a command.",
        retail: "Holds that key from then on, and plays the keys again.",
        symptom: "After such a command, the next one walks.",
    }
    AceCreatureAsPlayer "ace-creature-as-player" in 0x0052_8870 {
        change: "Plays the keys of any creature whose last move was its own.",
        retail: "Plays only the local player's keys, and any other object's interpreted state.",
        symptom: "A monster that lands drops a command which came with no key.",
    }
    AceEchoedActions "ace-echoed-actions" in 0x0052_89C0 {
        change: "Plays the server's action if the object is a creature, or the action is autonomous.",
        retail: "Plays every one but the local player's autonomous actions.",
        symptom: "The player's emote plays twice, and an object that is no creature ignores the server's actions.",
    }
    AceExhaustionBarsJump "ace-exhaustion-bars-jump" in 0x0052_88D0 {
        change: "Bars jumps during the links that it starts.",
        retail: "Bars none.",
        symptom: "A jump is refused just after the stamina runs out.",
    }
    AceExhaustionNoWeenie "ace-exhaustion-no-weenie" in 0x0052_88D0 {
        change: "Plays the keys of an object with no weenie, even if the server moved it last.",
        retail: "Plays them only if its last move was its own.",
        symptom: "Such an object drops the server's command.",
    }
    AceFallingForFallen "ace-falling-for-fallen" in 0x0052_79E0 {
        change: "Bars a jump while Falling, and not while Fallen.",
        retail: "Bars one while Fallen.",
        symptom: "The link into a fall bars a jump, and the link into lying fallen does not.",
    }
    AceChargeLying "ace-charge-lying" in 0x0052_81C0 {
        change: "Lets a jump be charged while asleep or Fallen, and not while Falling.",
        retail: "Refuses while asleep or Fallen.",
        symptom: "A jump can be charged lying down, and is then refused.",
    }
    AceJumpDuringLink "ace-jump-during-link" in 0x0052_82B0 {
        change: "Heeds a pending motion that bars jumps only if another follows it.",
        retail: "Always heeds the first pending motion.",
        symptom: "The player can jump while still getting up, or casting.",
    }
    AceJumpNoWeenie "ace-jump-no-weenie" in 0x0052_82B0 {
        change: "Lets an object with no weenie jump in the air.",
        retail: "Needs it to be on walkable ground, as a creature must be.",
        symptom: "A jump in mid-air is accepted, and is made at the next ledge.",
    }
    AceTakeOffNoWeenie "ace-take-off-no-weenie" in 0x0052_7D50 {
        change: "Limits an object with no weenie to the speed of its last run.",
        retail: "Limits it to 4 m/s.",
        symptom: "Such an object leaves the ground too fast.",
    }
    AceDefaultStateOnce "ace-default-state-once" in 0x0052_41C0 {
        change: "Puts a new interpreter in its default state once.",
        retail: "Does so twice.",
        symptom: "A new object that does not fall has one motion fewer pending.",
    }
    AceInterpreterAsleep "ace-interpreter-asleep" in 0x0051_20C0 {
        change: "Wakes only a static object when it makes a movement manager.",
        retail: "Wakes any object but a static one.",
        symptom: "An object that is first asked for its interpreter stays asleep.",
    }
    AceStanceDefault "ace-stance-default" in 0x0052_2860 {
        change: "Enters a stance in the old stance's default motion.",
        retail: "Enters it in its own default motion.",
        symptom: "A stance that rests in another motion is refused, or entered in the wrong cycle.",
    }
    AceActionLinkCount "ace-action-link-count" in 0x0052_2860 {
        change: "For an action reached through the default motion, counts the link to that motion twice and the link back not at all.",
        retail: "Counts each link once.",
        symptom: "The action is taken to end too soon or too late.",
    }
    AceZeroSign "ace-zero-sign" in 0x0052_2260 {
        change: "Takes a speed of 0 to have a sign of its own.",
        retail: "Takes it to be forwards.",
        symptom: "A cycle that slows to 0, or speeds up from it, starts again through its links.",
    }
    AceRewindOrigin "ace-rewind-origin" in 0x0053_5520 {
        change: "Turns an animation frame's offset by that frame's own rotation as it takes it back.",
        retail: "Turns it by the rotation so far.",
        symptom: "Backing up or stepping left during a turn drifts by millimetres a tick.",
    }
    AceNegativeLowFrame "ace-negative-low-frame" in 0x0052_5D60 {
        change: "Keeps a negative low frame.",
        retail: "Takes it for the last frame, as it compares them unsigned.",
        symptom: "The animation plays from before its start, and lasts longer.",
    }
    AceMissingAnimation "ace-missing-animation" in 0x0052_5F90 {
        change: "Plays a missing animation as an empty one, which lasts a frame.",
        retail: "Leaves it out of the sequence.",
        symptom: "A link or a cycle with a missing file has a pause in it.",
    }
    AceMissingTable "ace-missing-table" in 0x0051_BBD0 {
        change: "Takes a missing motion table for an empty one.",
        retail: "Has no table.",
        symptom: "Every command is refused with 67, where retail gives 7.",
        needs_history: true,
    }
    AceLongQuaternion "ace-long-quaternion" in 0x0052_55D0 {
        change: "In `Frame::combine` and `subtract1`, leaves the rotation at the length of an animation frame's, which then scales the spin.",
        retail: "Normalises it at once.",
        symptom: "An animation whose quaternions are not of unit length turns at another rate.",
    }
    AceStateNotStored "ace-state-not-stored" in 0x0051_4DD0 {
        change: "Never stores the new state bits.",
        retail: "Stores them, and then acts on those that changed.",
        symptom: "A door that the server makes ethereal stays solid, and a hidden object is still in the way.",
    }
    AceVelocityExact "ace-velocity-exact" in 0x0051_13F0 {
        change: "Takes any velocity that is not the very same as the present one.",
        retail: "Keeps the present one if no component differs by more than 0.0002.",
        symptom: "A tiny change of velocity counts as a jump in that frame.",
    }
}
