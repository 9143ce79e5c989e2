//! `rebond render` with sound.

use std::{
    f64::consts::TAU,
    fs,
    path::Path,
    process::{Command, Output},
};

use crate::{
    command_line::{numbers, rebond},
    pictures::Picture,
    support::*,
};

const RATE: f64 = 44_100.0;
/// The ball's bounces fall between ticks, and each note has died away before the next.
const SHUTTLE: &str = "sound.instrument = 'marimba'
    world.tick_rate = 10
    ball = [{ position = [-1.234, 1], velocity = [7.3, 0], color = '#ff0000' }]";
/// Format 1, with a running status: A4, C5 and G4, over a drum.
const TUNE: &[u8] = b"MThd\0\0\0\x06\0\x01\0\x02\0\x60\
    MTrk\0\0\0\x0e\0\x90\x45\x50\x60\x48\x50\x60\x43\x50\0\xff\x2f\0\
    MTrk\0\0\0\x08\x30\x99\x24\x50\0\xff\x2f\0";

fn scene_folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), SHUTTLE).unwrap();
    fs::write(folder.path().join("-tune.mid"), TUNE).unwrap();
    folder
}

fn render(folder: &Path, arguments: &str) -> Command {
    let mut command = rebond();
    // An ffmpeg from a snap package could not see a temporary folder, so none may be needed.
    command.current_dir(folder).env("TMPDIR", folder.join("missing"));
    command.args(["render", "scene.toml", "--lang", "en"]).args(arguments.split(' '));
    command
}

fn drafts(folder: &Path) -> usize {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    names.filter(|path| path.extension().is_some_and(|it| it == "tmp")).count()
}

/// Makes a shell script the `ffmpeg` of the folder `bin`.
#[cfg(unix)]
fn install_ffmpeg(folder: &Path, script: &str) {
    // A file that this process had open for writing might be too busy to run.
    let install =
        "mkdir -p bin && printf '#!/bin/sh\\n%s' \"$0\" >bin/ffmpeg && chmod +x bin/ffmpeg";
    succeed(Command::new("sh").current_dir(folder).args(["-c", install, script]));
}

#[track_caller]
fn succeed(command: &mut Command) -> Vec<u8> {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    stdout
}

/// Reads a WAV's left channel, as samples from -1 to 1.
fn left_channel(path: &Path) -> Vec<f64> {
    let mut wav = hound::WavReader::open(path).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, 44_100));
    wav.samples::<i16>().step_by(2).map(|sample| f64::from(sample.unwrap()) / 32768.0).collect()
}

/// The samples that pass `level` after 50 ms below it.
fn onsets(samples: &[f64], level: f64) -> Vec<usize> {
    let loud: Vec<_> = (0..samples.len()).filter(|&at| samples[at].abs() > level).collect();
    loud.chunk_by(|a, b| b - a < 2205).map(|sound| sound[0]).collect()
}

/// The strongest frequency, to a hertz.
fn pitch(samples: &[f64]) -> u16 {
    let strength = |hertz: &u16| {
        let turns = (0..).map(|at: u16| (TAU * f64::from(*hertz) * f64::from(at) / RATE).sin_cos());
        let sum =
            turns.zip(samples).fold([0.0; 2], |[a, b], ((sin, cos), x)| [a + sin * x, b + cos * x]);
        (sum[0].hypot(sum[1]) * 1e6) as u64
    };
    (200..1200).max_by_key(strength).unwrap()
}

fn bounce_times() -> Vec<f64> {
    numbers(SHUTTLE, "--bounces --seconds 4", ["t"]).concat()
}

#[test]
fn each_bounce_starts_the_melodys_next_note_at_its_own_sample_with_no_ffmpeg_or_driver() {
    let folder = scene_folder();
    for name in ["a.wav", "-b c.wav"] {
        let mut command = render(folder.path(), "--seconds 4 --melody -tune.mid --out");
        succeed(command.arg(name).env("PATH", "").env("WGPU_BACKEND", "noop"));
    }
    let (samples, times) = (left_channel(&folder.path().join("a.wav")), bounce_times());
    assert_eq!((samples.len(), times.len()), (176_400, 5));
    assert!(samples == left_channel(&folder.path().join("-b c.wav")));
    let starts = onsets(&samples, 0.0);
    assert_eq!(starts.len(), times.len());
    for ((start, time), hertz) in starts.into_iter().zip(times).zip([440, 523, 392, 440, 523]) {
        // A note swells from zero, so its first sample is silent.
        assert_eq!(start - 1, (time * RATE).round() as usize);
        assert_eq!(pitch(&samples[start..start + 8000]), hertz);
    }
}

#[test]
fn the_busiest_scenes_do_not_clip() {
    let folder = scene_folder();
    for options in ["--melody fur-elise", "--light"] {
        fs::write(
            folder.path().join("scene.toml"),
            swarm("", "count = 500, radius = 0.02, speed = 30"),
        )
        .unwrap();
        succeed(&mut render(folder.path(), &format!("--seconds 1 --out a.wav {options}")));
        let peak = left_channel(&folder.path().join("a.wav"))
            .into_iter()
            .fold(0.0, |peak, it| it.abs().max(peak));
        assert!((0.05..0.9).contains(&peak), "{peak}");
    }
}

