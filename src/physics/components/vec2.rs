//! Conversions between Bevy's vectors and the components that are one.

/// Lets each of these components be made from a `Vec2` or a `DVec2`, and be read as either.
macro_rules! convert_vectors {
    ($($component:ty),+) => {$(
        impl From<bevy::math::Vec2> for $component {
            fn from(vector: bevy::math::Vec2) -> Self {
                Self(vector.as_dvec2())
            }
        }

        impl From<bevy::math::DVec2> for $component {
            fn from(vector: bevy::math::DVec2) -> Self {
                Self(vector)
            }
        }

        impl From<$component> for bevy::math::Vec2 {
            fn from(component: $component) -> Self {
                component.0.as_vec2()
            }
        }

        impl From<$component> for bevy::math::DVec2 {
            fn from(component: $component) -> Self {
                component.0
            }
        }
    )+};
}
pub(in crate::physics) use convert_vectors;
