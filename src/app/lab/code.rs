//! The steps of a bounce or a turn as a small program, to copy.

use bevy::math::DVec2;

use super::{
    explain::{Impact, Lever, Rotation, Rule, Turn},
    scratch::blocks,
};
use crate::app::language::tr;
use crate::physics::Law;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Scratch,
    Python,
    Rust,
}

impl Dialect {
    pub const NAMED: [(Self, &str); 3] =
        [(Self::Scratch, "Scratch"), (Self::Python, "Python"), (Self::Rust, "Rust")];
}

struct Program {
    dialect: Dialect,
    lines: Vec<String>,
}

impl Program {
    fn comment(&mut self, text: String) {
        let marker = if self.dialect == Dialect::Python { "#" } else { "//" };
        self.lines.push(format!("{marker} {text}"));
    }

    /// Sets variables to numbers. Python has them all on one line.
    fn given(&mut self, values: &[(&str, f64)]) {
        let (names, numbers): (Vec<_>, Vec<_>) =
            values.iter().map(|&(name, value)| (name, self.number(value))).unzip();
        match self.dialect {
            Dialect::Python => self.set(&names.join(", "), &numbers.join(", ")),
            _ => names.iter().zip(&numbers).for_each(|(name, number)| self.set(name, number)),
        }
    }

    fn vector(&mut self, [x, y]: [&str; 2], value: DVec2) {
        self.given(&[(x, value.x), (y, value.y)]);
    }

    fn set(&mut self, name: &str, value: &str) {
        let assignment = self.assignment(name, value);
        self.lines.push(assignment);
    }

    fn set_if(&mut self, condition: &str, name: &str, value: &str) {
        let assignment = self.assignment(name, value);
        self.lines.push(match self.dialect {
            Dialect::Scratch => {
                let opening = tr!("scratch-if", condition = blocks(condition));
                format!("{opening}\n    {assignment}\n{}", tr!("scratch-end"))
            }
            Dialect::Python => format!("if {condition}:\n    {assignment}"),
            Dialect::Rust => format!("if {condition} {{\n    {assignment}\n}}"),
        });
    }

    /// Keeps a variable within ±`limit`.
    fn clamp(&mut self, name: &str, limit: &str) {
        self.set_if(&format!("{name} > {limit}"), name, limit);
        self.set_if(&format!("{name} < -{limit}"), name, &format!("-{limit}"));
    }

    /// Sets `vx` and `vy`, from a formula in which `#` stands for the axis.
    fn set_velocity(&mut self, formula: &str) {
        self.set("vx", &formula.replace('#', "x"));
        self.set("vy", &formula.replace('#', "y"));
    }

    /// In Rust, a second assignment to a variable adds `mut` to its declaration.
    fn assignment(&mut self, name: &str, value: &str) -> String {
        let (constant, mutable) = (format!("let {name}:"), format!("let mut {name}:"));
        let declares = |line: &str| line.starts_with(&constant) || line.starts_with(&mutable);
        match self.dialect {
            Dialect::Scratch => tr!("scratch-set", name = name, value = blocks(value)),
            Dialect::Python => format!("{name} = {value}"),
            Dialect::Rust if let Some(line) = self.lines.iter_mut().find(|line| declares(line)) => {
                *line = line.replace(&constant, &mutable);
                format!("{name} = {value};")
            }
            Dialect::Rust => format!("{constant} f64 = {value};"),
        }
    }

    fn length(&self, x: &str, y: &str) -> String {
        match self.dialect {
            Dialect::Scratch => format!("sqrt({x} * {x} + {y} * {y})"),
            Dialect::Python => format!("math.hypot({x}, {y})"),
            Dialect::Rust => format!("{x}.hypot({y})"),
        }
    }

    fn number(&self, value: f64) -> String {
        let value = (value * 1e6).round() / 1e6 + 0.0;
        if self.dialect == Dialect::Rust { format!("{value:?}") } else { value.to_string() }
    }

    /// Gives the whole text. Its last line prints two variables, with `answer` as a comment.
    fn finish(self, [a, b]: [&str; 2], answer: &str) -> String {
        let text = self.lines.join("\n");
        let import = if text.contains("math.") { "import math\n" } else { "" };
        match self.dialect {
            Dialect::Scratch => format!("{text}\n// {answer}\n"),
            Dialect::Python => format!("{import}{text}\nprint({a}, {b})  # {answer}\n"),
            Dialect::Rust => format!("{text}\nprintln!(\"{{{a}}} {{{b}}}\"); // {answer}\n"),
        }
    }
}

