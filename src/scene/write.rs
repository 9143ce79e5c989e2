//! Writes a scene as tidy TOML, leaving out whatever has its default.

use std::{
    collections::BTreeSet,
    fmt::{self, Write},
};

use bevy::{math::DVec2, prelude::default};

use super::{
    Body, BodyKind, Resumption, Scene, SceneError, Swarm, Switch,
    cause::cause,
    error::Origin,
    fixture::{Fixture, Role, Zone},
    keys::*,
    lesson::Lesson,
    limits,
};
use crate::physics::{Control, Gate, Hinge, Rope, WallDefinition, WallMotion, WallShape, Wheel};

impl Scene {
    /// The text of its file. Fails if that would be over the size limit, and so could not be read,
    /// or if it was [captured](Self::capture) with components that no file can hold.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        self.refuse_attachments()?;
        let mut writer = Writer(String::new());
        writer.scene(self).map(|()| writer.0).map_err(|_| {
            let (bodies, limit) = (self.body_count(), limits::FILE_BYTES >> 20);
            let cause = cause!(
                "file-fit",
                "{bodies} bodies do not fit in a file of {limit} MiB",
                bodies,
                limit
            );
            Origin::whole("the scene").error("", cause)
        })
    }
}

/// Fails once its text is over the size limit.
struct Writer(String);

impl Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() as u64 > limits::FILE_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Writer {
    fn scene(&mut self, scene: &Scene) -> fmt::Result {
        limits::FORMAT.write("format", self)?;
        TOP.write(self, scene, &default())?;
        self.activities(scene)?;
        WORLD.write_table(self, "[world]", &scene.world)?;
        scene.seek.map_or(Ok(()), |_| SEEK.write_table(self, "[seek]", scene))?;
        if scene.rules.experiment != default() {
            EXPERIMENT.write_table(self, "[experiment]", &scene.rules.experiment)?;
        }
        let mut view = String::new();
        VIEW.write(&mut view, &scene.presentation, &default())?;
        if !view.is_empty() {
            write!(self, "\n[view]\n{view}")?;
        }
        if scene.presentation.sound != default() {
            SOUND.write_table(self, "[sound]", &scene.presentation.sound)?;
        }
        if let Some(kind) = &scene.presentation.click {
            writeln!(self, "\n[click]")?;
            self.kind(kind)?;
        }
        // Grouped as they will be read.
        let mut fixtures: Vec<&Fixture> = scene.fixtures.iter().collect();
        fixtures.sort_by_key(|fixture| match fixture {
            Fixture::Wall(_) => (0, None),
            Fixture::Emitter(_) => (1, None),
            Fixture::Zone(zone) => (2, Some(zone.role)),
            Fixture::Counter(_) => (3, None),
            Fixture::Label(_) => (4, None),
            Fixture::Portal(_) => (5, None),
            Fixture::Switch(_) => (6, None),
        });
        let switches = BTreeSet::from_iter(fixtures.iter().filter_map(|fixture| match fixture {
            Fixture::Switch(switch) => Some(&*switch.name),
            _ => None,
        }));
        fixtures.into_iter().try_for_each(|fixture| self.fixture(fixture, &switches))?;
        self.bodies("", &scene.balls, &scene.swarms)?;
        if let Some((balls, swarms)) = &scene.start_bodies {
            writeln!(self, "\n# The bodies that Reset brings back.\n[start]")?;
            self.bodies("start.", balls, swarms)?;
        }
        scene.resumption.iter().try_for_each(|resumption| self.resumption(resumption))
    }

    /// Each header's name begins with `parent`.
    fn bodies(&mut self, parent: &str, balls: &[Body], swarms: &[Swarm]) -> fmt::Result {
        let mut usual = Body::default();
        for ball in balls {
            writeln!(self, "\n[[{parent}ball]]")?;
            self.ball(ball, &usual)?;
            usual.id.0 = ball.id.0 + 1;
        }
        for swarm in swarms {
            SWARM.write_table(self, &format!("[[{parent}swarm]]"), swarm)?;
            self.kind(&swarm.kind)?;
        }
        Ok(())
    }

    fn activities(&mut self, scene: &Scene) -> fmt::Result {
        if let Some(lesson) = scene.presentation.lesson.clone() {
            let mistake = lesson.mistake.filter(|_| !scene.balls.is_empty());
            let lesson = Lesson { mistake, ..lesson };
            LESSON.write_table(self, "[lesson]", &lesson)?;
            lesson
                .predictions
                .iter()
                .try_for_each(|it| PREDICTION.write_table(self, "[[prediction]]", it))?;
        }
        scene.rules.game.iter().try_for_each(|game| write_game(self, game))
    }

    fn kind(&mut self, kind: &BodyKind) -> fmt::Result {
        KIND.write(self, kind, &BodyKind::plain(kind.hitbox))
    }

