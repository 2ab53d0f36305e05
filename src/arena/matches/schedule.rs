//! Who sits where in each game.

/// The seatings of a round, in which every player has every seat equally often. All the games of a
/// round have the same start.
pub struct Schedule(Vec<Vec<usize>>);

impl Schedule {
    pub fn new(players: usize, seats: usize) -> Self {
        let size = players.min(seats);
        let groups = (0u32..1 << players).filter(|bits| bits.count_ones() as usize == size);
        let seatings = groups.flat_map(|bits| {
            let group = Vec::from_iter((0..players).filter(|player| bits >> player & 1 != 0));
            (0..size).map(move |turn| (0..seats).map(|seat| group[(seat + turn) % size]).collect())
        });
        Self(seatings.collect())
    }

    /// The number of a game's start, and the player in each seat.
    pub fn game(&self, number: u64) -> (u64, &[usize]) {
        let round = self.0.len() as u64;
        (number / round, &self.0[(number % round) as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_a_round_every_player_has_every_seat_equally_often() {
        for (players, seats) in (1..=8).flat_map(|it| (1..=8).map(move |seats| (it, seats))) {
            let Schedule(round) = Schedule::new(players, seats);
            for (player, seat) in (0..players).flat_map(|it| (0..seats).map(move |at| (it, at))) {
                let count = round.iter().filter(|seating| seating[seat] == player).count();
                assert_eq!(count * players, round.len(), "{players} players, {seats} seats");
            }
        }
    }
}
