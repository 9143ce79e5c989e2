//! Seeded everyday scenes of bodies in contact: jars, towers, belts, drums, funnels and strings.

use std::fmt::Write;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Jar,
    Tower,
    Belt,
    Drum,
    Funnel,
    Strings,
}

pub struct ContactScene {
    pub kind: Kind,
    pub text: String,
    pub count: usize,
    /// The radius of the smallest body.
    pub radius: f64,
    mass_ratio: f64,
    random: Xoshiro256PlusPlus,
}

impl ContactScene {
    pub fn new(seed: u64) -> Self {
        use Kind::*;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let kind = [Jar, Tower, Belt, Drum, Funnel, Strings][seed as usize % 6];
        // Large scenes take long, and so are rare.
        let most: f64 = if random.random_ratio(1, 16) { 2000.0 } else { 100.0 };
        let count = (2.0 * (most / 2.0).powf(random.random())).round() as usize;
        let text = format!("seed = {seed}\n");
        let mut scene = Self { kind, text, count, radius: 0.0, mass_ratio: 1.0, random };
        scene.radius = scene.pick(&[0.001, 0.008, 0.05, 0.2]);
        scene.mass_ratio = scene.pick(&[1.0, 1.0, 30.0, 1e4]);
        match kind {
            Jar => scene.jar(),
            Tower => scene.tower(),
            Belt => scene.belt(),
            Drum => scene.drum(),
            Funnel => scene.funnel(),
            Strings => scene.strings(),
        }
        scene
    }

    /// Whether a wall can add energy.
    pub fn is_driven(&self) -> bool {
        matches!(self.kind, Kind::Belt | Kind::Drum)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    fn line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn world(&mut self, [width, height]: [f64; 2], lean: f64, friction: f64) {
        let restitution = self.pick(&[0.0, 0.3, 0.6, 0.9, 1.0]);
        let rate = self.pick(&[10, 30, 60, 240]);
        let inertia = self.pick(&["none", "none", "sphere", "hoop"]);
        let resistance = self.pick(&[0.0, 0.1]);
        self.line(format_args!(
            "[world]\nball_collisions = true\nsize = [{width}, {height}]\n\
             gravity = [{lean}, -9.81]\nrestitution = {restitution}\nfriction = {friction}\n\
             tick_rate = {rate}\ninertia = '{inertia}'\nrolling_resistance = {resistance}"
        ));
    }

    fn mass(&mut self) -> f64 {
        let ratio = self.mass_ratio;
        self.pick(&[1.0, 1.0, ratio.sqrt(), ratio])
    }

    /// The side of a square that holds all the bodies loosely.
    fn side(&self) -> f64 {
        self.radius * (9.0 + 4.5 * (self.count as f64).sqrt())
    }

    /// Up to three kinds of body, of which the larger are placed first.
    fn swarms(&mut self, region: [f64; 4]) {
        let third = self.count / 3;
        for (count, scale) in [(third, 1.4), (third, 1.2), (self.count - 2 * third, 1.0)] {
            let (radius, mass) = (self.radius * scale, self.mass());
            let shape = match self.random.random_ratio(1, 6) {
                true => format!("box = [{}, {}]", 2.0 * radius, 2.0 * self.radius),
                false => format!("radius = {radius}"),
            };
            if count > 0 {
                self.line(format_args!(
                    "[[swarm]]\ncount = {count}\n{shape}\nmass = {mass}\nregion = {region:?}"
                ));
            }
        }
    }

    fn jar(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([0.7 * side, 1.6 * side], 0.0, friction);
        self.swarms([-0.35 * side, -0.8 * side, 0.35 * side, 0.8 * side]);
    }

    /// Columns of bricks on a slope that friction holds.
    fn tower(&mut self) {
        let columns = self.count.div_ceil(60);
        let [width, height] = [4.0 * self.radius, 2.0 * self.radius];
        let size = [width * (columns + 4) as f64, height * 64.0];
        let lean = self.pick(&[0.0, 2.0]);
        self.world(size, lean, 0.5);
        for index in 0..self.count {
            let x = width * ((index % columns) as f64 - 0.5 * columns as f64);
            let y = height * ((index / columns) as f64 - 31.5);
            let mass = self.mass();
            self.line(format_args!(
                "[[ball]]\nposition = [{x}, {y}]\nbox = [{width}, {height}]\nmass = {mass}"
            ));
        }
    }

    /// The belt drives the bodies against the side of the arena.
    fn belt(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.3, 0.8]));
        self.world([2.0 * side, side], 0.0, friction);
        let (floor, speed) = (-0.45 * side, self.pick(&[0.3, 1.0]) * side.sqrt());
        let is_one_way = self.pick(&[false, true]);
        self.line(format_args!(
            "[[wall]]\npoints = [[-{side}, {floor}], [{side}, {floor}]]\nbelt = {speed}\n\
             one_way = {is_one_way}"
        ));
        self.swarms([-side, floor + 0.1 * self.radius, side, 0.5 * side]);
    }

    /// The drum turns as one with its vane, and so squeezes nothing.
    fn drum(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([2.0 * side, 2.0 * side], 0.0, friction);
        let (radius, spin) = (0.8 * side, self.pick(&[-45, 90]));
        self.line(format_args!(
            "[[wall]]\ncenter = [0, 0]\nradius = {radius}\nspin = {spin}\n[[wall]]\n\
             points = [[-{radius}, 0], [-{}, 0]]\nspin = {spin}\npivot = [0, 0]",
            0.55 * side
        ));
        self.swarms([-0.5 * side, -0.55 * side, 0.55 * side, 0.55 * side]);
    }

    fn funnel(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([1.4 * side, 2.4 * side], 0.0, friction);
        let mouth = self.pick(&[0.5, 3.0, 6.0]) * self.radius;
        for sign in [-1.0, 1.0] {
            let [outer, inner, low] = [0.7 * side * sign, mouth * sign, -0.2 * side];
            self.line(format_args!("[[wall]]\npoints = [[{outer}, {}], [{inner}, {low}]]", -low));
        }
        self.swarms([-0.7 * side, 0.25 * side, 0.7 * side, 1.2 * side]);
    }

    /// A row that hangs, with the first few lifted. Its anchors may be closer than its balls allow.
    fn strings(&mut self) {
        self.count = self.count.min(200);
        let (radius, length, friction) = (self.radius, 12.0 * self.radius, self.pick(&[0.0, 0.3]));
        self.world([radius * (2 * self.count + 60) as f64, 4.0 * length], 0.0, friction);
        let (lifted, gathered) = (self.pick(&[1, 2, 5]), self.pick(&[1.0, 0.97]));
        let rope = self.pick(&["string", "rod"]);
        for index in 0..self.count {
            let place = radius * (2.0 * index as f64 - self.count as f64);
            let [x, y] = if index < lifted { [-0.6, -0.8] } else { [0.0, -1.0] };
            let mass = self.mass();
            self.line(format_args!(
                "[[ball]]\nposition = [{}, {}]\nradius = {radius}\nmass = {mass}\n\
                 {rope} = {{ anchor = [{}, 0] }}",
                place + x * length,
                y * length,
                place * gathered
            ));
        }
    }
}