pub(crate) fn of_impact(impact: &Impact, dialect: Dialect) -> String {
    const DOT: &str = "vx * nx + vy * ny";
    let (bounce, mut code) = (&impact.bounce, Program { dialect, lines: Vec::new() });
    let [one, two] = [1.0, 2.0].map(|number| code.number(number));
    code.vector(["vx", "vy"], bounce.velocity_before);
    let steps = impact.steps();
    if !steps.iter().any(|step| matches!(step.rule, Rule::Together | Rule::Hinge)) {
        code.vector(["nx", "ny"], bounce.normal);
    }
    // The normal impulse per unit mass limits friction.
    let mut push = "-dot".to_owned();
    for step in steps {
        match step.rule {
            Rule::Relative(other) => {
                code.comment(tr!("step-relative"));
                code.vector(["ux", "uy"], other);
                if impact.share.is_some() {
                    code.set("old_vx", "vx");
                    code.set("old_vy", "vy");
                }
                code.set_velocity("v# - u#");
            }
            Rule::Rebound(law, restitution) => {
                code.given(&[("k", restitution)]);
                code.comment(tr!("code-dot-first"));
                code.set("dot", DOT);
                code.set_velocity(&match law {
                    Law::Normal => format!("v# - ({one} + k) * dot * n#"),
                    Law::Whole => format!("k * (v# - {two} * dot * n#)"),
                });
                push = format!("-({one} + k) * dot");
            }
            Rule::Lever(Lever { mass, arm, inertia }, restitution) => {
                code.comment(tr!("step-lever"));
                code.given(&[
                    ("k", restitution),
                    ("mass", mass),
                    ("arm", arm),
                    ("inertia", inertia),
                ]);
                code.set("dot", DOT);
                let impulse = format!("-({one} + k) * dot / ({one} / mass + arm * arm / inertia)");
                code.set("impulse", &impulse);
                code.set_velocity("v# + impulse / mass * n#");
            }
            Rule::Friction { coefficient, .. } => {
                code.comment(tr!("friction"));
                code.set("grip", &format!("{push} * {}", code.number(coefficient)));
                code.set("lost", "vy * nx - vx * ny");
                code.clamp("lost", "grip");
                code.set("vx", "vx + lost * ny");
                code.set("vy", "vy - lost * nx");
            }
            Rule::Traction { wanted, limit, .. } => {
                code.comment(tr!("step-traction"));
                match impact.textbook_rotation() {
                    Some(Rotation { inertia, radius, grip }) => {
                        let surface_speed = bounce.spin_before.to_radians() * radius;
                        code.given(&[("rim", surface_speed), ("kappa", inertia), ("grip", grip)]);
                        code.set("slip", "vy * nx - vx * ny - rim");
                        let kick = format!("-({one} + grip) * slip * kappa / ({one} + kappa)");
                        code.set("kick", &kick);
                        code.set("most", &format!("{push} * {}", code.number(impact.friction)));
                    }
                    None => code.given(&[("kick", wanted), ("most", limit)]),
                }
                code.clamp("kick", "most");
                code.set("vx", "vx - kick * ny");
                code.set("vy", "vy + kick * nx");
                if impact.textbook_rotation().is_some() {
                    code.set("rim", "rim - kick / kappa");
                }
            }
            Rule::Rest => {
                code.comment(tr!("step-rest"));
                code.set("dot", DOT);
                code.set_velocity("v# - dot * n#");
            }
            Rule::Absolute(_) => code.set_velocity("v# + u#"),
            Rule::Share(share) => {
                code.comment(tr!("step-share"));
                code.given(&[("share", share)]);
                code.set_velocity("old_v# + share * (v# - (old_v# - u#))");
            }
            Rule::Spring(parts) => {
                code.comment(tr!("surface-spring"));
                let parts = ["vx", "vy"].into_iter().zip(parts);
                let parts = parts.filter_map(|(name, part)| Some((name, part?)));
                code.given(&parts.collect::<Vec<_>>());
            }
            Rule::Limit(limit) => {
                code.comment(tr!("max-speed"));
                code.set("scale", &format!("{} / {}", code.number(limit), code.length("vx", "vy")));
                code.set_velocity("v# * scale");
            }
            Rule::Together | Rule::Hinge | Rule::Other => {
                code.comment(match step.rule {
                    Rule::Together => tr!("step-together"),
                    Rule::Hinge => tr!("step-hinge"),
                    _ => tr!("step-other"),
                });
                code.vector(["vx", "vy"], step.after);
            }
        }
    }
    let [vx, vy] = bounce.velocity_after.to_array().map(|part| (part * 1e3).round() / 1e3 + 0.0);
    code.finish(["vx", "vy"], &format!("vx = {vx}, vy = {vy}"))
}

