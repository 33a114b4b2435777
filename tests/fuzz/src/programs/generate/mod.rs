//! Writes random well-typed programs.
//!
//! The writer knows types but not the rules of ownership. [`repair`](super::repair) removes the statements that the
//! compiler refuses, which leaves programs that come as close to breaking those rules as the compiler allows.

mod body;
mod grammar;

use fastrand::Rng;

use body::Writer;
use grammar::GRAMMAR;

pub const PRELUDE: &str = include_str!("prelude.wo");

/// The fields of `Own`, the class whose methods are generated. Half of them are `@gc`.
const OWN_FIELDS: &str = "  n: Int = 3
  t: Text = \"the text of an object\"
  ints: multi Int = [1, 2, 3]
  node: Node = new_node(1)
  kids: multi Node = [new_node(1), new_node(1)]
  other: ?Own
";

/// One program: `fn program_N`, and the functions and class that only it uses.
pub fn program(random: &mut Rng, number: usize) -> String {
    let themes = (0..random.usize(1..=2)).flat_map(|_| &GRAMMAR.themes[random.usize(..GRAMMAR.themes.len())]);
    let mut types: Vec<&str> = themes.copied().collect();
    types.sort_unstable();
    types.dedup();
    let mut writer = Writer::new(random.fork(), types);

    let mut text = String::new();
    if writer.types.contains(&"Own") {
        let methods: String = (0..random.usize(1..=2))
            .map(|index| function(&mut writer, &format!("method{index}"), true))
            .collect();
        text +=
            &format!("{}class Own {{\n{OWN_FIELDS}{methods}}}\n", if random.bool() { "@gc " } else { "" });
    } else if random.bool() {
        text += &function(&mut writer, &format!("helper_{number}"), false);
    }

    writer.start_function("Int", 1);
    writer.declare("big", "Int", false);
    let mut types = writer.types.clone();
    random.shuffle(&mut types);
    let mut lines: Vec<String> =
        types.iter().take(4).filter_map(|ty| writer.choose("declaration", ty)).collect();
    lines.extend(body(&mut writer, random.usize(2..=6), "Int"));
    text += &block(&format!("fn program_{number}(i: Int, j: Int, big: Int) -> Int"), &lines, "");
    text.replace("Own", &format!("Own{number}"))
}

/// Runs each program on four sets of inputs. The last run is outside any `try`, so that some traps go uncaught.
pub fn main(programs: usize) -> String {
    let arm = |number| format!("    case {number}: return program_{number}(i, j, big)\n");
    let arms: String = (0..programs).map(arm).collect();
    format!(
        "fn run(which: Int, i: Int, j: Int, big: Int) -> Int {{
  switch which {{
{arms}    default: return 0
  }}
}}
fn main(args: multi Text) {{
  let bigs = [5, -0x4000_0000_0000_0001, 0x7FFF_FFFF_FFFF_FFFF, -37]
  for which in range(0, {programs}) {{
    for turn, big in bigs {{
      try print_int(run(which, turn / 2, turn % 2, big)) catch (e) report(e)
    }}
  }}
  print_int(run(len(args), 1, 1, 0))
}}
"
    )
}

/// Writes a function or a method, and lets the rest of the program call it.
fn function(writer: &mut Writer, name: &str, is_method: bool) -> String {
    let result = if writer.random.bool() { "Int" } else { writer.any_type() };
    writer.start_function(result, 1 + usize::from(is_method));
    writer.declare("big", "Int", false);
    let (mut parameters, mut arguments) = (String::new(), String::new());
    for _ in 0..writer.random.usize(1..=3) {
        let (parameter, ty) = (writer.new_name(), writer.any_type());
        let (mode, hole) =
            [("", "read"), ("mut ", "place"), ("mut ", "place"), ("take ", "own")][writer.random.usize(..4)];
        writer.declare(&parameter, ty, hole == "own");
        parameters += &format!(", {mode}{parameter}: {ty}");
        arguments += &format!(", {{{hole} {ty}}}");
    }
    if is_method {
        writer.declare("self", "Own", false);
    }
    let receiver = if is_method { "{alias Own}." } else { "" };
    let call = |depth: &str| format!("{receiver}{name}({depth}, i, j, big{arguments})");

    let mut lines = Vec::new();
    let is_recursive = writer.random.u32(..4) == 0;
    if is_recursive {
        let leaf = writer.hole("leaf", result).expect("every type has a leaf");
        // The optimiser copies base cases to their callers, so some come after a value has been chosen.
        if writer.random.bool() {
            let (name, other) = (writer.new_name(), writer.hole("leaf", result).expect("as above"));
            lines.push(format!("let {name}: {result} = {leaf}"));
            lines.push(format!("if i == j {{ {name} = {other} }}"));
            lines.push(format!("if depth == 0 {{ return {name} }}"));
        }
        lines.push(format!("if depth <= 0 {{ return {leaf} }} -- ends the recursion"));
        writer.add_rule("new", result, 20, &call("depth - 1"));
    }
    let count = writer.random.usize(1..=3);
    lines.extend(body(writer, count, result));
    if is_recursive {
        writer.remove_last_rule("new", result);
    }
    writer.add_rule("new", result, 10, &call("2"));
    writer.add_rule("statement", "", 25, &format!("let {{let {result}}} = {}", call("2")));
    let header = format!("fn {name}(depth: Int, i: Int, j: Int, big: Int{parameters}) -> {result}");
    block(&header, &lines, if is_method { "  " } else { "" })
}

/// The second `return` is there in case the first is refused.
fn body(writer: &mut Writer, statements: usize, result: &str) -> Vec<String> {
    let mut lines = writer.statements(statements);
    lines.extend(writer.show_names(1, 75));
    lines.extend(
        ["own", "leaf"]
            .map(|kind| format!("return {}", writer.hole(kind, result).expect("every type has a leaf"))),
    );
    lines
}

fn block(header: &str, lines: &[String], indent: &str) -> String {
    let lines: String = lines.iter().map(|line| format!("{indent}  {line}\n")).collect();
    format!("{indent}{header} {{\n{lines}{indent}}}\n")
}
