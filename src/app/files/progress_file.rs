//! The user's progress as one file, to carry to another browser or computer.
//!
//! It has a table for each stored file that counts as progress, in that file's own format.

use std::path::Path;

use bevy::prelude::*;

use super::{
    Export, host, list,
    store::{self, ParseError, Stored},
};
use crate::app::{
    language::{scene_error, tr},
    session::{Notices, Tone, trace},
};

pub(crate) const PROGRESS_EXTENSION: &str = "progress";
const FORMAT: i64 = 1;

type Merge = Box<dyn FnOnce(&mut World)>;

struct Section {
    name: &'static str,
    write: fn(&World) -> Result<toml::Table, toml::ser::Error>,
    read: fn(toml::Table) -> Result<Merge, ParseError>,
}

#[derive(Resource, Default)]
struct Sections(Vec<Section>);

/// Keeps a resource in the data folder's `NAME.toml`, and counts it as progress.
pub(crate) fn install<T: Stored>(app: &mut App, name: &'static str) {
    store::install_data::<T>(app, &format!("{name}.toml"));
    app.world_mut().get_resource_or_init::<Sections>().0.push(Section {
        name,
        write: |world| {
            let mut table = toml::Table::try_from(world.resource::<T>())?;
            table.insert("format".to_owned(), T::FORMAT.into());
            Ok(table)
        },
        read: |table| {
            let saved: T = store::parse(table)?;
            Ok(Box::new(|world| world.resource_mut::<T>().import(saved)))
        },
    });
    // A browser may put the question to the user, so it waits until there is something to lose.
    let is_at_stake = |progress: Res<T>, folders: Res<host::Folders>| {
        folders.data.is_some() && progress.is_changed() && *progress != T::default()
    };
    app.add_systems(Last, (|| host::ask_to_persist()).run_if(is_at_stake));
}

pub(super) fn export(world: &World) -> Result<Export, String> {
    let mut file = toml::Table::from_iter([("format".to_owned(), FORMAT.into())]);
    for Section { name, write, .. } in &world.resource::<Sections>().0 {
        file.insert((*name).to_owned(), write(world).map_err(|error| error.to_string())?.into());
    }
    let bytes = file.to_string().into_bytes();
    Ok(Export { stem: "rebond".to_owned(), extension: PROGRESS_EXTENSION, bytes })
}

/// Adds the file's progress to the user's, which loses nothing. A file with any fault changes nothing.
pub(super) fn open(world: &mut World, path: &Path) -> Result<(), String> {
    let text = list::read_text(path).map_err(|error| scene_error(&error))?;
    let merges = read(&text, world.resource()).map_err(|error| match error {
        ParseError::Newer => tr!("error-progress-newer", file = host::shown_name(path)),
        ParseError::Damaged => tr!("error-progress-damaged", file = host::shown_name(path)),
    })?;
    merges.into_iter().for_each(|merge| merge(world));
    world.resource_mut::<Notices>().tell(Tone::News, tr!("notice-progress-opened"));
    trace::event("progress");
    Ok(())
}

fn read(text: &str, sections: &Sections) -> Result<Vec<Merge>, ParseError> {
    let mut file: toml::Table = text.parse().or(Err(ParseError::Damaged))?;
    store::take_format(&mut file, FORMAT)?;
    let mut merges = Vec::new();
    for Section { name, read, .. } in &sections.0 {
        match file.remove(*name) {
            Some(toml::Value::Table(table)) => merges.push(read(table)?),
            Some(_) => return Err(ParseError::Damaged),
            None => {}
        }
    }
    if file.is_empty() && !merges.is_empty() { Ok(merges) } else { Err(ParseError::Damaged) }
}
