//! The colours of a picture.
//!
//! Snakes are cool, food is warm and the head is brightest, which every kind of colour vision
//! tells apart. Each also has a shape of its own.

use std::sync::LazyLock;

pub type Color = [u8; 3];

pub const PAGE: Color = [0x0d, 0x11, 0x1c];
/// The two squares of the board's checks.
pub const GROUND: [Color; 2] = [[0x17, 0x1e, 0x30], [0x1b, 0x23, 0x37]];
pub const WALL: Color = [0x3a, 0x47, 0x66];
pub const HEAD: Color = [0xf2, 0xf7, 0xff];
pub const FOOD: Color = [0xff, 0xa0, 0x2e];
/// Living snakes take these in turn.
pub const SKINS: [Color; 4] =
    [[0x3c, 0xc8, 0xb4], [0x4f, 0xa8, 0xf5], [0x9a, 0x8c, 0xfa], [0x45, 0xbe, 0xdc]];
pub const ENDED: Color = [0x6e, 0x78, 0x90];
pub const WON: Color = [0xf5, 0xd5, 0x5a];

pub const TRANSPARENT: u8 = 0;

/// Every colour, with a few blends of those that touch for smooth edges. More would swell a GIF.
pub static COLORS: LazyLock<Vec<Color>> = LazyLock::new(|| {
    let mut colors = vec![[0; 3], PAGE, GROUND[0], GROUND[1], WALL];
    for color in [HEAD, FOOD, ENDED, WON].into_iter().chain(SKINS) {
        colors.extend([color, blend(color, GROUND[0], 1), blend(color, GROUND[0], 2)]);
        colors.push(blend(color, HEAD, 1));
    }
    colors
});

/// `from`, taken some thirds of the way to `to`.
pub fn blend(from: Color, to: Color, thirds: u16) -> Color {
    [0, 1, 2].map(|i| ((u16::from(from[i]) * (3 - thirds) + u16::from(to[i]) * thirds) / 3) as u8)
}

/// The index of the nearest colour.
pub fn index(color: Color) -> u8 {
    let distance = |&index: &u8| -> u32 {
        let pairs = COLORS[usize::from(index)].into_iter().zip(color);
        pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    (TRANSPARENT + 1..COLORS.len() as u8).min_by_key(distance).unwrap_or(TRANSPARENT)
}
