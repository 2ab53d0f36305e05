//! The colours of every picture and frame.
//!
//! Snakes are cool, food is warm and the head is brightest, which every kind of colour vision
//! tells apart. Each also has a shape of its own.

use crate::snake::game::Status;
use std::sync::LazyLock;

pub type Color = [u8; 3];

pub const PAGE: Color = [0x0d, 0x11, 0x1c];
/// The two squares of the board's checks.
pub const GROUND: [Color; 2] = [[0x17, 0x1e, 0x30], [0x1b, 0x23, 0x37]];
pub const WALL: Color = [0x3a, 0x47, 0x66];
pub const HEAD: Color = [0xf2, 0xf7, 0xff];
pub const FOOD: Color = [0xff, 0xa0, 0x2e];
/// Living snakes take these in turn.
const SKINS: [Color; 4] =
    [[0x3c, 0xc8, 0xb4], [0x4f, 0xa8, 0xf5], [0x9a, 0x8c, 0xfa], [0x45, 0xbe, 0xdc]];
pub const ENDED: Color = [0x6e, 0x78, 0x90];
const WON: Color = [0xf5, 0xd5, 0x5a];
/// An arena's snakes by seat. The first four differ in lightness as well as in hue.
pub const SEATS: [Color; 8] = [
    SKINS[0],
    [0xe0, 0x55, 0xa8],
    WON,
    [0x5a, 0x6c, 0xf0],
    [0x9c, 0xe0, 0x4a],
    [0xe8, 0x50, 0x48],
    [0xc8, 0xb4, 0xff],
    [0xb0, 0x84, 0x5c],
];
pub const HAZARD: Color = [0x5a, 0x22, 0x3c];

pub const TRANSPARENT: u8 = 0;

/// Every colour, with a few blends of those that touch for smooth edges. More would swell a GIF.
pub static COLORS: LazyLock<Vec<Color>> = LazyLock::new(|| {
    let mut colors = vec![[0; 3], PAGE, GROUND[0], GROUND[1], WALL];
    colors.extend([HEAD, FOOD, ENDED, WON].into_iter().chain(SKINS).flat_map(shades));
    colors
});

/// As [`COLORS`], for an arena.
pub static ARENA_COLORS: LazyLock<Vec<Color>> = LazyLock::new(|| {
    let mut colors = vec![[0; 3], PAGE, GROUND[0], GROUND[1], WALL, HAZARD];
    colors.extend([HEAD, FOOD, ENDED].into_iter().chain(SEATS).flat_map(shades));
    colors
});

fn shades(color: Color) -> [Color; 4] {
    [color, blend(color, GROUND[0], 1), blend(color, GROUND[0], 2), blend(color, HEAD, 1)]
}

/// The colour of the body in the game of this number.
pub fn skin(number: u64, status: Status) -> Color {
    match status == Status::Won {
        true => WON,
        false if status.is_end() => ENDED,
        false => SKINS[(number % SKINS.len() as u64) as usize],
    }
}

/// `from`, taken some thirds of the way to `to`.
pub fn blend(from: Color, to: Color, thirds: u16) -> Color {
    [0, 1, 2].map(|i| ((u16::from(from[i]) * (3 - thirds) + u16::from(to[i]) * thirds) / 3) as u8)
}

/// The index of the nearest of `colors`.
pub fn index(colors: &[Color], color: Color) -> u8 {
    nearest(color, (0..).zip(colors.iter().copied()).skip(1))
}

/// The nearest of the 256 colours that nearly every terminal has: a cube from 16, greys from 232.
pub fn ansi(color: Color) -> crossterm::style::Color {
    let level = |n: u8| [0, 95, 135, 175, 215, 255][usize::from(n % 6)];
    let cube = (0..216).map(|n| (16 + n, [n / 36, n / 6, n].map(level)));
    let greys = (0..24).map(|n| (232 + n, [8 + 10 * n; 3]));
    crossterm::style::Color::AnsiValue(nearest(color, cube.chain(greys)))
}

fn nearest(color: Color, numbered: impl Iterator<Item = (u8, Color)>) -> u8 {
    let distance = |(_, other): &(u8, Color)| -> u32 {
        other.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    numbered.min_by_key(distance).map_or(TRANSPARENT, |(number, _)| number)
}
