//! What the user has entered for the next race.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::list;
use crate::app::files::store::Stored;
use crate::scene::{
    cause::Cause,
    race::{self, Entrant, Win},
};

/// As a resource, it goes from one course to the next. Only the list outlasts the visit.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EntryForm {
    pub list: String,
    /// The entrants that sit out, having won. Each stands for one item of the list.
    #[serde(skip)]
    pub left_out: Vec<Entrant>,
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

    /// Those who race next.
    pub fn entrants(&self) -> Result<Vec<Entrant>, Cause> {
        let mut all = if self.has_names() {
            list::read(&self.list)?
        } else {
            list::numbered(list::UNNAMED_RACERS)
        };
        for winner in &self.left_out {
            all.iter().position(|entrant| entrant == winner).map(|index| all.remove(index));
        }
        race::check_count(&all).map(|()| all)
    }
}
