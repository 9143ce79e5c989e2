//! The balance of Cascade, as bots find it. `docs/cascade.md` has the figures.
//!
//! `cargo bench --bench cascade --features sound,bench-internals -- [SEEDS] [runs dials upgrades alone]`

use rayon::prelude::*;
use rebond::{Bot, Record, SceneError, Skill};

/// From 0. One upgrade, or one setting of a dial, is tried on each of these.
const TRIED_BOARDS: [usize; 3] = [1, 3, 5];

fn main() -> Result<(), SceneError> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let seeds: u32 = words.iter().find_map(|word| word.parse().ok()).unwrap_or(100);
    let parts: Vec<&String> = words.iter().filter(|word| word.parse::<u32>().is_err()).collect();
    let is_asked = |part: &str| parts.is_empty() || parts.iter().any(|asked| *asked == part);
    let previewer = Bot::new(Skill::Previewing);
    let upgrades = || Bot::upgrades().into_iter().chain(["None".to_owned()]).enumerate();
    if is_asked("runs") {
        for skill in [Skill::Random, Skill::Previewing, Skill::Searching] {
            runs(&format!("{skill:?}"), Bot::new(skill), seeds)?;
        }
    }
    if is_asked("dials") {
        for k in [0.3, 0.55, 0.8] {
            margins(&format!("K {k}"), Bot { restitution: Some(k), ..previewer }, seeds)?;
        }
        for angle in [20.0, 55.0, 90.0, 125.0, 160.0] {
            margins(&format!("{angle}°"), Bot { reverse_angle: Some(angle), ..previewer }, seeds)?;
        }
    }
    for (index, name) in upgrades().filter(|_| is_asked("upgrades")) {
        margins(&name, Bot { only: Some(index), ..previewer }, seeds)?;
    }
    for (index, name) in upgrades().filter(|_| is_asked("alone")) {
        runs(&format!("{name} alone"), Bot { only: Some(index), ..previewer }, seeds.div_ceil(4))?;
    }
    Ok(())
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

fn runs(name: &str, bot: Bot, seeds: u32) -> Result<(), SceneError> {
    let all = (0..seeds).into_par_iter().map(|seed| bot.play(seed));
    let all: Vec<Record> = all.collect::<Result<_, _>>()?;
    let won = || all.iter().filter(|record| record.is_won);
    let boards = mean(all.iter().map(|record| record.progress));
    print!("{name:15} wins {:3} of {seeds}, {boards:.1} boards, cleared", won().count());
    for board in 0..all.iter().map(|record| record.shots.len()).max().unwrap_or(0) {
        let shots = || all.iter().filter_map(|record| record.shots.get(board).copied());
        print!(" {}×{:.1}", shots().count(), mean(shots().map(f64::from)));
    }
    if let Some(most) = won().map(|record| record.most_balls).max() {
        let balls = mean(won().map(|record| record.most_balls as f64));
        let seconds = mean(won().map(|record| record.seconds));
        print!("; a win has {balls:.0} balls at once (up to {most}), {seconds:.0} s of flight");
    }
    println!();
    Ok(())
}

fn margins(name: &str, bot: Bot, seeds: u32) -> Result<(), SceneError> {
    print!("{name:15}");
    for board in TRIED_BOARDS {
        let all = (0..seeds).into_par_iter().map(|seed| bot.margin(seed, board));
        let all: Vec<f64> = all.collect::<Result<_, _>>()?;
        print!("  board {}: {:+.1}", board + 1, mean(all.into_iter()));
    }
    println!();
    Ok(())
}
