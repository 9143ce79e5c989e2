//! A lesson's questions, among whatever else the pupil does.

use bevy_egui::egui::accesskit::Role;

use super::*;
use crate::app::{
    catalogue,
    lab::quiz::{Quiz, Stage},
};
use crate::physics::{Seek, WorldSettings};
use crate::scene::Presentation;

impl Rig {
    /// Gives an answer to the question that is on, and returns what is measured.
    fn answer(&mut self, meddle: impl FnOnce(&mut Self)) -> Option<f64> {
        self.change(|playback: &mut Playback| playback.speed = 1.0);
        self.change(|quiz: &mut Quiz| quiz.run(0.0));
        meddle(self);
        self.change(|playback: &mut Playback| playback.speed = 100.0);
        loop {
            match self.get::<Quiz>().stage {
                Stage::Running => self.frames(1),
                Stage::Compared(measured) => return measured,
                other => panic!("{other:?}"),
            }
        }
    }

    /// Goes past a lesson's last question to its task, with the scene at its start.
    pub(super) fn skip_questions(&mut self) {
        let last = self.get::<Presentation>().predictions().len() - 1;
        self.change(|quiz: &mut Quiz| quiz.ask(last));
        self.change(|quiz: &mut Quiz| quiz.stage = Stage::Free);
        self.change(|playback: &mut Playback| playback.paused = false);
    }

    fn meddle(&mut self) {
        self.spawn(0.3, 0.9);
        let seek = Seek::noticeable_in(self.settings());
        self.change(|edits: &mut EditQueue| edits.steer(Edit::Seek(Some(seek))));
        let changed =
            WorldSettings { restitution: 0.123, drag: 1.0, ..self.get::<WorldSettings>().clone() };
        self.change(|edits: &mut EditQueue| edits.push(Edit::Settings(changed)));
    }
}

#[test]
fn nothing_that_a_pupil_adds_or_changes_alters_an_answer_in_any_lesson() {
    let (mut rig, mut count) = (Rig::launch("gravity"), 0);
    for lesson in catalogue::of(Mode::Learn) {
        let questions = lesson.scene.presentation.predictions().len();
        rig.pick(lesson.built_in.name);
        for index in 0..questions {
            rig.change(|quiz: &mut Quiz| quiz.ask(index));
            let undisturbed = rig.answer(|_| {});
            rig.change(|quiz: &mut Quiz| quiz.ask(index));
            rig.meddle();
            let disturbed = rig.answer(Rig::meddle);
            assert_eq!(disturbed.is_some(), undisturbed.is_some());
            if let Some((a, b)) = disturbed.zip(undisturbed) {
                // A pressure is a difference of running sums, which rounds by what came before.
                assert!((a - b).abs() <= 1e-12 * b.abs(), "{} {index}: {a}", lesson.built_in.name);
                count += 1;
            }
        }
    }
    assert!(count >= 19, "{count}");
}

#[test]
fn a_lesson_is_at_the_same_question_after_a_visit_to_the_sandbox() {
    let mut rig = Rig::launch("gravity");
    rig.pick("lesson-collisions");
    rig.change(|quiz: &mut Quiz| quiz.ask(2));
    for is_answered in [false, true] {
        let expected =
            if is_answered { Stage::Compared(rig.answer(|_| {})) } else { Stage::Asking };
        let motions = rig.motions();
        rig.request(FileRequest::BackToSandbox);
        assert_eq!(rig.get::<Quiz>().stage, Stage::Free);
        rig.request(FileRequest::BackToPlayed(Mode::Learn));
        let quiz = rig.get::<Quiz>();
        assert_eq!((quiz.index, quiz.stage, rig.motions()), (2, expected, motions));
    }
    assert_eq!(rig.get::<Quiz>().stage, Stage::Compared(Some(1.0)));
}

#[test]
fn a_lesson_that_is_started_again_does_not_come_back_at_its_old_question() {
    let mut rig = Rig::launch("gravity");
    rig.pick("lesson-collisions");
    rig.change(|quiz: &mut Quiz| quiz.ask(2));
    rig.pick("lesson-collisions");
    rig.request(FileRequest::BackToSandbox);
    rig.pick("lesson-collisions");
    assert_eq!(rig.get::<Quiz>().index, 0);
}

pub(super) const TWO_QUESTIONS: &str = "name = 'Drift'\nlesson.text = 'a'
    ball = [{ position = [0, 0], velocity = [1.5, 0] }]
    prediction = [{ question = 'What is $v_x$?', measure = 'vx', seconds = 0.2 },
        { question = 'Which way?', choices = ['=Left', 'Right'], answer = 2, seconds = 0.2 }]";

impl Rig {
    /// Gets the first of [`TWO_QUESTIONS`] right, and the second wrong and then right.
    pub(super) fn answer_two_questions(&mut self) {
        self.click(self.widget_after("Predict: question 1 of 2", Role::TextInput).center());
        self.type_text("3/2");
        self.keys("Enter");
        for (choice, next) in
            [(None, "Next question"), (Some("=Left"), "Again"), (Some("Right"), "My results")]
        {
            choice.into_iter().for_each(|choice| self.press(choice));
            self.wait_for_text("What happened");
            self.settle();
            self.press(next);
        }
    }
}

#[test]
fn a_lesson_ends_with_the_first_predictions_beside_the_results_until_it_is_started_again() {
    let mut rig = Rig::open(TWO_QUESTIONS);
    rig.answer_two_questions();
    assert!(rig.shows("Right predictions: 1 of 2") && rig.shows("Which way?"), "{:?}", rig.texts());
    let [guess, result] =
        ["=Left", "Right"].map(|text| rig.texts().iter().any(|it| it.ends_with(text)));
    assert!(guess && result && rig.get::<Files>().has_unsaved_answers);
    rig.press("Forget my answers, and start again");
    assert!(rig.shows("question 1 of 2") && rig.get::<Quiz>().answers.is_empty());
}

#[test]
fn the_next_lesson_starts_at_its_top_however_far_the_last_was_scrolled() {
    for (width, height) in [(360.0, 640.0), (900.0, 600.0)] {
        let mut rig = Rig::launch("lesson-vector");
        rig.resize(width, height, 1.0);
        // A phone's sheet is only as high as its text, so the text is measured from the sheet's top.
        let depth =
            |rig: &Rig, text| f64::from(rig.paragraph(text).min.y - rig.control("Next").max.y);
        let top = depth(&rig, "A vector is");
        rig.move_mouse(rig.paragraph("A vector is").min + 20.0);
        rig.scroll(-20.0);
        rig.frames(FRAMES_PER_SECOND);
        assert!(depth(&rig, "A vector is") < top - 20.0);
        rig.press("Next");
        near(depth(&rig, "Velocity is"), top, 1.0);
    }
}
