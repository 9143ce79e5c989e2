//! Encodes a scene in the fragment of a web address, which no server sees.
//!
//! `open=NAME` is a built-in scene. `scene=1.DATA` is a scene file, compressed with zlib and written
//! in URL-safe Base64. The 1 is this format's version. `cascade=SEED` is a run of Cascade.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    bufread::{ZlibDecoder, ZlibEncoder},
};

use crate::app::language::{Phrase, phrase};
use crate::scene::{BuiltIn, limits};

const FORMAT: u32 = 1;

/// How large a link may be, which depends on what carries it.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    length: usize,
    /// Without a limit, a short link could unpack to a text that fills the memory.
    text_bytes: usize,
}

impl Capacity {
    /// Every current browser takes an address with this many characters.
    pub const ADDRESS: Self = Self { length: 60_000, text_bytes: 2 << 20 };
    /// A web page holds whatever a scene file can.
    pub const PAGE: Self = Self { length: usize::MAX, text_bytes: limits::FILE_BYTES as usize };
}

const DAMAGED: Phrase = phrase!("error-link-damaged");
const TOO_LARGE: Phrase = phrase!("error-link-too-large");
const NEWER: Phrase = phrase!("error-link-newer");
const UNKNOWN_SCENE: Phrase = phrase!("error-link-unknown");

