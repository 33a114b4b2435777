//! Does everything to every kind of place, through every kind of name, with types that only nearly match.
//!
//! If the checker lets one type pass for another, all engines agree on the wrong result. So these programs judge for
//! themselves: a place may only ever hold its old value, the new one, or nil if it is optional.

use fastrand::Rng;

/// What a program prints when it finds any other.
pub const WRONG_VALUE: &str = "a place holds a value that was never put there";
pub const PRELUDE: &str = include_str!("prelude.wo");

const TABLE: &str = include_str!("table.txt");
const CASES: usize = 60;

/// One line of a section, as its columns.
fn pick<const COLUMNS: usize>(random: &mut Rng, section: &str) -> [&'static str; COLUMNS] {
    let (_, rest) = TABLE.split_once(&format!("== {section}\n")).expect("a section of the table");
    let rows: Vec<&str> = rest.lines().take_while(|line| !line.is_empty()).collect();
    let columns: Vec<&str> = random.choice(rows).expect("a row").split(" | ").collect();
    columns.try_into().expect("as many columns as the section has")
}

/// A whole source, whose cases share one TYPE, and the SLOT that their places are declared as.
pub fn source(random: &mut Rng) -> String {
    let [ty, old, new] = pick(random, "types");
    let is_class = matches!(ty, "Box" | "Cell");
    let [slot, look] = std::iter::repeat_with(|| pick(random, "slots"))
        .find(|[slot, _]| is_class || !slot.ends_with("Shape"))
        .expect("an endless supply");
    let look_at_x =
        if is_class { "look_shape(x)" } else { "if x != old() and x != new() { print(\"WRONG_VALUE\") }" };

    let cases: String =
        (0..CASES).map(|number| format!("fn case_{number}() {{ {} }}\n", case(random))).collect();
    let calls: String = (0..CASES).map(|number| format!("  case_{number}()\n")).collect();
    let meanings = [
        ("LOOK_AT_X", look_at_x),
        ("LOOK", look),
        ("SLOT", slot),
        ("TYPE", ty),
        ("OLD", old),
        ("NEW", new),
        ("WRONG_VALUE", WRONG_VALUE),
    ];
    let template = format!("{PRELUDE}{cases}fn main() {{\n{calls}}}\n");
    meanings.into_iter().fold(template, |text, (capitals, meaning)| text.replace(capitals, meaning))
}

/// An ACTION on a NAME, which a ROUTE has made for a PLACE.
fn case(random: &mut Rng) -> String {
    let [setting, place, afterwards] = pick(random, "places");
    let [route, name] = pick(random, "routes");
    let [action] = pick(random, "actions");
    let route = route.replace("ACTION", &action.replace("NAME", name)).replace("PLACE", place);
    format!("{}; {afterwards}", setting.replace("ROUTE", &format!("try {{ {route} }} catch {{}}")))
}
