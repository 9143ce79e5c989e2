//! The scenes on which speed is measured. The comparison with other engines uses them too.

pub struct Workload {
    pub name: &'static str,
    /// Its scene file, with this many times the bodies at the same density.
    pub scene: fn(usize) -> String,
    pub warm_up: u64,
    pub timed: u64,
}

pub const RADIUS: f64 = 0.05;
const FALLING: &str = "gravity = [0, -9.81]\nrestitution = 0.3\nball_collisions = true";

pub const MAIN: [Workload; 4] = [
    Workload { name: "swarm", scene: swarm, warm_up: 30, timed: 60 },
    Workload { name: "gas", scene: gas, warm_up: 30, timed: 120 },
    Workload { name: "pile", scene: pile, warm_up: 180, timed: 120 },
    Workload { name: "discs", scene: discs, warm_up: 180, timed: 120 },
];

/// The same pile, when it has come to rest.
pub const RESTED: Workload = Workload { name: "rested", scene: pile, warm_up: 1200, timed: 120 };

/// A larger one is deeper too.
pub const DEEP: Workload = Workload { name: "deep", scene: deep, warm_up: 180, timed: 120 };

/// It is timed from the strike until it is a gas.
pub const LATTICE: Workload = Workload { name: "lattice", scene: lattice, warm_up: 0, timed: 30 };

/// Scenes that would make a tick quadratic without a spatial index.
pub const AWKWARD: [Workload; 3] = [
    Workload { name: "maze", scene: maze, warm_up: 30, timed: 60 },
    Workload { name: "giant", scene: giant, warm_up: 30, timed: 60 },
    Workload { name: "bricks", scene: bricks, warm_up: 60, timed: 240 },
];

/// Scenes of under 200 bodies that are hard for a contact solver.
pub const SMALL: [(&str, &str); 5] = [
    (
        "course",
        "world = { size = [3, 6], gravity = [0, -9.81], ball_collisions = true, restitution = 0.3, friction = 0.2, inertia = 'sphere' }
        swarm = [{ count = 199, radius = 0.04, region = [-1.4, 1.6, 1.4, 2.7] }]
        wall = [
            { points = [[-1.5, 1.5], [1.5, 1.5]], opens_at = 0.5 },
            { points = [[-1.2, 0.5], [0.2, 0.5]], hinge = { inertia = 1, limits = [-20, 20] } },
            { points = [[-0.1, -1], [1.1, -1]], hinge = { inertia = 1, motor = 90, torque = 50 } },
        ]
        portal = [{ from = [[-1.5, -2.5], [1.5, -2.5]], to = [[-1.5, 2.8], [1.5, 2.8]] }]",
    ),
    (
        "boulder",
        "world = { gravity = [0, -9.81], ball_collisions = true, restitution = 0.3, friction = 0.5, inertia = 'sphere' }
        ball = [{ position = [0, 1.2], radius = 0.4, mass = 100 }]
        swarm = [{ count = 60, radius = 0.03, mass = 0.05, region = [-1, -1.5, 1, 0] }]
        wall = [{ center = [0, 0], radius = 1.9 }]",
    ),
    (
        "jar",
        "world = { size = [1, 5], gravity = [0, -9.81], ball_collisions = true, restitution = 0.4, friction = 0.3, inertia = 'sphere' }
        swarm = [{ count = 199, radius = 0.05 }]",
    ),
    (
        "wrecking ball",
        "world = { size = [1.6, 12], gravity = [0, -9.81], ball_collisions = true, restitution = 0.2, friction = 0.3 }
        ball = [{ position = [0.03, 5], radius = 0.3, mass = 1000 }]
        swarm = [{ count = 150, radius = 0.05, region = [-0.8, -6, 0.8, -3] }]",
    ),
    (
        "drum",
        "world = { gravity = [0, -9.81], ball_collisions = true, restitution = 0.5, friction = 0.4, inertia = 'sphere' }
        swarm = [{ count = 199, radius = 0.06, region = [-1.2, -1.2, 1.2, 1.2] }]
        wall = [{ center = [0, 0], radius = 1.9, spin = 60 }, { points = [[-1.9, 0], [-1.3, 0]], spin = 60, pivot = [0, 0] }]",
    ),
];

