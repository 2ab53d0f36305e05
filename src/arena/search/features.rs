//! What the evaluation knows of a position. Each figure is scaled to about 1 on any board.

use super::board::Shape;
use super::node::{Line, Node};
use super::territory::Territory;

/// The figures of each side, and those of the game.
const SIDE: usize = 23;
const GAME: usize = 14;
pub const FEATURES: usize = 2 * SIDE + GAME;

pub type Features = [f32; FEATURES];

/// Those of a node in which seat 0 and a rival live. The nearest rival stands for most of them.
#[inline(always)]
pub fn features<const WORDS: usize, const SEATS: usize>(
    line: &Line<WORDS, SEATS>,
    shape: Shape,
    node: &Node<WORDS, SEATS>,
    [own, theirs]: &[Territory<WORDS>; 2],
) -> Features {
    let rival = line.nearest_rival(node);
    let apart = line.apart(node, rival);
    let lead = |seat: usize| f32::from(node.snakes[0].length) - f32::from(node.snakes[seat].length);
    let least_lead = node.rivals().map(lead).fold(f32::MAX, f32::min);
    // How near the other rivals are: those that it would lose to, and those that it would beat.
    let mut crowd = [0.0; 2];
    for seat in node.rivals().filter(|&seat| SEATS > 2 && seat != rival) {
        crowd[usize::from(lead(seat) > 0.0)] += 4.0 / (line.apart(node, seat) + 2) as f32;
    }
    let rules = &line.board.rules;
    let game: [f32; GAME] = [
        lead(rival).clamp(-1.0, 1.0),
        lead(rival).clamp(-3.0, 3.0) / 2.0,
        least_lead.clamp(-10.0, 10.0) / 4.0,
        flag(lead(rival) == 0.0),
        2.0 / apart as f32,
        apart as f32 * (3.0 / (shape.width + shape.height) as f32),
        flag(apart % 2 == 1),
        (node.living.count_ones() - 2).min(4) as f32 / 2.0,
        flag(shape.wrapped),
        flag(rules.constrictor),
        flag(rules.snail),
        (shape.width + shape.height) as f32 / 22.0 - 1.0,
        crowd[0],
        crowd[1],
    ];
    let mut all = [0.0; FEATURES];
    all[..SIDE].copy_from_slice(&side(line, shape, node, own, 0));
    all[SIDE..2 * SIDE].copy_from_slice(&side(line, shape, node, theirs, rival));
    all[2 * SIDE..].copy_from_slice(&game);
    all
}

#[inline(always)]
fn side<const WORDS: usize, const SEATS: usize>(
    line: &Line<WORDS, SEATS>,
    shape: Shape,
    node: &Node<WORDS, SEATS>,
    land: &Territory<WORDS>,
    seat: usize,
) -> [f32; SIDE] {
    let (board, snake) = (&line.board, &node.snakes[seat]);
    let share = |cells: u32| cells as f32 * (4.0 / (shape.width * shape.height) as f32);
    let soon = |before: Option<u32>| before.map_or(0.0, |turns| 3.0 / (turns + 3) as f32);
    let (empty, head) = (land.cells - node.bodies, board.at(snake.head));
    let (room, even) = (empty.len(), (empty & board.even).len());
    let (health, length) = (f32::from(snake.health), f32::from(snake.length));
    let to_food = land.foodless.unwrap_or(20) as f32;
    let off_centre = |at: i32, side: usize| (2 * at + 1 - side as i32).abs() as f32 / side as f32;
    let (x, y) = (off_centre(head.point.x, shape.width), off_centre(head.point.y, shape.height));
    [
        share(room),
        (room as f32 / length).min(2.0),
        4.0 / (room + 4) as f32,
        // A path alternates between the colours, so a surplus of one is of no use.
        (2 * even).abs_diff(room) as f32 / 4.0,
        share(board.blocks(shape, empty).len()),
        share((empty & board.edge).len()) * 2.0,
        share((land.cells & board.middle).len()) * 2.0,
        share((empty & board.harmful).len()),
        land.early[0].len() as f32 / 3.0,
        land.early[1].len() as f32 / 6.0,
        land.early[2].len() as f32 / 15.0,
        land.early[3].len() as f32 / 35.0,
        (land.cells & node.bodies).len() as f32 / land.turns as f32,
        soon(land.tailless),
        flag(land.trapped.is_some()) / 2.0 + soon(land.trapped),
        soon(land.foodless) * 2.0,
        (land.cells & node.food).len().min(6) as f32 / 2.0,
        health / 50.0 - 1.0,
        (1.0 - (health - to_food) / 25.0).max(0.0),
        share(snake.length.into()).min(3.0),
        if shape.wrapped { 0.0 } else { x + y },
        flag(board.edge.meets(head.bit)),
        flag(board.harmful.meets(head.bit)),
    ]
}

#[inline(always)]
fn flag(is_set: bool) -> f32 {
    u8::from(is_set).into()
}
