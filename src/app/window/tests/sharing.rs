//! Web pages and files of progress.

use super::*;
use crate::app::{
    files::{parts::SavedParts, preferences::Preferences},
    games::cascade::runs::Runs,
    play::progress::Progress,
    session::Session,
};

const PAGE: &str = include_str!("../../../../web/index.html");
const PROGRESS: &str = include_str!("../../../../tests/samples/rebond-1.progress");

impl Rig {
    fn with_page_beside_it(self) -> Self {
        fs::write(self.home.path().join("rebond.html"), PAGE).unwrap();
        self
    }

    /// Answers the question of where to save, and gives the file's text.
    fn export(&mut self, request: FileRequest, name: &str) -> String {
        self.request(request);
        self.request(FileRequest::Export(self.home.path().join(name)));
        self.read(name)
    }

    fn open_file(&mut self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.home.path().join(name);
        fs::write(&path, contents).unwrap();
        self.request(FileRequest::Open(path));
    }
}

#[test]
fn a_scenes_text_stays_text_in_a_page_and_comes_back_from_it() {
    let text = r#"</script><script>alert(1)</script> "> <!-- {{pack}}"#;
    let mut rig = Rig::open(&format!("description = '{text}'")).with_page_beside_it();
    let page = rig.export(FileRequest::SaveAsWebPage, "mine.html");
    let start = page.find("scene=1.").unwrap();
    let length = page[start..].find(|it: char| !it.is_ascii_alphanumeric() && !"=.-_".contains(it));
    assert_eq!([&page[..start], &page[start + length.unwrap()..]].concat(), PAGE);

    let mut friend = Rig::launch("gravity");
    friend.open_file("MINE.HTML", page);
    assert_eq!(friend.get::<Session>().opened.presentation.title.description, text);
}

#[test]
fn a_page_holds_a_crowd_that_no_link_can() {
    let mut rig = Rig::open("swarm = [{ count = 3000, radius = 0.01, speed = 1 }]");
    rig = rig.with_page_beside_it();
    rig.keys("Space");
    let page = rig.export(FileRequest::SaveAsWebPage, "crowd.html");
    let mut friend = Rig::launch("gravity");
    friend.open_file("crowd.html", &page);
    assert!(page.len() > PAGE.len() + 60_000);
    assert_eq!(friend.get::<Session>().opened.balls.len(), 3000);
}

#[test]
fn a_races_page_has_its_names() {
    let mut rig = Rig::launch("race-pegs").with_page_beside_it();
    rig.request(FileRequest::OpenText("Zoé\nИван".to_owned()));
    rig.press("Web page");
    rig.request(FileRequest::Export(rig.home.path().join("race.html")));
    let mut friend = Rig::launch("gravity");
    friend.open_file("race.html", rig.read("race.html"));
    friend.wait_for_text("Zoé\nИван");
}

#[test]
fn the_sample_of_a_page_opens_and_a_page_with_no_scene_is_refused() {
    let mut rig = Rig::launch("gravity");
    rig.open_file("empty.html", PAGE);
    assert!(rig.shows("is not a page that Rebond has saved"));
    rig.open_file("page.html", include_str!("../../../../tests/samples/page-1.html"));
    let scene = Scene::parse(include_str!("../../../../tests/samples/format-1.toml"), "").unwrap();
    assert_eq!(rig.get::<Session>().opened.to_toml().unwrap(), scene.to_toml().unwrap());
}

#[test]
fn with_no_page_beside_the_program_it_says_how_to_get_one() {
    let mut rig = Rig::launch("gravity");
    rig.press("File");
    rig.press("Save as web page…");
    assert!(rig.shows("scripts/build-web makes it") && rig.get::<Files>().is_idle());
}

#[test]
fn a_site_is_typed_in_the_preferences_and_a_wrong_one_changes_nothing() {
    let mut rig = Rig::launch("gravity");
    rig.resize(1280.0, 1000.0, 1.0);
    rig.press("Language and preferences");
    rig.frames(FRAMES_PER_SECOND);
    for typed in ["example.org/r/", " is down"] {
        let field = rig.widget_after("Site for links", bevy_egui::egui::accesskit::Role::TextInput);
        rig.click(field.max - 4.0);
        rig.type_text(typed);
        rig.keys("Enter");
        let site = rig.get::<Preferences>().site_for_links();
        assert_eq!(site.as_deref(), Some("https://example.org/r/"));
    }
    assert!(rig.shows("not a web address"));
}

#[test]
fn the_sample_of_progress_opens_whole_and_takes_nothing_away() {
    let mut rig = Rig::launch("gravity");
    rig.open_file("old.progress", PROGRESS);
    let saved = rig.export(FileRequest::SaveProgress, "new.progress");
    assert_eq!(saved.parse::<toml::Table>(), PROGRESS.parse());

    let mut other = Rig::launch("gravity");
    other.change(|progress: &mut Progress| progress.record("level-wheels-2", 2));
    other.change(|parts: &mut SavedParts| _ = parts.save("Two ramps", "mine".to_owned()));
    for _ in 0..2 {
        other.open_file("new.progress", &saved);
    }
    let stars = ["level-bank-1", "level-wheels-2"].map(|it| other.get::<Progress>().stars(it));
    assert_eq!((stars, other.get::<Runs>().all().count()), ([3, 2], 1));
    let parts = &other.get::<SavedParts>().parts;
    assert_eq!((parts.len(), &*parts["Two ramps"]), (2, "mine"));
}

#[test]
fn a_damaged_or_newer_file_of_progress_changes_nothing() {
    let mut rig = Rig::launch("gravity");
    for (text, message) in [
        (PROGRESS.replace("seed = 42", "seed = 'x'"), "is damaged"),
        (PROGRESS.replacen("format = 1", "format = 2", 1), "later version"),
        (PROGRESS.replace("format = 2", "format = 9"), "later version"),
        ("format = 1".to_owned(), "is damaged"),
    ] {
        rig.open_file("bad.progress", text);
        assert!(rig.shows(message), "{:?}", rig.texts());
        assert_eq!((rig.get::<Progress>(), rig.get::<SavedParts>().parts.len()), (&default(), 0));
    }
}
