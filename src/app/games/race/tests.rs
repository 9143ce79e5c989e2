use std::sync::Arc;

use rayon::prelude::*;

use super::{headless::HeadlessRace, line_up::race_scene, list, referee::Status, result};
use crate::app::{catalogue, language::Language};
use crate::physics::Threads;
use crate::scene::{Scene, race::RaceRules};

/// Marbles fall from about y = 1.5 to the line at y = -1.5.
const DROP: &str = "world = { gravity = [0, -10], restitution = 0 }
    race = { start = [-3, 1, 3, 2], finish = [-3, -2, 3, -1.5], radius = 0.05 }\n";

fn course(text: &str) -> Scene {
    Scene::parse(text, "test").unwrap()
}

fn line_up(course: &Scene, names: &str, seed: u64) -> HeadlessRace {
    let (entrants, own) = (list::read(names).unwrap(), course.rules.race().unwrap().clone());
    let scene = race_scene(course, RaceRules { entrants, seed: Some(seed), ..own });
    HeadlessRace::new(Arc::new(scene), Threads::new(1)).unwrap()
}

fn finish(mut race: HeadlessRace) -> HeadlessRace {
    while race.tick() {}
    race
}

fn run(text: &str, names: &str, seed: u64) -> HeadlessRace {
    finish(line_up(&course(text), names, seed))
}

fn csv(race: &HeadlessRace) -> String {
    String::from_utf8(result::csv(race.referee(), Language::En)).unwrap()
}

#[test]
fn places_come_from_the_exact_time_of_crossing_and_not_from_the_tick() {
    let race = line_up(&course(&DROP.replace("gravity", "tick_rate = 10, gravity")), "x*40", 3);
    let heights = Vec::from_iter(race.referee().racers.iter().map(|it| it.position.y + 1.5));
    let race = finish(race);
    let referee = race.referee();
    for (racer, height) in heights.iter().enumerate() {
        assert!((referee.time(racer).unwrap() - (height / 5.0).sqrt()).abs() < 1e-9);
    }
    assert!(referee.order.is_sorted_by_key(|&racer| heights[racer]) && referee.finishers == 40);
}

fn chi_square(counts: &[f64]) -> f64 {
    let expected = counts.iter().sum::<f64>() / counts.len() as f64;
    counts.iter().map(|count| (count - expected).powi(2) / expected).sum()
}

/// The bounds are those that chance exceeds once in a thousand, for 4 and for 16 degrees of freedom.
#[test]
fn a_place_in_the_list_gives_nothing_even_where_all_cross_at_once() {
    let tie = DROP
        .replace("[-3, 1, 3, 2]", "[-3, 1, 3, 1.1001]")
        .replace("[-3, -2, 3, -1.5]", "[-3, 0, 3, 2]");
    for text in [DROP, &tie] {
        let course = course(text);
        let order = |seed| finish(line_up(&course, "a,b,c,d,e", seed)).referee().order.clone();
        let mut counts = [[0.0; 5]; 5];
        for order in (0..400).into_par_iter().map(order).collect::<Vec<_>>() {
            order.into_iter().enumerate().for_each(|(place, racer)| counts[place][racer] += 1.0);
        }
        assert!(chi_square(&counts[0]) < 18.47, "{counts:?}");
        // Every row and column has the same sum, which makes the statistic 5/4 as large.
        assert!(0.8 * chi_square(counts.as_flattened()) < 39.25, "{counts:?}");
    }
}

#[test]
fn the_names_decide_nothing() {
    let pegs = &catalogue::courses().next().unwrap().scene;
    let [one, other] = ["a,b,c,d", "Zed*3,Ёж"].map(|names| finish(line_up(pegs, names, 9)));
    let times = |race: &HeadlessRace| Vec::from_iter((0..4).map(|it| race.referee().time(it)));
    assert_eq!(times(&one), times(&other));
}

