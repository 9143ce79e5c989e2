//! H.264 and AAC in an MP4, by way of the `ffmpeg` program.
//!
//! It writes drafts beside the user's file, since an ffmpeg from a snap package has a temporary
//! folder of its own. That file is touched only once the video is whole.

use std::{
    ffi::OsString,
    io::{self, ErrorKind, Read, Write},
    path::PathBuf,
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;

use super::{VideoError, wav::Wav};
use crate::app::{feel::soundtrack::Sample, files::host::atomic::Draft, picture::Picture};

/// Each H.264 encoder that will do, the best first, with its options.
const CODECS: [(&str, &str); 2] =
    [("libx264", "-preset veryfast -crf 18"), ("libopenh264", "-b:v 12M")];
/// What phones and video sites expect of the colours. From 7.1, ffmpeg takes the tags from the frames,
/// which `setparams` marks. Before 4.4, it took them only from the options.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const JOIN: &str = "-c:v copy -c:a aac -b:a 192k -movflags +faststart";
/// The exit code of a shell or a loader that cannot find a program or a library.
const NOT_FOUND: i32 = 127;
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
        let listing = listing.map_err(not_started)?;
        if !listing.status.success() {
            return Err(VideoError::BrokenFfmpeg(complaint(listing.status, &listing.stderr)));
        }
        let listing = listing.stdout;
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
}

impl Encoder {
    /// The `size` must be even. The `destination` is asked for again at the end, when its first
    /// answer may have been taken.
    pub fn start(
        Codec(codec, options): Codec,
        (size, fps): (UVec2, u32),
        destination: impl Fn() -> io::Result<PathBuf> + Send + 'static,
    ) -> Result<Self, VideoError> {
        let path = destination().map_err(VideoError::of)?;
        let draft = || Draft::beside(&path).map_err(VideoError::of);
        let (silent, sound, whole) = (draft()?, draft()?, draft()?);
        let input = format!(
            "-f rawvideo -pix_fmt rgba -video_size {}x{} -framerate {fps} -i -",
            size.x, size.y
        );
        let encode = format!("{input} {COLORS} -c:v {codec} {options}");
        let ((sender, frames), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let own = shared.clone();
        let work = move || {
            own.run(&[], &encode, &silent, |pipe| own.feed(frames, pipe, &sound))?;
            own.run(&[("mp4", &silent), ("wav", &sound)], JOIN, &whole, |_| Ok(()))?;
            let path = destination().unwrap_or(path);
            match whole.deliver(&path) {
                Ok(()) => Ok(path),
                Err(error) => {
                    Err(VideoError::NotSaved(path.display().to_string(), error.to_string()))
                }
            }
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
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Relaxed);
        self.close();
        self.worker.take().map(JoinHandle::join);
    }
}

impl Shared {
    /// Runs ffmpeg to its end. Each of the `inputs` comes with its format, and `feed` gets its
    /// standard input.
    fn run(
        &self,
        inputs: &[(&str, &Draft)],
        options: &str,
        output: &Draft,
        feed: impl FnOnce(ChildStdin) -> Result<(), VideoError> + Send,
    ) -> Result<(), VideoError> {
        // It keeps our working folder, from which a relative entry of the PATH counts.
        let mut command = Command::new("ffmpeg");
        command.args(["-loglevel", "error", "-y"]);
        for (format, input) in inputs {
            command.args(["-f", format, "-i"]).arg(url(input));
        }
        command.args(options.split_whitespace()).args(["-f", "mp4"]).arg(url(output));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        output.start_writer(&mut command).map_err(not_started)?;
        let pipes = output.with_writer(|ffmpeg| ffmpeg.stdin.take().zip(ffmpeg.stderr.take()));
        let (stdin, mut stderr) = pipes.flatten().expect("both pipes were asked for");
        let mut said = Vec::new();
        // A full pipe may hold up either thread, while this one must see a cancellation.
        let (status, fed) = thread::scope(|scope| {
            scope.spawn(|| stderr.read_to_end(&mut said));
            let feeder = scope.spawn(|| feed(stdin));
            (self.wait(output), feeder.join().unwrap_or(Err(VideoError::Cancelled)))
        });
        match status? {
            status if status.success() => fed,
            status if status.code() == Some(NOT_FOUND) => {
                Err(VideoError::BrokenFfmpeg(complaint(status, &said)))
            }
            status => Err(VideoError::of(format!("ffmpeg: {}", complaint(status, &said)))),
        }
    }

    fn wait(&self, output: &Draft) -> Result<ExitStatus, VideoError> {
        while !self.is_cancelled.load(Relaxed) {
            match output.with_writer(Child::try_wait).and_then(Result::transpose) {
                Some(status) => return status.map_err(VideoError::of),
                None => thread::sleep(Duration::from_millis(10)),
            }
        }
        output.with_writer(Child::kill);
        Err(VideoError::Cancelled)
    }

    fn feed(
        &self,
        frames: Receiver<Frame>,
        mut pipe: ChildStdin,
        sound: &Draft,
    ) -> Result<(), VideoError> {
        let mut sound = Wav::new(sound.open().map_err(VideoError::of)?).map_err(VideoError::of)?;
        for (picture, samples) in frames {
            pipe.write_all(picture.pixels.as_flattened()).map_err(VideoError::of)?;
            sound.add(&samples).map_err(VideoError::of)?;
            self.backlog.fetch_sub(1, Relaxed);
        }
        sound.finish().map_err(VideoError::of)
    }
}

/// With `file:` in front, ffmpeg takes no part of a folder's name for an option or a protocol.
fn url(draft: &Draft) -> OsString {
    OsString::from_iter(["file:".as_ref(), draft.path().as_os_str()])
}

fn not_started(error: io::Error) -> VideoError {
    match error.kind() {
        ErrorKind::NotFound => VideoError::NoFfmpeg,
        _ => VideoError::BrokenFfmpeg(error.to_string()),
    }
}

/// The first thing that ffmpeg `said`, since the rest follows from that, or else how it ended.
fn complaint(status: ExitStatus, said: &[u8]) -> String {
    let said = String::from_utf8_lossy(said);
    said.trim().lines().next().map_or_else(|| status.to_string(), str::to_owned)
}
