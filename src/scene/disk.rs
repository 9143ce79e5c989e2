//! Reads a scene file's bytes, or says why it cannot be read.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::Path,
};

use super::{
    BUILT_IN, SceneError,
    cause::{Cause, cause},
    error::{Origin, suggestion},
    limits,
};

/// How many of a folder's files are searched for a similar name.
const MAX_FILES_SEARCHED: usize = 100_000;

/// Stops one byte past the size limit.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, SceneError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            Origin::whole(&path.display().to_string()).error("", explain(path, &error))
        })?;
    Ok(bytes)
}

fn explain(path: &Path, error: &io::Error) -> Cause {
    let reason = match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => return explain_missing(path),
        _ if path.is_dir() => cause!("folder", "it is a folder. Name a file in it."),
        ErrorKind::PermissionDenied => cause!("denied", "permission is denied."),
        ErrorKind::InvalidFilename => cause!("bad-name", "no file can have this name."),
        _ => error.into(),
    };
    cause!("unreadable", "cannot be read").then(reason)
}

fn explain_missing(path: &Path) -> Cause {
    let missing = cause!("no-file", "there is no such file or built-in scene.");
    let advice = match similar_name(path) {
        Some(name) if name.to_lowercase().ends_with(".txt") => cause!(
            "added-txt",
            "There is \"{name}\": Notepad adds .txt, and Windows hides it. Open that, or rename it.",
            name
        ),
        Some(best) => cause!("nearest", "Did you mean \"{best}\"?", best),
        None if path.extension().is_some() => return missing,
        None => suggestion(&path.to_string_lossy(), BUILT_IN.iter().map(|scene| scene.name)),
    };
    cause!("sentences", "{first} {second}", first = missing, second = advice)
}

/// A file beside `path` whose name differs only in letter case, or in the endings that editors add.
fn similar_name(path: &Path) -> Option<String> {
    let stem = |name: &str| {
        let endings = [".txt", ".rtf", ".toml"];
        let name = name.to_lowercase();
        endings.iter().fold(&*name, |name, ending| name.trim_end_matches(ending)).to_owned()
    };
    let name = path.file_name()?.to_str()?;
    let wanted = stem(name);
    let folder = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?;
    (folder.take(MAX_FILES_SEARCHED).flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|other| stem(other) == wanted && path.with_file_name(other).is_file())
        .min_by_key(|other| (!other.starts_with(name), other.clone()))
}
