//! Portals, for a lone body and in a crowd.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use rebond::prelude::*;

use crate::support::*;

/// It takes a body that goes right across x = 0, and sends it up from y = -1.
const TURNING: &str = "from = [[0, -0.5], [0, 0.5]], to = [[2, -1], [1, -1]]";
const SHIFTING: &str = "from = [[0, -0.5], [0, 0.5]], to = [[2, -0.5], [2, 0.5]]";
/// It takes a falling body from y = -1 back to y = 1.
const LOOP: &str = "from = [[-1, -1], [1, -1]], to = [[-1, 1], [1, 1]]";
const BALL: &str = "position = [-1.01, 0], velocity = [2, 0], radius = 0.1";
const WORLDS: [&str; 2] = ["ball_collisions = false", COLLIDING];

fn with_portals(world: &str, balls: &[&str], walls: &[&str], portals: &[&str]) -> String {
    let portals: String = portals.iter().map(|keys| format!("{{ {keys} }},")).collect();
    format!("{}portal = [{portals}]\n", scene(world, balls, walls))
}

#[track_caller]
fn exactly(vector: DVec2, x: f64, y: f64) {
    assert!(vector.abs_diff_eq(DVec2::new(x, y), 1e-9), "{vector} is not [{x}, {y}]");
}

#[test]
fn a_body_goes_on_from_the_same_share_of_the_exit_with_its_velocity_turned_and_its_spin() {
    for world in WORLDS {
        let simulation = run(&with_portals(world, &[BALL], &[], &[TURNING]), 1.0);
        exactly(body(&simulation, 0).position, 1.5, -0.01);
        exactly(body(&simulation, 0).velocity, 0.0, 2.0);

        let ball = "position = [-1.01, 0.25], velocity = [2, 0], inertia = 'disc', spin = 90";
        let wider = "from = [[0, -0.5], [0, 0.5]], to = [[2, -1], [0, -1]]";
        let simulation = run(&with_portals(world, &[ball], &[], &[wider]), 1.0);
        exactly(body(&simulation, 0).position, 0.5, -0.01);
        let spin = body(&simulation, 0).spin.unwrap();
        exactly(DVec2::new(spin.rate, spin.angle), 90.0, 90.0);
        assert_eq!(body(&simulation, 0).bounces, 0);
    }
}

#[test]
fn a_body_from_the_right_or_beside_the_entrance_or_at_the_exit_passes_by() {
    let balls = [
        "position = [1, 0], velocity = [-2, 0], radius = 0.1",
        "position = [-1, 0.51], velocity = [2, 0], radius = 0.1",
        "position = [1.5, -0.5], velocity = [0, -1], radius = 0.1",
    ];
    for world in WORLDS {
        let simulation = run(&with_portals(world, &balls, &[], &[TURNING]), 1.0);
        for (id, [x, y]) in [[-1.0, 0.0], [1.0, 0.51], [1.5, -1.5]].into_iter().enumerate() {
            exactly(body(&simulation, id).position, x, y);
        }
    }
}

#[test]
fn a_fall_through_a_loop_goes_on_unbroken_and_its_lifts_are_edits() {
    for world in WORLDS {
        let text = with_portals(&format!("{EARTH}, {world}"), &["position = [0, 0]"], &[], &[LOOP]);
        let simulation = run_with_ledger(&text, 20.0);
        let fall = 0.5 * 9.81 * 400.0f64;
        at(body(&simulation, 0).position, 0.0, 1.0 - (fall + 1.0) % 2.0);
        at(body(&simulation, 0).velocity, 0.0, -9.81 * 20.0);
        let (work, error) = accounts(&simulation);
        at(DVec2::new(work.edits, error), ((fall + 1.0) / 2.0).floor() * 2.0 * 9.81, 0.0);
    }
}

#[test]
fn with_no_room_at_the_exit_the_entrance_is_a_wall_at_k_0() {
    let ball = "position = [-1, 0], velocity = [2, 0.2], radius = 0.1";
    let walled =
        |world| with_portals(world, &[ball], &["points = [[2.05, -1], [2.05, 1]]"], &[SHIFTING]);
    let taken =
        with_portals(COLLIDING, &[ball, "position = [2, 0.1], radius = 0.3"], &[], &[SHIFTING]);
    for text in [walled(WORLDS[0]), walled(WORLDS[1]), taken] {
        let simulation = run_with_ledger(&text, 1.0);
        at(body(&simulation, 0).position, 0.0, 0.2);
        at(body(&simulation, 0).velocity, 0.0, 0.2);
        let (work, error) = accounts(&simulation);
        at(DVec2::new(work.bounces, error), -2.0, 0.0);
    }
    let tied = format!("{ball}, string = {{ anchor = [-1, 0], length = 2 }}");
    at(body(&run(&with_portals("", &[&tied], &[], &[SHIFTING]), 1.0), 0).position, 0.0, 0.2);
}

