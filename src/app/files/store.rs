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
use crate::app::{language::tr, session::Notices};

/// A slider changes its value in every frame, so writes to a disk are at least this far apart. A page
/// writes at once, since iOS ends one with no warning.
const INTERVAL: Duration = Duration::from_millis(if host::IS_BROWSER { 0 } else { 500 });
/// A write that has failed is tried again after this long, and once more at the exit.
const RETRY_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) trait Stored:
    Resource<Mutability = Mutable> + Clone + Default + PartialEq + Serialize + DeserializeOwned
{
    /// The newest version of the file's format.
    const FORMAT: i64;

    /// Merges in the file's contents, which another window may have changed. `base` is the value
    /// that this window last read or wrote.
    fn merge(&mut self, _base: &Self, _file: Self) {}

    /// Adds what the user has carried over from elsewhere, and takes nothing away.
    fn import(&mut self, other: Self) {
        self.merge(&Self::default(), other);
    }

    /// Brings what an earlier release stored up to date.
    fn migrate(&mut self) {}
}

#[derive(Resource)]
struct Store<T: Stored> {
    /// `None` if the system has no folder for the file.
    path: Option<PathBuf>,
    /// The value as it was at the last read, or the last write that succeeded.
    written: T,
    next: Duration,
    has_failed: bool,
}

/// Why a file's contents were not used.
#[derive(Debug, PartialEq)]
enum ReadError {
    /// The file was damaged, and has been moved to this path.
    SetAside(PathBuf),
    Newer,
    Unreadable(String),
}

impl ReadError {
    fn message(&self, path: &Path) -> String {
        let file = path.display().to_string();
        match self {
            Self::SetAside(aside) => tr!("error-set-aside", file = aside.display().to_string()),
            Self::Newer => tr!("error-newer-file", file = file),
            Self::Unreadable(cause) => tr!("error-unreadable-file", file = file, cause = &**cause),
        }
    }
}

/// Calls [`install`] for the file of this name in the user's data folder.
pub(crate) fn install_data<T: Stored>(app: &mut App, name: &str) {
    let path = app.world().resource::<host::Folders>().data.as_ref().map(|data| data.join(name));
    install::<T>(app, path);
}

/// Inserts the resource from its file, and writes it back whenever it changes.
pub(crate) fn install<T: Stored>(app: &mut App, path: Option<PathBuf>) {
    let value = path.as_deref().map_or_else(|| Ok(T::default()), read).unwrap_or_else(|error| {
        let file = path.clone().unwrap_or_default();
        // The alert waits until the language is known.
        app.add_systems(PostStartup, move |mut notices: ResMut<Notices>| {
            notices.alert(error.message(&file));
        });
        T::default()
    });
    let store = Store { path, written: value.clone(), next: Duration::ZERO, has_failed: false };
    app.insert_resource(store).insert_resource(value).add_systems(Last, write_when_changed::<T>);
}

pub(super) enum ParseError {
    Damaged,
    Newer,
}

/// Removes the `format` key, which must be a version up to `newest`.
pub(super) fn take_format(table: &mut toml::Table, newest: i64) -> Result<(), ParseError> {
    match table.remove("format").and_then(|format| format.as_integer()) {
        Some(format) if format > newest => Err(ParseError::Newer),
        Some(1..) => Ok(()),
        _ => Err(ParseError::Damaged),
    }
}

pub(super) fn parse<T: Stored>(mut table: toml::Table) -> Result<T, ParseError> {
    take_format(&mut table, T::FORMAT)?;
    let mut value: T = table.try_into().or(Err(ParseError::Damaged))?;
    value.migrate();
    Ok(value)
}

fn read<T: Stored>(path: &Path) -> Result<T, ReadError> {
    let unreadable = |error: io::Error| ReadError::Unreadable(error.to_string());
    let bytes = match host::read_stored(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(T::default()),
        read => read.map_err(unreadable)?,
    };
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    match text.and_then(|text| text.parse().ok()).map(parse) {
        Some(Ok(value)) => return Ok(value),
        Some(Err(ParseError::Newer)) => return Err(ReadError::Newer),
        Some(Err(ParseError::Damaged)) | None => {}
    }
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !host::is_taken(name)).unwrap_or_default();
    host::rename_stored(path, &aside).map_err(unreadable)?;
    Err(ReadError::SetAside(aside))
}

/// Alerts the user if it sets a damaged file aside. The error is a message for the user.
fn write<T: Stored>(path: &Path, base: &T, value: &T, notices: &mut Notices) -> Result<(), String> {
    let mut value = value.clone();
    match read(path) {
        Ok(file) => value.merge(base, file),
        Err(error @ ReadError::SetAside(_)) => notices.alert(error.message(path)),
        Err(error) => return Err(error.message(path)),
    }
    toml::to_string_pretty(&value)
        .map_err(io::Error::other)
        .and_then(|text| host::write_stored(path, &format!("format = {}\n{text}", T::FORMAT)))
        .map_err(|error| {
            tr!("error-not-stored", file = path.display().to_string(), cause = error.to_string())
        })
}

