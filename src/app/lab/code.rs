//! The steps of a bounce or a turn as a small program, to copy.

use bevy::math::DVec2;

use super::{
    explain::{Impact, Rotation, Rule, Turn},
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

enum Line {
    Comment(String),
    /// Variables that stand on one line where the dialect allows.
    Given(Vec<(&'static str, f64)>),
    Set(&'static str, String),
    SetIf(String, &'static str, String),
    Show(&'static [&'static str], String),
}

struct Program {
    dialect: Dialect,
    lines: Vec<Line>,
}

impl Program {
    fn comment(&mut self, text: String) {
        self.lines.push(Line::Comment(text));
    }

    fn given(&mut self, values: &[(&'static str, f64)]) {
        self.lines.push(Line::Given(values.to_vec()));
    }

    fn vector(&mut self, [x, y]: [&'static str; 2], value: DVec2) {
        self.given(&[(x, value.x), (y, value.y)]);
    }

    fn set(&mut self, name: &'static str, value: impl Into<String>) {
        self.lines.push(Line::Set(name, value.into()));
    }

    fn set_if(
        &mut self,
        condition: impl Into<String>,
        name: &'static str,
        value: impl Into<String>,
    ) {
        self.lines.push(Line::SetIf(condition.into(), name, value.into()));
    }

    /// Sets `vx` and `vy`, from a formula in which `#` stands for the axis.
    fn set_velocity(&mut self, formula: &str) {
        self.set("vx", formula.replace('#', "x"));
        self.set("vy", formula.replace('#', "y"));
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

    fn text(&self) -> String {
        let mut text: Vec<String> =
            self.lines.iter().enumerate().map(|(index, line)| self.line(index, line)).collect();
        if self.dialect == Dialect::Python && text.iter().any(|line| line.contains("math.")) {
            text.insert(0, "import math".to_owned());
        }
        text.join("\n") + "\n"
    }

    fn line(&self, index: usize, line: &Line) -> String {
        let remark = if self.dialect == Dialect::Python { "#" } else { "//" };
        match (line, self.dialect) {
            (Line::Comment(text), _) => format!("{remark} {text}"),
            (Line::Given(values), Dialect::Python) => {
                let (names, values): (Vec<_>, Vec<_>) =
                    values.iter().map(|&(name, value)| (name, self.number(value))).unzip();
                format!("{} = {}", names.join(", "), values.join(", "))
            }
            (Line::Given(values), _) => {
                let lines = values
                    .iter()
                    .map(|&(name, value)| self.assignment(index, name, &self.number(value)));
                lines.collect::<Vec<_>>().join("\n")
            }
            (Line::Set(name, value), _) => self.assignment(index, name, value),
            (Line::SetIf(condition, name, value), dialect) => {
                let assignment = self.assignment(index, name, value);
                match dialect {
                    Dialect::Scratch => {
                        let opening = tr!("scratch-if", condition = blocks(condition));
                        format!("{opening}\n    {assignment}\n{}", tr!("scratch-end"))
                    }
                    Dialect::Python => format!("if {condition}:\n    {assignment}"),
                    Dialect::Rust => format!("if {condition} {{\n    {assignment}\n}}"),
                }
            }
            (Line::Show(_, answer), Dialect::Scratch) => format!("{remark} {answer}"),
            (Line::Show(names, answer), Dialect::Python) => {
                format!("print({})  # {answer}", names.join(", "))
            }
            (Line::Show(names, answer), Dialect::Rust) => {
                format!("println!(\"{{{}}}\"); // {answer}", names.join("} {"))
            }
        }
    }

    fn assignment(&self, index: usize, name: &str, value: &str) -> String {
        let sets = |line: &Line| match line {
            Line::Given(values) => values.iter().any(|(known, _)| *known == name),
            Line::Set(known, _) | Line::SetIf(_, known, _) => *known == name,
            _ => false,
        };
        match self.dialect {
            Dialect::Scratch => tr!("scratch-set", name = name, value = blocks(value)),
            Dialect::Python => format!("{name} = {value}"),
            Dialect::Rust if self.lines[..index].iter().any(sets) => format!("{name} = {value};"),
            Dialect::Rust => {
                let binding =
                    if self.lines[index + 1..].iter().any(sets) { "let mut" } else { "let" };
                format!("{binding} {name}: f64 = {value};")
            }
        }
    }
}

pub(crate) fn of_impact(impact: &Impact, dialect: Dialect) -> String {
    const DOT: &str = "vx * nx + vy * ny";
    let (bounce, mut code) = (&impact.bounce, Program { dialect, lines: Vec::new() });
    let [one, two] = [1.0, 2.0].map(|number| code.number(number));
    code.vector(["vx", "vy"], bounce.velocity_before);
    if !bounce.applied.is_shared {
        code.vector(["nx", "ny"], bounce.normal);
    }
    // How much the motion across the wall changed, which is what friction has to work with.
    let mut push = "-dot".to_owned();
    for step in impact.steps() {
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
            Rule::Friction { coefficient, .. } => {
                code.comment(tr!("friction"));
                code.set("grip", format!("{push} * {}", code.number(coefficient)));
                code.set("lost", "vy * nx - vx * ny");
                code.set_if("lost > grip", "lost", "grip");
                code.set_if("lost < -grip", "lost", "-grip");
                code.set("vx", "vx + lost * ny");
                code.set("vy", "vy - lost * nx");
            }
            Rule::Traction { wanted, limit, .. } => {
                code.comment(tr!("step-traction"));
                match impact.textbook_rotation() {
                    Some(Rotation { inertia, radius, grip }) => {
                        let rim = bounce.spin_before.to_radians() * radius;
                        code.given(&[("rim", rim), ("kappa", inertia), ("grip", grip)]);
                        code.set("slip", "vy * nx - vx * ny - rim");
                        code.set(
                            "kick",
                            format!("-({one} + grip) * slip * kappa / ({one} + kappa)"),
                        );
                        code.set("most", format!("{push} * {}", code.number(impact.friction)));
                    }
                    None => code.given(&[("kick", wanted), ("most", limit)]),
                }
                code.set_if("kick > most", "kick", "most");
                code.set_if("kick < -most", "kick", "-most");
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
                let parts = ["vx", "vy"]
                    .into_iter()
                    .zip(parts)
                    .filter_map(|(name, part)| Some((name, part?)));
                code.given(&parts.collect::<Vec<_>>());
            }
            Rule::Limit(limit) => {
                code.comment(tr!("max-speed"));
                code.set("scale", format!("{} / {}", code.number(limit), code.length("vx", "vy")));
                code.set_velocity("v# * scale");
            }
            Rule::Together | Rule::Other => {
                code.comment(if step.rule == Rule::Other {
                    tr!("step-other")
                } else {
                    tr!("step-together")
                });
                code.vector(["vx", "vy"], step.after);
            }
        }
    }
    let [vx, vy] = bounce.velocity_after.to_array().map(|part| (part * 1e3).round() / 1e3 + 0.0);
    code.lines.push(Line::Show(&["vx", "vy"], format!("vx = {vx}, vy = {vy}")));
    code.text()
}

pub(crate) fn of_turn(turn: &Turn, dialect: Dialect) -> String {
    let mut code = Program { dialect, lines: Vec::new() };
    let [zero, one] = [0.0, 1.0].map(|number| code.number(number));
    // Only their directions matter, and a tiny one would round to nothing.
    let [v1, v2] = [turn.test.v1, turn.test.v2]
        .map(|way| if way.length() < 0.01 { way.normalize() } else { way });
    code.vector(["x1", "y1"], v1);
    code.vector(["x2", "y2"], v2);
    code.given(&[("limit", turn.limit)]);
    code.set("dot", "x1 * x2 + y1 * y2");
    code.comment(tr!("code-normalise"));
    code.set("lengths", format!("{} * {}", code.length("x1", "y1"), code.length("x2", "y2")));
    code.set("cosine", "dot / lengths");
    code.comment(tr!("code-clamp"));
    code.set_if(format!("cosine > {one}"), "cosine", &one);
    code.set_if(format!("cosine < -{one}"), "cosine", format!("-{one}"));
    code.set(
        "angle",
        match dialect {
            Dialect::Scratch => "acos(cosine)".to_owned(),
            Dialect::Python => "math.degrees(math.acos(cosine))".to_owned(),
            Dialect::Rust => "cosine.acos().to_degrees()".to_owned(),
        },
    );
    code.set("reverse", zero);
    code.set_if("angle > limit", "reverse", one);
    let answer = format!("angle = {:.1}, reverse = {}", turn.angle, u8::from(turn.reverses));
    code.lines.push(Line::Show(&["angle", "reverse"], answer));
    code.text()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::app::lab::explain::tests::all_kinds;
    use crate::physics::systems::wheel_reversal::TurnTest;

    /// Runs the code of many bounces and turns, and compares what it prints with the simulation.
    fn check(dialect: Dialect, run: impl Fn(&std::path::Path, Vec<String>) -> Command) {
        let impacts = all_kinds();
        let turn = |impact: &Impact| {
            let (f1, v1, v2) = (
                impact.bounce.position,
                impact.bounce.velocity_before,
                impact.bounce.velocity_after,
            );
            Turn::new(TurnTest { f1, v1, v2 }, 100.0)
        };
        let bounces = impacts
            .iter()
            .map(|impact| (of_impact(impact, dialect), impact.bounce.velocity_after, 1e-4));
        let turns = impacts.iter().filter_map(turn);
        let turns = turns.map(|turn| {
            (of_turn(&turn, dialect), DVec2::new(turn.angle, turn.reverses.into()), 0.01)
        });
        let cases: Vec<_> = bounces.chain(turns).collect();
        assert!(impacts.len() > 50 && cases.len() > impacts.len() + 50);
        let folder = tempfile::tempdir().unwrap();
        let output = run(folder.path(), cases.iter().map(|(code, ..)| code.clone()).collect())
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(
            printed.lines().count(),
            cases.len(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        for (line, (code, expected, tolerance)) in printed.lines().zip(&cases) {
            let numbers: Vec<f64> = line.split(' ').map(|number| number.parse().unwrap()).collect();
            assert!(
                DVec2::from_slice(&numbers).abs_diff_eq(*expected, *tolerance),
                "{line} from\n{code}"
            );
        }
    }

    fn python(folder: &std::path::Path, programs: Vec<String>) -> Command {
        // Each starts with no names, as it would for a user.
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
            let built = compiler
                .args(["-A", "unused_assignments", "-D", "warnings", "--out-dir"])
                .arg(folder)
                .arg(folder.join("all.rs"));
            let built = built.output().unwrap();
            assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
            Command::new(folder.join("all"))
        });
    }
}
