//! `rebond render`: draws a scene with no window, as a PNG, a GIF or an MP4, or plays it to a WAV.

mod options;

use std::{path::Path, thread, time::Duration};

use bevy::math::Vec2;

use super::{Failure, exit_with_usage_error, load, prepare_output, progress::Progress, race};
use crate::app::{
    files::{self, Document, Source, host::atomic},
    games::{
        self,
        race::{film, list},
    },
    language::Language,
    melody::Melody,
    picture::{
        Picture, PictureError,
        draw_list::{DrawList, viewport_for},
        encoder::{Codec, Encoder, VideoError, wav::Wav},
        film::Film,
        gif_encoder::GifEncoder,
        headless_view::HeadlessView,
        rasterizer::Rasterizer,
        video_source::VideoSource,
    },
    view::palette,
    window::graphics,
};
use crate::physics::{Threads, WorldSettings};
use crate::scene::{Scene, SceneError, sound::Tune};
pub(super) use options::Options;
use options::{Format, Size};

/// The viewport, in points, unless `--size` gives both sides.
const VIEWPORT: Vec2 = Vec2::new(800.0, 720.0);
/// Sparks last no longer than this, so a PNG needs only so many seconds to be drawn before it.
const EFFECT_SECONDS: f64 = 1.0;

type Encoded = Result<Vec<u8>, PictureError>;
type Rasterize<'a> = &'a mut dyn FnMut(DrawList) -> Result<Picture, PictureError>;

pub(super) fn render(options: &Options, labels: Language) -> Result<(), Failure> {
    let (format, out) = (options.out.0, &options.out.1);
    let (size, fps) = options.size_and_fps();
    let scene = load(&options.scene, &options.overrides)?;
    let melody = options.melody.as_deref().map(load_melody).transpose()?;
    let is_race = scene.rules.race().is_some() || options.entry.is_given();
    if options.seconds.is_none() && !is_race {
        exit_with_usage_error("--seconds is required, except for a race");
    }
    prepare_output(out)?;
    let codec = (format == Format::Mp4).then(Codec::find).transpose()?;
    let film = is_race.then(|| film_race(options, &scene)).transpose()?;
    let seconds = film.as_ref().map(|film| film.seconds).or(options.seconds).unwrap_or_default();
    if seconds > format.max_seconds() {
        let cause = format!("it can last {} seconds at most", format.max_seconds());
        return Err(Failure::of_saving(out, cause));
    }
    let gpu = (format != Format::Wav).then(graphics::without_display).transpose();
    let gpu = gpu.map_err(Failure::Other)?;

    palette::set_light(options.light);
    labels.make_current();
    let viewport = if let Size::Exactly(pixels) = size { viewport_for(pixels) } else { VIEWPORT };
    let threads = Threads::default().including_caller();
    let mut view = match film {
        Some(film) => HeadlessView::filming(film, viewport, threads)?,
        None => HeadlessView::new(&games::first_screen(scene), viewport, threads)?,
    };
    melody.into_iter().for_each(|melody| view.world().insert_resource(melody));
    view.world().insert_resource(Document::new(Source::of(&options.scene)));
    let rate = view.world().resource::<WorldSettings>().tick_rate;
    let seconds = (seconds * rate).round() / rate;
    let Some((device, queue)) = gpu else {
        let written = write_wav(VideoSource::new(view, seconds, rate), out);
        return written.map_err(|error| Failure::of_saving(out, error));
    };
    let (mut rasterizer, mut first_framing) = (Rasterizer::new(device, queue), None);
    let rasterize: Rasterize = &mut |mut list| {
        list.framing = *first_framing.get_or_insert(size.frame(list.framing, format));
        rasterizer.start(list, ());
        loop {
            if let Some(result) = rasterizer.poll(wgpu::PollType::wait_indefinitely()) {
                return result.map(|(picture, ())| picture);
            }
        }
    };
    let bytes = match codec {
        Some(codec) => return Ok(write_mp4(view, rasterize, seconds, fps, codec, out)?),
        None if format == Format::Gif => gif(view, rasterize, seconds, fps.into()),
        None => png(view, rasterize, seconds, rate),
    };
    let bytes = bytes.map_err(|error| Failure::of_saving(out, error))?;
    atomic::deliver(out, &bytes).map_err(|error| Failure::of_saving(out, error))
}

/// A whole race is first run unseen, which tells its length and its slow motion.
fn film_race(options: &Options, course: &Scene) -> Result<Film, SceneError> {
    let unnamed = Some(list::numbered(list::UNNAMED_RACERS));
    let scene = options.entry.scene(course, &options.scene, unnamed)?;
    match options.seconds {
        Some(seconds) => Ok(film::of_start(scene, seconds)),
        None => race::run_to_result(scene).map(|race| film::of_race(race.referee())),
    }
}

/// Reads the file at this path, or else takes the built-in tune of this name.
fn load_melody(path: &Path) -> Result<Melody, Failure> {
    match Tune::WORDS.into_iter().find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name)) {
        Some((_, tune)) if !path.is_file() => Ok(Melody::of(tune).clone()),
        _ => files::load_melody(path).map_err(Failure::Other),
    }
}

fn png(mut view: HeadlessView, rasterize: Rasterize, seconds: f64, tick_rate: f64) -> Encoded {
    let ticks = (seconds * tick_rate).round() as u64;
    let progress = Progress::new(ticks, false);
    for tick in 1..ticks {
        match tick as f64 / tick_rate {
            time if time < seconds - EFFECT_SECONDS => view.skip_tick(),
            time => drop(view.draw_at(time)),
        }
        progress.set_position(tick);
    }
    rasterize(view.draw_at(seconds))?.to_png()
}

fn gif(mut view: HeadlessView, rasterize: Rasterize, seconds: f64, fps: f64) -> Encoded {
    let frames = (seconds * fps).round().max(1.0) as u64;
    let (mut gif, progress) = (GifEncoder::default(), Progress::new(frames, false));
    for frame in 0..frames {
        gif.add(rasterize(view.draw_at(frame as f64 / fps))?, fps.recip())?;
        progress.set_position(frame);
    }
    gif.finish()
}

fn write_wav(mut source: VideoSource, out: &Path) -> hound::Result<()> {
    let (draft, progress) = (atomic::Draft::beside(out)?, Progress::new(source.frames, false));
    let mut wav = Wav::new(draft.open()?)?;
    while !source.is_over() {
        wav.add(&source.next_sound())?;
        progress.set_position(source.done);
    }
    wav.finish()?;
    Ok(draft.deliver(out)?)
}

fn write_mp4(
    view: HeadlessView,
    rasterize: Rasterize,
    seconds: f64,
    fps: u32,
    codec: Codec,
    out: &Path,
) -> Result<(), VideoError> {
    let mut source = VideoSource::new(view, seconds, fps.into());
    let progress = Progress::new(source.frames, false);
    let (list, sound) = source.next_frame();
    let (first, out) = (rasterize(list).map_err(VideoError::of)?, out.to_owned());
    let mut encoder = Encoder::start(codec, first.size, fps, move || Ok(out.clone()))?;
    encoder.add(first, sound);
    loop {
        if let Some(outcome) = encoder.outcome() {
            return outcome.map(drop);
        }
        if source.is_over() {
            encoder.close();
        } else if encoder.has_room() {
            let (list, sound) = source.next_frame();
            encoder.add(rasterize(list).map_err(VideoError::of)?, sound);
            progress.set_position(source.done);
            continue;
        }
        thread::sleep(Duration::from_millis(1));
    }
}
