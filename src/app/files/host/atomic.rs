//! Replaces a file so that a failure or a kill leaves the old one whole.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, |file| file.write_all(bytes))
}

/// With the contents of another file, which may be on another disk. That takes long enough for a user to
/// cancel it.
pub(crate) fn copy(from: &Path, path: &Path, is_cancelled: impl Fn() -> bool) -> io::Result<()> {
    replace(path, |file| {
        io::copy(&mut File::open(from)?, file)?;
        file.sync_all()?;
        if is_cancelled() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    })
}

/// Fails where [`write`] would before its first byte, so that long work is not done for nothing.
pub(crate) fn check(path: &Path) -> io::Result<()> {
    begin(path).map(drop)
}

/// Fills a new file beside the old one, and renames it over that only once it is on the disk.
fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let (mut new, path) = begin(path)?;
    fill(new.as_file_mut())?;
    if let Ok(old) = fs::metadata(&path) {
        // Some file systems have no permissions to keep.
        let _ = new.as_file().set_permissions(old.permissions());
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    // This makes the rename survive a power cut, on systems where a folder can be opened.
    let _ = File::open(path.parent().unwrap_or(&path)).and_then(|folder| folder.sync_all());
    Ok(())
}

/// An empty file, and the path that it is to replace.
fn begin(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    let old = fs::metadata(path).ok();
    // A rename would destroy a device or a pipe, and would ignore a file's own protection.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Through a link, it is the link's target that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let new = tempfile::Builder::new().prefix(".rebond-").suffix(".tmp").make_in(folder, create);
    // The error would otherwise name a file that the user never asked for.
    let plain = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
        kind => kind.into(),
    };
    Ok((new.map_err(plain)?, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_fills_halfway_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        write(&path, b"old").unwrap();
        let outcome = replace(&path, |file| {
            file.write_all(b"half of the n")?;
            // A kill at this moment would find the old file too.
            assert_eq!(fs::read(&path).unwrap(), b"old");
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_cancelled_copy_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let (draft, path) = (folder.path().join("draft"), folder.path().join("clip.mp4"));
        write(&draft, b"new").and(write(&path, b"old")).unwrap();
        assert!(copy(&draft, &path, || true).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_read_only_file_and_a_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        write(&path, b"old").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write(&path, b"new").is_err() && write(folder.path(), b"new").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (target, link) = (folder.path().join("target"), folder.path().join("link"));
        write(&target, b"old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
    }
}
