//! H.264 and AAC in an MP4, by way of the `ffmpeg` program.
//!
//! It works in a temporary folder, under names of ours. The user's file is touched only once the video
//! is whole, and its name never reaches a command line.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;

use super::{VideoError, wav::Wav};
use crate::app::{feel::soundtrack::Sample, files::host::atomic, picture::Picture};

/// Each H.264 encoder that will do, the best first, with its options.
const CODECS: [(&str, &str); 2] =
    [("libx264", "-preset veryfast -crf 18"), ("libopenh264", "-b:v 12M")];
/// What phones and video sites expect of the colours.
const COLORS: &str = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -color_range tv \
    -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const JOIN: &str =
    "-i silent.mp4 -i sound.wav -c:v copy -c:a aac -b:a 192k -movflags +faststart whole.mp4";
/// So many frames may wait for it, which bounds the memory.
const BACKLOG: usize = 2;

/// Proof that a video can be made.
pub(crate) struct Codec(&'static str, &'static str);

impl Codec {
    pub fn find() -> Result<Self, VideoError> {
        let listing = Command::new("ffmpeg")
            .args(["-hide_banner", "-encoders"])
            .stdin(Stdio::null())
            .output();
        let listing = listing.map_err(|_| VideoError::NoFfmpeg)?.stdout;
        let has =
            |name: &str| String::from_utf8_lossy(&listing).split_whitespace().any(|it| it == name);
        let found = CODECS.into_iter().find(|(name, _)| has(name) && has("aac"));
        found.map(|(name, options)| Self(name, options)).ok_or(VideoError::NoCodec)
    }
}

type Frame = (Picture, Vec<Sample>);

/// Dropping it cancels the video.
pub(crate) struct Encoder {
    frames: Option<Sender<Frame>>,
    shared: Arc<Shared>,
    worker: Option<JoinHandle<Result<PathBuf, VideoError>>>,
}

#[derive(Default)]
struct Shared {
    backlog: AtomicUsize,
    is_cancelled: AtomicBool,
    ffmpeg: Mutex<Option<Child>>,
}

impl Encoder {
    /// The `size` must be even. The `destination` is asked for at the end.
    pub fn start(
        Codec(codec, options): Codec,
        (size, fps): (UVec2, u32),
        destination: impl FnOnce() -> io::Result<PathBuf> + Send + 'static,
    ) -> Result<Self, VideoError> {
        let (folder, shared) =
            (tempfile::tempdir().map_err(VideoError::of)?, Arc::<Shared>::default());
        let input = format!(
            "-f rawvideo -pix_fmt rgba -video_size {}x{} -framerate {fps} -i -",
            size.x, size.y
        );
        let encode = format!("{input} {COLORS} -c:v {codec} {options} silent.mp4");
        let ((sender, frames), own) = (mpsc::channel(), shared.clone());
        let work = move || {
            let folder = folder.path();
            own.run(folder, &encode, |pipe| own.feed(folder, &frames, pipe))?;
            own.run(folder, JOIN, |_| Ok(()))?;
            let (whole, is_cancelled) =
                (folder.join("whole.mp4"), || own.is_cancelled.load(Relaxed));
            let keep = |path: PathBuf| atomic::copy(&whole, &path, is_cancelled).map(|()| path);
            destination().and_then(keep).map_err(VideoError::of)
        };
        let worker = thread::Builder::new().spawn(work).map_err(VideoError::of)?;
        Ok(Self { frames: Some(sender), shared, worker: Some(worker) })
    }

    pub fn has_room(&self) -> bool {
        self.shared.backlog.load(Relaxed) < BACKLOG
    }

    pub fn add(&mut self, picture: Picture, samples: Vec<Sample>) {
        self.shared.backlog.fetch_add(1, Relaxed);
        // If it has failed, its outcome says so.
        let _ = self.frames.as_ref().map(|frames| frames.send((picture, samples)));
    }

    /// There are no more frames.
    pub fn close(&mut self) {
        self.frames = None;
    }

    /// The share of all the work that is done, when this share of the frames is.
    pub fn progress(&self, frames: f32) -> f32 {
        frames
    }

    /// Where the video is, or why there is none. It comes once.
    pub fn outcome(&mut self) -> Option<Result<PathBuf, VideoError>> {
        let worker = self.worker.take_if(|worker| worker.is_finished())?;
        Some(worker.join().unwrap_or(Err(VideoError::Cancelled)))
    }

    /// Says whether it was too late, and the video is saved.
    pub fn cancel(&mut self) -> bool {
        self.shared.is_cancelled.store(true, Relaxed);
        self.close();
        // The worker may be held up by a full pipe.
        self.shared.with_ffmpeg(Child::kill);
        matches!(self.worker.take().map(JoinHandle::join), Some(Ok(Ok(_))))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Shared {
    fn with_ffmpeg<T>(&self, act: impl FnOnce(&mut Child) -> T) -> Option<T> {
        self.ffmpeg.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(act)
    }

    fn run(
        &self,
        folder: &Path,
        arguments: &str,
        feed: impl FnOnce(ChildStdin) -> Result<(), VideoError>,
    ) -> Result<(), VideoError> {
        let log = folder.join("log.txt");
        let mut command = Command::new("ffmpeg");
        command.current_dir(folder).args(["-loglevel", "error"]).args(arguments.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        let spawned = File::create(&log).and_then(|log| command.stderr(log).spawn());
        let mut ffmpeg = spawned.map_err(VideoError::of)?;
        let pipe = ffmpeg.stdin.take();
        *self.ffmpeg.lock().unwrap_or_else(PoisonError::into_inner) = Some(ffmpeg);
        let fed = pipe.map_or(Ok(()), feed);
        let status = loop {
            if self.is_cancelled.load(Relaxed) {
                self.with_ffmpeg(|ffmpeg| ffmpeg.kill().and_then(|()| ffmpeg.wait()));
                return Err(VideoError::Cancelled);
            }
            match self.with_ffmpeg(Child::try_wait).and_then(Result::transpose) {
                Some(status) => break status.map_err(VideoError::of)?,
                None => thread::sleep(Duration::from_millis(10)),
            }
        };
        if status.success() {
            return fed;
        }
        let said = fs::read_to_string(log).unwrap_or_default();
        Err(VideoError::of(format!(
            "ffmpeg: {}",
            said.lines().next().unwrap_or(&status.to_string())
        )))
    }

    fn feed(
        &self,
        folder: &Path,
        frames: &Receiver<Frame>,
        mut pipe: ChildStdin,
    ) -> Result<(), VideoError> {
        let mut sound = Wav::create(&folder.join("sound.wav")).map_err(VideoError::of)?;
        for (picture, samples) in frames {
            pipe.write_all(picture.pixels.as_flattened()).map_err(VideoError::of)?;
            sound.add(&samples).map_err(VideoError::of)?;
            self.backlog.fetch_sub(1, Relaxed);
        }
        sound.finish().map_err(VideoError::of)
    }
}
