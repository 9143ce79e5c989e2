//! A small drawing of what each upgrade does. What the player has without it is drawn faint.

use bevy_egui::egui::{Painter, Pos2};

use super::{
    rules::{board::PRISM_COLOR, upgrades::Upgrade},
    sketch::Sketch,
};
use crate::app::view::palette::{colors, own};

/// Draws in a tile of [`SIZE`](super::sketch::SIZE), whose top left is `corner`.
pub(super) fn draw(painter: &Painter, corner: Pos2, upgrade: Upgrade) {
    let picture = match upgrade {
        Upgrade::Springy => springy,
        Upgrade::Heavy => heavy,
        Upgrade::Wide => wide,
        Upgrade::Twin => twin,
        Upgrade::Backspin => backspin,
        Upgrade::Seek => seek,
        Upgrade::Sight => sight,
        Upgrade::Spare => spare,
        Upgrade::Net => net,
        Upgrade::Blast => blast,
        Upgrade::Spark => spark,
        Upgrade::Flywheel => flywheel,
        Upgrade::Prisms => prisms,
        Upgrade::Fission => fission,
        Upgrade::Echo => echo,
    };
    let sketch = Sketch::new(painter, corner);
    picture(&sketch, &sketch.faint());
}

fn springy(new: &Sketch, old: &Sketch) {
    new.peg([30, 56]);
    new.path([8, 10], [20, 18], [29, 48]);
    old.path([31, 48], [44, 30], [60, 50]);
    old.ball([63, 54], 5);
    new.path([31, 48], [44, 4], [68, 11]);
    new.ball([76, 14], 6);
}

fn heavy(new: &Sketch, _: &Sketch) {
    for offset in [-6, 0, 6] {
        new.line(&[[14 + offset, 12 - offset], [24 + offset, 22 - offset]], colors().faint_text);
    }
    new.ball([33, 29], 8);
    new.target([49, 44], 0.35);
    new.burst([40, 36]);
    new.text([74, 22], "+1");
}

fn wide(new: &Sketch, old: &Sketch) {
    old.ball([14, 32], 6);
    new.arrow([25, 32], [42, 32], colors().text);
    new.ball([67, 27], 14);
    for x in [53, 81] {
        new.peg([x, 42]);
        new.burst([(3 * x + 67) / 4, 38]);
    }
}

fn twin(new: &Sketch, _: &Sketch) {
    new.cannon([48, 9]);
    for x in [30, 66] {
        new.path([48, 16], [(48 + x) / 2, 26], [x, 46]);
        new.ball([x, 51], 6);
    }
    new.text([80, 20], "+1");
}

fn backspin(new: &Sketch, old: &Sketch) {
    new.peg([44, 56]);
    new.path([10, 14], [28, 22], [42, 47]);
    old.path([46, 47], [64, 36], [84, 56]);
    new.dot([44, 47], 3, colors().reversal);
    new.arrow([46, 43], [54, 20], colors().reversal);
    new.ball([57, 11], 6);
}

fn seek(new: &Sketch, old: &Sketch) {
    old.path([12, 8], [26, 24], [30, 60]);
    new.path([12, 8], [26, 44], [44, 42]);
    new.ball([46, 42], 6);
    new.arrow([54, 40], [67, 36], colors().text);
    new.target([78, 32], 1.0);
    old.ring([78, 32], 15, colors().warning);
    old.ring([78, 32], 22, colors().warning);
}

fn sight(new: &Sketch, old: &Sketch) {
    let bounces = [[5, 6], [16, 34], [32, 22], [48, 48], [66, 30], [86, 48]];
    for (rank, leg) in bounces.windows(2).enumerate() {
        let (sketch, [x, y]) = (if rank < 2 { old } else { new }, leg[1]);
        sketch.path(leg[0], [(leg[0][0] + x) / 2, y.min(leg[0][1]) - 6], [x, y]);
        sketch.ring([x, y], 3, colors().text);
        sketch.peg([x, y + 8]);
    }
    new.text([78, 12], "+3");
}