/// `cargo bench --bench races` tries 200 seeds of each.
#[test]
fn on_each_course_everyone_finishes_and_thirty_take_20_to_60_seconds() {
    let courses = Vec::from_iter(catalogue::courses());
    assert!(courses.len() >= 7);
    courses.par_iter().for_each(|entry| {
        let mut late_changes = 0;
        for (count, seed) in [(2, 0..4), (30, 0..12), (300, 0..1)]
            .into_iter()
            .flat_map(|(count, seeds)| seeds.map(move |it| (count, it)))
        {
            let mut race =
                HeadlessRace::numbered(&entry.scene, count, seed, Threads::new(1)).unwrap();
            let mut leaders = Vec::new();
            while race.tick() {
                leaders.extend((race.finishers() == 0).then(|| race.leader()));
            }
            let case = format!("{} with {count}, seed {seed}", entry.built_in.name);
            assert_eq!(race.finishers(), count, "{case}");
            if count == 30 {
                assert!((20.0..=60.0).contains(&race.seconds()), "{case}");
                late_changes += usize::from(leaders[leaders.len() * 3 / 4] != race.leader());
            }
        }
        assert!(late_changes >= 3, "{}", entry.built_in.name);
    });
}

#[test]
fn each_seed_generates_its_own_course_and_a_saved_race_needs_no_generator() {
    let random = &catalogue::courses().last().unwrap().scene;
    let [one, same, other] = [1, 1, 2].map(|seed| line_up(random, "x*8", seed).referee().replay());
    assert!(one == same && one.fixtures != other.fixtures);
    let text = one.to_toml().unwrap();
    assert!(!text.contains("generated") && one.fixtures.len() > random.fixtures.len());
    let reopened = HeadlessRace::new(Arc::new(course(&text)), Threads::new(2)).unwrap();
    assert_eq!(csv(&finish(reopened)), csv(&finish(line_up(random, "x*8", 1))));
}

#[test]
fn a_stalled_race_ends_and_ranks_the_rest_by_how_far_they_got() {
    // The left third falls to the line, the middle onto a low shelf, and the right onto a high one.
    let shelves = "wall = [{ points = [[-1, 2], [-1, -1], [1, -1], [1, 0.5], [3, 0.5]] }]";
    let race = run(&format!("{DROP}{shelves}"), "x*30", 1);
    let referee = race.referee();
    let level = |&racer: &usize| (referee.racers[racer].position.y * 2.0).round() as i32;
    let mut levels = Vec::from_iter(referee.order.iter().map(level));
    levels.dedup();
    assert_eq!(levels, [-3, -2, 1]);
    assert!(race.seconds() < 6.0 && csv(&race).ends_with("30,x,\n"));
    let stuck = format!("Stuck: {}", 30 - race.finishers());
    assert!(result::notes(referee).any(|note| note.contains(&stuck)));
}

#[test]
fn marbles_that_bounce_for_ever_are_stalled_too() {
    let floor = "wall = [{ points = [[-3, 0], [3, 0]], restitution = 1 }]";
    let race = run(&format!("{DROP}{floor}"), "a,b", 1);
    assert!(race.finishers() == 0 && race.seconds() < 45.0, "{}", race.seconds());
}

#[test]
fn a_wait_at_a_gate_and_a_slow_roll_are_no_stall() {
    let gate = "wall = [{ points = [[-3, 0], [3, 0]], opens_at = 50 }]";
    let switch = "wall = [{ points = [[-3, 0], [3, 0]], opened_by = 'a' }, { points = [[-3, -1], [-1, -1]] }]
        ball = [{ position = [-2.8, -0.8], velocity = [0.1, 0] }]
        switch = [{ name = 'a', region = [-1.3, -1, -1, -0.5] }]";
    let race = run(&format!("{DROP}{switch}"), "a,b", 1);
    assert!(race.finishers() > 0 && race.seconds() > 15.0);
    for text in [format!("{DROP}{gate}"), DROP.replace("-10]", "-0.05], drag = 1")] {
        let race = run(&text, "a,b", 1);
        assert!(race.finishers() == 2 && race.seconds() > 50.0, "{text}");
    }
}

#[test]
fn only_the_finish_gives_a_time_whatever_zone_takes_the_marble() {
    let zones = "goal = [{ region = [-3, -2, 0, -1.5] }]\nhazard = [{ region = [1, -0.5, 3, 0] }]";
    let race = line_up(&course(&format!("{DROP}{zones}")), "x*30", 1);
    let is_doomed = Vec::from_iter(race.referee().racers.iter().map(|it| it.position.x > 1.0));
    let race = finish(race);
    let is_lost = Vec::from_iter(race.referee().racers.iter().map(|it| it.status == Status::Lost));
    assert_eq!(is_lost, is_doomed);
    assert_eq!(race.finishers(), is_doomed.iter().filter(|&&it| !it).count());
    assert!(race.seconds() < 1.0);
}

