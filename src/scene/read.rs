//! The tables and keys of a scene file.

use bevy::math::DVec2;

use super::{
    Appearance, Ball, BodyKind, ColorBy, Follow, Look, Override, Presentation, Scene, SceneError,
    Swarm,
    error::Origin,
    field::Field,
    limits,
    source::{Source, check_size, with_lowercase_booleans},
    table::Table,
};
use crate::physics::{
    Hitbox, Law, Seek, Velocity, Wall, WallShape, WorldSettings, geometry::Bounds,
};

const TOP: &[&str] = &[
    "format",
    "name",
    "description",
    "seed",
    "world",
    "seek",
    "view",
    "click",
    "ball",
    "swarm",
    "wall",
];
const WORLD: &[&str] = &[
    "size",
    "gravity",
    "restitution",
    "law",
    "friction",
    "drag",
    "reverse_angle",
    "ball_collisions",
    "max_speed",
    "tick_rate",
];
const SEEK: &[&str] = &["target", "strength", "follow", "tethers"];
const VIEW: &[&str] =
    &["hitboxes", "velocity", "acceleration", "trails", "contact", "wheels", "counts", "color_by"];
const KIND: &[&str] = &["radius", "box", "mass", "restitution", "look", "color"];
const BALL: &[&str] = &["name", "position", "velocity", "heading", "speed"];
const SWARM: &[&str] = &["count", "speed", "region"];
const WALL: &[&str] = &[
    "points",
    "closed",
    "center",
    "radius",
    "arc",
    "restitution",
    "friction",
    "launch_vx",
    "launch_vy",
];

const LAWS: [(&str, Law); 2] = [("normal", Law::Normal), ("whole", Law::Whole)];

/// Where a key goes that was put in the wrong table.
fn home(key: &str) -> Option<&'static str> {
    let homes = [
        (TOP, "at the top of the file, above every table"),
        (WORLD, "under [world]"),
        (SEEK, "under [seek]"),
        (BALL, "under [[ball]]"),
        (KIND, "under [[ball]] or [[swarm]]"),
        (SWARM, "under [[swarm]]"),
        (WALL, "under [[wall]]"),
        (VIEW, "under [view]"),
    ];
    homes.iter().find(|(keys, _)| keys.contains(&key)).map(|&(_, home)| home)
}

pub(super) fn scene(text: &str, file: &str, overrides: &[Override]) -> Result<Scene, SceneError> {
    check_size(text.len(), &Origin::whole(file))?;
    let text = text.trim_start_matches('\u{feff}');
    let source = Source::new(text, file, overrides);
    match source.parse() {
        Ok(document) => tables(&Table::top(&source, &document)),
        Err(_) => {
            let mended = with_lowercase_booleans(text);
            let source = Source::new(&mended, file, overrides);
            tables(&Table::top(&source, &source.parse()?))
        }
    }
}

fn tables(top: &Table) -> Result<Scene, SceneError> {
    // First, because a later format may have keys that this one does not know.
    top.optional("format", check_format)?;
    top.check_keys(&[TOP], home)?;
    let mut scene = Scene { presentation: presentation(top)?, ..Scene::default() };
    if let Some(table) = top.table("world")? {
        scene.world = world(&table)?;
    }
    if let Some(table) = top.table("seek")? {
        scene.seek = Some(seek(&table, &mut scene.presentation)?);
    }
    for table in top.tables("ball")? {
        let ball = ball(&table, &scene.world)?;
        warn_of_speed(&table, ball.velocity.length(), &mut scene);
        scene.balls.push(ball);
    }
    let mut bodies = scene.balls.len();
    for table in top.tables("swarm")? {
        let swarm = swarm(&table, &scene.world)?;
        bodies += swarm.count;
        if bodies > limits::BODIES {
            let limit = limits::BODIES;
            return Err(table.error(format!("its count takes the scene past {limit} bodies")));
        }
        warn_of_speed(&table, swarm.speed, &mut scene);
        scene.swarms.push(swarm);
    }
    let mut segments = 0;
    for table in top.tables("wall")? {
        let wall = wall(&table)?;
        segments += wall.shape.segment_count();
        if segments > limits::WALL_SEGMENTS {
            let limit = limits::WALL_SEGMENTS;
            return Err(
                table.error(format!("its points take the scene past {limit} wall segments"))
            );
        }
        scene.walls.push(wall);
    }
    Ok(scene)
}

