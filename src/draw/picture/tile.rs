//! What one cell looks like. Shapes lie in a square from −0.5 to 0.5, and lead along `ahead`.

use crate::draw::figure::BodyPart;
use crate::draw::palette;
use crate::draw::palette::{Color, FOOD, GROUND, HEAD, PAGE};
use crate::snake::game::Direction;
use std::f32::consts::SQRT_2;

/// Half the width of the body.
const GIRTH: f32 = 0.36;
/// Smaller cells have no room for shapes, and are plain squares.
const SMALLEST_SHAPED: usize = 5;
/// Samples along each side of a pixel.
const SAMPLES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile {
    pub ground: Color,
    pub has_food: bool,
    pub snake: Option<Segment>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Segment {
    pub part: BodyPart,
    pub leads: Direction,
    pub skin: Color,
    pub is_dead: bool,
}

impl Tile {
    /// A square of indices into `colors`, `size` a side.
    pub fn pixels(self, size: usize, colors: &[Color]) -> Vec<u8> {
        let offset = |pixel: usize, sample: usize| {
            ((pixel * SAMPLES + sample) as f32 + 0.5) / (size * SAMPLES) as f32 - 0.5
        };
        let pixel = |at: usize| {
            let mut sum = [0; 3];
            for sample in 0..SAMPLES * SAMPLES {
                let x = offset(at % size, sample % SAMPLES);
                let color = self.color(x, offset(at / size, sample / SAMPLES));
                sum = [0, 1, 2].map(|i| sum[i] + usize::from(color[i]));
            }
            sum.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8)
        };
        let color = |at| if size < SMALLEST_SHAPED { self.plain() } else { pixel(at) };
        (0..size * size).map(|at| palette::index(colors, color(at))).collect()
    }

    fn plain(self) -> Color {
        match self.snake {
            Some(Segment { part: BodyPart::Head { .. }, .. }) => HEAD,
            _ if self.has_food => FOOD,
            Some(segment) => segment.skin,
            None if GROUND.contains(&self.ground) => GROUND[0],
            None => self.ground,
        }
    }

    fn color(self, x: f32, y: f32) -> Color {
        // Listed food can lie under the snake, and shows there as a smaller diamond.
        let reach = if self.snake.is_some() { 0.26 } else { 0.44 };
        if self.has_food && x.abs().powf(1.2) + y.abs().powf(1.2) < f32::powf(reach, 1.2) {
            return FOOD;
        }
        self.snake.and_then(|segment| segment.color(x, y)).unwrap_or(self.ground)
    }
}

impl Segment {
    fn color(self, x: f32, y: f32) -> Option<Color> {
        let (ahead, aside) = (along(self.leads, x, y), along(self.leads, -y, x).abs());
        match self.part {
            BodyPart::Head { has_neck } => self.head(ahead, aside, has_neck),
            BodyPart::Tail => {
                (aside < GIRTH * (1.0 - (0.5 - ahead).powi(2) * 1.2)).then_some(self.skin)
            }
            BodyPart::Body(came_in) if came_in == self.leads => self.body(aside, ahead, aside),
            BodyPart::Body(came_in) => {
                // A bend curves round the corner on its inside, and its chevron lies diagonally.
                let (past, before) = (along(came_in, x, y) + 0.5, 0.5 - ahead);
                let (ahead, aside) = ((past - before) / SQRT_2, (past + before) / SQRT_2 - 0.5);
                self.body((past.hypot(before) - 0.5).abs(), ahead, aside.abs())
            }
        }
    }

    /// A band with a chevron that points to the head.
    fn body(self, off_spine: f32, ahead: f32, aside: f32) -> Option<Color> {
        let is_marked = aside < 0.22 && (ahead + aside - 0.12).abs() < 0.11;
        let marking = palette::blend(self.skin, GROUND[0], 1);
        (off_spine < GIRTH).then_some(if is_marked { marking } else { self.skin })
    }

    /// A disc with two eyes in front, or with a cross once the snake is dead.
    fn head(self, ahead: f32, aside: f32, has_neck: bool) -> Option<Color> {
        let is_marked = match self.is_dead {
            true => (ahead.abs() - aside).abs() < 0.1 && ahead.hypot(aside) < 0.33,
            false => (ahead - 0.14).hypot(aside - 0.2) < 0.11,
        };
        match ahead.hypot(aside) < 0.48 {
            true => Some(if is_marked { PAGE } else { HEAD }),
            false => (has_neck && ahead < 0.0 && aside < GIRTH).then_some(self.skin),
        }
    }
}

/// How far a point lies in a direction.
fn along(direction: Direction, x: f32, y: f32) -> f32 {
    match direction {
        Direction::Up => -y,
        Direction::Right => x,
        Direction::Down => y,
        Direction::Left => -x,
    }
}
