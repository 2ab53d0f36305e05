//! Plays one game of a match.

use super::Match;
use super::player::{Answer, Bot, Fault, Look, Player};
use super::request::{Entrant, Setting};
use super::schedule::Schedule;
use crate::arena::advise::Adviser;
use crate::arena::batch::Arena;
use crate::arena::game::{Game, Move, Position, Status};
use crate::arena::reference::heading;
use crate::runtime::{Backend, Restart, Result, Tuning};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A game that has been played to its end, or to the limit on turns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// Its number in the match, from 0.
    pub number: u64,
    /// The index of the player in each seat.
    pub seating: Vec<usize>,
    /// How it ended.
    pub game: Game,
    /// The lines that the official command's `--output` would have, if the match records.
    pub record: String,
    pub(super) start: u64,
    /// Those of bots and of the search.
    pub(super) replies: Vec<Reply>,
}

#[derive(Clone, Debug)]
pub(super) struct Reply {
    pub seat: usize,
    pub turn: u32,
    pub latency: Duration,
    pub answer: Result<Answer, Fault>,
}

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub of: &'a Match,
    pub looks: &'a [Look],
    pub schedule: &'a Schedule,
    pub is_stopped: &'a AtomicBool,
}

/// A game in progress.
struct Sitting<'a> {
    table: Table<'a>,
    players: Vec<&'a Player>,
    setting: Setting<'a>,
    arena: Arena,
    played: Played,
}

impl<'a> Table<'a> {
    /// `None` if the match was stopped first.
    pub fn play(self, number: u64) -> Result<Option<Played>> {
        let mut sitting = self.seat(number)?;
        sitting.tell_bots(|bot, request| bot.start(request, self.of.timeout));
        sitting.record(|it| it.setting.game());
        let is_whole = loop {
            sitting.record(Sitting::first_players_request);
            let Game { position, status, .. } = &sitting.played.game;
            if status.is_over() || position.turn >= self.of.rules.most_turns() {
                break true;
            }
            let moves = sitting.moves()?;
            // An answer that the stop has cut short must decide no game.
            if self.is_stopped.load(Relaxed) {
                break false;
            }
            sitting.step(&moves)?;
        };
        sitting.tell_bots(|bot, request| bot.end(request, self.of.timeout));
        sitting.record(Sitting::result);
        Ok(is_whole.then_some(sitting.played))
    }

    fn seat(self, number: u64) -> Result<Sitting<'a>> {
        let (Match { rules, players, seed, timeout, .. }, (start, seating)) =
            (self.of, self.schedule.game(number));
        let builder = Arena::builder(rules.clone()).seed(*seed).first_game(start);
        let builder = builder.backend(Backend::Cpu).restart(Restart::Manual);
        let mut arena = builder.tuning(Tuning { threads: Some(1), ..Tuning::default() }).build()?;
        let entrant = |(&player, letter): (&usize, char)| Entrant {
            id: letter.into(),
            name: players[player].0.clone(),
            look: self.looks[player].clone(),
            ..Entrant::default()
        };
        let entrants = seating.iter().zip('A'..).map(entrant).collect();
        let (id, game) = (format!("viperpit-{seed}-{number}"), arena.games(..)?.remove(0));
        let (record, replies) = Default::default();
        Ok(Sitting {
            table: self,
            players: seating.iter().map(|&player| &players[player].1).collect(),
            setting: Setting { rules, id, timeout: *timeout, entrants },
            arena,
            played: Played { number, seating: seating.into(), game, record, start, replies },
        })
    }
}