fn scene([width, height]: [f64; 2], world: &str, count: usize) -> String {
    format!(
        "[world]\nsize = [{width}, {height}]\n{world}\n[[swarm]]\ncount = {count}\nradius = {RADIUS}\nspeed = 2\n"
    )
}

fn square(side: f64, scale: usize) -> [f64; 2] {
    [side * (scale as f64).sqrt(); 2]
}

/// Bodies that meet walls only.
fn swarm(scale: usize) -> String {
    scene(square(100.0, scale), "gravity = [0, -9.81]\nrestitution = 0.9", 100_000 * scale)
}

/// Elastic bodies that fill a fifth of the arena.
fn gas(scale: usize) -> String {
    scene(square(28.0, scale), "ball_collisions = true", 20_000 * scale)
}

/// A pile about 65 bodies deep, still settling. A larger one is wider, and as deep.
fn pile(scale: usize) -> String {
    scene([14.0 * scale as f64, 14.0], FALLING, 10_000 * scale)
}

/// The pile in a square arena.
fn deep(scale: usize) -> String {
    scene(square(14.0, scale), FALLING, 10_000 * scale)
}

/// Elastic balls that touch in a hexagonal lattice, and one that strikes them.
fn lattice(scale: usize) -> String {
    let ([width, _], columns) = (square(20.0, scale), (80.0 * (scale as f64).sqrt()) as usize);
    let balls = (0..4000 * scale).map(|index| {
        let (column, row) = (index % columns, index / columns);
        let x = (2 * column + row % 2) as f64 * RADIUS - 0.2 * width;
        let y = row as f64 * 3f64.sqrt() * RADIUS - 0.1 * width;
        format!("[[ball]]\nposition = [{x}, {y}]\nradius = {RADIUS}\n")
    });
    let x = -0.2 * width - 0.2;
    format!(
        "[world]\nsize = [{width}, {width}]\nball_collisions = true
        [[ball]]\nposition = [{x}, 0]\nvelocity = [10, 0]\nradius = {RADIUS}\n"
    ) + &balls.collect::<String>()
}

/// The same, where every body is a disc that rotates.
fn discs(scale: usize) -> String {
    pile(scale).replace("[world]", "[world]\nfriction = 0.3\ninertia = 'disc'")
}

/// As many short walls as bodies.
fn maze(scale: usize) -> String {
    let (size, count) = (square(100.0, scale), 10_000 * scale);
    let columns = (count as f64).sqrt().ceil() as usize;
    let walls = (0..count).map(|index| {
        let [x, y] =
            [index % columns, index / columns].map(|step| step as f64 + 0.2 - 0.5 * size[0]);
        format!("[[wall]]\npoints = [[{x}, {y}], [{}, {}]]\n", x + 0.5, y + 0.3)
    });
    scene(size, "gravity = [0, -9.81]", count) + &walls.collect::<String>()
}

/// A gas round one ball that is a third as wide as the arena.
fn giant(scale: usize) -> String {
    let radius = square(28.0, scale)[0] / 6.0;
    gas(scale)
        + &format!(
            "[[ball]]\nposition = [0, 0]\nvelocity = [1, 0]\nradius = {radius}\nmass = 1000\n"
        )
}

/// Ten bricks for each body, which break as it runs, and a paddle for the benchmark to steer.
fn bricks(scale: usize) -> String {
    // Ten times as many would be past the limit on wall segments.
    let scale = scale.min(2);
    let (size, count) = (square(60.0, scale), 10_000 * scale);
    let columns = (size[0] / 0.5) as usize;
    let walls = (0..count).map(|index| {
        let left = (index % columns) as f64 * 0.5 - 0.5 * size[0] + 0.05;
        let bottom = (index / columns) as f64 * 0.5 - 0.25 * size[1];
        let (right, top) = (left + 0.3, bottom + 0.2);
        let points =
            format!("[[{left}, {bottom}], [{right}, {bottom}], [{right}, {top}], [{left}, {top}]]");
        format!("[[wall]]\npoints = {points}\nclosed = true\nhits = 2\nscore = 1\n")
    });
    let y = -0.3 * size[1];
    let paddle = format!("[[wall]]\npoints = [[-4, {y}], [4, {y}]]\nfollow = 'x'\n");
    scene(size, "ball_collisions = true", count / 10) + &walls.collect::<String>() + &paddle
}