#[test]
fn marbles_keep_their_size_while_they_fit_and_a_start_with_no_room_is_refused() {
    let solid = course(&DROP.replace("gravity", "ball_collisions = true, gravity"));
    let radius = |names| line_up(&solid, names, 1).referee().hitbox.half_size().x;
    assert_eq!(radius("x*500"), 0.05);
    assert!((0.02..0.05).contains(&radius("x*1000")));
    for start in ["[0, 1, 0, 1]", "[10, 10, 12, 12]"] {
        let cramped = course(&DROP.replace("[-3, 1, 3, 2]", start));
        let error = HeadlessRace::numbered(&cramped, 2, 1, Threads::new(1)).err().unwrap();
        assert!(error.to_string().contains("start: it has no room for 2 marbles"), "{error}");
    }
}

#[test]
fn the_first_the_last_or_the_first_few_win_and_someone_always_loses() {
    for (keys, places) in [
        ("", &[0][..]),
        ("winner = 'last',", &[3]),
        ("winners = 2,", &[0, 1]),
        ("winners = 9,", &[0, 1, 2]),
    ] {
        let race = run(&DROP.replace("radius", &format!("{keys} radius")), "a,b,c,d", 1);
        let referee = race.referee();
        assert!(referee.winners().eq(places.iter().map(|&place| referee.order[place])), "{keys}");
    }
}

#[test]
fn only_a_close_finish_is_shown_in_slow_motion() {
    let stretches = |start: &str| {
        run(&DROP.replace("[-3, 1, 3, 2]", start).replace("-10]", "-1], drag = 4"), "a,b", 2)
            .referee()
            .slow_motion
            .0
            .len()
    };
    assert_eq!(["[-3, 1, 3, 1.11]", "[-3, -1, 3, 2]"].map(stretches), [1, 0]);
}

#[test]
fn names_stay_text_in_each_table() {
    let race = run(DROP, "=1+1\n\"a, \"\"b\"\"\"\n\"\"\"c\"", 1);
    let text = csv(&race);
    let rows = ::csv::Reader::from_reader(text.as_bytes()).into_records();
    let mut names = Vec::from_iter(rows.map(|row| row.unwrap()[1].to_owned()));
    names.sort();
    assert_eq!(names, ["\"c", "'=1+1", "a, \"b\""]);
    assert!(result::csv(race.referee(), Language::Fr).starts_with(b"place;name;time\n1;"));
    let pasted = result::for_pasting(race.referee(), "=Course");
    assert!(pasted.starts_with("'=Course · The first wins · Seed 1\n1\t"), "{pasted}");
    assert!(pasted.contains("\t'=1+1\t") && pasted.contains("\t'\"c\t"), "{pasted}");
}

#[test]
fn a_film_ends_on_the_same_order_with_every_name_drawn() {
    use crate::app::picture::headless_view::HeadlessView;
    use crate::app::view::canvas::Canvas;

    let race =
        finish(line_up(&catalogue::courses().next().unwrap().scene, "Red, Синий, <b>, =1", 4));
    let (film, viewport) =
        (super::film::of_race(race.referee()), bevy::math::Vec2::new(450.0, 800.0));
    let (seconds, mut view) =
        (film.seconds, HeadlessView::filming(film, viewport, Threads::new(1)).unwrap());
    let mut texts_at = |seconds: f64| {
        view.draw_at(seconds);
        Vec::from_iter(view.world().resource::<Canvas>().labels.iter().map(|it| it.text.clone()))
    };
    assert!(texts_at(0.5).contains(&"3".to_owned()));
    assert!(texts_at(8.0).contains(&"5.0 s".to_owned()));
    let texts = texts_at(seconds);
    let names = race.referee().order.iter().map(|&racer| race.referee().name(racer));
    let is_name = |text: &&String| names.clone().any(|name| name == *text);
    assert!(texts.iter().filter(is_name).eq(names.clone()), "{texts:?}");
    let filmed = view.world().resource::<super::Race>().referee();
    assert_eq!(result::csv(filmed, Language::En), csv(&race).as_bytes());
}
