//! The formats that are written as they are made.

use std::{path::Path, thread, time::Duration};

use crate::app::{
    cli::progress::Progress,
    files::host::atomic::Draft,
    picture::{
        Picture, PictureError,
        encoder::{Codec, Encoder, VideoError, wav::Wav},
        film::Film,
        still::{Framing, Still},
    },
};

pub(super) fn sound(mut film: Film, out: &Path) -> hound::Result<()> {
    let (draft, progress) = (Draft::beside(out)?, Progress::new(film.frames, false));
    let mut wav = Wav::new(draft.open()?)?;
    while !film.is_over() {
        wav.add(&film.listen())?;
        progress.reach(film.done);
    }
    wav.finish()?;
    Ok(draft.deliver(out)?)
}

pub(super) fn film(
    mut film: Film,
    mut print: impl FnMut((Still, Framing)) -> Result<Picture, PictureError>,
    (codec, fps): (Codec, u32),
    out: &Path,
) -> Result<(), VideoError> {
    let progress = Progress::new(film.frames, false);
    let mut shoot = |film: &mut Film| {
        let (still, framing, sound) = film.shoot();
        print((still, framing)).map(|picture| (picture, sound)).map_err(VideoError::of)
    };
    let ((picture, sound), out) = (shoot(&mut film)?, out.to_owned());
    let mut encoder = Encoder::start(codec, (picture.size, fps), move || Ok(out.clone()))?;
    encoder.add(picture, sound);
    loop {
        if let Some(outcome) = encoder.outcome() {
            return outcome.map(drop);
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
