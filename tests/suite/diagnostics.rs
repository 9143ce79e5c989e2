//! Scene files as people type them: each mistake is named, with the right spelling.

use rebond::{Scene, prelude::*, scene::BUILT_IN};

use crate::files::refused;

/// Each row is `typed → the cause's words → the right spelling`, for line 3 of a file.
#[track_caller]
fn assert_corrections(rows: &str) {
    let mut wrong = Vec::new();
    for row in rows.trim().lines() {
        let [typed, cause, right] = row.trim().split(" → ").collect::<Vec<_>>()[..] else {
            panic!("{row} is no row")
        };
        let table = match typed.split([' ', ':']).next().unwrap() {
            "gravity" | "size" | "restitution" | "ball_collisions" => "[world]\nlaw = 'whole'",
            "count" | "region" => "[[swarm]]\nspeed = 1",
            "points" => "[[wall]]\nclosed = true",
            _ => "[[ball]]\nposition = [0, 0]",
        };
        for ending in ["", "\n", "\r\n\r\n[view]\r\ntrails = true\r\n"] {
            let text = format!("{table}\n{typed}{ending}");
            let message = Scene::parse(&text, "my.toml").expect_err(row).to_string();
            if !(message.starts_with("my.toml, line 3: ")
                && message.contains(cause)
                && message.ends_with(&format!(". Write {right}")))
            {
                wrong.push(format!("{row} {ending:?}\n    {message}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn warnings(text: &str) -> Vec<String> {
    Scene::parse(text, "my.toml").unwrap().warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_number_is_corrected() {
    assert_corrections(
        "heading = −9.81 → minus sign → -9.81
        heading = –9,81 → minus sign → -9.81
        heading = - 9.81 → sign → -9.81
        radius = 0.15 m → unit → 0.15
        radius = 15cm # small → unit → 0.15
        radius = 1,5 см → unit → 0.015
        radius = 15\u{a0}mm → no-break → radius = 15 mm
        mass = 250 g → unit → 0.25
        speed = 36 km/h → unit → 10
        heading = 45° → unit → 45
        heading = 1 rad → unit → 57.2957795131
        radius = 1/4 → fraction → 0.25
        radius = 1 1/2 → fraction → 1.5
        radius = ½ → fraction → 0.5
        mass = 1.5×10^3 → formula → 1500
        count = 1 000 → thousands → 1000
        count = 1\u{202f}000 → thousands → 1000
        count = 1'000 → thousands → 1000
        count = 1,000,000 → thousands → 1000000
        count = 1.000.000 → thousands → 1000000
        count = 1,500 → 1.500 or 1500 → 1500
        mass = 1,250 → 1.250 or 1250 → 1.250
        mass = 1.000,5 → thousands → 1000.5
        mass = 0,5 → comma → 0.5
        mass = .5 → digit on each side → 0.5
        mass = 5. → \".\" → 5
        mass = 05 → leading zero → 5
        mass = 05e2 → leading zero → 5e2
        mass = 5; → \";\" → 5
        mass = 5, → \",\" → 5
        restitution = 80 % → percentage → \"80%\"
        ball_collisions = yes → true or false → true",
    );
}

#[test]
fn a_number_in_quotes_is_corrected() {
    assert_corrections(
        r#"radius = "0.15" → no quotes → 0.15
        radius = "15cm" → unit → 0.15
        count = "1 000" → thousands → 1000
        restitution = "0,8" → comma → 0.8
        restitution = "80,5 %" → comma → "80.5%"
        velocity = ["−1", 2] → minus sign → -1
        gravity = "0, -9.81" → brackets → [0, -9.81]"#,
    );
}

#[test]
fn a_list_is_corrected() {
    assert_corrections(
        "gravity = [0, −9.81] → minus sign → [0, -9.81]
        gravity = [0, -9.81 m/s²] → unit → [0, -9.81]
        gravity = [0, -9,81] → comma → [0, -9.81]
        gravity = [0,-9,81] → comma → [0, -9.81]
        gravity = 9,81 → brackets → [0, -9.81]
        gravity = 9.81 → brackets → [0, -9.81]
        gravity = -9,81 → brackets → [0, -9.81]
        gravity = (0, -9.81) → brackets → [0, -9.81]
        gravity = {0, -9.81} → brackets → [0, -9.81]
        gravity = 0, -9.81 → brackets → [0, -9.81]
        gravity = [0, -9.81 → not closed → [0, -9.81]
        gravity = [0, -9.81]] → \"]\" → [0, -9.81]
        gravity = 9.8 m/s² → unit → 9.8
        size = 6x4 → brackets → [6, 4]
        size = [600, 400] cm → unit → [6, 4]
        velocity = [0.5 1.25] → comma between → [0.5, 1.25]
        velocity = [0,05, 1] → not a comma → [0.05, 1]
        velocity = [0,05,1] → not a comma → [0.05, 1]
        velocity = [1,5; 2,5] → not a comma → [1.5, 2.5]
        velocity = [1,5,2,5] → not a comma → [1.5, 2.5]
        velocity = [1,, 2] → one comma → [1, 2]
        velocity = [−1,2] → minus sign → [-1, 2]
        velocity = 1,5 → brackets → [1, 5]
        region = [-1 -1 1 1] → comma between → [-1, -1, 1, 1]
        points = [[0, 0], [1, −1]] → minus sign → [1, -1]
        points = [[0, 0] [1, 1]] → comma between → [[0, 0], [1, 1]]
        points = [(0, 0), (1, 1)] → brackets → [[0, 0], [1, 1]]
        points = [0, 0], [1, 1] → brackets → [[0, 0], [1, 1]]",
    );
}

#[test]
fn text_and_lines_are_corrected() {
    assert_corrections(
        r##"name = "Red” → ” is not a straight quote → "Red"
        name = “Red, big” # mine → “ is not a straight quote → "Red, big"
        name = « Rouge » → straight quote → "Rouge"
        name = "Red → not closed → "Red"
        name = 'l'école' → quote inside → "l'école"
        name = "C:\path" → backslash → 'C:\path'
        name = 15cm → quotes → "15cm"
        name = l'école → quotes → "l'école"
        look = wheel → quotes → "wheel"
        color = #ff8fa3 → quotes → "#ff8fa3"
        // it's red → comment → # it's red
        ; red → comment → # red
        mass = 2 // heavy → comment → mass = 2 # heavy
        velocity = [1, 2] /* fast */ → comment → velocity = [1, 2] # fast
        My first scene → comment → # My first scene
        mass: 2 → = sign → mass = 2
        mass 2 → = sign → mass = 2
        mass == 2 → = sign → mass = 2
        last move = [0, 0] → one word → last_move
        [[wall] → header → [[wall]]
        [seek → header → [seek]"##,
    );
}

#[test]
fn a_mistake_is_found_inside_braces_and_long_lists() {
    refused("ball = [{ radius = 15cm, position = [0, 0] }]", &["radius: ", "Write 0.15"]);
    refused("ball = [{ position = [0, 0], look = wheel }]", &["look: ", "Write \"wheel\""]);
    refused("world = { drag = 0,5 }", &["drag: ", "Write 0.5"]);
    refused("[[wall]]\npoints = [\n  [0, 0],\n  [1 2],\n]", &["line 4: points", "Write [1, 2]"]);
    refused("[[wall]]\npoints = [\n  [0, 0],\n  [1,5, 2],\n]", &["line 4", "Write [1.5, 2]"]);
    refused("[[wall]]\npoints = [\n  [0, 0]\n  [1, 2]\n]", &["line 4", "comma between"]);
    refused("[[wall]]\npoints = [\n  (0, 0),\n  (1, 2)\n]", &["line 3", "Write [0, 0]"]);
    refused("[[wall]]\npoints = [\n  [0, 0], // left\n  [1, 2]\n]", &["line 3", "[0, 0], # left"]);
    refused("name = \"Red\nball\"", &["line 1: name", "not closed"]);
    refused("[[ball]]\nposition = [0, 0\nmass = 1", &["line 2: position", "Write [0, 0]"]);
    refused("name = \"\"\"Red\n[world]\n", &["line 1: name", "not closed"]);
}

#[test]
fn what_has_no_one_spelling_is_named() {
    refused(&"[ball]\nposition = [0, 0]\n".repeat(2), &["line 3", "Write [[ball]]"]);
    refused("[[wall]]\n[wall]", &["line 2", "Write [[wall]]"]);
    refused("[world]\n[world]", &["line 2", "under one [world]"]);
    refused("[[ball]]\nmass = 1\nmass = 2", &["line 3", "mass is given twice"]);
    refused("[[ball]]\nm\u{430}ss = 1", &["line 2", "Latin", "\"\u{430}\""]);
    refused("[[ball]]\nmass = 1 radius = 2", &["line 2", "line of its own"]);
    refused("[[ball]]\nmass =\n", &["line 2: mass", "value must follow"]);
    refused("[[ball]]\nmass = heavy", &["\"heavy\" is not a number"]);
    refused("[[ball]]\nradius = 30 px", &["\"px\"", "metres"]);
    refused("[[ball]]\nheading = pi/2", &["formula"]);
    refused("[[swarm]]\ncount = 1.500", &["whole number", "write 1500"]);
    refused("```toml\nseed = 1\n```", &["line 1", "backticks"]);
    refused("seed = 1\rname = 'a'", &["line 1: a line", "CR"]);
    assert!(Scene::parse("seed = 1\n\u{a0}", "a").unwrap_err().to_string().ends_with("(U+00A0)"));
}

#[test]
fn what_probably_means_something_else_opens_with_each_warning() {
    let text = "world.gravity = [-9,81]\nworld.max_speed = 100\nswarm = [{ count = 1.000, speed = 200 }, { count = 2.000 }]";
    let scene = Scene::parse(text, "my.toml").unwrap();
    assert_eq!((scene.settings().gravity, scene.body_count()), (DVec2::new(-9.0, 81.0), 3));
    let all = warnings(text);
    assert_eq!(all.len(), 3, "{all:?}");
    assert!(all[0].contains("line 1: world.gravity") && all[0].ends_with("[0, -9.81]"), "{all:?}");
    assert!(all[1].ends_with("write 1000") && all[2].contains("max_speed"), "{all:?}");
    for pair in ["9,8", "-1,62", "-3,7", "-0,5"] {
        assert_eq!(warnings(&format!("world.gravity = [{pair}]")).len(), 1, "{pair}");
    }
    for empty in ["", "\u{feff}\r\n", "# [[ball]]\n"] {
        assert!(warnings(empty)[0].starts_with("my.toml: the file is empty"));
    }
}

#[test]
fn strong_gravity_gets_no_warning() {
    assert_eq!(warnings("world.gravity = [0, -10000]"), [""; 0]);
    assert_eq!(warnings("world = { gravity = [0, -9.81], max_speed = 2 }"), [""; 0]);
}

#[test]
fn ordinary_files_get_no_warning() {
    for pair in ["0,0", "1,2", "-1,2", "3,4", "0,10", "0,-10", "5,10", "-9, 81", "0,-9.81"] {
        let text = format!("world.gravity=[{pair}]\nball=[{{position=[1,2],velocity=[{pair}]}}]");
        assert_eq!(warnings(&text), [""; 0]);
    }
    assert_eq!(warnings("swarm = [{ count = 10.0, mass = 1.000 }]"), [""; 0]);
    for text in BUILT_IN.iter().map(|scene| scene.text).chain(["world.gravity = [-9,81]", ""]) {
        assert_eq!(warnings(&Scene::parse(text, "a").unwrap().to_toml().unwrap()), [""; 0]);
    }
}

#[test]
fn a_missing_file_points_to_one_with_a_similar_name() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["scene.toml.txt", "drop.toml", "pile.txt"] {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    for (asked, ending) in [
        ("scene.toml", "\"scene.toml.txt\": Notepad adds .txt"),
        ("pile.toml", "\"pile.txt\": Notepad"),
        ("drop", "Did you mean \"drop.toml\"?"),
        ("other.toml", "no such file"),
        ("", "it is a folder"),
    ] {
        let message = Scene::load(folder.path().join(asked), &[]).unwrap_err().to_string();
        assert!(message.contains(ending), "{message}");
    }
}