impl Sitting<'_> {
    fn position(&self) -> &Position {
        &self.played.game.position
    }

    fn tell_bots(&self, tell: impl Fn(&dyn Bot, &Value)) {
        for (seat, bot) in
            self.players.iter().enumerate().filter_map(|it| Some((it.0, it.1.bot()?)))
        {
            tell(bot, &self.setting.request(self.position(), seat));
        }
    }

    fn record(&mut self, line: impl FnOnce(&Self) -> Value) {
        if self.table.of.records {
            self.played.record += &format!("{}\n", line(self));
        }
    }

    fn first_players_request(&self) -> Value {
        let seating = &self.played.seating;
        let seat = (0..seating.len()).min_by_key(|&seat| seating[seat]).unwrap_or(0);
        self.setting.request(self.position(), seat)
    }

    fn result(&self) -> Value {
        let (id, name, is_draw) = match self.played.game.status {
            Status::Won(seat) => {
                let Entrant { id, name, .. } = &self.setting.entrants[seat];
                (&id[..], &name[..], false)
            }
            Status::Drawn | Status::Playing | Status::Truncated => ("", "", self.players.len() > 1),
        };
        json!({"winnerId": id, "winnerName": name, "isDraw": is_draw})
    }

    fn moves(&mut self) -> Result<Vec<u8>> {
        let policy = |player: &&Player| match player {
            Player::Policy(policy) => *policy,
            Player::Advise | Player::Bot(_) => crate::arena::game::Policy::Random,
        };
        let mut moves = vec![0; self.players.len()];
        self.arena.choose(&Vec::from_iter(self.players.iter().map(policy)), &mut moves)?;
        for reply in self.replies()? {
            let entrant = &mut self.setting.entrants[reply.seat];
            let answer = reply.answer.as_ref().ok();
            moves[reply.seat] = answer.map_or(Move::NONE, |answer| answer.way as u8);
            entrant.shout = answer.map_or(String::new(), |answer| answer.shout.clone());
            if self.table.of.is_timed(self.players[reply.seat]) {
                entrant.latency = reply.latency.min(self.setting.timeout);
            }
            self.played.replies.push(reply);
        }
        Ok(moves)
    }

    /// Asks at once all who are timed and can think side by side, and the others in turn.
    fn replies(&self) -> Result<Vec<Reply>> {
        let thinks = |&seat: &usize| {
            self.played.game.standings[seat].is_alive()
                && !matches!(self.players[seat], Player::Policy(_))
        };
        let (mut apart, mut here): (Vec<_>, Vec<_>) =
            (0..self.players.len()).filter(thinks).partition(|&seat| {
                let player = self.players[seat];
                self.table.of.is_timed(player) && player.bot().is_none_or(Bot::is_concurrent)
            });
        if here.is_empty() {
            here.extend(apart.pop());
        }
        let (table, players, setting, position) =
            (self.table, &self.players, &self.setting, self.position());
        let ask = move |seat: usize| table.ask(players[seat], setting, position, seat);
        std::thread::scope(|scope| {
            let spawn = |seat| std::thread::Builder::new().spawn_scoped(scope, move || ask(seat));
            let threads = apart.into_iter().map(spawn).collect::<Result<Vec<_>, _>>()?;
            let joined = threads.into_iter().map(|thread| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            here.into_iter().map(ask).chain(joined).collect()
        })
    }

    fn step(&mut self, moves: &[u8]) -> Result<()> {
        let rules = self.setting.rules;
        let snakes = self.played.game.position.snakes.iter().zip(moves);
        for ((snake, &way), entrant) in snakes.zip(&mut self.setting.entrants) {
            if let Some((_, rest)) = snake.body.split_last() {
                let way = Move::ALL.get(usize::from(way)).copied().unwrap_or(heading(rules, snake));
                entrant.remains = [&[rules.neighbor(snake.body[0], way)], rest].concat();
            }
        }
        self.arena.step(moves)?;
        self.played.game = self.arena.games(..)?.remove(0);
        Ok(())
    }
}

impl Table<'_> {
    fn ask(
        self,
        player: &Player,
        setting: &Setting,
        position: &Position,
        seat: usize,
    ) -> Result<Reply> {
        let Match { ref rules, effort, seed, timeout, .. } = *self.of;
        let request = player.bot().map(|bot| (bot, setting.request(position, seat)));
        let start = Instant::now();
        let answer = match &request {
            Some((bot, request)) => bot.choose(request, timeout),
            None => {
                let adviser = Adviser { rules, effort, seed: seed.wrapping_add(seat as u64) };
                Ok(adviser.choose(position, seat, || self.is_stopped.load(Relaxed))?.into())
            }
        };
        let latency = start.elapsed();
        let answer = if request.is_some() && latency > timeout { Err(Fault::Late) } else { answer };
        Ok(Reply { seat, turn: position.turn, latency, answer })
    }
}
