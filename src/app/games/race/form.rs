//! What the user has entered for the next race.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::list;
use crate::app::files::store::Stored;
use crate::scene::{
    cause::Cause,
    race::{Entrant, Win},
};

/// As a resource, it goes from one course to the next. Only the list outlasts the visit.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EntryForm {
    pub list: String,
    /// The indices of the entrants that sit out, having won.
    #[serde(skip)]
    pub left_out: BTreeSet<usize>,
    #[serde(skip)]
    pub win: Win,
}

impl Stored for EntryForm {
    const FORMAT: i64 = 1;
}

impl EntryForm {
    pub fn has_names(&self) -> bool {
        !self.list.trim().is_empty()
    }

    /// Those who race next, each with its index in the whole list.
    pub fn entrants(&self) -> Result<Vec<(usize, Entrant)>, Cause> {
        let all = if self.has_names() {
            list::read(&self.list)?
        } else {
            list::numbered(list::UNNAMED_RACERS)
        };
        Ok(all
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !self.left_out.contains(index))
            .collect())
    }
}
