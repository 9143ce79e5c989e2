//! A web page that holds the whole game and a scene to open with.
//!
//! It is `rebond.html` with a link's fragment in one attribute. A fragment has no quotes or angle
//! brackets, so nothing in a scene can become markup.

use std::{ops::Range, path::Path};

use bevy::prelude::*;

use super::{Document, Export, host, link::Capacity, list, sharing};
use crate::app::{
    language::{scene_error, tr},
    session::{Notices, Tone},
};

pub(crate) const PAGE_EXTENSION: &str = "html";
/// `web/index.html` has this, and then the fragment up to a quote.
const OPENING: &str = r#"<meta name="rebond-opening" content=""#;

pub(super) fn export(world: &mut World) -> Result<Export, String> {
    let missing = || tr!("error-no-page");
    let mut page = host::web_page(world.resource()).ok_or_else(missing)?;
    let link =
        sharing::link_to_share(world, Capacity::PAGE).ok_or_else(super::saving::too_large)?;
    page.replace_range(place_of_opening(&page).ok_or_else(missing)?, &link.fragment);
    if !link.omissions.is_empty() {
        world.resource_mut::<Notices>().tell(Tone::Warning, link.omissions.join("\n"));
    }
    Ok(Export { bytes: page.into_bytes(), ..world.resource::<Document>().export(PAGE_EXTENSION) })
}

/// The fragment that the page at `path` opens with.
pub(super) fn read_opening(path: &Path) -> Result<String, String> {
    let page = list::read_text(path)
        .map_err(|error| tr!("error-not-opened", cause = scene_error(&error)))?;
    let place = place_of_opening(&page).filter(|place| !place.is_empty());
    let place =
        place.ok_or_else(|| tr!("error-no-scene-in-page", file = host::shown_name(path)))?;
    Ok(page[place].to_owned())
}

fn place_of_opening(page: &str) -> Option<Range<usize>> {
    let start = page.find(OPENING)? + OPENING.len();
    Some(start..start + page[start..].find('"')?)
}