fn spare(new: &Sketch, old: &Sketch) {
    [13, 30, 47].into_iter().for_each(|x| old.ball([x, 42], 6));
    [65, 82].into_iter().for_each(|x| new.ball([x, 42], 7));
    new.text([73, 19], "+2");
}

fn net(new: &Sketch, _: &Sketch) {
    let mesh = Vec::from_iter((0..15).map(|step| [6 + 6 * step, 53 + 6 * (step % 2)]));
    new.line(&mesh, colors().spring);
    new.line(&[[6, 53], [90, 53]], colors().spring);
    new.path([14, 8], [32, 18], [44, 50]);
    new.arrow([47, 49], [62, 22], colors().spring);
    new.ball([66, 14], 6);
}

fn blast(new: &Sketch, old: &Sketch) {
    old.dot([48, 32], 28, colors().warning);
    new.ring([48, 32], 28, colors().warning);
    new.target([48, 32], 0.0);
    new.burst([48, 32]);
    for place in [[31, 22], [65, 21], [33, 46], [63, 46]] {
        new.peg(place);
        new.burst(place);
    }
    [[9, 32], [87, 32]].into_iter().for_each(|place| new.peg(place));
}

fn spark(new: &Sketch, _: &Sketch) {
    new.ball([16, 44], 6);
    new.text([19, 17], "×3");
    new.line(&[[24, 43], [39, 28], [43, 46], [57, 27], [60, 41], [70, 33]], colors().warning);
    new.target([80, 30], 0.7);
    new.burst([71, 33]);
}

fn flywheel(new: &Sketch, old: &Sketch) {
    old.text([17, 17], "×2");
    new.arrow([35, 17], [57, 17], colors().text);
    new.text([76, 17], "×3");
    new.path([18, 34], [36, 32], [46, 49]);
    new.path([50, 49], [58, 34], [70, 38]);
    new.dot([48, 49], 3, colors().reversal);
    new.peg([48, 57]);
    new.ball([76, 41], 6);
}

fn prisms(new: &Sketch, old: &Sketch) {
    [[14, 16], [38, 16], [28, 52], [56, 52], [84, 52]].into_iter().for_each(|at| old.peg(at));
    [[18, 35], [44, 35], [70, 38]].into_iter().for_each(|place| new.prism(place));
    new.text([76, 14], "+3");
}

fn fission(new: &Sketch, old: &Sketch) {
    new.ball([10, 32], 6);
    new.prism([27, 32]);
    for (rank, end) in [[56, 7], [64, 19], [67, 32], [64, 45], [56, 57]].into_iter().enumerate() {
        let sketch = if rank % 4 == 0 { new } else { old };
        sketch.path([35, 32], [(35 + end[0]) / 2, (32 + end[1]) / 2], end);
        sketch.shard(end);
    }
    new.text([83, 32], "+2");
}

fn echo(new: &Sketch, old: &Sketch) {
    new.prism([44, 42]);
    for radius in [12, 16] {
        new.ring([44, 42], radius, own(PRISM_COLOR));
    }
    old.path([8, 6], [24, 10], [36, 25]);
    new.path([38, 23], [42, 12], [48, 10]);
    new.ball([54, 10], 6);
    new.text([78, 42], "+2");
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui;

    use super::*;
    use crate::app::{games::cascade::upgrade_labels, language::Language};

    #[test]
    fn each_upgrade_has_a_picture_of_its_own_and_says_its_gain_in_a_few_words() {
        let mut pictures = Vec::new();
        for upgrade in Upgrade::ALL {
            let output = egui::Context::default()
                .run_ui(egui::RawInput::default(), |ui| draw(ui.painter(), Pos2::ZERO, upgrade));
            let bounds =
                Vec::from_iter(output.shapes.iter().map(|it| it.shape.visual_bounding_rect()));
            assert!(bounds.len() > 8 && !pictures.contains(&bounds), "{upgrade:?}");
            pictures.push(bounds);
            for language in Language::ALL {
                let key = upgrade_labels::describe(upgrade).1.0;
                let gain = language.say(key, Some("tip"), None).unwrap();
                assert!(gain.split(' ').count() <= 10, "{gain}");
            }
        }
    }
}
