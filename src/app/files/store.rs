//! Keeps a resource in a versioned file of the user's. A file that cannot be understood is never
//! overwritten.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{ecs::component::Mutable, prelude::*};
use serde::{Serialize, de::DeserializeOwned};

use super::host;
use crate::app::{
    language::tr,
    session::{Notices, Tone},
};

/// A slider changes its value in every frame, so writes are at least this far apart.
const INTERVAL: Duration = Duration::from_millis(500);

pub(crate) trait Stored:
    Resource
    + Component<Mutability = Mutable>
    + Clone
    + Default
    + PartialEq
    + Serialize
    + DeserializeOwned
{
    /// The newest version of its file.
    const FORMAT: i64;

    /// Takes in what another window has written since this was read.
    fn merge(&mut self, _other: Self) {}
}

#[derive(Resource)]
struct Store<T: Stored> {
    /// `None` if nothing may be written.
    path: Option<PathBuf>,
    written: T,
    next: Duration,
}

/// Why a file's contents were not used.
#[derive(Debug, PartialEq)]
enum Trouble {
    /// It was damaged, and is now at this path.
    SetAside(PathBuf),
    Newer,
    Unreadable(String),
}

/// Inserts the resource from its file, and writes it back whenever it changes.
pub(crate) fn install<T: Stored>(app: &mut App, mut path: Option<PathBuf>) {
    let value = path.as_deref().map_or_else(|| Ok(T::default()), read).unwrap_or_else(|trouble| {
        let file = path.clone().unwrap_or_default().display().to_string();
        path.take_if(|_| !matches!(trouble, Trouble::SetAside(_)));
        // Told once the language is known.
        app.add_systems(PostStartup, move |mut notices: ResMut<Notices>| {
            let message = match &trouble {
                Trouble::SetAside(aside) => {
                    tr!("error-set-aside", file = aside.display().to_string())
                }
                Trouble::Newer => tr!("error-newer-file", file = &*file),
                Trouble::Unreadable(cause) => {
                    tr!("error-unreadable-file", file = &*file, cause = &**cause)
                }
            };
            notices.tell(Tone::Error, message);
        });
        T::default()
    });
    app.insert_resource(Store { path, written: value.clone(), next: Duration::ZERO })
        .insert_resource(value)
        .add_systems(Last, write_when_changed::<T>);
}

fn read<T: Stored>(path: &Path) -> Result<T, Trouble> {
    let unreadable = |error: io::Error| Trouble::Unreadable(error.to_string());
    let bytes = match host::read_kept(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(T::default()),
        read => read.map_err(unreadable)?,
    };
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    if let Some(mut table) = text.and_then(|text| text.parse::<toml::Table>().ok()) {
        match table.remove("format").and_then(|format| format.as_integer()) {
            Some(format) if format > T::FORMAT => return Err(Trouble::Newer),
            Some(1..) => {
                if let Ok(value) = table.try_into() {
                    return Ok(value);
                }
            }
            _ => {}
        }
    }
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !host::is_taken(name)).unwrap_or_default();
    host::rename_kept(path, &aside).map_err(unreadable)?;
    Err(Trouble::SetAside(aside))
}

fn write<T: Stored>(path: &Path, value: &T) -> io::Result<()> {
    let mut value = value.clone();
    match read(path) {
        Ok(other) => value.merge(other),
        Err(Trouble::SetAside(_)) => {}
        Err(Trouble::Newer) => return Err(io::Error::other("it is from a later version")),
        Err(Trouble::Unreadable(cause)) => return Err(io::Error::other(cause)),
    }
    let text = format!(
        "format = {}\n{}",
        T::FORMAT,
        toml::to_string_pretty(&value).map_err(io::Error::other)?
    );
    host::write_kept(path, &text)
}

fn write_when_changed<T: Stored>(
    (value, time): (Res<T>, Res<Time<Real>>),
    exits: MessageReader<AppExit>,
    (mut store, mut notices): (ResMut<Store<T>>, ResMut<Notices>),
) {
    if *value != store.written && (time.elapsed() >= store.next || !exits.is_empty()) {
        (store.written, store.next) = (value.clone(), time.elapsed() + INTERVAL);
        if let Some(path) = &store.path
            && let Err(error) = write(path, &*value)
        {
            let file = path.display().to_string();
            notices.tell(
                Tone::Warning,
                tr!("error-not-saved", file = file, cause = error.to_string()),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::app::{files::preferences::Preferences, game::progress::Progress};

    #[test]
    fn the_sample_of_format_1_opens_whole() {
        let folder = tempfile::tempdir().unwrap();
        let (path, sample) = (
            folder.path().join("settings.toml"),
            include_str!("../../../tests/samples/settings-1.toml"),
        );
        fs::write(&path, sample).unwrap();
        let preferences: Preferences = read(&path).unwrap();
        write(&path, &preferences).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), sample);
    }

    #[test]
    fn progress_opens_whole_and_two_windows_keep_each_others() {
        let folder = tempfile::tempdir().unwrap();
        let (path, sample) = (
            folder.path().join("progress.toml"),
            include_str!("../../../tests/samples/progress-1.toml"),
        );
        fs::write(&path, sample).unwrap();
        let mut other = Progress::default();
        other.record("level-bank-1", 1);
        other.record_score("pinball", 4200);
        write(&path, &other).unwrap();
        let newest = include_str!("../../../tests/samples/progress-2.toml");
        assert_eq!(fs::read_to_string(&path).unwrap(), newest);
        other = Progress::default();
        other.record("level-bank-2", 2);
        write(&path, &other).unwrap();
        let both: Progress = read(&path).unwrap();
        assert_eq!(
            (both.stars("level-bank-1"), both.stars("level-bank-2"), both.best_rally),
            (3, 2, 240)
        );
        assert_eq!(both.best("pinball"), 4200);
        fs::write(&path, "format = 3").unwrap();
        assert!(write(&path, &other).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "format = 3");
    }

    #[test]
    fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let damaged: [&[u8]; 5] = [
            b"",
            b"\xff\0",
            b"format = 1\nrecent = [",
            b"format = 1\nrecent = 3",
            b"format = 1\nx = 1",
        ];
        for bytes in damaged {
            fs::write(&path, bytes).unwrap();
            let Err(Trouble::SetAside(aside)) = read::<Preferences>(&path) else {
                panic!("{bytes:?}")
            };
            assert_eq!((fs::read(aside).unwrap(), path.exists()), (bytes.to_vec(), false));
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), damaged.len());
    }

    #[test]
    fn a_newer_file_is_never_written() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (folder.path().join("settings.toml"), "format = 99\nsomething = 1");
        fs::write(&path, text).unwrap();
        let mut app = App::new();
        app.init_resource::<Time<Real>>().init_resource::<Notices>();
        install::<Preferences>(&mut app, Some(path.clone()));
        app.world_mut().resource_mut::<Preferences>().snaps_angles ^= true;
        app.update();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        assert!(app.world().resource::<Notices>().shown.is_some());
    }
}
