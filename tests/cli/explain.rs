//! Every code has an explanation, whose wrong example gives that code alone and whose right one gives none.

use crate::Folder;

const PAGE: &str = include_str!("../../docs/diagnostics.md");

/// Each section's heading and text.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGE.split("\n## ").skip(1).map(|section| section.split_once('\n').unwrap())
}

/// The example after `fence` as a project, following the conventions at the top of the page.
fn example(section: &str, fence: &str) -> Folder {
    let (code, _) = section.split_once(fence).unwrap().1.split_once("```").unwrap();
    let folder = Folder::with(&[]);
    for file in format!("main.wo\n{code}").split("-- file: ") {
        let (name, text) = file.split_once('\n').unwrap();
        folder.write(name, text.lines().map(repeated).collect::<String>());
    }
    folder
}

fn repeated(line: &str) -> String {
    let Some((line, times)) = line.split_once("-- and so on, ") else { return format!("{line}\n") };
    let times: usize = times.trim_end_matches(" times").parse().unwrap();
    (1..=times).map(|number| line.replace('1', &number.to_string()) + "\n").collect()
}

#[test]
fn the_page_has_a_section_for_each_code_in_order() {
    let listed = Folder::with(&[]).woc(&["explain"]).output().replace("  ", ": ");
    assert_eq!(
        sections().map(|(heading, _)| heading).collect::<Vec<_>>(),
        listed.lines().collect::<Vec<_>>()
    );
}

#[test]
fn examples_are_wrong_and_right_as_they_claim() {
    let mut faults = Vec::new();
    for (heading, section) in sections() {
        let code = &heading[.."WO-E000".len()];
        let wrong = example(section, "```wo wrong\n").woc(&["check", "--no-optimise"]);
        let status = if code.starts_with("WO-W") { 0 } else { 1 };
        if wrong.status != Some(status) || !matches!(wrong.headlines()[..], [only] if only.ends_with(code)) {
            faults.push(format!("{code}, wrong:\n{:.600}", wrong.stderr));
        }
        let right = example(section, "```wo\n").woc(&["--dump-bc"]);
        if right.status != Some(0) || !right.stderr.is_empty() {
            faults.push(format!("{code}, right:\n{:.600}", right.stderr));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_code_is_explained_however_it_is_typed() {
    let folder = Folder::with(&[]);
    let text = folder.woc(&["explain", "WO-E301"]).output();
    assert!(
        text.starts_with("WO-E301: use after move\n") && text.contains("Right:\n\n    fn main() {"),
        "{text}"
    );
    assert_eq!(folder.woc(&["explain", "e301"]).output(), text);
    folder.woc(&["explain", "E999"]).fails(2, &["`E999`", "woc explain"]);
}
