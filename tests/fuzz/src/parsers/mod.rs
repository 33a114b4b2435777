//! Feeds each parser mutated inputs. It may accept or refuse them, but must not crash or hang.

mod image;
mod json;
mod payload;
mod source;

use std::fs::{self, File};
use std::io::{Seek as _, Write as _};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::ValueEnum as _;
use fastrand::Rng;

use crate::child::{self, Bench};
use crate::corpus::Corpus;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Parser {
    Source,
    Json,
    Payload,
    Image,
}

trait Subject {
    fn input(&self, random: &mut Rng) -> Vec<u8>;

    /// Says whether the input was accepted, and panics if anything is amiss.
    fn feed(&self, input: &[u8]) -> bool;
}

impl Parser {
    fn name(self) -> String {
        self.to_possible_value().expect("every parser has a name").get_name().into()
    }

    fn subject(self) -> Box<dyn Subject> {
        match self {
            Parser::Source => Box::new(source::Source(Corpus::new())),
            Parser::Json => Box::new(json::Json::new()),
            Parser::Payload => Box::new(payload::Payloads),
            Parser::Image => Box::new(image::Images::new()),
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Which parsers [default: all]
    parsers: Vec<Parser>,
    /// Processor time for each
    #[arg(long, default_value_t = 600)]
    seconds: u64,
    /// Stop each after this many inputs, whatever time that takes
    #[arg(long, conflicts_with = "seconds")]
    count: Option<u64>,
    /// The seed of the first input
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Says whether all was well.
pub fn fuzz(args: &Args, jobs: usize, failures: &Path) -> bool {
    let wanted = if args.parsers.is_empty() { Parser::value_variants() } else { &args.parsers };
    let waiting = Mutex::new(wanted.iter());
    let next = || waiting.lock().expect("no thread has panicked").next();
    let work = || std::iter::from_fn(next).filter(|&&parser| !fuzz_one(parser, args, failures)).count();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        threads.into_iter().all(|thread| thread.join().is_ok_and(|failed| failed == 0))
    })
}

fn fuzz_one(parser: Parser, args: &Args, failures: &Path) -> bool {
    let (bench, name) = (Bench::new(), parser.name());
    let (mut fed, mut accepted, mut milliseconds) = (0, 0, 0);
    while args.count.map_or(milliseconds < args.seconds * 1000, |count| fed < count) {
        let (path, most) = (bench.input(b""), args.count.unwrap_or(u64::MAX) - fed);
        let numbers = [args.seed + fed, most].map(|number| number.to_string());
        let ending = bench.run(|command| command.args(["burst", &name]).args(numbers).arg(&path));
        let tally = ending.output.lines().last().unwrap_or_default().split(' ').map(str::parse::<u64>);
        let (true, Ok(&[more, more_accepted, time])) =
            (ending.status.success(), tally.collect::<Result<Vec<_>, _>>().as_deref())
        else {
            let record = fs::read(&path).expect("the last input");
            let (seed, input) = record.split_first_chunk().unwrap_or((&[0; 8], &[]));
            let (seed, crash) = (u64::from_le_bytes(*seed), ending.crash());
            let small = shrink(input.to_vec(), |candidate| {
                let path = bench.input(candidate);
                bench.run(|command| command.args(["feed", &name]).arg(path)).crash() == crash
            });
            let kept = child::keep(failures, &format!("{seed}.{name}"), &small);
            println!("{name}, seed {seed}: {crash}\n{} bytes are in {}", small.len(), kept.display());
            return false;
        };
        (fed, accepted, milliseconds) = (fed + more, accepted + more_accepted, milliseconds + time);
    }
    println!(
        "{name}: {fed} inputs ran clean in {} s, and {accepted} of them were accepted",
        milliseconds / 1000
    );
    true
}

/// Cuts out ever smaller pieces, for a bounded number of tries.
fn shrink(mut input: Vec<u8>, mut fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    const PATIENCE: Duration = Duration::from_secs(20);
    let (start, mut piece) = (Instant::now(), input.len() / 2);
    while piece > 0 {
        for at in (0..input.len()).step_by(piece).rev().take_while(|_| start.elapsed() < PATIENCE) {
            let candidate = [&input[..at], &input[input.len().min(at + piece)..]].concat();
            if fails(&candidate) {
                input = candidate;
            }
        }
        piece /= 2;
    }
    input
}

/// The child's side. It prints how many inputs it fed, how many were accepted, and how many milliseconds that took.
pub fn burst(parser: Parser, first: u64, most: u64, path: &Path) {
    const LENGTH: Duration = Duration::from_secs(3);
    let (start, subject) = (Instant::now(), parser.subject());
    let mut file = File::create(path).expect("a temporary file");
    let (ready, mut fed, mut accepted) = (child::time_spent(start), 0, 0);
    while fed < most && child::time_spent(start) < ready + LENGTH {
        let seed = first + fed;
        let input = subject.input(&mut Rng::with_seed(seed));
        let record = [&seed.to_le_bytes(), &input[..]].concat();
        let written = file.rewind().and_then(|()| file.write_all(&record));
        written.and_then(|()| file.set_len(record.len() as u64)).expect("a temporary file");
        accepted += u64::from(subject.feed(&input));
        fed += 1;
    }
    println!("{fed} {accepted} {}", (child::time_spent(start) - ready).as_millis());
}

pub fn feed_file(parser: Parser, path: &Path) {
    let is_accepted = parser.subject().feed(&fs::read(path).expect("a readable file"));
    println!("{}", if is_accepted { "accepted" } else { "refused" });
}
