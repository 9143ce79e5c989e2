//! Writes a scene as tidy TOML, leaving out whatever has its default.

mod activities;

use std::fmt::{self, Display, Write};

use bevy::math::DVec2;

use super::{
    Body, BodyKind, ColorBy, Follow, Look, Overlays, Presentation, Resumption, Scene, SceneError,
    cause::cause,
    error::Origin,
    fixture::{Emitter, Fixture, Role, Sense},
    limits,
    read::LAWS,
};
use crate::physics::{
    Hitbox, Wall, WallMotion, WallShape, Wheel, WorldSettings, geometry::Bounds,
    pairs::links::Partner,
};

/// Longer lists of points get a line for each.
const POINTS_ON_A_LINE: usize = 4;

impl Scene {
    /// The text of its file. Fails if that would be over the size limit, and so could not be read.
    pub fn to_toml(&self) -> Result<String, SceneError> {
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

/// A value, as TOML.
trait Value {
    fn toml(&self) -> impl Display;
}

impl Value for f64 {
    /// In the fewest digits that read back to the same bits.
    fn toml(&self) -> impl Display {
        fmt::from_fn(move |f| match *self {
            number
                if number.fract() == 0.0
                    && number.abs() < 1e15
                    && number.to_bits() != (-0f64).to_bits() =>
            {
                write!(f, "{number}")
            }
            number => write!(f, "{number:?}"),
        })
    }
}

impl Value for u64 {
    fn toml(&self) -> impl Display {
        self
    }
}

impl Value for bool {
    fn toml(&self) -> impl Display {
        self
    }
}

impl Value for &str {
    fn toml(&self) -> impl Display {
        toml::Value::from(*self)
    }
}

impl Value for DVec2 {
    fn toml(&self) -> impl Display {
        fmt::from_fn(move |f| write!(f, "[{}, {}]", self.x.toml(), self.y.toml()))
    }
}

impl Value for Bounds {
    fn toml(&self) -> impl Display {
        let Self { min, max } = self;
        fmt::from_fn(move |f| {
            write!(f, "[{}, {}, {}, {}]", min.x.toml(), min.y.toml(), max.x.toml(), max.y.toml())
        })
    }
}

fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> &'static str {
    words.iter().find(|(_, known)| *known == value).map_or("", |(word, _)| word)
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
    fn key(&mut self, key: &str, value: impl Value) -> fmt::Result {
        writeln!(self, "{key} = {}", value.toml())
    }

    fn optional(&mut self, key: &str, value: Option<impl Value>) -> fmt::Result {
        value.map_or(Ok(()), |value| self.key(key, value))
    }

    fn unless<V: Value + PartialEq>(&mut self, key: &str, value: V, default: V) -> fmt::Result {
        self.optional(key, (value != default).then_some(value))
    }

    fn list(&mut self, key: &str, items: impl Iterator<Item = impl Display>) -> fmt::Result {
        let mut items = items.peekable();
        if items.peek().is_some() {
            writeln!(self, "{key} = [")?;
            items.try_for_each(|item| writeln!(self, "    {item},"))?;
            writeln!(self, "]")?;
        }
        Ok(())
    }

    fn scene(&mut self, scene: &Scene) -> fmt::Result {
        let shown = &scene.presentation;
        self.key("format", limits::FORMAT)?;
        self.unless("name", &*shown.title.name, "")?;
        self.unless("description", &*shown.title.description, "")?;
        self.unless("seed", shown.seed, 0)?;
        self.activities(scene)?;
        self.world(&scene.world)?;
        if let Some(seek) = scene.seek {
            writeln!(self, "\n[seek]")?;
            self.key("target", seek.target)?;
            self.key("strength", seek.strength)?;
            self.unless("follow", word(&Follow::WORDS, shown.follow), "click")?;
            self.unless("tethers", shown.overlays.tethers, false)?;
        }
        self.view(shown)?;
        if let Some(kind) = &shown.click {
            writeln!(self, "\n[click]")?;
            self.kind(kind)?;
        }
        // Grouped as they will be read.
        let mut fixtures: Vec<&Fixture> = scene.fixtures.iter().collect();
        fixtures.sort_by_key(|fixture| match fixture {
            Fixture::Zone(zone) => (true, Some(zone.role)),
            other => (other.wall().is_none(), None),
        });
        for fixture in fixtures {
            match fixture {
                Fixture::Wall(wall) => self.wall(wall)?,
                Fixture::Emitter(emitter) => self.emitter(emitter)?,
                Fixture::Zone(zone) => {
                    writeln!(self, "\n[[{}]]", word(&Role::WORDS, zone.role))?;
                    self.key("region", zone.region)?;
                    let sense = zone.sense.filter(|_| zone.role.has_sense());
                    self.optional("sense", sense.map(|sense| word(&Sense::WORDS, sense)))?;
                }
            }
        }
        let mut next_id = 0;
        for ball in &scene.balls {
            self.ball(ball, next_id)?;
            next_id = ball.id.0 + 1;
        }
        for swarm in &scene.swarms {
            writeln!(self, "\n[[swarm]]")?;
            self.key("count", swarm.count as u64)?;
            self.unless("speed", swarm.speed, 0.0)?;
            self.optional("region", swarm.region)?;
            self.kind(&swarm.kind)?;
        }
        scene.resumption.as_ref().map_or(Ok(()), |resumption| self.resumption(resumption))
    }

    fn world(&mut self, world: &WorldSettings) -> fmt::Result {
        let usual = WorldSettings::default();
        writeln!(self, "\n[world]")?;
        self.key("size", world.size)?;
        self.unless("gravity", world.gravity, usual.gravity)?;
        self.key("restitution", world.restitution)?;
        self.unless("law", word(&LAWS, world.law), word(&LAWS, usual.law))?;
        self.unless("friction", world.friction, usual.friction)?;
        self.unless("drag", world.drag, usual.drag)?;
        self.unless("reverse_angle", world.reverse_angle, usual.reverse_angle)?;
        self.unless("ball_collisions", world.ball_collisions, usual.ball_collisions)?;
        self.unless("max_speed", world.max_speed, usual.max_speed)?;
        self.unless("tick_rate", world.tick_rate, usual.tick_rate)
    }

    fn view(&mut self, shown: &Presentation) -> fmt::Result {
        let mut overlays = Overlays { tethers: false, ..shown.overlays };
        if overlays != Overlays::default() || shown.color_by != ColorBy::default() {
            writeln!(self, "\n[view]")?;
            overlays
                .switches()
                .into_iter()
                .try_for_each(|(key, is_on)| self.unless(key, *is_on, false))?;
            self.unless("color_by", word(&ColorBy::WORDS, shown.color_by), "body")?;
        }
        Ok(())
    }

    fn kind(&mut self, kind: &BodyKind) -> fmt::Result {
        let usual_look = match kind.hitbox {
            Hitbox::Circle { radius } => self.key("radius", radius).map(|()| "ball")?,
            Hitbox::Box { size } => self.key("box", size).map(|()| "block")?,
        };
        self.unless("mass", kind.mass, 1.0)?;
        self.optional("restitution", kind.restitution)?;
        self.unless("look", word(&Look::WORDS, kind.appearance.look), usual_look)?;
        let color = kind.appearance.color.map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}"));
        self.optional("color", color.as_deref())
    }

