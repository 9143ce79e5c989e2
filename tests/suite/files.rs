//! Reading scene files: what is tolerated, and what is refused with which words.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rebond::{Scene, SceneError, prelude::*, scene::BUILT_IN};

use crate::support::*;

const SAMPLE: &str = include_str!("../samples/format-1.toml");

fn load(bytes: &[u8]) -> Result<Simulation, SceneError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Simulation::new(&Scene::load(&file, &[])?)
}

fn outcome(bytes: &[u8]) -> u64 {
    let mut simulation = load(bytes).unwrap();
    simulation.run(200);
    simulation.state_hash()
}

#[track_caller]
pub fn refused(text: &str, words: &[&str]) {
    let outcome = Scene::parse(text, "my.toml").and_then(|scene| Simulation::new(&scene));
    let message = outcome.err().expect("it should be refused").to_string();
    assert!(message.starts_with("my.toml") && !message.contains('\n'), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

#[test]
fn the_format_1_sample_opens_whole() {
    let scene = Scene::parse(SAMPLE, "sample").unwrap();
    assert_eq!((scene.name(), scene.body_count()), ("Отскок à l'école", 12));
    let world = scene.settings();
    assert_eq!((world.size, world.gravity), (DVec2::new(8.0, 6.0), DVec2::new(0.0, -2.0)));
    assert_eq!(
        (world.restitution, world.law, world.friction, world.drag),
        (0.8, Law::Whole, 0.1, 0.05)
    );
    assert_eq!((world.reverse_angle, world.max_speed, world.tick_rate), (120.0, 50.0, 120.0));
    let simulation = Simulation::new(&scene).unwrap();
    let (red, track) = (body(&simulation, 0), body(&simulation, 1));
    assert_eq!((red.name, red.mass, red.hitbox), ("red", 2.0, Hitbox::Circle { radius: 0.25 }));
    assert_eq!(
        (track.velocity, track.hitbox),
        (DVec2::X * 2.0, Hitbox::Box { size: DVec2::new(0.6, 0.3) })
    );
    assert_eq!(simulation.world().resource::<Seek>().strength, 1.5);
    for member in simulation.bodies().skip(2) {
        near(member.velocity.length(), 1.0, 1e-12);
        assert!(
            (2.05..=3.45).contains(&member.position.x)
                && (1.05..=2.45).contains(&member.position.y)
        );
    }
}

#[test]
fn what_notepad_saves_reads_as_the_clean_file() {
    let clean = outcome(SAMPLE.as_bytes());
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for variant in [
        windows.as_bytes(),
        &utf16(u16::to_le_bytes),
        &utf16(u16::to_be_bytes),
        SAMPLE.to_uppercase().as_bytes(),
        SAMPLE.replacen("[[ball]]", "[[Ball]]", 1).as_bytes(),
        SAMPLE.replace("format = 1\n", "").as_bytes(),
        SAMPLE.replace("\"80%\"", "0.8").replace("count = 10", "count = 10.0").as_bytes(),
    ] {
        assert_eq!(outcome(variant), clean);
    }
}

#[test]
fn other_encodings_are_refused_by_line() {
    let message = load(b"seed = 1\nname = '\xe9cole'").err().unwrap().to_string();
    assert!(message.contains("line 2") && message.contains("UTF-8"), "{message}");
}

#[test]
fn a_wrong_value_is_named_with_its_line_and_cure() {
    let ball = |keys: &str| format!("[[ball]]\nposition = [0, 0]\n{keys}");
    refused(&ball("velocity = [1,5, 2]"), &["line 3", "velocity", "comma"]);
    refused(&ball("velocity = [nan, 0]"), &["line 3", "velocity"]);
    refused(&ball("radius = -1"), &["radius", "0.001"]);
    refused(&ball("mass = 0,5"), &["line 3", "mass", "comma"]);
    refused(&ball("look = 'weel'"), &["look", "\"wheel\""]);
    refused(&ball("color = 'pink'"), &["color", "#ff8fa3"]);
    refused("[world]\nrestitution = 80", &["line 2", "restitution", "\"80%\""]);
    refused("[world]\nrestitution = 80%", &["restitution", "\"80%\""]);
    refused("[[ball]]\nposition = [300, 200]", &["position", "outside"]);
    refused("format = 99\nnovelty = 1", &["format 99", "later"]);
}

#[test]
fn no_key_is_ignored() {
    refused("[world]\nrestitusion = 0.5", &["restitusion", "\"restitution\""]);
    refused("gravity = [0, -1]", &["gravity", "[world]"]);
    refused("[world]\ndrag = 1\nDrag = 2", &["line 3", "twice"]);
    refused("[ball]\nposition = [0, 0]", &["[[ball]]"]);
    refused("[[ball]]\nposition = [0, 0]\nradius = 1\nbox = [1, 1]", &["box", "radius"]);
    refused("[[ball]]\nposition = [0, 0]\nvelocity = [1, 1]\nspeed = 1", &["speed", "velocity"]);
    refused("[[ball]]\nposition = [0, 0]\nheading = 10", &["speed"]);
    refused("[[wall]]\npoints = [[0, 0], [1, 1]]\narc = [0, 90]", &["arc", "points"]);
}

#[test]
fn limits_are_refused_by_name() {
    refused("[[swarm]]\ncount = 4000000000", &["count", "5000000"]);
    refused(&"[[swarm]]\ncount = 3000000\n".repeat(2), &["line 3", "5000000"]);
    refused("[world]\nsize = [20000, 4]", &["size", "10000"]);
    refused("[world]\nball_collisions = true\n[[swarm]]\ncount = 1000", &["line 3", "not fit"]);
    refused("[[ball]]\nposition = [0, 0]\nradius = 2.5", &["no room"]);
    refused(
        &format!("[[wall]]\npoints = [{}]", "[0,0],[1,1],".repeat(50_001)),
        &["100000 wall segments"],
    );
    refused(&" ".repeat((64 << 20) + 1), &["64 MiB"]);
}

#[test]
fn a_swarm_too_dense_for_random_placing_still_fits() {
    let simulation = start("world.ball_collisions = true\nswarm = [{ count = 600, radius = 0.1 }]");
    let places: Vec<DVec2> = simulation.bodies().map(|body| body.position).collect();
    assert_eq!(places.len(), 600);
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.2 - 1e-8));
    }
}

