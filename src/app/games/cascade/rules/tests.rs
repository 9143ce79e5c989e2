use bevy::math::DVec2;
use rand::RngExt;

use super::{
    board::{self, BOARDS, Role},
    bots::{Bot, Skill, play_out},
    rehearsal::{self, Rehearsal},
    run::{Aim, Run, Stage},
    shot_scene::shot_scene,
    upgrades::{Upgrade, Upgrades},
};
use crate::{Simulation, scene::Scene};

fn run_at(seed: u32, board: usize, upgrades: &[Upgrade]) -> Run {
    let mut run = Run::new(seed);
    (run.board, run.upgrades) = (board, Upgrades(upgrades.to_vec()));
    run
}

/// What a fan of shots at a fresh board gives in all: points, hits and ticks.
fn fan(run: &Run, aim: Aim) -> [u64; 3] {
    let (board, mut rehearsal) = (run.lay_out(), Rehearsal::new().unwrap());
    (-12..=12).fold([0; 3], |[points, hits, ticks], step| {
        let mut run = run.clone();
        run.take_aim(Aim { tilt: 5.0 * f64::from(step) + 0.3, ..aim });
        let (shot, _) = play_out(&run, &board, &mut rehearsal);
        [points + shot.points, hits + u64::from(shot.combo), ticks + u64::from(shot.ticks)]
    })
}

#[test]
fn every_board_has_its_targets_and_prisms_and_room_for_the_balls() {
    for (seed, number) in (0..12).flat_map(|seed| (0..BOARDS).map(move |number| (seed, number))) {
        let run = run_at(seed, number, &[Upgrade::Wide, Upgrade::Wide, Upgrade::Twin]);
        let board = run.lay_out();
        let count = |role| board.pegs.iter().filter(|peg| peg.role == role).count();
        assert_eq!(
            count(Role::Target),
            if number == 0 { 8 } else { 9 + number },
            "{seed} {number}"
        );
        assert!(count(Role::Prism) >= 2 && count(Role::Plain) >= 20, "{seed} {number}");
        assert!(shot_scene(&run, &board, &Scene::default()).check_room().is_ok());
    }
}

#[test]
fn a_seeds_run_does_not_change_by_accident() {
    let record = Bot::new(Skill::Previewing).play(1).unwrap();
    assert_eq!((record.score, &*record.shots), (934_630, &[7, 6, 4, 9, 6, 8, 5, 10][..]));
}

#[test]
fn the_shot_that_the_browsers_test_fires_has_this_score() {
    let run = Run::new(7);
    assert_eq!(play_out(&run, &run.lay_out(), &mut Rehearsal::new().unwrap()).0.points, 1090);
}

#[test]
fn a_friends_targets_stand_in_the_same_places_whatever_was_picked() {
    let targets = |upgrades| {
        let pegs = run_at(7, 4, upgrades).lay_out().pegs.into_iter();
        pegs.filter(|peg| peg.role == Role::Target).collect::<Vec<_>>()
    };
    assert_eq!(targets(&[]), targets(&Upgrade::ALL));
}

#[test]
fn aiming_at_a_place_sends_the_ball_through_it() {
    for place in [[3.5, 3.6], [-1.0, 3.4], [0.0, 3.5]].map(DVec2::from) {
        let mut run = Run::new(1);
        run.take_aim(Aim { tilt: Aim::tilt_toward(place), ..Aim::default() });
        let (flights, _) = Rehearsal::new().unwrap().preview(&run, &run.lay_out());
        let miss = flights[0].path.iter().map(|it| it.distance(place)).fold(f64::MAX, f64::min);
        assert!(miss < 0.08, "{place}: {miss}");
    }
}

#[test]
fn a_low_k_hits_harder_and_a_high_one_more_often() {
    let mut run = run_at(3, 3, &[]);
    let [low, high] = [0.3, 0.8].map(|restitution| Aim { restitution, ..Aim::default() });
    let damages = [low, high].map(|aim| {
        run.take_aim(aim);
        run.damage()
    });
    assert_eq!(damages, [3, 1]);
    assert!(fan(&run, high)[1] > fan(&run, low)[1]);
}

#[test]
fn a_low_reverse_angle_scores_more_for_each_hit_and_makes_fewer() {
    let run = run_at(3, 0, &[]);
    let [low, high] =
        [20.0, 160.0].map(|reverse_angle| fan(&run, Aim { reverse_angle, ..Aim::default() }));
    assert!(low[0] / low[1] > 2 * high[0] / high[1] && low[1] < high[1], "{low:?} {high:?}");
}

#[test]
fn each_upgrade_changes_what_shots_do_or_what_is_seen_or_left() {
    let outcome = |upgrades: &[Upgrade]| {
        let mut run = run_at(5, 2, upgrades);
        run.take_aim(Aim { restitution: 2.0, ..Aim::default() });
        let board = run.lay_out();
        let seen = Rehearsal::new().unwrap().preview(&run, &board).0[0].path.len();
        (fan(&run, run.aim()), seen, run.shots_left(&board, 0))
    };
    let plain = outcome(&[]);
    for upgrade in Upgrade::ALL {
        assert_ne!(outcome(&[upgrade]), plain, "{upgrade:?}");
    }
}

