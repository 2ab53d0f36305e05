//! The scores of a run, as bars of text.

use crate::cli::output::{count, table};
use crate::snake::batch::summary::Bin;

const MOST_BARS: u32 = 20;
const LONGEST_BAR: u128 = 40;

/// Draws `bins`, which are in order, or nothing if there would be a single bar.
pub fn draw(bins: &[Bin]) -> Option<String> {
    let bars = regroup(bins).filter(|bars| bars.len() > 1)?;
    let most = bars.iter().map(|bar| bar.episodes).max()?;
    let row = |&Bin { from, to, episodes }: &Bin| {
        let scores = if from == to { from.to_string() } else { format!("{from}-{to}") };
        vec![scores, count(episodes)]
    };
    let numbers = table(&["score", "episodes"], bars.iter().map(row).collect(), 0);
    let drawn = [String::new()].into_iter().chain(bars.iter().map(|bin| bar(bin.episodes, most)));
    let lines = numbers.lines().zip(drawn).map(|(numbers, bar)| format!("{numbers}  {bar}"));
    Some(lines.map(|line| line.trim_end().to_string()).collect::<Vec<_>>().join("\n"))
}

/// Equal ranges with no gaps. Their width is a power of two, as a bin's is, so no bin is split.
fn regroup(bins: &[Bin]) -> Option<Vec<Bin>> {
    let (first, last) = (bins.first()?, bins.last()?);
    let width = (0..u32::BITS).map(|power| 1 << power).find(|&width: &u32| {
        width > last.to - last.from && last.to / width - first.from / width < MOST_BARS
    })?;
    let bar = |index: u32| {
        let inside = bins.iter().filter(|bin| bin.from / width == index);
        let from = index * width;
        Bin { from, to: from + (width - 1), episodes: inside.map(|bin| bin.episodes).sum() }
    };
    Some((first.from / width..=last.to / width).map(bar).collect())
}

/// In eighths of a character, rounded up so that a single episode shows.
fn bar(episodes: u64, most: u64) -> String {
    let eighths = (u128::from(episodes) * LONGEST_BAR * 8).div_ceil(most.into()) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regrouping_keeps_every_episode_and_shows_the_gaps() {
        let bins = [(3, 3, 5), (4, 4, 7), (300, 301, 1)];
        let bars = regroup(&bins.map(|(from, to, episodes)| Bin { from, to, episodes })).unwrap();
        assert_eq!(bars.len(), 19);
        assert_eq!((bars[0].from, bars[0].to, bars[0].episodes), (0, 15, 12));
        assert_eq!((bars[18].from, bars[18].to, bars[18].episodes), (288, 303, 1));
    }
}