#[test]
fn mutated_text_never_panics_the_reader() {
    let scraps = [
        "[",
        "]",
        "[[",
        "\"",
        "=",
        ",",
        ".",
        "\n",
        "-",
        "é",
        "nan",
        "inf",
        "1e999",
        "1e-320",
        "0",
        "{",
        "}",
        "TRUE",
        "%",
        "#",
        "\u{feff}",
        "0x7f",
        "1979-05-27",
        "[]",
        "99999999999999999999",
        "−",
        "”",
        "°",
        "½",
        "×",
        "\u{a0}",
        "\r",
        "'",
        "//",
        "(",
        ";",
        " ",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..4000 {
        let text = if round % 2 == 0 { SAMPLE } else { BUILT_IN[round / 2 % BUILT_IN.len()].text };
        let mut letters: Vec<char> = text.chars().collect();
        for _ in 0..random.random_range(1..3) {
            let at = random.random_range(0..letters.len());
            let end = (at + random.random_range(0..4)).min(letters.len());
            letters.splice(at..end, scraps[random.random_range(0..scraps.len())].chars());
        }
        match Scene::parse(&String::from_iter(letters), "mutant") {
            Ok(scene) if scene.body_count() > 100 => {}
            Ok(scene) => {
                if let Ok(mut simulation) = Simulation::new(&scene) {
                    simulation.run(3);
                    assert!(simulation.bodies().all(|body| body.position.is_finite()));
                    accepted += 1;
                }
            }
            Err(error) => {
                assert!(error.to_string().starts_with("mutant, line "), "{error}");
                refused += 1;
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}
