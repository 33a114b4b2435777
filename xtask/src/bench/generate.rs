//! Writes a large program twice, in `.wo` and in Go. All of it runs, so that neither compiler can drop any.

use fastrand::Rng;

use super::shapes::{SHAPES, Shape};

/// `main` reaches the units through groups, so that no function grows with the program.
const UNITS_A_GROUP: usize = 20;

#[derive(Default)]
pub struct Twins {
    pub wo: String,
    pub go: String,
}

/// The same two programs every time, of which the `.wo` one has just over `lines` lines.
pub fn twins(lines: usize) -> Twins {
    let (mut twins, mut random) = (Twins::default(), Rng::with_seed(1));
    twins.go += "package main\n\nimport (\n\t\"fmt\"\n\t\"os\"\n\t\"strconv\"\n\t\"strings\"\n)\n";
    let (mut groups, mut written) = (Vec::new(), 0);
    while written + groups.len() < lines {
        let (group, start) = (groups.len(), twins.wo.len());
        let units = group * UNITS_A_GROUP..(group + 1) * UNITS_A_GROUP;
        for number in units.clone() {
            twins.unit(&SHAPES[random.usize(..SHAPES.len())], number, &mut random);
        }
        groups.push(format!("group{group}"));
        twins.chain(&groups[group], units.map(|number| format!("unit{number}")));
        written += twins.wo[start..].lines().count();
    }
    twins.chain("all", groups);
    // A seed that is known only at run time keeps an optimiser from working the answer out.
    twins.wo += "\nfn main(args: multi Text) { print_int(all(len(args) + 1)) }\n";
    twins.go += "\nfunc main() { fmt.Println(all(len(os.Args))) }\n";
    twins
}

impl Twins {
    fn unit(&mut self, shape: &Shape, number: usize, random: &mut Rng) {
        let holes = [
            ("#N", number.to_string()),
            ("#K", random.u32(3..20).to_string()),
            ("#E", expression(random, 2)),
            ("#F", expression(random, 2)),
        ];
        let fill = |text: &str| {
            holes.iter().fold(text.to_owned(), |text, (hole, filling)| text.replace(hole, filling))
        };
        self.wo += &fill(shape.wo);
        self.go += &fill(shape.go);
    }

    /// A function that feeds each callee the sum of the results so far.
    fn chain(&mut self, name: &str, callees: impl IntoIterator<Item = String>) {
        self.wo += &format!("\nfn {name}(seed: Int) -> Int {{\n  let sum = seed\n");
        self.go += &format!("\nfunc {name}(seed int) int {{\n\tsum := seed\n");
        for callee in callees {
            self.wo += &format!("  sum += {callee}(sum & 65535)\n");
            self.go += &format!("\tsum += {callee}(sum & 65535)\n");
        }
        self.wo += "  return sum\n}\n";
        self.go += "\treturn sum\n}\n";
    }
}

/// Arithmetic over `a` and `b` that reads and means the same in both languages.
fn expression(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return if random.bool() { "a" } else { "b" }.into();
    }
    let left = expression(random, depth - 1);
    match random.usize(..8) {
        choice @ ..4 => {
            format!("({left} {} {})", ["+", "-", "*", "^"][choice], expression(random, depth - 1))
        }
        choice => format!("({left} {} {})", ["+", "*", "/", "%"][choice - 4], random.u32(2..100)),
    }
}
