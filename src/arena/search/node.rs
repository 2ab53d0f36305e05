//! A position in the search, and the turn that leads to the next. No food comes up in it, and
//! royale's rectangle stays as it is.

use super::board::{Board, Cell};
use super::cells::Cells;
use crate::arena::game::{FULL_HEALTH, Position, Rules};
use crate::runtime::simd::ones;

/// The most turns in a line of play.
pub const MAX_PLY: usize = 120;
/// Where a trail has the head when the search begins. The body lies before it.
const ROOT: usize = (Rules::MAX_SIDE * Rules::MAX_SIDE) as usize;
const TRAIL: usize = (ROOT + MAX_PLY + 1).next_power_of_two();

#[derive(Clone, Copy, Default)]
pub struct Snake {
    pub head: Cell,
    pub length: u16,
    /// The segments that lie on the tail's cell beyond the first.
    pub stack: u16,
    pub health: u16,
}

/// The snake that is advised has seat 0.
#[derive(Clone, Copy)]
pub struct Node<const WORDS: usize, const SEATS: usize> {
    pub snakes: [Snake; SEATS],
    /// A bit for each seat.
    pub living: u8,
    /// The turns since the search began.
    pub ply: usize,
    pub bodies: Cells<WORDS>,
    pub food: Cells<WORDS>,
}

/// The board, and what the line of play in hand has left on it. A turn writes only its own entries,
/// so nothing need be undone.
pub struct Line<const WORDS: usize, const SEATS: usize> {
    pub board: Board<WORDS>,
    /// The cells that each head has passed through.
    trails: [[Cell; TRAIL]; SEATS],
    /// In Snail Mode, where each tail has left hazard entries on each turn, and how many.
    slime: Vec<[(Cell, u16); SEATS]>,
}

impl<const WORDS: usize, const SEATS: usize> Node<WORDS, SEATS> {
    #[inline(always)]
    pub fn lives(&self, seat: usize) -> bool {
        self.living >> seat & 1 != 0
    }

    #[inline(always)]
    pub fn rivals(&self) -> impl Iterator<Item = usize> {
        (1..SEATS).filter(|&seat| self.lives(seat))
    }
}

impl<const WORDS: usize, const SEATS: usize> Line<WORDS, SEATS> {
    /// A valid position, as the snake in `seat` sees it. The other living ones follow in order.
    pub fn new(rules: &Rules, position: &Position, seat: usize) -> (Self, Node<WORDS, SEATS>) {
        let mut line = Self {
            board: Board::new(rules, position),
            trails: [[0; TRAIL]; SEATS],
            slime: vec![[(0, 0); SEATS]; if rules.snail { MAX_PLY } else { 0 }],
        };
        let mut root = Node {
            snakes: [Snake::default(); SEATS],
            living: 0,
            ply: 0,
            bodies: Cells::NONE,
            food: Cells::of(position.food.iter().map(|&food| rules.index(food))),
        };
        let seats = [seat].into_iter().chain((0..position.snakes.len()).filter(|&it| it != seat));
        let living = seats.map(|seat| &position.snakes[seat]).filter(|it| !it.body.is_empty());
        for (seat, snake) in living.enumerate() {
            let (length, stack) = (snake.body.len(), snake.stack());
            let cells = snake.body[..length - stack].iter().map(|&point| rules.index(point));
            let trail = line.trails[seat][..=ROOT].iter_mut().rev();
            trail.zip(cells.clone()).for_each(|(place, cell)| *place = cell as Cell);
            root.snakes[seat] = Snake {
                head: line.trails[seat][ROOT],
                length: length as u16,
                stack: stack as u16,
                health: snake.health as u16,
            };
            root.living |= 1 << seat;
            root.bodies = root.bodies | Cells::of(cells);
        }
        (line, root)
    }

    /// The cell that a snake which eats nothing leaves on the `turn`th from now, if it leaves one.
    #[inline(always)]
    pub fn vacated(&self, node: &Node<WORDS, SEATS>, seat: usize, turn: usize) -> Cell {
        let Snake { length, stack, .. } = node.snakes[seat];
        let cell = self.trails[seat][(ROOT + node.ply + turn).wrapping_sub(length.into()) % TRAIL];
        let leaves = (turn > stack.into()) & (turn <= length.into());
        if leaves { cell } else { self.board.off() }
    }

    /// The cells with a segment that the next turn does not move away.
    #[inline(always)]
    pub fn staying(&self, node: &Node<WORDS, SEATS>) -> Cells<WORDS> {
        let mut cells = node.bodies;
        for seat in 0..SEATS {
            cells =
                cells - self.board.at(self.vacated(node, seat, 1)).bit.only_if(node.lives(seat));
        }
        cells
    }

    /// The moves from the head in seat 0 to another, on an empty board.
    #[inline(always)]
    pub fn apart(&self, node: &Node<WORDS, SEATS>, seat: usize) -> u32 {
        self.board.distance(node.snakes[0].head, node.snakes[seat].head)
    }

    /// An empty seat if there is none.
    #[inline(always)]
    pub fn nearest_rival(&self, node: &Node<WORDS, SEATS>) -> usize {
        let mut nearest = (u32::MAX, 1);
        for seat in node.rivals().filter(|_| SEATS > 2) {
            nearest = nearest.min((self.apart(node, seat), seat));
        }
        nearest.1
    }