fn check_format(field: &Field) -> Result<(), SceneError> {
    match field.whole(u64::MAX) {
        Ok(1..=limits::FORMAT) => Ok(()),
        Ok(newer @ 1..) => Err(field.error(format!(
            "format {newer} is from a later version of Rebond; this one reads up to format {}",
            limits::FORMAT
        ))),
        _ => Err(field.error(format!(
            "must be the number {}, with no quotes, or be left out",
            limits::FORMAT
        ))),
    }
}

fn warn_of_speed(table: &Table, speed: f64, scene: &mut Scene) {
    let limit = scene.world.max_speed;
    if speed > limit * (1.0 + 1e-12) && scene.warnings.is_empty() {
        let cause = format!("its speed of {speed} m/s is cut to world.max_speed, which is {limit}");
        scene.warnings.push(table.error(cause));
    }
}

fn presentation(top: &Table) -> Result<Presentation, SceneError> {
    let mut shown = Presentation::default();
    top.read("name", &mut shown.name, Field::text)?;
    top.read("description", &mut shown.description, Field::text)?;
    top.read("seed", &mut shown.seed, |field| field.whole(u64::MAX))?;
    if let Some(view) = top.table("view")? {
        view.check_keys(&[VIEW], home)?;
        view.read("hitboxes", &mut shown.overlays.hitboxes, Field::boolean)?;
        view.read("velocity", &mut shown.overlays.velocity, Field::boolean)?;
        view.read("acceleration", &mut shown.overlays.acceleration, Field::boolean)?;
        view.read("trails", &mut shown.overlays.trails, Field::boolean)?;
        view.read("contact", &mut shown.overlays.contact, Field::boolean)?;
        view.read("wheels", &mut shown.overlays.wheels, Field::boolean)?;
        view.read("counts", &mut shown.overlays.counts, Field::boolean)?;
        view.read("color_by", &mut shown.color_by, |field| field.word(&ColorBy::WORDS))?;
    }
    if let Some(click) = top.table("click")? {
        click.check_keys(&[KIND], home)?;
        shown.click = Some(kind(&click)?);
    }
    Ok(shown)
}

fn world(table: &Table) -> Result<WorldSettings, SceneError> {
    table.check_keys(&[WORLD], home)?;
    let mut world = WorldSettings::default();
    table.read("size", &mut world.size, |field| field.size(limits::ARENA_SIDE))?;
    table.read("gravity", &mut world.gravity, |field| field.vector(limits::GRAVITY))?;
    table.read("restitution", &mut world.restitution, Field::restitution)?;
    table.read("law", &mut world.law, |field| field.word(&LAWS))?;
    table.read("ball_collisions", &mut world.ball_collisions, Field::boolean)?;
    for (key, value, range) in [
        ("friction", &mut world.friction, limits::FRICTION),
        ("drag", &mut world.drag, limits::DRAG),
        ("reverse_angle", &mut world.reverse_angle, limits::REVERSE_ANGLE),
        ("max_speed", &mut world.max_speed, limits::MAX_SPEED),
        ("tick_rate", &mut world.tick_rate, limits::TICK_RATE),
    ] {
        table.read(key, value, |field| field.number(range))?;
    }
    Ok(world)
}

fn seek(table: &Table, shown: &mut Presentation) -> Result<Seek, SceneError> {
    table.check_keys(&[SEEK], home)?;
    let mut seek = Seek::default();
    table.read("target", &mut seek.target, point)?;
    table.read("strength", &mut seek.strength, |field| field.number(limits::SEEK_STRENGTH))?;
    table.read("follow", &mut shown.follow, |field| field.word(&Follow::WORDS))?;
    table.read("tethers", &mut shown.overlays.tethers, Field::boolean)?;
    Ok(seek)
}

fn point(field: &Field) -> Result<DVec2, SceneError> {
    field.vector(limits::COORDINATE)
}

fn kind(table: &Table) -> Result<BodyKind, SceneError> {
    table.exclusive("radius", &["box"])?;
    let mut kind = BodyKind::default();
    let mut look = Look::Ball;
    if let Some(radius) = table.optional("radius", |field| field.number(limits::RADIUS))? {
        kind.hitbox = Hitbox::Circle { radius };
    }
    if let Some(size) = table.optional("box", |field| field.size(limits::BOX_SIDE))? {
        (kind.hitbox, look) = (Hitbox::Box { size }, Look::Block);
    }
    table.read("mass", &mut kind.mass, |field| field.number(limits::MASS))?;
    table.read("look", &mut look, |field| field.word(&Look::WORDS))?;
    kind.restitution = table.optional("restitution", Field::restitution)?;
    kind.appearance = Appearance { look, color: table.optional("color", Field::color)? };
    Ok(kind)
}

