//! Options that are picked by name.

/// Declares an option whose values have the same names in Rust, JSON, Python and flags.
macro_rules! named_option {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        #[non_exhaustive]
        pub enum $name { $($(#[$value_doc])* $value,)+ }
    };
}
pub(crate) use named_option;
