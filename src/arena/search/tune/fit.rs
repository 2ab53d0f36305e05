//! Fits a network to the latest positions, by Adam on the cross-entropy.

use super::super::features::Features;
use super::super::network::{HIDDEN, Network, Networks};
use super::Random;
use fearless_simd::{Level, dispatch};
use rand::RngExt;

/// The positions that are kept, those of one step, and how often each is drawn on average.
const KEPT: usize = 1 << 20;
const BATCH: usize = 256;
const PASSES: usize = 3;

#[derive(Clone, Copy)]
pub struct Sample {
    pub features: Features,
    /// The chance of a win.
    pub worth: f32,
}

type Units = [f32; HIDDEN];

pub struct Learner {
    network: Network,
    samples: Vec<Sample>,
    seen: usize,
    /// The running means of each weight's gradient and of its square.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

pub fn random_network(random: &mut Random) -> Network {
    let row = |_| [[(); 8]; HIDDEN / 8].map(|it| it.map(|()| random.random_range(-0.1..0.1)));
    Network { rows: (0..=Network::OUTPUT).map(row).collect() }
}

impl Network {
    pub(super) fn weights(&mut self) -> &mut [f32] {
        self.rows.as_flattened_mut().as_flattened_mut()
    }
}

impl Learner {
    pub fn new(network: Network) -> Self {
        let moments = vec![(0.0, 0.0); network.rows.len() * HIDDEN];
        Self { network, samples: Vec::new(), seen: 0, moments, steps: 0 }
    }

    pub fn networks(learners: &[Self; 3]) -> Networks {
        learners.each_ref().map(|learner| learner.network.clone())
    }

    /// Takes in new samples, and returns the mean squared error that it had on them.
    pub fn learn<'a>(
        &mut self,
        new: impl Iterator<Item = &'a Sample>,
        rate: f32,
        random: &mut Random,
    ) -> f32 {
        let (before, mut squares) = (self.seen, 0.0);
        for &sample in new {
            squares += self.error(&sample).0.powi(2);
            match self.samples.get_mut(self.seen % KEPT) {
                Some(oldest) => *oldest = sample,
                None => self.samples.push(sample),
            }
            self.seen += 1;
        }
        let count = self.seen - before;
        (0..count * PASSES / BATCH).for_each(|_| self.step(rate, random));
        squares / count.max(1) as f32
    }

    fn error(&self, sample: &Sample) -> (f32, Units) {
        dispatch!(Level::new(), simd => {
            let hidden = self.network.hidden(simd, &sample.features);
            let chance = 1.0 / (1.0 + (-self.network.output(simd, &hidden)).exp());
            (chance - sample.worth, std::array::from_fn(|unit| hidden[unit / 8][unit % 8]))
        })
    }

    fn step(&mut self, rate: f32, random: &mut Random) {
        let mut gradient = vec![[0.0; HIDDEN]; self.network.rows.len()];
        let add = |sums: &mut Units, layer: &Units, scale: f32| {
            sums.iter_mut().zip(layer).for_each(|(sum, value)| *sum += value * scale);
        };
        for _ in 0..BATCH {
            let sample = &self.samples[random.random_range(..self.samples.len())];
            let ((error, hidden), weights) =
                (self.error(sample), self.network.rows[Network::OUTPUT].as_flattened());
            let blame = std::array::from_fn(|at| if hidden[at] > 0.0 { weights[at] } else { 0.0 });
            for (sums, input) in gradient.iter_mut().zip(sample.features.iter().chain(&[1.0])) {
                add(sums, &blame, error * input);
            }
            add(&mut gradient[Network::OUTPUT], &hidden, error);
        }
        self.steps += 1;
        let rate =
            rate * (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        let weights = self.network.weights().iter_mut().zip(&mut self.moments);
        for ((weight, (mean, square)), sum) in weights.zip(gradient.as_flattened()) {
            // The decay also keeps the moments of a weight that no position moves from underflow.
            let slope = sum / BATCH as f32 + 1e-6 * *weight + 1e-12;
            *mean += 0.1 * (slope - *mean);
            *square += 0.001 * (slope * slope - *square);
            *weight -= rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