#[test]
fn a_body_that_waits_on_the_entrance_goes_once_there_is_room() {
    for world in WORLDS {
        let gate = "points = [[-1, 0.95], [1, 0.95]], opens_at = 2";
        let text = with_portals(
            &format!("{EARTH}, {world}"),
            &["position = [0, 0], radius = 0.1"],
            &[gate],
            &[LOOP],
        );
        at(body(&run(&text, 2.0), 0).position, 0.0, -1.0);
        at(body(&run(&text, 2.5), 0).position, 0.0, 1.0 - 9.81 / 8.0);
    }
}

#[test]
fn a_body_strikes_what_lies_past_the_exit_in_the_same_tick_and_a_close_file_goes_through() {
    let balls = [
        "position = [-0.1, 0], velocity = [30, 0], radius = 0.1",
        "position = [2.4, 0], radius = 0.1",
    ];
    let simulation = run(&with_portals(COLLIDING, &balls, &[], &[SHIFTING]), 1.0 / 60.0);
    at(body(&simulation, 0).position, 2.2, 0.0);
    at(body(&simulation, 1).position, 2.6, 0.0);

    let file =
        [0.1, 0.3, 0.5].map(|x| format!("position = [-{x}, 0], velocity = [1, 0], radius = 0.1"));
    let simulation =
        run(&with_portals(COLLIDING, &file.each_ref().map(String::as_str), &[], &[SHIFTING]), 0.8);
    (0..3).for_each(|id| at(body(&simulation, id).position, 2.7 - 0.2 * id as f64, 0.0));
}

#[test]
fn two_bodies_do_not_come_out_on_one_spot() {
    let balls = [BALL, "position = [-1.01, 1.5], velocity = [2, 0], radius = 0.1"];
    let other = "from = [[0, 1], [0, 2]], to = [[2, -0.5], [2, 0.5]]";
    let simulation = run(&with_portals(COLLIDING, &balls, &[], &[SHIFTING, other]), 0.6);
    at(body(&simulation, 0).position, 2.19, 0.0);
    at(body(&simulation, 1).position, 0.0, 1.5);
}

#[test]
fn portals_that_face_each_other_cannot_hang_a_tick() {
    let back = "from = [[2, -0.5], [2, 0.5]], to = [[0, -0.5], [0, 0.5]]";
    let onto_itself = "from = [[0, -0.5], [0, 0.5]], to = [[0, -0.5], [0, 0.5]]";
    let short = "from = [[0, -0.5], [0, 0.5]], to = [[-1e-7, -0.5], [-1e-7, 0.5]]";
    let floors = [
        "from = [[-2, 0], [-1, 0]], to = [[2, 0], [1, 0]]",
        "from = [[1, 0], [2, 0]], to = [[-1, 0], [-2, 0]]",
    ];
    for world in WORLDS {
        at(
            body(&run(&with_portals(world, &[BALL], &[], &[SHIFTING, back]), 0.7), 0).position,
            2.39,
            0.0,
        );
        at(
            body(&run(&with_portals(world, &[BALL], &[], &[onto_itself]), 1.0), 0).position,
            0.99,
            0.0,
        );
        at(body(&run(&with_portals(world, &[BALL], &[], &[short]), 0.7), 0).position, 0.0, 0.0);
        let world = format!("{EARTH}, {world}");
        assert_eq!(
            fastest(&run(&with_portals(&world, &["position = [-1.5, 0]"], &[], &floors), 1.0)),
            0.0
        );
        run_conserving(&with_portals(&world, &["position = [-1.5, 1]"], &[], &floors), 5.0, 1e-9);
    }
}

