//! A scene in the fragment of a web address, which no server sees.
//!
//! `open=NAME` is a built-in scene. `scene=1.DATA` is a scene file, compressed with zlib and written
//! in URL-safe Base64. The 1 is this format's version. `cascade=SEED` is a run of Cascade.

use std::io::{self, Read};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::{
    Compression,
    bufread::{ZlibDecoder, ZlibEncoder},
};

use crate::app::language::tr;
use crate::scene::BuiltIn;

const FORMAT: u32 = 1;
/// In characters. Every current browser takes an address of this length.
const LONGEST: usize = 60_000;
/// In bytes, unpacked. A short link could otherwise hold a text that fills the memory.
const LONGEST_TEXT: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum SceneLink {
    BuiltIn(&'static BuiltIn),
    Text(String),
    Cascade(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LinkError {
    Damaged,
    TooLarge,
    Newer,
    UnknownScene,
}

impl LinkError {
    pub fn message(self) -> String {
        match self {
            Self::Damaged => tr!("error-link-damaged"),
            Self::TooLarge => tr!("error-link-too-large"),
            Self::UnknownScene => tr!("error-link-unknown"),
            Self::Newer => tr!("error-link-newer"),
        }
    }
}

impl SceneLink {
    /// `None` if it would be too long.
    pub fn fragment(&self) -> Option<String> {
        match self {
            Self::BuiltIn(built_in) => Some(format!("open={}", built_in.name)),
            Self::Cascade(seed) => Some(format!("cascade={seed}")),
            Self::Text(text) if text.len() > LONGEST_TEXT => None,
            Self::Text(text) => Some(pack(text).ok()?).filter(|fragment| fragment.len() <= LONGEST),
        }
    }

    pub fn read(fragment: &str) -> Result<Self, LinkError> {
        if fragment.len() > LONGEST {
            return Err(LinkError::TooLarge);
        }
        // A link in a message often picks up the punctuation that follows it.
        match fragment.trim_end_matches(['.', ',', ')', '!', '?', ';', ' ']).split_once('=') {
            Some(("open", name)) => {
                BuiltIn::named(name).map(Self::BuiltIn).ok_or(LinkError::UnknownScene)
            }
            Some(("cascade", seed)) => seed.parse().map(Self::Cascade).or(Err(LinkError::Damaged)),
            Some(("scene", packed)) => unpack(packed).map(Self::Text),
            _ => Err(LinkError::Damaged),
        }
    }
}

/// The fragment of `text`, if that is a web address and not a scene.
pub(super) fn fragment_of(text: &str) -> Option<&str> {
    let (address, fragment) = text.trim().split_once('#')?;
    // A desktop has no address to put before a run's.
    let is_run = address.is_empty() && fragment.starts_with("cascade=") && !fragment.contains('\n');
    (is_run || ["http://", "https://"].iter().any(|scheme| address.starts_with(scheme)))
        .then_some(fragment)
}

fn pack(text: &str) -> io::Result<String> {
    let mut packed = Vec::new();
    ZlibEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut packed)?;
    Ok(format!("scene={FORMAT}.{}", URL_SAFE_NO_PAD.encode(packed)))
}

fn unpack(packed: &str) -> Result<String, LinkError> {
    let (format, data) = packed.split_once('.').ok_or(LinkError::Damaged)?;
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(later) if later > FORMAT => return Err(LinkError::Newer),
        _ => return Err(LinkError::Damaged),
    }
    let bytes = URL_SAFE_NO_PAD.decode(data).or(Err(LinkError::Damaged))?;
    let (mut decoder, mut text) =
        (ZlibDecoder::new(&*bytes).take(LONGEST_TEXT as u64 + 1), Vec::new());
    decoder.read_to_end(&mut text).or(Err(LinkError::Damaged))?;
    if text.len() > LONGEST_TEXT {
        return Err(LinkError::TooLarge);
    }
    String::from_utf8(text).ok().filter(|_| !bytes.is_empty()).ok_or(LinkError::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::BUILT_IN;

    const SAMPLE: &str = include_str!("../../../tests/samples/link-1.txt");
    const SCENE: &str = include_str!("../../../tests/samples/format-1.toml");

    #[test]
    fn the_sample_of_format_1_opens_whole() {
        assert_eq!(
            SceneLink::read(fragment_of(SAMPLE).unwrap()),
            Ok(SceneLink::Text(SCENE.to_owned()))
        );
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
    fn a_run_comes_back_with_or_without_an_address() {
        for text in ["#cascade=42", " https://example.org/#cascade=42.\n"] {
            assert_eq!(SceneLink::read(fragment_of(text).unwrap()), Ok(SceneLink::Cascade(42)));
        }
        assert_eq!(SceneLink::Cascade(42).fragment().unwrap(), "cascade=42");
        assert_eq!(SceneLink::read("cascade=-1"), Err(LinkError::Damaged));
    }

    #[test]
    fn a_link_that_is_cut_or_mistyped_never_gives_another_scene() {
        let whole = fragment_of(SAMPLE).unwrap();
        for at in 0..whole.len() {
            assert_eq!(SceneLink::read(&whole[..at]), Err(LinkError::Damaged), "cut at {at}");
            let mistyped = SceneLink::read(&format!("{}A{}", &whole[..at], &whole[at + 1..]));
            assert!(mistyped.is_err() || mistyped == SceneLink::read(whole), "changed at {at}");
        }
    }

    #[test]
    fn sizes_and_versions_are_refused_by_name() {
        let padded = " ".repeat(LONGEST_TEXT + 1);
        assert_eq!(SceneLink::read(&pack(&padded).unwrap()), Err(LinkError::TooLarge));
        assert_eq!(SceneLink::read(&"A".repeat(LONGEST + 1)), Err(LinkError::TooLarge));
        assert_eq!(SceneLink::read("scene=2.AAAA"), Err(LinkError::Newer));
        assert_eq!(SceneLink::read("open=nope"), Err(LinkError::UnknownScene));
        let numbers = (1..30_000).map(|number| f64::from(number).sqrt().to_string()).collect();
        assert_eq!([padded, numbers].map(|text| SceneLink::Text(text).fragment()), [None, None]);
    }
}
