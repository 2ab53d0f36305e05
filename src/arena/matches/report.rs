//! What a match has shown.

use super::Match;
use super::player::Fault;
use super::rating::{Rating, ratings};
use super::table::{Played, Reply};
use crate::arena::game::{Cause, Rules, Status};
use crate::runtime::statistics::wilson;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use strum::VariantArray;

/// Fewer tosses of a coin all come out alike more than once in twenty.
const LEAST_DECIDED: u64 = 6;

/// The result of a [`Match`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// What was played.
    pub rules: Rules,
    /// The seed of the starts and the food.
    pub seed: u64,
    /// The games that were played.
    pub games: u64,
    /// Those with no snake left.
    pub draws: u64,
    /// Those that reached the limit on turns.
    pub unfinished: u64,
    /// The sum of their turns.
    pub turns: u64,
    /// Whether it was stopped before all games were played.
    pub interrupted: bool,
    /// In the order in which they were given.
    pub players: Vec<PlayerReport>,
    /// The first player against the second, if there are two.
    pub head_to_head: Option<HeadToHead>,
}

/// How one player has fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerReport {
    /// Its name.
    pub name: String,
    /// The games in which it had a seat.
    pub games: u64,
    /// Those in which it was the last one left.
    pub wins: u64,
    /// Those in which it went out last, together with another.
    pub draws: u64,
    /// Those that went on without it.
    pub losses: u64,
    /// The sum of the turns that it lasted.
    pub turns: u64,
    /// Its snakes, by cause of death.
    pub causes: BTreeMap<String, u64>,
    /// Its answers that came after the timeout.
    pub late: u64,
    /// Those that failed or made no sense.
    pub bad: u64,
    /// Where the first of those was, and what was wrong with it.
    pub first_bad: Option<String>,
    /// A built-in policy has none.
    pub latency: Option<Latency>,
    /// It takes two players.
    pub rating: Option<Rating>,
}

/// The times of a player's answers, to a tenth of a millisecond.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Latency {
    /// The median.
    pub median_ms: f64,
    /// The 99th percentile.
    pub p99_ms: f64,
    /// The longest.
    pub max_ms: f64,
}

/// Which of two players has outlasted the other more often.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeadToHead {
    /// The games in which the first outlasted the second.
    pub ahead: u64,
    /// Those in which the second outlasted the first.
    pub behind: u64,
    /// Those in which neither did.
    pub level: u64,
    /// The 95% confidence interval of the first one's share of the decided games, if there are any.
    pub interval: Option<[f64; 2]>,
    /// What that says of the first.
    pub verdict: Verdict,
}

/// Whether one player is better than another, with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It is.
    Better,
    /// The other is.
    Worse,
    /// These games do not tell.
    Undecided,
}

/// For each player who had a seat, the last turn that it saw.
type Lives = Vec<Option<u32>>;

pub(super) struct Tally {
    report: Report,
    /// For each player, the count of each latency in tenths of a millisecond.
    latencies: Vec<BTreeMap<u128, u64>>,
    /// What each player has scored against each other, in whole numbers that add up in any order.
    points: Vec<Vec<u64>>,
    /// The first player against the second: behind, level and ahead.
    duels: [u64; 3],
    /// With one seat, players are compared over the games of one start. These wait for the rest.
    alone: BTreeMap<u64, Lives>,
}

/// A game's worth. Any number of rivals can share half of it.
const POINT: u64 = 840;