#[test]
fn the_preview_and_the_message_show_the_passage() {
    for world in WORLDS {
        let mut simulation = start(&with_portals(world, &[BALL], &[], &[TURNING]));
        let preview = |predictor: Predictor| {
            let path = predictor.path(
                DVec2::new(-1.01, 0.0),
                DVec2::X * 2.0,
                Hitbox::Circle { radius: 0.1 },
            );
            path.take(100).find_map(|waypoint| waypoint.teleport)
        };
        let foreseen = simulation.world_mut().run_system_once(preview).unwrap().unwrap();
        simulation.run(31);
        let [sent] = messages::<Teleported>(simulation.world_mut())[..] else { panic!() };
        for passage in [foreseen, sent] {
            near(passage.time, 0.505, 1e-9);
            exactly(passage.from, 0.0, 0.0);
            exactly(passage.to, 1.5, -1.0);
        }
    }
}

#[test]
fn zones_counters_and_wheels_take_no_notice_of_what_a_body_has_jumped_over() {
    for world in WORLDS {
        let wheel = format!("{BALL}, look = 'wheel'");
        let text =
            with_portals(&format!("{world}, reverse_angle = 10"), &[&wheel], &[], &[TURNING])
                + "drain = [{ region = [0.001, -0.9, 1.4, 1] }]
            counter = [{ region = [-1.5, -2, 2.5, 1], bins = 5, shows = 'entered' }]";
        let simulation = run(&text, 1.0);
        assert!(simulation.capture().to_toml().unwrap().contains("entered = [0, 1, 0, 1, 0]"));
        let wheel = body(&simulation, 0).wheel.unwrap();
        assert_eq!(wheel.reversals, 0);
        near(wheel.turn, 20f64.to_degrees(), 1e-6);
        assert_eq!(
            run(&(text + "\ngoal = [{ region = [1.45, -1, 2, -0.999] }]"), 1.0).bodies().count(),
            0
        );
    }
}

#[test]
fn a_crowd_in_a_loop_goes_on_from_a_save_and_from_a_checkpoint() {
    for world in WORLDS {
        let pegs = ["center = [0, 0], radius = 0.3"];
        let text =
            with_portals(&format!("{EARTH}, {world}, restitution = 0.3"), &[], &pegs, &[LOOP]);
        assert_resumes(
            &(text + "swarm = [{ count = 40, radius = 0.06, region = [-1, 0.4, 1, 1.9] }]"),
            50,
        );
    }
}

#[test]
fn a_bad_portal_is_refused_at_its_line_and_a_program_s_is_set_aside() {
    assert_refused("[[portal]]\nfrom = [[0, 0], [1, 0]]\nto = [[1, 1], [1, 1]]", 3, "no length");
    assert_refused("[[portal]]\nfrom = [[0, 0]]", 2, "two ends");
    assert_refused("\n[[portal]]\nfrom = [[0, 0], [1, 0]]", 2, "needs to");

    let mut app = App::new();
    let world = app.add_plugins(PhysicsPlugin::default()).world_mut();
    let portal = world.spawn(Portal::new([DVec2::ZERO, DVec2::X], [DVec2::NAN; 2])).id();
    world.run_schedule(FixedUpdate);
    assert!(world.get::<Faulty>(portal).is_some());
}

#[test]
fn a_moving_wall_pushes_a_body_through() {
    let pusher = "points = [[-1.2, -2], [-1.2, 2]], slide = [2, 0]";
    for world in WORLDS {
        for step in 0..12 {
            let x = -0.99999 + 0.05 * f64::from(step);
            let portal = format!("from = [[{x}, -2], [{x}, 2]], to = [[1.5, -2], [1.5, 2]]");
            let text = with_portals(
                &format!("{world}, restitution = 0"),
                &["position = [-1, 0]"],
                &[pusher],
                &[&portal],
            );
            let position = body(&run(&text, 1.0), 0).position;
            assert!(position.x > 1.5 && position.y == 0.0, "{position} from {x}");
        }
    }
}

#[test]
fn a_fast_crowd_does_not_reach_the_floor_behind_an_entrance() {
    let place = |index: u32| {
        format!(
            "position = [{}, {}], radius = 0.01",
            0.0201 * f64::from(index) - 0.9,
            0.0001 * f64::from(index * index % 97)
        )
    };
    let balls = Vec::from_iter((0..90).map(|index| place(index) + ", velocity = [0, -40]"));
    let balls = Vec::from_iter(balls.iter().map(String::as_str));
    let simulation = run(
        &with_portals(COLLIDING, &balls, &["points = [[-1, -1.05], [1, -1.05]]"], &[LOOP]),
        0.3,
    );
    assert!(simulation.bodies().all(|body| body.velocity == DVec2::new(0.0, -40.0)));
}