    fn ball(&mut self, ball: &Body, usual: &Body) -> fmt::Result {
        [NAME, ID, BALL].iter().try_for_each(|keys| keys.write(self, ball, usual))?;
        self.kind(&ball.kind)?;
        if let Some(rope) = &ball.rope {
            let name = if rope.is_rod { "rod" } else { "string" };
            let restitution = if rope.is_rod { 0.0 } else { rope.restitution };
            let usual = Rope::string(rope.anchor, 0.0);
            self.inline_table(name, &ROPE, &Rope { restitution, ..**rope }, &usual)?;
        }
        HISTORY.write(self, ball, usual)?;
        let usual = Wheel { last_position: Some(ball.motion.position), ..default() };
        let wheel = ball.wheel.as_deref().filter(|_| ball.kind.appearance.look.turns());
        wheel.map_or(Ok(()), |wheel| WHEEL.write(self, wheel, &usual))
    }

    fn inline_table<T>(&mut self, name: &str, keys: &Keys<T>, value: &T, usual: &T) -> fmt::Result {
        let mut lines = String::new();
        keys.write(&mut lines, value, usual)?;
        writeln!(self, "{name} = {{ {} }}", lines.trim_end().replace('\n', ", "))
    }

    /// `switches` are the names of the scene's.
    fn fixture(&mut self, fixture: &Fixture, switches: &BTreeSet<&str>) -> fmt::Result {
        match fixture {
            Fixture::Wall(wall) => {
                self.wall(wall)?;
                wall.gate.iter().try_for_each(|gate| self.gate(gate, switches))
            }
            Fixture::Portal(portal) => {
                writeln!(self, "\n[[portal]]")?;
                PORTAL.write(self, portal, portal)
            }
            Fixture::Switch(switch) => {
                writeln!(self, "\n[[switch]]")?;
                SWITCH.write(self, switch, &Switch::new("", DVec2::ZERO, DVec2::ZERO))
            }
            Fixture::Emitter(emitter) => {
                EMITTER.write_table(self, "[[emitter]]", emitter)?;
                self.kind(&emitter.kind)
            }
            Fixture::Counter(counter) => COUNTER.write_table(self, "[[counter]]", counter),
            Fixture::Label(label) => LABEL.write_table(self, "[[label]]", label),
            &Fixture::Zone(zone) => {
                writeln!(self, "\n[[{}]]", word(&Role::WORDS, zone.role))?;
                let sense = zone.sense.filter(|_| zone.role.has_sense());
                ZONE.write(self, &Zone { sense, ..zone }, &Zone { sense: None, ..zone })
            }
        }
    }

    fn wall(&mut self, wall: &WallDefinition) -> fmt::Result {
        writeln!(self, "\n[[wall]]")?;
        let open = WallShape::Polyline { points: Vec::new(), closed: false };
        SHAPE.write(self, &wall.shape, &open)?;
        SURFACE.write(self, &wall.surface, &default())?;
        WALL.write(self, wall, &WallDefinition::new(open))?;
        if let Some(control) = &wall.control {
            FLIPPER.write(self, control, &Control::FLIPPER)?;
            PADDLE.write(self, control, &Control::PADDLE)?;
            PISTON.write(self, control, &Control::PISTON)?;
        }
        let Some(motion) = &wall.motion else { return Ok(()) };
        let mut usual = WallMotion::about(wall.shape.center());
        if let Some(hinge) = wall.hinge {
            // A motor needs its torque, and with none it does nothing.
            let motor = if hinge.torque > 0.0 { hinge.motor } else { 0.0 };
            self.inline_table("hinge", &HINGE, &Hinge { motor, ..hinge }, &Hinge::new(0.0))?;
            return HINGED_MOTION.write(self, motion, &usual);
        }
        // One key must be there to say that it moves, so with no slide, no spin is usual.
        if motion.slide == usual.slide && wall.control.is_none() {
            usual.spin = f64::NAN;
        }
        MOTION.write(self, motion, &usual)
    }

    /// A gate whose switch has gone would never open, and so is written as a plain wall.
    fn gate(&mut self, gate: &Gate, switches: &BTreeSet<&str>) -> fmt::Result {
        let has_time = gate.opens_at.or(gate.closes_at).is_some();
        if !gate.opened_by.as_deref().map_or(has_time, |name| switches.contains(name)) {
            return Ok(());
        }
        GATE.write(self, gate, &default())?;
        let as_read = Gate { is_released: false, ..gate.clone() }.at(gate.elapsed);
        GATE_STATE.write(self, gate, &Gate { elapsed: 0.0, ..as_read })
    }

    fn resumption(&mut self, resumption: &Resumption) -> fmt::Result {
        let links = resumption.links.iter();
        let contacts =
            [links.map(|link| (link.bodies[0], link.bodies[1], link.force)).collect(), Vec::new()];
        let mut rolling: Vec<f64> =
            resumption.links.iter().map(|link| link.rolling_force).collect();
        rolling
            .truncate(rolling.iter().rposition(|&force| force != 0.0).map_or(0, |last| last + 1));
        let header = "# What it takes to resume exactly. The scene opens without it too.\n[state]";
        STATE.write_table(
            self,
            header,
            &([resumption.next_id, resumption.score], contacts, rolling),
        )
    }
}
