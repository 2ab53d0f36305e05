//! A match's report as text.

use crate::arena::{HeadToHead, PlayerReport, Report, Verdict};
use crate::cli::output::{count, table};
use crate::formats::input::{excerpt, steers_terminal};

pub fn standings(report: &Report) -> String {
    let Report { rules, games, seed, players, .. } = report;
    let plural = |n: u64| if n == 1 { "" } else { "s" };
    let (width, height, snakes) = (rules.width, rules.height, rules.snakes as u64);
    let mut title = format!("{} game{}", count(*games), plural(*games));
    title += &format!(" of {snakes} snake{} on {width}x{height}, seed {seed}", plural(snakes));
    if report.unfinished > 0 {
        title += &format!("; {} reached the limit on turns", count(report.unfinished));
    }
    if report.interrupted {
        title += "; stopped early";
    }
    let verdict = report.head_to_head.map(|it| verdict(&it, &players[0], &players[1]));
    let parts = [Some(title), Some(results(players)), deaths(players), answers(players), verdict];
    Vec::from_iter(parts.into_iter().flatten()).join("\n\n")
}

fn results(players: &[PlayerReport]) -> String {
    let row = |player: &PlayerReport| {
        let counts = [player.games, player.wins, player.draws, player.losses].map(count);
        let turns = format!("{:.0}", player.turns as f64 / player.games.max(1) as f64);
        let rating =
            player.rating.map(|it| format!("{:+} ± {:.0}", it.elo.round() as i64, it.margin));
        [&[excerpt(&player.name)], &counts[..], &[turns, rating.unwrap_or_default()]].concat()
    };
    let header = ["player", "games", "wins", "draws", "losses", "turns alive", "rating"];
    table(&header, players.iter().map(row).collect(), 1)
}

fn deaths(players: &[PlayerReport]) -> Option<String> {
    let has_struck = |cause: &&String| players.iter().any(|player| player.causes[*cause] > 0);
    let row = |cause: &String| {
        [cause.clone()]
            .into_iter()
            .chain(players.iter().map(|it| count(it.causes[cause])))
            .collect()
    };
    let rows = Vec::from_iter(players[0].causes.keys().filter(has_struck).map(row));
    let names = Vec::from_iter(players.iter().map(|player| excerpt(&player.name)));
    let header =
        Vec::from_iter(["cause of death"].into_iter().chain(names.iter().map(String::as_str)));
    (!rows.is_empty()).then(|| table(&header, rows, 1))
}

fn answers(players: &[PlayerReport]) -> Option<String> {
    let row = |player: &PlayerReport| {
        let times = player.latency.map(|it| [it.median_ms, it.p99_ms, it.max_ms])?;
        let counts = [excerpt(&player.name), count(player.late), count(player.bad)];
        Some([counts, times.map(|ms| format!("{ms:.1}"))].concat())
    };
    let rows = Vec::from_iter(players.iter().filter_map(row));
    let header = ["answers", "late", "bad", "median ms", "99% ms", "most ms"];
    let mut text = (!rows.is_empty()).then(|| table(&header, rows, 1))?;
    for player in players {
        if let Some(why) = &player.first_bad {
            let (name, why) = (excerpt(&player.name), why.replace(steers_terminal, "?"));
            text += &format!("\nThe first bad answer of {name} was in {why}");
        }
    }
    Some(text)
}

fn verdict(result: &HeadToHead, first: &PlayerReport, second: &PlayerReport) -> String {
    let (first, second) = (excerpt(&first.name), excerpt(&second.name));
    let claim = match result.verdict {
        Verdict::Better => format!("{first} is better than {second}"),
        Verdict::Worse => format!("{first} is worse than {second}"),
        Verdict::Undecided => {
            format!("These games do not tell whether {first} is better than {second}")
        }
    };
    let (ahead, decided) = (result.ahead, result.ahead + result.behind);
    let Some([low, high]) = result.interval.map(|ends| ends.map(|end| 100.0 * end)) else {
        return format!("{claim}: neither has outlasted the other.");
    };
    format!(
        "{claim}.\n{first} lasted longer in {} of {} decided games: {:.1}%, with a 95% interval of \
         {low:.1}% to {high:.1}%.",
        count(ahead),
        count(decided),
        100.0 * ahead as f64 / decided as f64
    )
}
