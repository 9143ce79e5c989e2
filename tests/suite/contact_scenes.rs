//! Seeded everyday scenes of bodies in contact: jars, towers, belts, drums, funnels, strings, and
//! the parts of a marble course.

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
    Seesaw,
    Paddles,
    Portal,
    Gate,
    Lift,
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
        let kinds = [Jar, Tower, Belt, Drum, Funnel, Strings, Seesaw, Paddles, Portal, Gate, Lift];
        let kind = kinds[seed as usize % kinds.len()];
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
            Seesaw => scene.seesaw(),
            Paddles => scene.paddles(),
            Portal => scene.portal(),
            Gate => scene.gate(),
            Lift => scene.lift(),
        }
        scene
    }

    /// Whether a wall can add energy.
    pub fn is_driven(&self) -> bool {
        matches!(self.kind, Kind::Belt | Kind::Drum | Kind::Paddles | Kind::Lift)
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

    /// A moment of inertia for a wall of this `reach`, from that of a light body to that of a heavy crowd.
    fn inertia(&mut self, reach: f64) -> f64 {
        self.pick(&[0.1, 3.0, 100.0]) * self.mass() * reach * reach
    }

    /// A heap falls on a seesaw, or into a tray on one.
    fn seesaw(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([1.6 * side, 2.4 * side], 0.0, friction);
        let (reach, rim) = (0.6 * side, self.pick(&[0.0, 0.2]) * side);
        let inertia = self.inertia(reach);
        let [spring, damping] =
            [self.pick(&[0.0, 300.0]), self.pick(&[0.0, 3.0])].map(|it| it * inertia);
        let limits = self.pick(&["", ", limits = [-20, 20]", ", limits = [0, 60]"]);
        self.line(format_args!(
            "[[wall]]\npoints = [[-{reach}, {rim}], [-{reach}, 0], [{reach}, 0], [{reach}, {rim}]]\npivot = [0, 0]\n\
             hinge = {{ inertia = {inertia}, spring = {spring}, damping = {damping}{limits} }}"
        ));
        self.swarms([-0.7 * side, 0.25 * side, 0.7 * side, 1.2 * side]);
    }

    /// A motor stirs a jar, with paddles that pass nearer to the floor than a body is wide.
    fn paddles(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([1.4 * side, 1.8 * side], 0.0, friction);
        let (reach, motor) = (0.3 * side, self.pick(&[-60, 180]));
        let (inertia, y) = (self.inertia(reach), -0.9 * side + reach + self.radius);
        let torque = self.pick(&[1.0, 30.0, 1000.0]) * self.mass() * 9.81 * reach;
        self.line(format_args!(
            "[[wall]]\npoints = [[-{reach}, {y}], [{reach}, {y}]]\n\
             hinge = {{ inertia = {inertia}, motor = {motor}, torque = {torque} }}"
        ));
        self.swarms([-0.7 * side, -0.1 * side, 0.7 * side, 0.9 * side]);
    }

    /// A portal across a jar sends its bodies to the right of a partition, where they may fill the exit.
    fn portal(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([2.0 * side, 1.6 * side], 0.0, friction);
        let (low, y) = (-0.4 * side, self.pick(&[-0.7, 0.3]) * side);
        let ends = self.pick(&[[0.0, 1.0], [0.7, 0.3]]).map(|x| [x * side, y]);
        self.line(format_args!(
            "[[wall]]\npoints = [[0, -{side}], [0, {side}]]\n\
             [[portal]]\nfrom = [[-{side}, {low}], [0, {low}]]\nto = {ends:?}"
        ));
        self.swarms([-side, -0.3 * side, 0.0, 0.8 * side]);
    }

    /// A shelf opens and closes under a heap.
    fn gate(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([side, 2.2 * side], 0.0, friction);
        let closes = self.pick(&[0.55, 0.7, 1.0]);
        self.line(format_args!(
            "[[wall]]\npoints = [[-{side}, 0], [{side}, 0]]\nopens_at = 0.5\ncloses_at = {closes}\nrepeats = 1"
        ));
        self.swarms([-0.5 * side, 0.05 * side, 0.5 * side, 1.1 * side]);
    }

    /// A one-way floor lifts a heap, and lets it down again.
    fn lift(&mut self) {
        let (side, friction) = (self.side(), self.pick(&[0.0, 0.3, 0.8]));
        self.world([side, 2.0 * side], 0.0, friction);
        let (floor, rise, period) =
            (-0.9 * side, 0.3 * side, self.pick(&[1.0, 3.0]) * side.sqrt().max(0.1));
        self.line(format_args!(
            "[[wall]]\npoints = [[-{side}, {floor}], [{side}, {floor}]]\none_way = true\n\
             slide = [0, {rise}]\nperiod = {period}"
        ));
        self.swarms([-0.5 * side, floor + 0.1 * self.radius, 0.5 * side, 0.3 * side]);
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