/// Links from earlier releases name scenes that have gone. Each opens the scene beside it here.
const REPLACED: [(&str, &str); 10] = [
    ("billiards", "pool-break"),
    ("cradle", "cradle-on-strings"),
    ("four-walls", "lesson-velocity"),
    ("growing-ball", "clip-growth"),
    ("hitbox", "lesson-hitbox"),
    ("pi", "lesson-masses"),
    ("seeker", "lesson-seek"),
    ("slanted-walls", "lesson-reflection"),
    ("splitting-ball", "clip-splits"),
    ("trampoline", "lesson-trampoline"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SceneLink {
    BuiltIn(&'static BuiltIn),
    Text(String),
    Cascade(u32),
}

impl SceneLink {
    /// Returns `None` if the link would be too long.
    pub fn fragment(&self, capacity: Capacity) -> Option<String> {
        match self {
            Self::BuiltIn(built_in) => Some(format!("open={}", built_in.name)),
            Self::Cascade(seed) => Some(format!("cascade={seed}")),
            Self::Text(text) if text.len() > capacity.text_bytes => None,
            Self::Text(text) => {
                Some(pack(text).ok()?).filter(|fragment| fragment.len() <= capacity.length)
            }
        }
    }

    pub fn read(fragment: &str, capacity: Capacity) -> Result<Self, Phrase> {
        if fragment.len() > capacity.length {
            return Err(TOO_LARGE);
        }
        // A link in a message often picks up the punctuation that follows it.
        match fragment.trim_end_matches(['.', ',', ')', '!', '?', ';', ' ']).split_once('=') {
            Some(("open", name)) => built_in(name).map(Self::BuiltIn).ok_or(UNKNOWN_SCENE),
            Some(("cascade", seed)) => seed.parse().map(Self::Cascade).or(Err(DAMAGED)),
            Some(("scene", packed)) => unpack(packed, capacity).map(Self::Text),
            _ => Err(DAMAGED),
        }
    }
}

/// The built-in scene with this name, or the one that has replaced it.
fn built_in(name: &str) -> Option<&'static BuiltIn> {
    let replaced = REPLACED.iter().find(|(old, _)| old.eq_ignore_ascii_case(name));
    BuiltIn::named(replaced.map_or(name, |(_, new)| new))
}

/// The fragment of `text`, if that is a web address and not a scene.
pub(super) fn fragment_of(text: &str) -> Option<&str> {
    let (address, fragment) = text.trim().split_once('#')?;
    // With no site to link to, a link is copied as a bare fragment.
    let is_known = ["open=", "cascade=", "scene="].iter().any(|key| fragment.starts_with(key));
    let is_bare = address.is_empty() && is_known && !fragment.contains('\n');
    let schemes = ["http://", "https://", "file://"];
    (is_bare || schemes.iter().any(|scheme| address.starts_with(scheme))).then_some(fragment)
}

/// The address of a site as it was typed or pasted, made ready to take a fragment.
pub(crate) fn site_address(typed: &str) -> Option<String> {
    let address = typed.trim().split('#').next()?;
    let (scheme, place) = address.split_once("://").unwrap_or(("https", address));
    let scheme = scheme.to_ascii_lowercase();
    let is_valid = ["http", "https"].contains(&&*scheme)
        && place.starts_with(|first: char| first.is_alphanumeric() || first == '[')
        && !place.contains(|letter: char| letter.is_whitespace() || letter == '\\');
    is_valid.then(|| format!("{scheme}://{place}"))
}

fn pack(text: &str) -> io::Result<String> {
    let mut packed = Vec::new();
    ZlibEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut packed)?;
    Ok(format!("scene={FORMAT}.{}", URL_SAFE_NO_PAD.encode(packed)))
}

fn unpack(packed: &str, capacity: Capacity) -> Result<String, Phrase> {
    let (format, data) = packed.split_once('.').ok_or(DAMAGED)?;
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(later) if later > FORMAT => return Err(NEWER),
        _ => return Err(DAMAGED),
    }
    let bytes = URL_SAFE_NO_PAD.decode(data).or(Err(DAMAGED))?;
    let (mut decoder, mut text) =
        (ZlibDecoder::new(&*bytes).take(capacity.text_bytes as u64 + 1), Vec::new());
    decoder.read_to_end(&mut text).or(Err(DAMAGED))?;
    if text.len() > capacity.text_bytes {
        return Err(TOO_LARGE);
    }
    String::from_utf8(text).ok().filter(|_| !bytes.is_empty()).ok_or(DAMAGED)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::BUILT_IN;

    const SAMPLE: &str = include_str!("../../../tests/samples/link-1.txt");
    const SCENE: &str = include_str!("../../../tests/samples/format-1.toml");

    fn read(fragment: &str) -> Result<SceneLink, Phrase> {
        SceneLink::read(fragment, Capacity::ADDRESS)
    }

    #[test]
    fn a_site_is_taken_as_people_type_it() {
        let typed = ["example.org/?lang=fr", " HTTPS://example.org/?lang=fr#open=gas\n"];
        assert_eq!(typed.map(|it| site_address(it).unwrap()), ["https://example.org/?lang=fr"; 2]);
        let wrong = ["", "my site", "ftp://example.org", "https://", "C:\\rebond", "/home/me"];
        assert_eq!(wrong.map(site_address), [const { None }; 6]);
    }

    #[test]
    fn the_sample_of_format_1_opens_whole() {
        let link = read(fragment_of(SAMPLE).unwrap());
        assert_eq!(link, Ok(SceneLink::Text(SCENE.to_owned())));
        assert_eq!(fragment_of(SCENE), None);
    }

    #[test]
    fn every_built_in_scene_comes_back_by_name_and_as_text() {
        for built_in in BUILT_IN {
            for link in [SceneLink::BuiltIn(built_in), SceneLink::Text(built_in.text.to_owned())] {
                assert_eq!(read(&(link.fragment(Capacity::ADDRESS).unwrap() + ").")), Ok(link));
            }
        }
    }

    #[test]
    fn a_link_to_a_scene_that_has_gone_opens_the_one_that_replaced_it() {
        for (old, new) in REPLACED {
            assert_eq!(BuiltIn::named(old), None);
            for name in [old.to_owned(), old.to_uppercase()] {
                let link = read(&format!("open={name}")).unwrap();
                assert_eq!(link.fragment(Capacity::ADDRESS), Some(format!("open={new}")));
            }
        }
    }

    #[test]
    fn a_run_comes_back_with_or_without_an_address() {
        for text in [
            "#cascade=42",
            "file:///E:/rebond.html#cascade=42",
            " https://example.org/#cascade=42.\n",
        ] {
            assert_eq!(read(fragment_of(text).unwrap()), Ok(SceneLink::Cascade(42)));
        }
        assert_eq!(SceneLink::Cascade(42).fragment(Capacity::ADDRESS).unwrap(), "cascade=42");
        assert_eq!(read("cascade=-1"), Err(DAMAGED));
    }

    #[test]
    fn a_link_that_is_cut_or_mistyped_never_gives_another_scene() {
        let whole = fragment_of(SAMPLE).unwrap();
        for at in 0..whole.len() {
            assert_eq!(read(&whole[..at]), Err(DAMAGED), "cut at {at}");
            let mistyped = read(&format!("{}A{}", &whole[..at], &whole[at + 1..]));
            assert!(mistyped.is_err() || mistyped == read(whole), "changed at {at}");
        }
    }

    #[test]
    fn sizes_and_versions_are_refused_by_name() {
        let padded = " ".repeat(Capacity::ADDRESS.text_bytes + 1);
        assert_eq!(read(&pack(&padded).unwrap()), Err(TOO_LARGE));
        assert_eq!(read(&"A".repeat(Capacity::ADDRESS.length + 1)), Err(TOO_LARGE));
        assert_eq!(read("scene=2.AAAA"), Err(NEWER));
        assert_eq!(read("open=nope"), Err(UNKNOWN_SCENE));
        let numbers = (1..30_000).map(|number| f64::from(number).sqrt().to_string()).collect();
        assert_eq!(
            [padded, numbers].map(|text| SceneLink::Text(text).fragment(Capacity::ADDRESS)),
            [None, None]
        );
    }
}
