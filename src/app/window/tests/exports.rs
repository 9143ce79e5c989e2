//! The tables, pictures and videos that the app writes to the user's folders.

use std::{env, fs, process, sync::Arc, thread};

use bevy::render::renderer::{RenderDevice, RenderQueue, WgpuWrapper};

use super::{FRAMES_PER_SECOND, Rig, lessons::TWO_QUESTIONS};
use crate::app::{language::Language, window::graphics};

/// Runs the calling test again in a process of its own, whose home and current folder are new. The
/// language and those folders belong to a whole process, so other tests would otherwise share them.
fn in_own_process(test: impl FnOnce()) {
    const MARK: &str = "REBOND_TEST_HAS_OWN_PROCESS";
    if env::var_os(MARK).is_some() {
        return test();
    }
    let home = tempfile::tempdir().unwrap();
    let output = process::Command::new(env::current_exe().unwrap())
        .args(["--exact", "--include-ignored", thread::current().name().unwrap()])
        .current_dir(&home)
        .env(MARK, "1")
        .envs(["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())))
        .output()
        .unwrap();
    let [report, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(report.contains("ok. 1 passed"), "{report}{errors}");
}

impl Rig {
    /// Gives the app a device to draw pictures with. The window itself is still not drawn.
    fn with_graphics(mut self) -> Self {
        let (device, queue) = graphics::without_display().unwrap();
        self.insert_resource(RenderDevice::from(device))
            .insert_resource(RenderQueue(Arc::new(WgpuWrapper::new(queue))));
        // The driver and ffmpeg work in real time, which the app's clock far outruns.
        self.timeout *= 50;
        self
    }

    fn speaking(mut self, language: Language) -> Self {
        language.make_current();
        self.settle();
        self
    }
}

/// The names of the files in the folder for pictures and videos.
fn pictures() -> Vec<String> {
    let files = fs::read_dir("Rebond").into_iter().flatten();
    files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_pupils_results_are_saved_under_their_name() {
    in_own_process(|| {
        let mut rig = Rig::open(TWO_QUESTIONS);
        rig.answer_two_questions();
        rig.click(rig.painted("Your name").center());
        rig.type_text("=Zoé");
        rig.press("Save");
        rig.keys("Enter");
        let lines = [
            "Name: =Zoé\nLesson: Drift\nRight predictions: 1 of 2\n",
            "1. What is v_x?\nPrediction: 1.5 m/s (right)\nResult: 1.5 m/s\n",
            "2. Which way?\nPrediction: =Left (not right)\nResult: Right\n",
        ];
        assert_eq!(rig.read("scene-Zoé.txt"), lines.join("\n"));
        assert!(!rig.get::<crate::app::files::Files>().has_unsaved_answers);
    });
}

#[test]
fn the_peaks_of_a_drop_go_from_the_plot_to_a_russian_csv_file() {
    in_own_process(|| {
        let mut rig = Rig::launch("lesson-restitution").speaking(Language::Ru);
        rig.skip_questions();
        while rig.next_bounce().velocity_before.length() >= 4.1 {}
        rig.press("CSV");
        rig.keys("Enter");
        let table = csv::ReaderBuilder::new().delimiter(b';').from_path("lesson-restitution.csv");
        let rows = table.unwrap().into_records().map(Result::unwrap);
        let height = |row: csv::StringRecord| {
            let (whole, decimals) = row[1].split_once(',').unwrap();
            format!("{:.2}", format!("{whole}.{decimals}").parse::<f64>().unwrap())
        };
        let peaks: Vec<_> = rows.filter(|row| &row[7] == "peak").map(height).collect();
        assert_eq!(peaks[..2], ["1.28", "0.82"]);
    });
}

#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn the_histogram_of_a_gas_saves_as_a_picture() {
    in_own_process(|| {
        let mut rig = Rig::launch("lesson-diffusion").with_graphics();
        rig.press("PNG");
        rig.wait_for_text("Saved ");
        assert_eq!(pictures(), ["lesson-diffusion-plot-1.png"]);
    });
}

#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn a_name_typed_over_the_russian_one_gets_its_extension_and_a_quit_waits_for_a_gif() {
    in_own_process(|| {
        let mut rig = Rig::launch("gravity").speaking(Language::Ru).with_graphics();
        rig.keys("Ctrl+s");
        rig.type_text("ball");
        rig.keys("Enter");
        assert_eq!(crate::Scene::load("ball.toml", &[]).unwrap().body_count(), 1);

        rig.next_bounce();
        rig.queue_chord("j");
        rig.quit();
        assert!(fs::read("Rebond/ball-1.gif").unwrap().starts_with(b"GIF"));
    });
}

#[test]
#[ignore = "needs ffmpeg and a graphics driver; run scripts/test"]
fn a_video_can_be_cancelled_and_another_saved_while_play_goes_on() {
    in_own_process(|| {
        let order_video = |rig: &mut Rig, seconds: &str| {
            rig.press("Video");
            rig.press("From the start");
            rig.click(rig.field("Length").center());
            rig.keys("Ctrl+a");
            rig.type_text(seconds);
            rig.keys("Enter");
            rig.press("Save");
        };
        let scene = "ball = [{ position = [0, 0], velocity = [9, 0] }]";
        let mut rig = Rig::open(scene).with_graphics();
        order_video(&mut rig, "600");
        rig.next_bounce();
        assert!(rig.shows("Making the video"));
        rig.press("Cancel");
        rig.frames(FRAMES_PER_SECOND / 2);
        assert!(!rig.shows("Making the video"));
        order_video(&mut rig, "1");
        rig.wait_for_text("Saved ");
        assert_eq!(pictures(), ["scene-1.mp4"]);
    });
}

#[test]
fn a_races_result_is_saved_for_a_russian_spreadsheet() {
    in_own_process(|| {
        let saved = include_str!("../../../../tests/samples/format-1-race.toml");
        let mut rig = Rig::open(saved).speaking(Language::Ru);
        rig.keys("Space");
        rig.wait_for_text("CSV");
        rig.press("CSV");
        rig.keys("Enter");
        let table = rig.read("scene-7-k-changed.csv");
        assert!(
            table.starts_with("\u{feff}place;name;time\n1;") && !table.contains('.'),
            "{table}"
        );
        assert!(
            table.contains(";\"'=Синий, \"\"Jr\"\"\";") && table.lines().count() == 5,
            "{table}"
        );
    });
}
