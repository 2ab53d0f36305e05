//! Tests that read the shaders of both games.

mod compilers;
mod fxc;
mod imports;
mod translation;

pub(crate) fn parse(source: &str) -> naga::Module {
    naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}