fn ball(table: &Table, world: &WorldSettings) -> Result<Ball, SceneError> {
    table.check_keys(&[BALL, KIND], home)?;
    table.exclusive("velocity", &["heading", "speed"])?;
    let field = table.required("position", "[0, 1]")?;
    let (position, edge) = (point(&field)?, world.size * 0.5);
    if position.abs().cmpgt(edge).any() {
        return Err(field.error(format!(
            "{position} is outside the arena, where x runs from -{0} to {0} and y from -{1} to {1} \
             metres",
            edge.x, edge.y
        )));
    }
    let mut velocity = DVec2::ZERO;
    table.read("velocity", &mut velocity, |field| field.vector(limits::VELOCITY))?;
    if table.get("heading")?.or(table.get("speed")?).is_some() {
        let heading = table.required("heading", "30")?.number(limits::ANGLE)?;
        let speed = table.required("speed", "2")?.number(limits::SPEED)?;
        velocity = Velocity::from_heading(heading, speed).0;
    }
    let name = table.optional("name", Field::text)?;
    Ok(Ball { name, position, velocity, kind: kind(table)?, origin: table.origin() })
}

fn swarm(table: &Table, world: &WorldSettings) -> Result<Swarm, SceneError> {
    table.check_keys(&[SWARM, KIND], home)?;
    let region = |field: &Field| {
        let [x0, y0, x1, y1] = field.numbers("[left, bottom, right, top]", limits::COORDINATE)?;
        let region = Bounds { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) };
        if region.size().min_element() < 0.0 {
            return Err(field.error("must be [left, bottom, right, top], smaller values first"));
        }
        if !Bounds::around(DVec2::ZERO, world.size * 0.5).contains(&region) {
            let [x, y] = (world.size * 0.5).to_array();
            return Err(field.error(format!("is not within the arena, [-{x}, -{y}, {x}, {y}]")));
        }
        Ok(region)
    };
    Ok(Swarm {
        count: table.required("count", "10")?.whole(limits::BODIES as u64)? as usize,
        speed: table.optional("speed", |field| field.number(limits::SPEED))?.unwrap_or(0.0),
        region: table.optional("region", region)?,
        kind: kind(table)?,
        origin: table.origin(),
    })
}

fn wall(table: &Table) -> Result<Wall, SceneError> {
    table.check_keys(&[WALL], home)?;
    table.exclusive("points", &["center", "radius", "arc"])?;
    table.exclusive("center", &["closed"])?;
    let shape = match table.get("points")? {
        Some(points) => polyline(&points, table.optional("closed", Field::boolean)?)?,
        None if table.get("center")?.or(table.get("radius")?).is_none() => {
            return Err(table.error("needs points = [[x, y], [x, y]], or a center and a radius"));
        }
        None => WallShape::Circle {
            center: point(&table.required("center", "[0, 0]")?)?,
            radius: table.required("radius", "0.5")?.number(limits::RADIUS)?,
            arc: table.optional("arc", arc)?,
        },
    };
    let mut wall = Wall::new(shape);
    let launch = |field: &Field| field.number(limits::VELOCITY);
    wall.surface.restitution = table.optional("restitution", Field::restitution)?;
    wall.surface.friction = table.optional("friction", |field| field.number(limits::FRICTION))?;
    wall.surface.launch_vx = table.optional("launch_vx", launch)?;
    wall.surface.launch_vy = table.optional("launch_vy", launch)?;
    Ok(wall)
}

fn polyline(field: &Field, closed: Option<bool>) -> Result<WallShape, SceneError> {
    let points = field.items("[[-1, 0], [1, 0]]")?.map(|item| point(&item));
    let points: Vec<DVec2> = points.collect::<Result<_, _>>()?;
    if points.iter().all(|point| point.distance(points[0]) < 1e-9) {
        return Err(field.error("needs at least two different points, as in [[-1, 0], [1, 0]]"));
    }
    Ok(WallShape::Polyline { points, closed: closed.unwrap_or(false) })
}

fn arc(field: &Field) -> Result<[f64; 2], SceneError> {
    let [from, to] = field.numbers("[from, to]", limits::ANGLE)?;
    if (to - from).abs() < 1e-6 {
        return Err(field.error("starts and ends at one angle. For a whole circle, leave it out."));
    }
    Ok([from, to])
}
