//! A lesson file's questions.

use rebond::{Scene, scene::BUILT_IN};

const LESSON: &str = "lesson.text = 'a'\nball = [{ name = 'A', position = [0, 0] }]\n";

fn parse(keys: &str) -> Result<Scene, String> {
    let text = format!("{LESSON}prediction = [{{ question = 'b', {keys} }}]");
    Scene::parse(&text, "a").map_err(|error| error.to_string())
}

#[test]
fn a_question_that_cannot_be_judged_is_refused_with_what_it_needs() {
    for (keys, advice) in [
        ("seconds = 2", "needs measure"),
        ("choices = ['x', 'y']", "needs answer"),
        ("choices = ['x', 'y'], answer = 3", "counting from 1"),
        ("answer = 2", "give a measure"),
        ("answer = 0.27", "give a measure"),
        ("choices = ['x'], answer = 1", "from 2 to 8"),
        ("measure = 'sped'", "speed"),
    ] {
        let error = parse(keys).unwrap_err();
        assert!(error.contains(advice), "{error}");
    }
    let error = Scene::parse("prediction = [{ question = 'b', measure = 'x' }]", "a").unwrap_err();
    assert!(error.to_string().contains("[lesson]"), "{error}");
}

#[test]
fn a_question_about_what_the_scene_lacks_gets_a_warning() {
    for keys in ["body = 'B'", "masses = [1, 2]", "piston = 0", "take_out = true"] {
        assert_eq!(parse(&format!("measure = 'x', {keys}")).unwrap().warnings().len(), 1, "{keys}");
    }
    let warning = parse("measure = 'x', body = 'a'").unwrap().warnings()[0].to_string();
    assert!(warning.contains("Did you mean \"A\"?"), "{warning}");
    assert_eq!(parse("measure = 'inside'").unwrap().warnings().len(), 1);
    assert_eq!(parse("measure = 'x', body = 'A', masses = [2]").unwrap().warnings().len(), 0);
}

#[test]
fn questions_are_written_as_they_were_read() {
    let lessons: Vec<_> = BUILT_IN.iter().filter(|it| it.text.contains("[[prediction]]")).collect();
    assert_eq!(lessons.len(), 24);
    for lesson in lessons {
        let written = Scene::parse(lesson.text, "a").unwrap().to_toml().unwrap();
        let questions = |text: &str| text.parse::<toml::Table>().unwrap()["prediction"].clone();
        assert_eq!(questions(&written), questions(lesson.text));
    }
}
