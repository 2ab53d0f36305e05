//! Puts a kernel's WGSL together: its constants, its files, and the files that those import.
//!
//! A line `// import common/dispatch: lane` takes a name from a file under `shaders/`. A source with
//! no slash is `constants` or `generated`, or stands for one of several files that the game picks.

use super::{COUNTERS, Common, Params, SUMS};
use crate::runtime::random;
use strum::VariantArray;

/// The loop iterations of one lane in one dispatch. Eight lanes share old Mesa's 65,535.
pub(crate) const FUEL: usize = 6000;

/// The name and the text of each file.
pub(crate) type Files = &'static [(&'static str, &'static str)];

/// The [`Files`] of these names in a folder of `shaders/`.
macro_rules! files {
    ($folder:literal: $($name:literal)+) => {
        &[$((
            concat!($folder, "/", $name),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $folder, "/", $name, ".wgsl")),
        )),+]
    };
}
pub(crate) use files;

pub(crate) const COMMON: Files =
    files!("common": "bits" "columns" "dispatch" "random" "sums" "table" "validate_actions");

/// WGSL under construction.
pub(crate) struct Text(pub String);

impl Text {
    /// What the files in `shaders/common` import.
    pub fn common() -> Self {
        let mut text = Self(String::new());
        text.constant("FUEL", FUEL);
        text.numbers([
            ("COUNTERS", COUNTERS as u32),
            ("SUMS", SUMS as u32),
            ("GOLDEN", random::GOLDEN),
            ("SLOT_STRIDE", random::SLOT_STRIDE),
            ("STIR_0", random::STIR[0]),
            ("STIR_1", random::STIR[1]),
        ]);
        text
    }

    pub fn constant(&mut self, name: &str, value: impl std::fmt::Display) {
        self.0 += &format!("const {} = {value};\n", name.to_uppercase().replace('-', "_"));
    }

    pub fn numbers<const N: usize>(&mut self, numbers: [(&str, u32); N]) {
        numbers.into_iter().for_each(|(name, value)| self.constant(name, format!("{value}u")));
    }

    pub fn flags<const N: usize>(&mut self, flags: [(&str, bool); N]) {
        flags.into_iter().for_each(|(name, value)| self.constant(name, value));
    }

    pub fn names<T: VariantArray + std::fmt::Display>(&mut self, prefix: &str) {
        (0..)
            .zip(T::VARIANTS)
            .for_each(|(number, name)| self.numbers([(&format!("{prefix}{name}"), number)]));
    }

    /// Declares the `Params` of a [`Dispatch`](super::Dispatch) with these two parts.
    pub fn params<S: Params, K: Params>(&mut self) {
        // A uniform's items lie 16 bytes apart at least.
        self.0 += "struct Params { @align(16) ";
        for declare in [Common::declare, S::declare, K::declare] {
            declare("", &mut self.0);
        }
        self.0 += "}\n";
    }

    /// The whole kernel: this, the `picked` of a game's `files`, and all that those import.
    pub fn join(self, files: Files, mut picked: Vec<&'static str>) -> String {
        let (mut source, mut joined) = (self.0, Vec::new());
        while let Some(name) = picked.pop() {
            if name.contains('/') && !joined.contains(&name) {
                let file = files.iter().chain(COMMON).find(|file| file.0 == name);
                let (_, text) = file.expect("the file is listed");
                source += text;
                joined.push(name);
                picked.extend(imports(text).map(|(from, _)| from));
            }
        }
        #[cfg(test)]
        super::faults::sabotage(&mut source);
        source
    }
}

/// Each import of a file: where from, and the names.
pub(crate) fn imports(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.strip_prefix("// import ")?.split_once(": "))
}
