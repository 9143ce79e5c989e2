//! The rules of contact in `docs/physics.md`, which hold for any number of bodies.

use rebond::prelude::*;

use crate::{contact_scenes::*, random_scene::seeds, support::*};

const SECONDS: f64 = 3.0;

#[derive(Clone, Copy)]
struct Sample {
    position: DVec2,
    velocity: DVec2,
    shape: (DVec2, f64),
    bounces: u64,
}

fn samples(simulation: &Simulation) -> Vec<Sample> {
    let sample = |BodyState { position, velocity, hitbox, bounces, .. }| Sample {
        position,
        velocity,
        shape: rounded(hitbox),
        bounces,
    };
    simulation.bodies().map(sample).collect()
}

/// Each pair that overlaps, with its depth as a fraction of the smaller diameter.
fn overlaps(bodies: &[Sample]) -> Vec<([usize; 2], f64)> {
    let widest = bodies.iter().map(|body| body.shape.0.x + body.shape.1).fold(0.0, f64::max);
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by(|&a, &b| bodies[a].position.x.total_cmp(&bodies[b].position.x));
    let mut found = Vec::new();
    for (place, &a) in order.iter().enumerate() {
        let is_near = |b: &&usize| bodies[**b].position.x - bodies[a].position.x < 2.0 * widest;
        for &b in order[place + 1..].iter().take_while(is_near) {
            let [one, other] = [bodies[a], bodies[b]];
            let [first, second] = [one, other].map(|it| it.shape.0.min_element() + it.shape.1);
            let depth = -gap(one.shape, other.shape, one.position - other.position);
            if depth > 0.0 {
                found.push(([a.min(b), a.max(b)], 0.5 * depth / first.min(second)));
            }
        }
    }
    found
}

/// Whether a body is on the side of the scene's walls on which it began.
fn is_contained(scene: &ContactScene, size: DVec2, position: DVec2) -> bool {
    position.abs().cmplt(0.5 * size).all()
        && match scene.kind {
            Kind::Belt | Kind::Lift => position.y > -0.45 * size.y + 0.98 * scene.radius,
            Kind::Drum => position.length() < 0.4 * size.x,
            Kind::Portal => position.x > 0.0 || position.y > -0.25 * size.y - 1e-9,
            _ => true,
        }
}

/// The energy of the bodies and the hinged walls, less what portals have given them.
fn own_energy(simulation: &Simulation) -> f64 {
    Totals::of(simulation.world()).energy() - simulation.world().resource::<Ledger>().work.edits
}

/// The first rule that the scene breaks.
pub fn check(scene: &ContactScene) -> Result<(), String> {
    let mut simulation = start(&scene.text);
    Ledger::open(simulation.world_mut());
    let WorldSettings { tick_rate, size, gravity, .. } = *settings(&simulation);
    let weight: f64 = simulation.bodies().map(|body| body.mass * gravity.length()).sum();
    // The work of lifting every body out of one overlap of the 5% that the rules allow.
    let lift = weight * 0.1 * scene.radius;
    let (mut least, mut least_bounces) = (own_energy(&simulation), 0.0);
    let (first, mut before, mut were_deep) = (samples(&simulation), samples(&simulation), vec![]);
    for tick in 0..(SECONDS * tick_rate) as u32 {
        simulation.run(1);
        let rule = |holds: bool, name: &str, value: f64| {
            holds.then_some(()).ok_or_else(|| format!("{name}: {value:.3e} in tick {tick}"))
        };
        let now = samples(&simulation);
        rule(now.len() == scene.count, "no needless crushing", now.len() as f64)?;

        for ((body, earlier), first) in now.iter().zip(&before).zip(&first) {
            rule(is_contained(scene, size, body.position), "walls are solid", body.position.y)?;
            let speed = body.velocity.length().min(earlier.velocity.length());
            // A body that has turned round, as on a lift at the end of its way, may be back where it was.
            let stays = (body.position, body.bounces) == (earlier.position, earlier.bounces)
                && body.velocity.dot(earlier.velocity) >= 0.0;
            rule(!stays || speed < 0.1 * scene.radius * tick_rate, "no lost time", speed)?;
            // A brick may settle by what those under it may overlap.
            let allowed = 0.01 * (first.position.y + 0.5 * size.y + scene.radius);
            let drift = body.position.distance(first.position) / allowed;
            rule(scene.kind != Kind::Tower || drift < 1.0, "static balance", drift)?;
        }

        let (overlaps, is_at_rest) = (overlaps(&now), fastest(&simulation) == 0.0);
        let was_at_rest = before.iter().all(|body| body.velocity == DVec2::ZERO);
        for &(pair, depth) in &overlaps {
            rule(depth <= 0.05 || !were_deep.contains(&pair), "solid", depth)?;
            rule(depth <= 0.01 || !(is_at_rest && was_at_rest), "solid at rest", depth)?;
        }
        were_deep = overlaps.iter().filter(|it| it.1 > 0.05).map(|it| it.0).collect();

        if !scene.is_driven() {
            let total = own_energy(&simulation);
            rule(total <= least + lift, "no gain", (total - least) / lift)?;
            let bounces = simulation.world().resource::<Ledger>().work.bounces;
            let booked = bounces - least_bounces;
            rule(booked <= 1e-4 * lift, "accounted error", booked / lift)?;
            (least, least_bounces) = (least.min(total), bounces.min(least_bounces));
        }
        before = now;
    }
    let speed = fastest(&simulation);
    (scene.kind != Kind::Tower || speed == 0.0).then_some(()).ok_or(format!("still: {speed} m/s"))
}

#[test]
fn a_light_seesaw_that_spins_under_a_heap_neither_throws_nor_lifts_a_heavy_body() {
    for scene in [1491, 1942, 3570].map(ContactScene::new) {
        assert_eq!((scene.kind == Kind::Seesaw, check(&scene)), (true, Ok(())));
    }
}

#[test]
fn a_pile_that_waits_on_an_entrance_is_kept_apart() {
    let scene = ContactScene::new(2197);
    assert_eq!((scene.kind == Kind::Portal, check(&scene)), (true, Ok(())));
}

#[test]
fn a_crowded_row_of_pendulums_is_not_kept_shaking_by_a_long_tick() {
    for scene in [5296, 6495].map(ContactScene::new) {
        let mut simulation = start(&scene.text);
        assert_eq!((scene.kind, settings(&simulation).tick_rate), (Kind::Strings, 10.0));
        assert_eq!(check(&scene), Ok(()));
        Ledger::open(simulation.world_mut());
        simulation.run(50);
        let settled = own_energy(&simulation);
        for tick in 0..20 {
            simulation.run(1);
            let gain = own_energy(&simulation) / settled - 1.0;
            assert!(gain < 1e-6, "tick {tick} has gained {gain}");
        }
    }
}

#[test]
fn everyday_scenes_keep_every_rule() {
    let faults = seeds(110).filter_map(|seed| {
        let scene = ContactScene::new(seed);
        check(&scene).err().map(|fault| format!("{fault}\n{}", scene.text))
    });
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