pub(crate) fn of_turn(turn: &Turn, dialect: Dialect) -> String {
    let mut code = Program { dialect, lines: Vec::new() };
    let [zero, one] = [0.0, 1.0].map(|number| code.number(number));
    // Only the directions matter, and a tiny vector would round to zero.
    let [v1, v2] = [turn.test.v1, turn.test.v2]
        .map(|way| if way.length() < 0.01 { way.normalize() } else { way });
    code.vector(["x1", "y1"], v1);
    code.vector(["x2", "y2"], v2);
    code.given(&[("limit", turn.limit)]);
    code.set("dot", "x1 * x2 + y1 * y2");
    code.comment(tr!("code-normalise"));
    code.set("lengths", &format!("{} * {}", code.length("x1", "y1"), code.length("x2", "y2")));
    code.set("cosine", "dot / lengths");
    code.comment(tr!("code-clamp"));
    code.clamp("cosine", &one);
    let angle = match dialect {
        Dialect::Scratch => "acos(cosine)",
        Dialect::Python => "math.degrees(math.acos(cosine))",
        Dialect::Rust => "cosine.acos().to_degrees()",
    };
    code.set("angle", angle);
    code.set("reverse", &zero);
    code.set_if("angle > limit", "reverse", &one);
    let answer = format!("angle = {:.1}, reverse = {}", turn.angle, u8::from(turn.reverses));
    code.finish(["angle", "reverse"], &answer)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::app::lab::explain::{tests::all_kinds, turn_test};

    /// Runs the code of many bounces and turns, and compares what it prints with the simulation.
    fn check(dialect: Dialect, run: impl Fn(&std::path::Path, Vec<String>) -> Command) {
        let impacts = all_kinds();
        let mut cases = Vec::new();
        for impact in &impacts {
            cases.push((of_impact(impact, dialect), impact.bounce.velocity_after, 1e-4));
            if let Some(turn) = Turn::new(turn_test(&impact.bounce), 100.0) {
                let expected = DVec2::new(turn.angle, turn.reverses.into());
                cases.push((of_turn(&turn, dialect), expected, 0.01));
            }
        }
        assert!(impacts.len() > 50 && cases.len() > impacts.len() + 50);
        let folder = tempfile::tempdir().unwrap();
        let programs = cases.iter().map(|(code, ..)| code.clone()).collect();
        let output = run(folder.path(), programs).output().unwrap();
        let [printed, errors] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(printed.lines().count(), cases.len(), "{errors}");
        for (line, (code, expected, tolerance)) in printed.lines().zip(&cases) {
            let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
            let answer = DVec2::from_slice(&numbers);
            assert!(answer.abs_diff_eq(*expected, *tolerance), "{line} from\n{code}");
        }
    }

    fn python(folder: &std::path::Path, programs: Vec<String>) -> Command {
        // Each program starts with no variables, as it would for a user.
        let script = programs.iter().map(|program| format!("exec({program:?}, {{}})\n"));
        std::fs::write(folder.join("all.py"), script.collect::<String>()).unwrap();
        let mut python = Command::new("python3");
        python.arg(folder.join("all.py"));
        python
    }

    #[test]
    #[ignore = "needs python3; run scripts/test"]
    fn the_python_gets_the_simulations_answer() {
        check(Dialect::Python, python);
    }

    #[test]
    #[ignore = "needs python3; run scripts/test"]
    fn the_scratch_blocks_get_the_simulations_answer() {
        // With every operator in brackets of its own, only the words differ from Python's.
        let as_python = |program: &String| {
            assert_eq!(program.matches(" then\n").count(), program.matches("\nend\n").count());
            let words =
                [("set [", ""), (" v] to", " ="), ("if <", "if "), ("> then", ":"), ("\nend", "")];
            let more = [
                ("//", "#"),
                ("[sqrt v] of ", "sqrt"),
                ("[acos v] of ", "(lambda x: degrees(acos(x)))"),
            ];
            let code =
                words.iter().chain(&more).fold(program.clone(), |code, (a, b)| code.replace(a, b));
            let answer = if code.contains("reverse =") { "angle, reverse" } else { "vx, vy" };
            format!("from math import *\n{code}print({answer})\n")
        };
        check(Dialect::Scratch, |folder, programs| {
            python(folder, programs.iter().map(as_python).collect())
        });
    }

    #[test]
    fn the_rust_compiles_cleanly_and_gets_the_simulations_answer() {
        check(Dialect::Rust, |folder, programs| {
            let blocks: String =
                programs.iter().map(|program| format!("{{\n{program}}}\n")).collect();
            std::fs::write(folder.join("all.rs"), format!("fn main() {{\n{blocks}}}")).unwrap();
            let mut compiler = Command::new("rustc");
            compiler.args(["-A", "unused_assignments", "-D", "warnings", "--out-dir"]);
            let built = compiler.arg(folder).arg(folder.join("all.rs")).output().unwrap();
            assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
            Command::new(folder.join("all"))
        });
    }
}
