//! `rebond render`.

use std::{fs, io::Cursor, path::Path, process::Output};

use crate::{command_line::rebond, support::*};

/// A red ball that crosses the arena's middle at 1 m/s.
const BALL: &str = "position = [-2, 1], velocity = [1, 0], color = '#ff0000'";

pub struct Picture {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn of_png(path: &Path) -> Self {
        let mut reader =
            png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// Each frame as it is shown, with its delay in hundredths of a second.
    pub fn of_gif(path: &Path) -> Vec<(Self, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut pixels = Vec::new();
        let shown = |frame: Result<gif::Frame, _>| {
            let frame: gif::Frame = frame.unwrap();
            pixels.resize(frame.buffer.len() / 4, [0; 4]);
            let changes = pixels.iter_mut().zip(frame.buffer.as_chunks().0);
            changes.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| *old = *new);
            (Self { width: frame.width.into(), pixels: pixels.clone() }, frame.delay)
        };
        options.read_info(fs::File::open(path).unwrap()).unwrap().into_iter().map(shown).collect()
    }

    /// The middle of the red pixels, in metres. The picture must show a 6 by 4 arena.
    pub fn red_spot(&self) -> [f64; 2] {
        let is_red = |[red, green, blue, _]: [u8; 4]| red > 150 && green.max(blue) < 50;
        let red: Vec<_> = (0..self.pixels.len()).filter(|&at| is_red(self.pixels[at])).collect();
        // A ball's highlight would pull a mean aside.
        let middle = |part: &dyn Fn(&usize) -> usize| {
            let ends = [red.iter().map(part).min(), red.iter().map(part).max()];
            (ends[0].unwrap() + ends[1].unwrap() + 1) as f64 / 2.0
        };
        let (width, height) = (self.width as f64, (self.pixels.len() / self.width) as f64);
        let metre = (width - height) / 2.0;
        [
            (middle(&|at| at % self.width) - width / 2.0) / metre,
            (height / 2.0 - middle(&|at| at / self.width)) / metre,
        ]
    }
}

fn render(folder: &Path, text: &str, arguments: &str) -> Output {
    fs::write(folder.join("scene.toml"), text).unwrap();
    rebond()
        .current_dir(folder)
        .args(["render", "scene.toml"])
        .args(arguments.split(' '))
        .output()
        .unwrap()
}

#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn a_png_shows_the_final_time_and_a_gif_the_whole_run() {
    let (folder, text) = (tempfile::tempdir().unwrap(), scene("", &[BALL], &[]));
    for arguments in ["--seconds 3.5 --out a.PNG --size 333", "--seconds 2 --out a.gif --fps 8"] {
        let output = render(folder.path(), &text, arguments);
        assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    }
    let still = Picture::of_png(&folder.path().join("a.PNG"));
    assert_eq!(still.width, 333);
    near(still.red_spot()[0], 1.5, 0.02);
    near(still.red_spot()[1], 1.0, 0.02);

    let frames = Picture::of_gif(&folder.path().join("a.gif"));
    assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum::<u16>()), (16, 200));
    for (number, (frame, _)) in (0..).zip(&frames) {
        near(frame.red_spot()[0], -2.0 + f64::from(number) / 8.0, 0.01);
    }
}

#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn labels_are_written_in_the_chosen_language() {
    let folder = tempfile::tempdir().unwrap();
    let text = scene("", &[], &["points = [[-1, 0], [1, 0]], restitution = 1.5"]);
    let [english, again, french] = ["en", "en", "fr"].map(|language| {
        render(folder.path(), &text, &format!("--seconds 0 --out a.png --lang {language}"));
        Picture::of_png(&folder.path().join("a.png")).pixels
    });
    assert!(english == again && english != french);
}

#[test]
fn a_render_that_cannot_be_done_says_why_and_spoils_no_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.gif"), "old").unwrap();
    for (text, arguments, code, cause) in [
        ("", "--seconds 1 --out a.jpg", 2, ".png or .gif"),
        ("", "--seconds -1 --out a.gif", 2, "from 0"),
        ("", "--seconds 1 --out a.gif --size 5000", 2, "4096"),
        ("", "--seconds 601 --out a.gif", 1, "600 seconds"),
        ("", "--seconds 1e9 --out missing/a.png", 1, "folder does not exist"),
        ("wrold = 1", "--seconds 1 --out a.gif", 1, "world"),
    ] {
        let output = render(folder.path(), text, arguments);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && errors.contains(cause),
            "{arguments}: {errors}"
        );
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.gif")).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn a_later_wall_is_drawn_over_an_earlier_one_whatever_their_components() {
    let folder = tempfile::tempdir().unwrap();
    let plain = "points = [[-2, 0], [2, 0]]";
    let red = format!("{plain}, color = '#ff0000'");
    let shows_red = |walls: &[&str]| {
        assert!(
            render(folder.path(), &scene("", &[], walls), "--seconds 0 --out a.png")
                .status
                .success()
        );
        let picture = Picture::of_png(&folder.path().join("a.png"));
        picture.pixels.iter().any(|&[red, green, ..]| red > 220 && green < 30)
    };
    assert!(shows_red(&[plain, &red]) && !shows_red(&[&red, plain]));
}
