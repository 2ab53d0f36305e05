//! A kernel's parameters, which are declared once, for Rust and for WGSL.

use std::ops::Range;

/// What can be a part of a kernel's `Params`. The fields of all its parts lie there side by side.
pub(crate) trait Params: Copy {
    /// Adds the members that WGSL sees. `name` is that of the field which holds this.
    fn declare(_name: &str, _members: &mut String) {}

    fn write(self, _bytes: &mut Vec<u8>) {}
}

impl Params for () {}

impl Params for u32 {
    fn declare(name: &str, members: &mut String) {
        *members += &format!("{name}: u32, ");
    }

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl Params for u64 {
    fn declare(name: &str, members: &mut String) {
        *members += &format!("{name}: vec2<u32>, ");
    }

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.resize(bytes.len().next_multiple_of(size_of::<Self>()), 0);
        bytes.extend(self.to_le_bytes());
    }
}

/// Declares a struct of [`Params`].
macro_rules! params {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub(crate) struct $name { $($(#[$field_doc])* pub $field: $type,)+ }

        impl $crate::runtime::gpu::Params for $name {
            fn declare(_: &str, members: &mut String) {
                $(<$type as $crate::runtime::gpu::Params>::declare(stringify!($field), members);)+
            }

            fn write(self, bytes: &mut Vec<u8>) {
                $($crate::runtime::gpu::Params::write(self.$field, bytes);)+
            }
        }
    };
}
pub(crate) use params;

params! {
    /// What every kernel is told.
    Common {
        /// The lanes that have a game.
        games: u32,
        /// Lane 0's game within its shard.
        first: u32,
        /// 1 if this dispatch carries on with work that the one before left unfinished.
        resumes: u32,
        /// Always 2, but the compiler cannot know it.
        two: u32,
    }
}

impl Common {
    /// For a lane to each of these games of a shard.
    pub fn over(games: Range<usize>) -> Self {
        Self { games: games.len() as u32, first: games.start as u32, resumes: 0, two: 2 }
    }
}