fn write_when_changed<T: Stored>(
    value: Res<T>,
    time: Res<Time<Real>>,
    exits: MessageReader<AppExit>,
    mut store: ResMut<Store<T>>,
    mut notices: ResMut<Notices>,
) {
    let is_due = time.elapsed() >= store.next || !exits.is_empty();
    let Some(path) = store.path.as_ref().filter(|_| is_due && *value != store.written) else {
        return;
    };
    let outcome = write(path, &store.written, &*value, &mut notices);
    let had_failed = std::mem::replace(&mut store.has_failed, outcome.is_err());
    store.next = time.elapsed() + if store.has_failed { RETRY_INTERVAL } else { INTERVAL };
    match outcome {
        Ok(()) => store.written = value.clone(),
        Err(_) if had_failed => {}
        Err(message) => notices.alert(message),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::app::{
        files::{
            parts::{Part, SavedParts},
            preferences::Preferences,
        },
        play::progress::Progress,
    };

    /// The path lasts as long as the folder.
    fn temp_path(name: &str) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        (folder, path)
    }

    fn write<T: Stored>(path: &Path, value: &T) -> Result<(), String> {
        super::write(path, &T::default(), value, &mut default())
    }

    fn app_with<T: Stored>(path: &Path) -> App {
        let mut app = App::new();
        app.init_resource::<Time<Real>>().init_resource::<Notices>();
        install::<T>(&mut app, Some(path.to_owned()));
        app
    }

    fn alerts(app: &App) -> usize {
        app.world().resource::<Notices>().alerts.len()
    }

    #[test]
    fn a_write_that_fails_is_told_once_and_tried_until_it_succeeds() {
        let (_folder, data) = temp_path("data");
        let path = data.join("progress.toml");
        let mut app = app_with::<Progress>(&path);
        let wait = |app: &mut App| {
            app.world_mut().resource_mut::<Time<Real>>().advance_by(RETRY_INTERVAL);
            app.update();
        };
        fs::write(&data, "A file is in the folder's way.").unwrap();
        app.world_mut().resource_mut::<Progress>().record_score("pinball", 70);
        wait(&mut app);
        assert_eq!(std::mem::take(&mut app.world_mut().resource_mut::<Notices>().alerts).len(), 1);
        wait(&mut app);
        fs::remove_file(&data).unwrap();
        wait(&mut app);
        assert_eq!((read::<Progress>(&path).unwrap().best("pinball"), alerts(&app)), (70, 0));
    }

    #[test]
    fn a_file_that_is_damaged_while_the_game_runs_is_set_aside_with_an_alert() {
        let (folder, path) = temp_path("progress.toml");
        let mut app = app_with::<Progress>(&path);
        fs::write(&path, "[").unwrap();
        app.world_mut().resource_mut::<Progress>().record_score("pinball", 70);
        app.update();
        assert_eq!((fs::read_dir(&folder).unwrap().count(), alerts(&app)), (2, 1));
    }

    #[test]
    fn the_sample_of_each_format_of_settings_opens_whole() {
        let (_folder, path) = temp_path("settings.toml");
        let first = include_str!("../../../tests/samples/settings-1.toml");
        let newest = include_str!("../../../tests/samples/settings-2.toml");
        let [migrated, rewritten] = [first, newest].map(|sample| {
            fs::write(&path, sample).unwrap();
            write(&path, &read::<Preferences>(&path).unwrap()).unwrap();
            fs::read_to_string(&path).unwrap()
        });
        assert_eq!(rewritten, newest);
        let added = "system_reduces_motion = false\nsite = \"\"\n";
        assert_eq!(migrated, first.replace("format = 1", "format = 2") + added);
    }

    #[test]
    fn the_sample_of_saved_parts_opens_whole() {
        let (_folder, path) = temp_path("parts.toml");
        let sample = include_str!("../../../tests/samples/parts-1.toml");
        fs::write(&path, sample).unwrap();
        let saved: SavedParts = read(&path).unwrap();
        assert_eq!(Part::parse(&saved.parts["Two ramps"], "sample").unwrap().group.len(), 2);
        write(&path, &saved).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), sample);
    }

    #[test]
    fn progress_opens_whole_and_two_windows_keep_each_others() {
        let (_folder, path) = temp_path("progress.toml");
        let sample = include_str!("../../../tests/samples/progress-1.toml");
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
        assert_eq!(["level-bank-1", "level-bank-2"].map(|level| both.stars(level)), [3, 2]);
        assert_eq!(["rally", "pinball"].map(|game| both.best(game)), [240, 4200]);
        fs::write(&path, "format = 3").unwrap();
        assert!(write(&path, &other).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "format = 3");
    }

    #[test]
    fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
        let (folder, path) = temp_path("settings.toml");
        let wrong = ["recent = [", "recent = 3", "x = 1"].map(|line| format!("format = 1\n{line}"));
        let damaged = [vec![], b"\xff\0".to_vec()].into_iter().chain(wrong.map(String::into_bytes));
        for bytes in damaged {
            fs::write(&path, &bytes).unwrap();
            let Err(ReadError::SetAside(aside)) = read::<Preferences>(&path) else {
                panic!("{bytes:?}")
            };
            assert_eq!((fs::read(aside).unwrap(), path.exists()), (bytes, false));
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
    }

    #[test]
    fn a_newer_file_is_never_written() {
        let (_folder, path) = temp_path("settings.toml");
        let text = "format = 99\nsomething = 1";
        fs::write(&path, text).unwrap();
        let mut app = app_with::<Preferences>(&path);
        app.world_mut().resource_mut::<Preferences>().snaps_angles ^= true;
        app.update();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
        assert_eq!(alerts(&app), 1);
    }
}
