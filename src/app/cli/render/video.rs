//! The formats that are written as they are made, and that Ctrl+C must leave no trace of.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use signal_hook::{consts::TERM_SIGNALS, flag};

use crate::app::{
    cli::progress::Progress,
    files::host::atomic,
    picture::{
        Picture, PictureError,
        encoder::{Codec, Encoder, VideoError, wav::Wav},
        film::Film,
        still::{Framing, Still},
    },
};

/// Gives what fails once the user has asked to stop. A second request ends the process at once.
fn watch_signals() -> Result<impl Fn() -> Result<(), VideoError>, VideoError> {
    let is_asked = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_shutdown(signal, 1, is_asked.clone()).map_err(VideoError::of)?;
        flag::register(signal, is_asked.clone()).map_err(VideoError::of)?;
    }
    Ok(move || if is_asked.load(Ordering::Relaxed) { Err(VideoError::Cancelled) } else { Ok(()) })
}

pub(super) fn sound(mut film: Film, out: &Path) -> Result<(), VideoError> {
    let (go_on, progress) = (watch_signals()?, Progress::new(film.frames, false));
    let folder = tempfile::tempdir().map_err(VideoError::of)?;
    let draft = folder.path().join("sound.wav");
    let mut wav = Wav::create(&draft).map_err(VideoError::of)?;
    while !film.is_over() {
        go_on()?;
        wav.add(&film.listen()).map_err(VideoError::of)?;
        progress.reach(film.done);
    }
    wav.finish().map_err(VideoError::of)?;
    let copied = atomic::copy(&draft, out, || go_on().is_err());
    copied.or_else(|error| go_on().and(Err(VideoError::of(error))))
}

pub(super) fn film(
    mut film: Film,
    mut print: impl FnMut((Still, Framing)) -> Result<Picture, PictureError>,
    (codec, fps): (Codec, u32),
    out: &Path,
) -> Result<(), VideoError> {
    let (go_on, progress) = (watch_signals()?, Progress::new(film.frames, false));
    let mut shoot = |film: &mut Film| {
        let (still, framing, sound) = film.shoot();
        print((still, framing)).map(|picture| (picture, sound)).map_err(VideoError::of)
    };
    let ((picture, sound), out) = (shoot(&mut film)?, out.to_owned());
    let mut encoder = Encoder::start(codec, (picture.size, fps), || Ok(out))?;
    encoder.add(picture, sound);
    loop {
        if let Err(stopped) = go_on() {
            return if encoder.cancel() { Ok(()) } else { Err(stopped) };
        }
        if let Some(outcome) = encoder.outcome() {
            // The terminal sends Ctrl+C to ffmpeg too.
            return outcome.map(drop).or_else(|error| go_on().and(Err(error)));
        }
        if film.is_over() {
            encoder.close();
        }
        if film.is_over() || !encoder.has_room() {
            thread::sleep(Duration::from_millis(1));
            continue;
        }
        let (picture, sound) = shoot(&mut film)?;
        encoder.add(picture, sound);
        progress.reach(film.done);
    }
}
