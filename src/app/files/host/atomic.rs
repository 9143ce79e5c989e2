//! Replaces a file so that a failure or a kill leaves the old one whole.
//!
//! The new contents go into a [`Draft`] beside it, which is renamed once it is on the disk.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::app::language::tr;

/// Each draft's path, with the child process that is writing it, if any.
type Drafts = BTreeMap<PathBuf, Option<Child>>;

fn drafts() -> MutexGuard<'static, Drafts> {
    static DRAFTS: Mutex<Drafts> = Mutex::new(BTreeMap::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes the draft on a failure, so it suits contents that the program still holds.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replaceable(path)?;
    let draft = Draft::beside(path)?;
    draft.fill(bytes)?;
    draft.replace(path)
}

/// Keeps the draft on a failure, as [`Draft::deliver`] does, so it suits the result of long work.
pub(crate) fn deliver(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = Draft::beside(path)?;
    draft.fill(bytes)?;
    draft.deliver(path)
}

/// Fails where [`write`] is sure to, so that long work is not done for nothing.
pub(crate) fn check(path: &Path) -> io::Result<()> {
    replaceable(path).and_then(|_| Draft::beside(path)).map(drop)
}

/// Deletes every draft before the process ends. No draft can be made or renamed until the returned
/// guard is dropped.
pub(crate) fn discard_all() -> impl Sized {
    let mut drafts = drafts();
    // The writers stop first, as Windows cannot delete a file that a program has open.
    drafts.values_mut().flatten().for_each(stop);
    drafts.keys().for_each(|path| _ = fs::remove_file(path));
    drafts
}

/// An unfinished file. Dropping it stops the program that is writing it, and deletes it.
pub(crate) struct Draft(PathBuf);

impl Draft {
    /// Creates an empty draft in the folder of `path`. The draft is not hidden, or an ffmpeg from a
    /// snap package could not open it.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let path = resolve(path)?;
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let mut drafts = drafts();
        let new = (tempfile::Builder::new().prefix("rebond-draft-").suffix(".tmp"))
            .disable_cleanup(true)
            .make_in(path.parent().unwrap_or(&path), create);
        // The error would otherwise name a file that the user never asked for.
        let new = new.map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            kind => kind.into(),
        })?;
        drafts.insert(new.path().to_owned(), None);
        Ok(Self(new.path().to_owned()))
    }

    /// The path is absolute.
    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn open(&self) -> io::Result<File> {
        File::options().write(true).open(&self.0)
    }

    /// Starts a child process that writes the draft.
    pub fn start_writer(&self, command: &mut Command) -> io::Result<()> {
        let mut drafts = drafts();
        drafts.insert(self.0.clone(), Some(command.spawn()?));
        Ok(())
    }

    /// Acts on the child process, if one has been started.
    pub fn with_writer<T>(&self, act: impl FnOnce(&mut Child) -> T) -> Option<T> {
        drafts().get_mut(&self.0)?.as_mut().map(act)
    }

    /// Replaces `path` with the draft. If that is refused, as on Windows while a player has the old
    /// file open, the draft is kept under another name, which the error gives.
    pub fn deliver(self, path: &Path) -> io::Result<()> {
        self.open()?.sync_all()?;
        self.replace(path).map_err(|error| {
            let kept = self.keep_beside(path).display().to_string();
            let message = tr!("error-kept-as", cause = error.to_string(), file = kept);
            io::Error::new(error.kind(), message)
        })
    }

    fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.open()?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn replace(&self, path: &Path) -> io::Result<()> {
        if let Some(old) = replaceable(path)? {
            // Some file systems have no permissions to keep.
            let _ = fs::set_permissions(&self.0, old.permissions());
        }
        let path = resolve(path)?;
        let mut drafts = drafts();
        fs::rename(&self.0, &path)?;
        drafts.remove(&self.0);
        drop(drafts);
        // This makes the rename survive a power cut, on systems where a folder can be opened.
        let _ = File::open(path.parent().unwrap_or(&path)).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Keeps the draft as `clip-2.mp4` beside `clip.mp4`, or under the next free number, and
    /// returns its path.
    fn keep_beside(&self, path: &Path) -> PathBuf {
        drafts().remove(&self.0);
        let mut numbered = (2..).map(|number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{number}"));
            self.0.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
        });
        let free = numbered.find(|name| name.symlink_metadata().is_err());
        free.filter(|name| fs::rename(&self.0, name).is_ok()).unwrap_or_else(|| self.0.clone())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if let Some(mut writer) = drafts.remove(&self.0) {
            writer.iter_mut().for_each(stop);
            let _ = fs::remove_file(&self.0);
        }
    }
}

fn stop(writer: &mut Child) {
    let _ = writer.kill().and_then(|()| writer.wait());
}

/// Follows symbolic links, so that a link's target is replaced and the link stays.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| path::absolute(path))
}

/// Returns the metadata of any file at `path`. Fails if a draft must not replace it.
fn replaceable(path: &Path) -> io::Result<Option<fs::Metadata>> {
    let text = path.to_string_lossy();
    if matches!(text.rsplit(path::is_separator).next(), Some("" | "." | "..")) {
        let message = "it names a folder, and no file in it";
        return Err(io::Error::new(ErrorKind::IsADirectory, message));
    }
    // A rename would destroy a device or a pipe, and would ignore a file's own protection.
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        old => old.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        write(&path, b"old").unwrap();
        (folder, path)
    }

    #[test]
    fn a_dropped_draft_leaves_the_old_file_and_no_other() {
        let (folder, path) = old_file();
        let draft = Draft::beside(&path).unwrap();
        draft.fill(b"half of the n").unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        drop(draft);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_result_that_cannot_take_its_name_is_kept_under_a_free_one() {
        let folder = tempfile::tempdir().unwrap();
        let [path, taken, free] =
            ["a.b.mp4", "a.b-2.mp4", "a.b-3.mp4"].map(|name| folder.path().join(name));
        fs::create_dir(&path).and(fs::write(&taken, b"other")).unwrap();
        let message = deliver(&path, b"new").unwrap_err().to_string();
        assert!(message.contains("a.b-3.mp4"), "{message}");
        assert_eq!([taken, free].map(|it| fs::read_to_string(it).unwrap()), ["other", "new"]);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    fn a_read_only_file_and_a_folder_are_refused() {
        let (folder, path) = old_file();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write(&path, b"new").is_err() && write(folder.path(), b"new").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert!(fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).eq([path]));
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let (folder, target) = old_file();
        let link = folder.path().join("link");
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
    }
}
