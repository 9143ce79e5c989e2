//! The sum of a cleared board, which counts up line by line.

use bevy_egui::egui::{self, RichText, Ui};

use super::game::Cascade;
use crate::app::{
    language::{grouped, tr},
    panel::theme::color32,
    view::palette::colors,
};

/// When each line counts, in seconds from the card's appearance.
const POINTS_SECONDS: [f32; 2] = [0.2, 1.2];
const SHOTS_SECONDS: [f32; 2] = [1.4, SECONDS];
pub(super) const SECONDS: f32 = 2.4;
/// The points count up to this many notes. Each spare shot then has one.
const POINTS_NOTES: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The score before this board.
    earlier: u64,
    points: u64,
    spare_shots: u32,
    points_per_shot: u64,
    /// How many notes have sounded in counting it.
    pub notes: u32,
}

impl Tally {
    /// The tally of the board that has just been cleared, as it stands after `seconds` of counting.
    pub fn of(cascade: &Cascade, seconds: f32) -> Self {
        let share = |[from, to]: [f32; 2]| ((seconds - from) / (to - from)).clamp(0.0, 1.0);
        let Cascade { run, board, .. } = cascade;
        let spare_shots = (cascade.shots_left() as f32 * share(SHOTS_SECONDS)).ceil() as u32;
        let won = run.points.saturating_add(board.bonus(cascade.shots_left()));
        Self {
            earlier: run.score().saturating_sub(won),
            points: (run.points as f64 * f64::from(share(POINTS_SECONDS))) as u64,
            spare_shots,
            points_per_shot: board.bonus(1),
            notes: (POINTS_NOTES * share(POINTS_SECONDS)) as u32 + spare_shots,
        }
    }

    pub fn score(&self) -> u64 {
        self.earlier.saturating_add(self.points).saturating_add(self.bonus())
    }

    fn bonus(&self) -> u64 {
        u64::from(self.spare_shots) * self.points_per_shot
    }

    pub fn show(&self, ui: &mut Ui) {
        let each = grouped(self.points_per_shot);
        ui.add_space(4.0);
        line(ui, tr!("cascade-points"), self.points);
        line(ui, tr!("cascade-spare", count = self.spare_shots, points = each), self.bonus());
        ui.separator();
    }
}

fn line(ui: &mut Ui, name: String, points: u64) {
    let points = RichText::new(format!("+{}", grouped(points))).color(color32(colors().warning));
    egui::Sides::new().height(22.0).show(ui, |ui| ui.label(name), |ui| ui.label(points.size(18.0)));
}
