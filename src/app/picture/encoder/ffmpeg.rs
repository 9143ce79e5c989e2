//! Encodes H.264 and AAC in an MP4, through the `ffmpeg` program.
//!
//! The drafts go beside the user's file, since an ffmpeg from a snap package has a temporary folder
//! of its own. The user's file is touched only once the video is complete.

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

/// The H.264 encoders that will do, with their options. The best comes first.
const CODECS: [(&str, &str); 2] =
    [("libx264", "-preset veryfast -crf 18"), ("libopenh264", "-b:v 12M")];
/// Phones and video sites expect these colour tags. From 7.1, ffmpeg takes them from the frames,
/// which `setparams` marks. Before 4.4, it took them only from the options.
const COLORS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709 \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc bt709";
const MUX: &str = "-c:v copy -c:a aac -b:a 192k -movflags +faststart";
/// The exit code of a shell or a loader that cannot find a program or a library.
const NOT_FOUND: i32 = 127;
/// The number of frames that may wait for ffmpeg, which bounds the memory.
const BACKLOG: usize = 2;

/// The name and the options of an encoder that this ffmpeg has.
pub(crate) struct Codec(&'static str, &'static str);

fn ffmpeg() -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new("ffmpeg");
    // The game has no console, so Windows would open one for ffmpeg.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    command
}

impl Codec {
    pub fn find() -> Result<Self, VideoError> {
        let mut command = ffmpeg();
        command.args(["-hide_banner", "-encoders"]).stdin(Stdio::null());
        let output = command.output().map_err(not_started)?;
        if !output.status.success() {
            return Err(VideoError::BrokenFfmpeg(first_error(output.status, &output.stderr)));
        }
        let listing = String::from_utf8_lossy(&output.stdout);
        let has = |name: &str| listing.split_whitespace().any(|word| word == name);
        let found = CODECS.into_iter().find(|(name, _)| has(name) && has("aac"));
        found.map(|(name, options)| Self(name, options)).ok_or(VideoError::NoCodec)
    }
}

type Frame = (Picture, Vec<Sample>);

/// Dropping the encoder cancels the video.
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
    /// The `size` must be even. The `destination` is called again at the end, since another file
    /// may have taken its first answer.
    pub fn start(
        Codec(codec, options): Codec,
        size: UVec2,
        fps: u32,
        destination: impl Fn() -> io::Result<PathBuf> + Send + 'static,
    ) -> Result<Self, VideoError> {
        let path = destination().map_err(VideoError::of)?;
        let draft = || Draft::beside(&path).map_err(VideoError::of);
        let (silent, sound, whole) = (draft()?, draft()?, draft()?);
        let UVec2 { x: width, y: height } = size;
        let input = format!("-f rawvideo -pix_fmt rgba -video_size {width}x{height}");
        let encode = format!("{input} -framerate {fps} -i - {COLORS} -c:v {codec} {options}");
        let ((sender, frames), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let own = shared.clone();
        let work = move || {
            own.run(&[], &encode, &silent, |pipe| own.feed(frames, pipe, &sound))?;
            own.run(&[("mp4", &silent), ("wav", &sound)], MUX, &whole, |_| Ok(()))?;
            let path = destination().unwrap_or(path);
            let Err(error) = whole.deliver(&path) else { return Ok(path) };
            Err(VideoError::NotSaved { file: path.display().to_string(), cause: error.to_string() })
        };
        let worker = thread::Builder::new().spawn(work).map_err(VideoError::of)?;
        Ok(Self { frames: Some(sender), shared, worker: Some(worker) })
    }

    pub fn has_room(&self) -> bool {
        self.shared.backlog.load(Relaxed) < BACKLOG
    }

    pub fn add(&mut self, picture: Picture, samples: Vec<Sample>) {
        self.shared.backlog.fetch_add(1, Relaxed);
        // If the worker has failed, `outcome` reports that.
        let _ = self.frames.as_ref().map(|frames| frames.send((picture, samples)));
    }

    /// Marks the end of the frames.
    pub fn close(&mut self) {
        self.frames = None;
    }

    /// The fraction of all the work that is done, given the fraction of the frames.
    pub fn progress(&self, frames: f32) -> f32 {
        frames
    }

    /// Returns the video's path or the error, once, when the work has ended.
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
        // ffmpeg keeps our working folder, since a relative entry of the PATH depends on it.
        let mut command = ffmpeg();
        command.args(["-loglevel", "error", "-y"]);
        for (format, input) in inputs {
            command.args(["-f", format, "-i"]).arg(url(input));
        }
        command.args(options.split_whitespace()).args(["-f", "mp4"]).arg(url(output));
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        output.start_writer(&mut command).map_err(not_started)?;
        let pipes = output.with_writer(|ffmpeg| ffmpeg.stdin.take().zip(ffmpeg.stderr.take()));
        let (stdin, mut stderr) = pipes.flatten().expect("both pipes were asked for");
        let mut log = Vec::new();
        // A full pipe may hold up either thread, while this one must see a cancellation.
        let (status, fed) = thread::scope(|scope| {
            scope.spawn(|| stderr.read_to_end(&mut log));
            let feeder = scope.spawn(|| feed(stdin));
            (self.wait(output), feeder.join().unwrap_or(Err(VideoError::Cancelled)))
        });
        match status? {
            status if status.success() => fed,
            status if status.code() == Some(NOT_FOUND) => {
                Err(VideoError::BrokenFfmpeg(first_error(status, &log)))
            }
            status => Err(VideoError::of(format!("ffmpeg: {}", first_error(status, &log)))),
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

/// Returns ffmpeg's first message, since the rest follow from it, or else the exit status.
fn first_error(status: ExitStatus, log: &[u8]) -> String {
    let log = String::from_utf8_lossy(log);
    log.trim().lines().next().map_or_else(|| status.to_string(), str::to_owned)
}
