use wo_syntax::diagnostic::{Colour, nearest};
use wo_syntax::{Code, Diagnostic, Sources, Span};

#[test]
fn a_report_has_its_headline_every_place_and_the_fix() {
    let mut sources = Sources::default();
    let other = sources.add("lib/other.wo", "fn eat(take a: A) {}");
    let main = sources.add("main.wo", "eat(a)\r\nuse_it(a)\r\n");
    let diagnostic = Diagnostic::new(Code::UseAfterMove, Span::new(main, 15..16), "`a` has moved")
        .label("used here")
        .related(Span::new(main, 4..5), "moved here")
        .related(Span::new(other, 7..11), "taken here")
        .help("pass `clone(a)`");
    let expected = "\
main.wo:2:8: error WO-E301: `a` has moved
  |
1 | eat(a)
  |     - moved here
2 | use_it(a)
  |        ^ used here
  |
 ::: lib/other.wo:1:8
  |
1 | fn eat(take a: A) {}
  |        ---- taken here
  |
  = help: pass `clone(a)`
";
    assert_eq!(diagnostic.render(&sources, Colour::Plain), expected);
    assert!(diagnostic.render(&sources, Colour::Ansi).contains('\u{1b}'));
}

#[test]
fn codes_are_read_as_people_type_them() {
    for text in ["WO-E301", "e301", "301"] {
        assert_eq!(Code::parse(text), Some(Code::UseAfterMove));
    }
    assert_eq!(Code::parse("W202"), Some(Code::UnusedImport));
    assert_eq!(Code::parse("E999"), None);
}

#[test]
fn only_a_near_name_is_suggested() {
    assert_eq!(nearest("pirnt", ["print_err", "print", "push"]), Some("print"));
    assert_eq!(nearest("text", ["Int", "Text"]), Some("Text"));
    assert_eq!(nearest("x", ["y", "total"]), None);
}