#[test]
fn no_shot_is_stuck_whatever_the_dials_and_upgrades() {
    let (mut random, mut rehearsal) = (board::stream(0, 0), Rehearsal::new().unwrap());
    for seed in 0..60 {
        let upgrades = [(); 7].map(|()| Upgrade::ALL[random.random_range(0..Upgrade::ALL.len())]);
        let mut run = run_at(seed, seed as usize % BOARDS, &upgrades);
        let [tilt, restitution, reverse_angle] =
            [-90.0..90.0, 0.0..1.2, 0.0..180.0].map(|range| random.random_range(range));
        run.take_aim(Aim {
            tilt: if seed % 4 == 0 { 0.0 } else { tilt },
            restitution,
            reverse_angle,
        });
        let (shot, _) = play_out(&run, &run.lay_out(), &mut rehearsal);
        assert!(shot.ticks < 40 * 60, "{run:?}: {}", shot.ticks);
    }
}

#[test]
fn a_run_that_is_stored_after_each_shot_ends_as_one_that_is_not() {
    let play = |is_stored: bool| {
        let mut run = Run::new(11);
        let mut rehearsal = Rehearsal::new().unwrap();
        while !run.is_over() {
            let board = run.lay_out();
            run.take_aim(Aim { tilt: 17.1 * f64::from(run.fired % 8) - 60.0, ..Aim::default() });
            run.fire();
            if is_stored {
                run = toml::from_str(&toml::to_string(&run).unwrap()).unwrap();
                rehearsal = Rehearsal::new().unwrap();
            }
            let (shot, _) = play_out(&run, &board, &mut rehearsal);
            run.land(&board, shot.landing());
            run.choose(Some(run.offer()[0]));
        }
        run
    };
    assert_eq!(play(true), play(false));
    assert!(play(true).score() > 0);
}

#[test]
fn a_run_with_any_numbers_in_it_can_be_played() {
    let most = i64::MAX;
    let text = format!(
        "board = 99\npoints = {most}\nbanked = {most}\nfired = 4294967295\nstruck = [{most}, 1]
        bucket = nan\ncaught = 1
        upgrades = [{}]\naim = {{ tilt = nan, restitution = inf, reverse_angle = -5 }}",
        "'springy', 'twin', ".repeat(9)
    );
    let mut run: Run = toml::from_str(&text).unwrap();
    let board = run.lay_out();
    run.fire();
    let (shot, _) = play_out(&run, &board, &mut Rehearsal::new().unwrap());
    run.land(&board, shot.landing());
    assert_eq!(run.stage, Stage::Lost);
    assert!(run.bucket.x().is_finite());
}

#[test]
fn the_bucket_gives_back_a_shot_that_is_timed_for_it_and_changes_no_flight() {
    let mut rehearsal = Rehearsal::new().unwrap();
    let shoot = |wait: u32| {
        let mut run = Run::new(7);
        run.bucket = run.bucket.after(f64::from(10 * wait));
        let board = run.lay_out();
        run.fire();
        let (shot, _) = play_out(&run, &board, &mut rehearsal);
        run.land(&board, shot.landing());
        let uncaught = 6 + run.earnings(&board, 0).shots;
        assert_eq!(run.shots_left(&board, 0), uncaught + u32::from(shot.is_caught));
        (shot.is_caught, (shot.ticks, shot.struck()))
    };
    let (catches, flights): (Vec<_>, Vec<_>) = (0..42).map(shoot).unzip();
    assert!((3..15).contains(&catches.iter().filter(|&&it| it).count()), "{catches:?}");
    assert!(flights.iter().all(|flight| *flight == flights[0]));
}

#[test]
fn only_the_fired_balls_stay_large_in_a_crowd() {
    let run = run_at(5, 6, &[Upgrade::Twin]);
    let mut simulation = Simulation::new(&Scene::default()).unwrap();
    let mut shot =
        rehearsal::begin(simulation.world_mut(), &run, &run.lay_out(), &Scene::default());
    while shot.ball_count() < 10 && !shot.is_over {
        simulation.run(1);
        shot.referee(simulation.world_mut());
    }
    let balls = Scene::of(simulation.world()).balls;
    let large = balls.iter().filter(|ball| ball.kind.hitbox.half_size().x > 0.15).count();
    assert!(balls.len() >= 10 && (1..=2).contains(&large), "{large} of {}", balls.len());
}

#[test]
fn the_preview_marks_no_bounce_of_a_ball_that_is_gone() {
    let mut run = run_at(1, 0, &[Upgrade::Wide, Upgrade::Wide]);
    let (mut board, mut rehearsal) = (run.lay_out(), Rehearsal::new().unwrap());
    board.pegs.clear();
    for tilt in 0..15 {
        run.take_aim(Aim { tilt: tilt.into(), ..Aim::default() });
        assert_eq!(rehearsal.preview(&run, &board).0[0].bounces, []);
    }
}