    fn ball(&mut self, ball: &Body, next_id: u64) -> fmt::Result {
        writeln!(self, "\n[[ball]]")?;
        self.optional("name", ball.name.as_deref())?;
        self.unless("id", ball.id.0, next_id)?;
        self.key("position", ball.motion.position)?;
        self.unless("velocity", ball.motion.velocity, DVec2::ZERO)?;
        self.kind(&ball.kind)?;
        self.unless("bounces", ball.bounces, 0)?;
        let wheel = ball.wheel.as_deref().filter(|_| ball.kind.appearance.look.turns());
        let Wheel { turn, reversals, counter_clockwise, last_move, last_position, .. } =
            wheel.copied().unwrap_or_default();
        self.unless("turn", turn, 0.0)?;
        self.unless("reversals", reversals, 0)?;
        self.unless("counter_clockwise", counter_clockwise, false)?;
        self.unless("last_move", last_move, DVec2::ZERO)?;
        self.optional("last_position", last_position.filter(|&last| last != ball.motion.position))
    }

    fn wall(&mut self, wall: &Wall) -> fmt::Result {
        writeln!(self, "\n[[wall]]")?;
        match &wall.shape {
            WallShape::Polyline { points, closed } => {
                if points.len() > POINTS_ON_A_LINE {
                    self.list("points", points.iter().map(Value::toml))?;
                } else {
                    let points: Vec<_> =
                        points.iter().map(|point| point.toml().to_string()).collect();
                    writeln!(self, "points = [{}]", points.join(", "))?;
                }
                self.unless("closed", *closed, false)?;
            }
            &WallShape::Circle { center, radius, arc } => {
                self.key("center", center)?;
                self.key("radius", radius)?;
                self.optional("arc", arc.map(DVec2::from))?;
            }
        }
        self.optional("restitution", wall.surface.restitution)?;
        self.optional("friction", wall.surface.friction)?;
        self.optional("launch_vx", wall.surface.launch_vx)?;
        self.optional("launch_vy", wall.surface.launch_vy)?;
        let Some(motion) = wall.motion else { return Ok(()) };
        let usual = WallMotion::about(wall.shape.center());
        self.unless("slide", motion.slide, usual.slide)?;
        self.unless("period", motion.period, usual.period)?;
        self.unless("phase", motion.phase, usual.phase)?;
        // One key must be there to say that it moves.
        self.optional(
            "spin",
            (motion.spin != 0.0 || motion.slide == usual.slide).then_some(motion.spin),
        )?;
        self.unless("pivot", motion.pivot, usual.pivot)?;
        self.unless("turned", motion.turned, usual.turned)
    }

    fn emitter(&mut self, emitter: &Emitter) -> fmt::Result {
        let usual = Emitter::default();
        writeln!(self, "\n[[emitter]]")?;
        self.key("position", emitter.position)?;
        self.key("rate", emitter.rate)?;
        self.key("heading", emitter.heading)?;
        self.unless("spread", emitter.spread, usual.spread)?;
        self.unless("speed", emitter.speed, usual.speed)?;
        self.unless("limit", emitter.limit as u64, usual.limit as u64)?;
        self.unless("due", emitter.due, usual.due)?;
        self.kind(&emitter.kind)
    }

    fn resumption(&mut self, resumption: &Resumption) -> fmt::Result {
        writeln!(
            self,
            "\n# What it takes to resume exactly. The scene opens without it too.\n[state]"
        )?;
        self.key("next_id", resumption.next_id)?;
        for (key, is_for_walls) in [("contacts", false), ("wall_contacts", true)] {
            let rows = resumption.links.iter().filter_map(|link| {
                let partner = match link.partner {
                    Partner::Body(id) => (!is_for_walls).then_some(id),
                    Partner::Wall(piece) => is_for_walls.then_some(piece.into()),
                }?;
                Some(fmt::from_fn(move |f| {
                    write!(f, "[{}, {partner}, {}]", link.body, link.force.toml())
                }))
            });
            self.list(key, rows)?;
        }
        Ok(())
    }
}