#[test]
#[ignore = "needs ffmpeg and a graphics driver; run scripts/test"]
fn an_mp4_has_its_size_rate_length_and_streams_and_its_sound_keeps_time() {
    let folder = scene_folder();
    succeed(&mut render(
        folder.path(),
        "--seconds 4 --size 180x320 --melody -tune.mid --out -a:b.mp4",
    ));
    let tool = |name: &str, arguments: &str| {
        let mut command = Command::new(name);
        command.current_dir(&folder).args(["-v", "error", "-i", "./-a:b.mp4"]);
        String::from_utf8(succeed(command.args(arguments.split(' ')))).unwrap()
    };
    let entries =
        "stream=codec_name,width,height,pix_fmt,avg_frame_rate,duration,sample_rate,channels";
    let streams = tool("ffprobe", &format!("-of csv=p=0 -show_entries {entries}"));
    let streams: Vec<_> = streams.lines().map(|line| line.trim_end_matches(',')).collect();
    assert_eq!(streams, ["h264,180,320,yuv420p,60/1,4.000000", "aac,44100,2,0/0,4.000000"]);
    let tags = "stream=color_range,color_space,color_transfer,color_primaries";
    let tags = tool("ffprobe", &format!("-of csv=p=0 -select_streams v -show_entries {tags}"));
    assert!(tags.starts_with("tv,bt709,bt709,bt709"), "{tags}");
    tool("ffmpeg", "heard.wav");
    let (starts, times) =
        (onsets(&left_channel(&folder.path().join("heard.wav")), 0.02), bounce_times());
    assert_eq!(starts.len(), times.len());
    starts.into_iter().zip(times).for_each(|(start, time)| near(start as f64 / RATE, time, 0.001));
    // The arena is 170 of the frame's 180 pixels wide, so this is the shape of a plain picture of it.
    tool("ffmpeg", "-ss 0.25 -frames:v 1 -vf crop=180:122 -pix_fmt rgba seen.png");
    near(Picture::of_png(&folder.path().join("seen.png")).red_spot()[0], -1.234 + 7.3 * 0.25, 0.06);
    assert_eq!(drafts(folder.path()), 0);
}

#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg and a graphics driver; run scripts/test"]
fn a_render_that_is_stopped_twice_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    let folder = scene_folder();
    for (name, least_drafts) in [("a.mp4", 3), ("a.wav", 1)] {
        fs::write(folder.path().join(name), "old").unwrap();
        let mut child = render(folder.path(), &format!("--seconds 3600 --size 64 --out {name}"))
            .spawn()
            .unwrap();
        while drafts(folder.path()) < least_drafts && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        succeed(Command::new("sh").args(["-c", &format!("kill {0}; kill {0}", child.id())]));
        assert_eq!((child.wait().unwrap().signal(), drafts(folder.path())), (Some(15), 0));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"old");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn an_ffmpeg_on_a_relative_path_is_found_and_its_failure_has_a_cause() {
    let folder = scene_folder();
    fs::write(folder.path().join("a.mp4"), "old").unwrap();
    let lists_codecs = "[ $2 = -encoders ] && echo libx264 aac && exit";
    for (script, causes) in [
        (format!("{lists_codecs}; echo the disk is full >&2; exit 1"), ["disk is full", "ffmpeg"]),
        (format!("{lists_codecs}; exit 127"), ["127", "A library"]),
        ("echo no libx264.so.164 >&2; exit 127".to_owned(), ["libx264.so.164", "does not run"]),
    ] {
        install_ffmpeg(folder.path(), &script);
        let output = render(folder.path(), "--seconds 60 --out a.mp4").env("PATH", "bin").output();
        let errors = String::from_utf8(output.unwrap().stderr).unwrap();
        assert!(causes.iter().all(|cause| errors.contains(cause)), "{errors}");
        assert_eq!(fs::read(folder.path().join("a.mp4")).unwrap(), b"old");
        assert_eq!(drafts(folder.path()), 0);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs a graphics driver; run scripts/test"]
fn a_video_that_cannot_replace_the_old_file_is_kept_beside_it() {
    let folder = scene_folder();
    // A folder that takes the name meanwhile refuses the rename, as an open file does on Windows.
    let script = "[ $2 = -encoders ] && echo libx264 aac && exit
        for last; do :; done; /bin/cat >/dev/null; /bin/mkdir -p a.mp4; echo new >${last#file:}";
    install_ffmpeg(folder.path(), script);
    let mut command = render(folder.path(), "--seconds 0.1 --size 64 --out a.mp4");
    let output = command.env("PATH", "bin").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("a-2.mp4"), "{output:?}");
    assert_eq!(fs::read(folder.path().join("a-2.mp4")).unwrap(), b"new\n");
    assert_eq!((output.status.code(), drafts(folder.path())), (Some(1), 0));
}

#[test]
fn what_cannot_be_rendered_is_refused_before_any_work() {
    let folder = scene_folder();
    fs::write(folder.path().join("cut.mid"), &TUNE[..30]).unwrap();
    for (arguments, code, cause) in [
        ("--seconds 3000 --out a.mp4", 1, "apt install ffmpeg"),
        ("--seconds 3000 --out a.wav --melody cut.mid", 1, "track 1 is damaged"),
        ("--seconds 3000 --out a.wav --melody scene.toml", 1, "not a MIDI file"),
        ("--seconds 4000 --out a.wav", 1, "3600 seconds"),
        ("--seconds 1 --out a.mp4 --size 101x200", 2, "even"),
        ("--seconds 1 --out a.mp4 --size 100x", 2, "1080x1920"),
        ("--seconds 1 --out a.gif --fps 60", 2, "50"),
        ("--seconds 1 --out a.gif --melody scale", 2, "no sound"),
    ] {
        let output = render(folder.path(), arguments).env("PATH", "").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && errors.contains(cause),
            "{arguments}: {errors}"
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}
