//! The words of a message about a scene, in a form that the app can translate.

use std::fmt::Display;

/// Makes a [`Cause`] from an id, its English and its arguments. Each id is `cause-ID` in
/// `assets/locales/*/scene-file.ftl`, which a test checks.
macro_rules! cause {
    ($id:literal, $english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        $($(let $name = $value;)? let $name = $crate::scene::cause::Cause::from($name);)*
        $crate::scene::cause::Cause {
            id: Some($id),
            // With `concat!`, the text cannot capture a variable that a translation would lack.
            english: format!(concat!($english) $(, $name = $name.english)*),
            arguments: vec![$((stringify!($name), $name)),*],
        }
    }};
}

pub(crate) use cause;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cause {
    /// The id is `None` for text that is the same in every language, such as a key or a number.
    pub id: Option<&'static str>,
    pub english: String,
    pub arguments: Vec<(&'static str, Cause)>,
}

impl<T: Display> From<T> for Cause {
    fn from(verbatim: T) -> Self {
        Self { id: None, english: verbatim.to_string(), arguments: Vec::new() }
    }
}

impl Cause {
    /// Appends a colon and the detail, if there is one.
    pub fn then(self, detail: impl Into<Option<Self>>) -> Self {
        match detail.into() {
            Some(detail) => cause!("then", "{subject}: {detail}", subject = self, detail),
            None => self,
        }
    }
}
