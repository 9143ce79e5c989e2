//! A pasted or opened list, a click on a racer, and the requests for a video.

use bevy::prelude::*;

use super::{
    film,
    game::Race,
    list,
    view::{Marbles, racer_at},
};
use crate::app::{
    files::list::ListOffered,
    language::{Language, tr},
    picture::video::{Aspect, Footage, Video},
    play::input::REACH,
    session::{Notices, Tone},
    tools::{
        commands::Command,
        pointer::{Pointer, PointerEvent},
    },
    view::camera::Viewpoint,
};
use crate::physics::WorldSettings;
use crate::scene::race::marble_count;

/// A pasted list that cannot be raced leaves the old one as it is. A race that has begun keeps its own.
pub(super) fn take_list(
    mut offers: MessageReader<ListOffered>,
    mut race: ResMut<Race>,
    mut notices: ResMut<Notices>,
) {
    let Some(ListOffered { text, is_typed }) = offers.read().last() else { return };
    match list::read(text) {
        _ if *is_typed && text.len() <= list::LONGEST_LIST => race.edit_list(text.clone()),
        Ok(entrants) => {
            race.replace_list(list::write(&entrants).trim_end().to_owned());
            let count = marble_count(&entrants);
            notices.tell(Tone::News, tr!("race-list-taken", count = count));
        }
        Err(cause) => {
            let cause = Language::current().explain(&cause);
            notices.tell(Tone::Error, tr!("error-no-list", cause = cause));
        }
    }
}

/// A click on a marble or in the ranking follows that racer, and a click elsewhere goes back to the leader.
pub(super) fn choose_racer(
    pointer: Res<Pointer>,
    view: Res<Viewpoint>,
    settings: Res<WorldSettings>,
    marbles: Marbles,
    mut race: ResMut<Race>,
) {
    for &event in &pointer.events {
        let PointerEvent::Press(at) = event else { continue };
        let referee = &race.broadcast.referee;
        let reach = 2.0 * REACH + view.lens.points(referee.hitbox.shape().inradius());
        let distances =
            marbles.on_screen(referee, &view).map(|(racer, place)| (racer, place.distance(at)));
        let nearest =
            distances.filter(|&(_, distance)| distance < reach).min_by(|a, b| a.1.total_cmp(&b.1));
        let listed = racer_at(at, &view, &settings, &race.broadcast);
        race.broadcast.chosen = listed.or(nearest.map(|(racer, _)| racer));
    }
}

/// The key for a video films the race in the view's own shape.
pub(super) fn order_video(
    mut commands: MessageReader<Command>,
    view: Res<Viewpoint>,
    mut race: ResMut<Race>,
    mut video: ResMut<Video>,
) {
    let is_upright = view.viewport.height() > view.viewport.width();
    let by_key = commands.read().filter(|&&command| command == Command::Video).last();
    let shape = by_key.map(|_| if is_upright { Aspect::Upright } else { Aspect::Wide });
    race.is_filming = video.progress.is_some() || video.order.is_some();
    if let Some(shape) = race.wanted_video.take().or(shape)
        && race.broadcast.referee.is_over
        && !race.is_filming
    {
        let film = film::of_race(&race.broadcast.referee);
        video.order = Some((Footage::Game(film), shape));
    }
}
