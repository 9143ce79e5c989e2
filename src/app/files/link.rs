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
use crate::scene::BuiltIn;

const FORMAT: u32 = 1;
/// Every current browser takes an address with this many characters.
const MAX_LENGTH: usize = 60_000;
/// Without a limit, a short link could unpack to a text that fills the memory.
const MAX_TEXT_BYTES: usize = 2 << 20;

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
    pub fn fragment(&self) -> Option<String> {
        match self {
            Self::BuiltIn(built_in) => Some(format!("open={}", built_in.name)),
            Self::Cascade(seed) => Some(format!("cascade={seed}")),
            Self::Text(text) if text.len() > MAX_TEXT_BYTES => None,
            Self::Text(text) => {
                Some(pack(text).ok()?).filter(|fragment| fragment.len() <= MAX_LENGTH)
            }
        }
    }

    pub fn read(fragment: &str) -> Result<Self, Phrase> {
        if fragment.len() > MAX_LENGTH {
            return Err(TOO_LARGE);
        }
        // A link in a message often picks up the punctuation that follows it.
        match fragment.trim_end_matches(['.', ',', ')', '!', '?', ';', ' ']).split_once('=') {
            Some(("open", name)) => built_in(name).map(Self::BuiltIn).ok_or(UNKNOWN_SCENE),
            Some(("cascade", seed)) => seed.parse().map(Self::Cascade).or(Err(DAMAGED)),
            Some(("scene", packed)) => unpack(packed).map(Self::Text),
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
    // The desktop app has no address, so it copies the link to a run or a race as a bare fragment.
    let is_known = ["cascade=", "scene="].iter().any(|key| fragment.starts_with(key));
    let is_run = address.is_empty() && is_known && !fragment.contains('\n');
    (is_run || ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme)))
        .then_some(fragment)
}

fn pack(text: &str) -> io::Result<String> {
    let mut packed = Vec::new();
    ZlibEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut packed)?;
    Ok(format!("scene={FORMAT}.{}", URL_SAFE_NO_PAD.encode(packed)))
}

fn unpack(packed: &str) -> Result<String, Phrase> {
    let (format, data) = packed.split_once('.').ok_or(DAMAGED)?;
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(later) if later > FORMAT => return Err(NEWER),
        _ => return Err(DAMAGED),
    }
    let bytes = URL_SAFE_NO_PAD.decode(data).or(Err(DAMAGED))?;
    let (mut decoder, mut text) =
        (ZlibDecoder::new(&*bytes).take(MAX_TEXT_BYTES as u64 + 1), Vec::new());
    decoder.read_to_end(&mut text).or(Err(DAMAGED))?;
    if text.len() > MAX_TEXT_BYTES {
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

    #[test]
    fn the_sample_of_format_1_opens_whole() {
        let link = SceneLink::read(fragment_of(SAMPLE).unwrap());
        assert_eq!(link, Ok(SceneLink::Text(SCENE.to_owned())));
        assert_eq!(fragment_of(SCENE), None);
    }

    #[test]
    fn every_built_in_scene_comes_back_by_name_and_as_text() {
        for built_in in BUILT_IN {
            for link in [SceneLink::BuiltIn(built_in), SceneLink::Text(built_in.text.to_owned())] {
                assert_eq!(SceneLink::read(&(link.fragment().unwrap() + ").")), Ok(link));
            }
        }
    }

    #[test]
    fn a_link_to_a_scene_that_has_gone_opens_the_one_that_replaced_it() {
        for (old, new) in REPLACED {
            assert_eq!(BuiltIn::named(old), None);
            for name in [old.to_owned(), old.to_uppercase()] {
                let link = SceneLink::read(&format!("open={name}")).unwrap();
                assert_eq!(link.fragment(), Some(format!("open={new}")));
            }
        }
    }

    #[test]
    fn a_run_comes_back_with_or_without_an_address() {
        for text in ["#cascade=42", " https://example.org/#cascade=42.\n"] {
            assert_eq!(SceneLink::read(fragment_of(text).unwrap()), Ok(SceneLink::Cascade(42)));
        }
        assert_eq!(SceneLink::Cascade(42).fragment().unwrap(), "cascade=42");
        assert_eq!(SceneLink::read("cascade=-1"), Err(DAMAGED));
    }

    #[test]
    fn a_link_that_is_cut_or_mistyped_never_gives_another_scene() {
        let whole = fragment_of(SAMPLE).unwrap();
        for at in 0..whole.len() {
            assert_eq!(SceneLink::read(&whole[..at]), Err(DAMAGED), "cut at {at}");
            let mistyped = SceneLink::read(&format!("{}A{}", &whole[..at], &whole[at + 1..]));
            assert!(mistyped.is_err() || mistyped == SceneLink::read(whole), "changed at {at}");
        }
    }

    #[test]
    fn sizes_and_versions_are_refused_by_name() {
        let padded = " ".repeat(MAX_TEXT_BYTES + 1);
        assert_eq!(SceneLink::read(&pack(&padded).unwrap()), Err(TOO_LARGE));
        assert_eq!(SceneLink::read(&"A".repeat(MAX_LENGTH + 1)), Err(TOO_LARGE));
        assert_eq!(SceneLink::read("scene=2.AAAA"), Err(NEWER));
        assert_eq!(SceneLink::read("open=nope"), Err(UNKNOWN_SCENE));
        let numbers = (1..30_000).map(|number| f64::from(number).sqrt().to_string()).collect();
        assert_eq!([padded, numbers].map(|text| SceneLink::Text(text).fragment()), [None, None]);
    }
}