impl Tally {
    pub fn new(of: &Match) -> Self {
        let causes = BTreeMap::from_iter(Cause::VARIANTS.iter().map(|it| (it.to_string(), 0)));
        let player = |(name, _): &(String, _)| PlayerReport {
            name: name.clone(),
            causes: causes.clone(),
            ..Default::default()
        };
        let (rules, seed, count) = (of.rules.clone(), of.seed, of.players.len());
        let (games, draws, unfinished, turns, interrupted, head_to_head) = Default::default();
        let players = of.players.iter().map(player).collect();
        Self {
            report: Report {
                rules,
                seed,
                games,
                draws,
                unfinished,
                turns,
                interrupted,
                players,
                head_to_head,
            },
            latencies: vec![BTreeMap::new(); count],
            points: vec![vec![0; count]; count],
            duels: [0; 3],
            alone: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, played: &Played) {
        let (Played { game, seating, .. }, report) = (played, &mut self.report);
        let (end, is_contest) = (game.position.turn, report.rules.survivors() > 0);
        report.games += 1;
        report.turns += u64::from(end);
        match game.status {
            Status::Won(_) => {}
            Status::Drawn => report.draws += u64::from(is_contest),
            Status::Playing | Status::Truncated => report.unfinished += 1,
        }
        let mut lives: Lives = vec![None; report.players.len()];
        for (standing, &player) in game.standings.iter().zip(seating) {
            let life = standing.elimination.map_or(end, |how| how.turn - 1);
            lives[player] = lives[player].max(Some(life));
            if let Some(how) = standing.elimination {
                *report.players[player].causes.entry(how.cause.to_string()).or_default() += 1;
            }
        }
        for (player, life) in report.players.iter_mut().zip(&lives) {
            let Some(life) = *life else { continue };
            player.games += 1;
            player.turns += u64::from(life);
            match game.status {
                _ if !is_contest => {}
                Status::Won(_) if life == end => player.wins += 1,
                Status::Drawn if life + 1 == end => player.draws += 1,
                Status::Playing | Status::Truncated if life == end => {}
                Status::Won(_) | Status::Drawn | Status::Playing | Status::Truncated => {
                    player.losses += 1
                }
            }
        }
        played.replies.iter().for_each(|reply| self.add_reply(played, reply));
        if let [player] = seating[..] {
            let all = self.alone.entry(played.start).or_insert(lives.clone());
            all[player] = lives[player];
            if all.contains(&None) {
                return;
            }
            lives = self.alone.remove(&played.start).unwrap_or(lives);
        }
        self.compare(&lives);
    }

    fn add_reply(&mut self, played: &Played, reply: &Reply) {
        let index = played.seating[reply.seat];
        *self.latencies[index].entry(reply.latency.as_micros().div_ceil(100)).or_default() += 1;
        let player = &mut self.report.players[index];
        match &reply.answer {
            Ok(_) => {}
            Err(Fault::Late) => player.late += 1,
            Err(Fault::Bad(why)) => {
                player.bad += 1;
                let (game, turn) = (played.number, reply.turn);
                player.first_bad.get_or_insert_with(|| format!("game {game}, turn {turn}: {why}"));
            }
        }
    }

    /// A game counts once for each player, however many rivals it had.
    fn compare(&mut self, lives: &Lives) {
        let seated =
            || lives.iter().enumerate().filter_map(|(player, life)| Some((player, (*life)?)));
        let rivals = seated().count() as u64 - 1;
        for ((a, own), (b, theirs)) in seated().flat_map(|a| seated().map(move |b| (a, b))) {
            let halves = match own.cmp(&theirs) {
                Ordering::Less => 0,
                Ordering::Equal => 1,
                Ordering::Greater => 2,
            };
            if a != b {
                self.points[a][b] += halves * POINT / 2 / rivals;
            }
            self.duels[halves as usize] += u64::from((a, b) == (0, 1));
        }
    }

    pub fn report(self, of: &Match) -> Report {
        let (mut report, has_rivals) = (self.report, of.players.len() > 1);
        let scaled = |row: &Vec<u64>| row.iter().map(|&it| it as f64 / POINT as f64).collect();
        let ratings = ratings(&Vec::from_iter(self.points.iter().map(scaled)));
        for ((player, counts), rating) in
            report.players.iter_mut().zip(&self.latencies).zip(ratings)
        {
            (player.latency, player.rating) = (latency(counts), has_rivals.then_some(rating));
        }
        report.interrupted = report.games < of.games;
        report.head_to_head = has_rivals.then(|| head_to_head(self.duels));
        report
    }
}

fn latency(counts: &BTreeMap<u128, u64>) -> Option<Latency> {
    let all: u64 = counts.values().sum();
    let percentile = |percent: u64| {
        let mut seen = 0;
        let found = counts.iter().find(|&(_, count)| {
            seen += count;
            seen * 100 >= all * percent
        });
        found.map(|(&tenths, _)| tenths as f64 / 10.0)
    };
    Some(Latency { median_ms: percentile(50)?, p99_ms: percentile(99)?, max_ms: percentile(100)? })
}

fn head_to_head([behind, level, ahead]: [u64; 3]) -> HeadToHead {
    let (decided, interval) = (ahead + behind, wilson(ahead, ahead + behind));
    let verdict = match interval.filter(|_| decided >= LEAST_DECIDED) {
        Some([low, _]) if low > 0.5 => Verdict::Better,
        Some([_, high]) if high < 0.5 => Verdict::Worse,
        _ => Verdict::Undecided,
    };
    HeadToHead { ahead, behind, level, interval, verdict }
}