    /// The cells of a snake as it stands in `node`.
    pub fn body(&self, node: &Node<WORDS, SEATS>, seat: usize) -> Cells<WORDS> {
        let Snake { length, stack, .. } = node.snakes[seat];
        let trail = self.trails[seat][..=ROOT + node.ply].iter().rev();
        Cells::of(trail.take((length - stack).into()).map(|&cell| cell.into()))
    }

    /// The position after each living snake has made its move.
    #[inline(always)]
    pub fn play(&mut self, node: &Node<WORDS, SEATS>, moves: [u8; SEATS]) -> Node<WORDS, SEATS> {
        let mut next = Node { ply: node.ply + 1, bodies: self.staying(node), ..*node };
        for seat in (0..SEATS).filter(|&seat| node.lives(seat)) {
            self.advance(node, &mut next, seat, moves[seat]);
        }
        self.clear_away(node, &mut next, node.living);
        let standing = next.living;
        next.living &= !self.collided(&next);
        self.clear_away(node, &mut next, standing);
        for seat in 0..SEATS {
            let head = self.board.at(next.snakes[seat].head).bit;
            next.bodies = next.bodies | head.only_if(next.lives(seat));
        }
        if self.board.rules.constrictor {
            next.food = Cells::NONE;
            for snake in &mut next.snakes {
                let growth = u16::from(snake.stack == 0);
                (snake.length, snake.stack) = (snake.length + growth, snake.stack + growth);
                snake.health = FULL_HEALTH as u16;
            }
        }
        if self.board.rules.snail {
            self.leave_slime(node, &next);
        }
        next
    }

    /// All that happens to one snake before the collisions.
    #[inline(always)]
    fn advance(
        &mut self,
        node: &Node<WORDS, SEATS>,
        next: &mut Node<WORDS, SEATS>,
        seat: usize,
        way: u8,
    ) {
        let snake = &mut next.snakes[seat];
        snake.head = self.board.at(snake.head).next[usize::from(way % 4)];
        self.trails[seat][(ROOT + next.ply) % TRAIL] = snake.head;
        snake.stack = snake.stack.saturating_sub(1);
        snake.health -= 1;
        let head = self.board.at(snake.head).bit;
        if node.food.meets(head) {
            // A lone head that grows lies on its own body.
            next.bodies = next.bodies | head.only_if(snake.length == 1);
            next.food = next.food - head;
            (snake.length, snake.stack) = (snake.length + 1, snake.stack + 1);
            snake.health = FULL_HEALTH as u16;
        } else if let entries @ 1.. = self.entries(node.ply, snake.head) {
            let damage = i64::from(entries) * i64::from(self.board.rules.hazard_damage);
            snake.health = (i64::from(snake.health) - damage).clamp(0, FULL_HEALTH.into()) as u16;
        }
        if snake.health == 0 || snake.head == self.board.off() {
            next.living &= !(1 << seat);
        }
    }

    /// A bit for each seat whose head is on a body, or on a head that is at least as long.
    #[inline(always)]
    fn collided(&self, next: &Node<WORDS, SEATS>) -> u8 {
        let mut seats = 0;
        for (seat, snake) in next.snakes.iter().enumerate() {
            let mut is_out = next.bodies.meets(self.board.at(snake.head).bit);
            for (by, other) in next.snakes.iter().enumerate().filter(|&(by, _)| by != seat) {
                is_out |=
                    next.lives(by) & (other.head == snake.head) & (other.length >= snake.length);
            }
            seats |= u8::from(is_out) << seat;
        }
        seats
    }

    /// Takes the snakes among `seats` that are out off the board.
    #[inline(always)]
    fn clear_away(&self, node: &Node<WORDS, SEATS>, next: &mut Node<WORDS, SEATS>, seats: u8) {
        for seat in ones((seats & !next.living).into()) {
            let Snake { head, length, .. } = next.snakes[seat];
            let has_grown_on_itself = length == 2 && node.snakes[seat].length == 1;
            let own_head = self.board.at(head).bit.only_if(has_grown_on_itself);
            next.bodies = next.bodies - self.body(node, seat) - own_head;
        }
    }

    /// The hazard entries of a cell after so many turns.
    #[inline(always)]
    pub fn entries(&self, ply: usize, cell: Cell) -> u16 {
        let first = self.board.at(cell).entries;
        if !self.board.rules.snail {
            return first;
        }
        self.slime[..ply].iter().fold(first, |entries, left| {
            let added = left.iter().filter(|it| it.0 == cell).map(|it| it.1).sum::<u16>();
            entries.saturating_sub(1) + added
        })
    }

    fn leave_slime(&mut self, node: &Node<WORDS, SEATS>, next: &Node<WORDS, SEATS>) {
        self.slime[node.ply] = std::array::from_fn(|seat| {
            let tail = self.vacated(node, seat, 1);
            let is_clear = tail != self.board.off() && !next.bodies.meets(self.board.at(tail).bit);
            (tail, if node.lives(seat) && is_clear { node.snakes[seat].length } else { 0 })
        });
    }
}
