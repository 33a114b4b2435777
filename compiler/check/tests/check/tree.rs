use crate::expect_marks;

#[test]
fn conversions_and_defaults_are_spelled_out() {
    let checked = expect_marks(
        "interface Pet { fn legs() -> Int }
         class Dog { name: ?Text, age: Int = now(), tail: Bool = true, id: Int\n fn legs() -> Int { return 4 } }
         fn f(mut pets: map<Text, ?Pet>, counts: map<Int, Int>) -> ?Int {
           set(pets, 'a', Dog { id: counts[0] })
           return counts[1]
           print('never')
         }",
    );
    insta::assert_snapshot!(wo_check::dump::typed(&checked.program), @r#"
    default Dog.age() -> Int
      return
        call builtin Now : Int
    default Dog.tail() -> Bool
      return
        true : Bool
    fn Dog.legs(self#0: Dog) -> Int
      return
        4 : Int
    fn f(mut pets#0: map<Text, ?Pet>, counts#1: map<Int, Int>) -> ?Int
      assign
        entry : ?Pet
          pets#0 : map<Text, ?Pet>
          "a" : Text
        wrap : ?Pet
          upcast : Pet
            construct id, name, age, tail : Dog
              entry : Int
                counts#1 : map<Int, Int>
                0 : Int
              nil : ?Text
              call Dog.age : Int
              true : Bool
      return
        lookup : ?Int
          counts#1 : map<Int, Int>
          1 : Int
    "#);
}

#[test]
fn each_let_is_a_new_local() {
    let checked = expect_marks("fn f(x: Int) {\nlet x = '${x}'\nprint(x)\n}");
    let resolved = wo_check::dump::resolved(&checked.program, &checked.sources);
    insta::assert_snapshot!(resolved.split_once("\n\n").unwrap().1, @r"
    fn f(x#0: Int) at main.wo:1:4
      local x#0: Int at main.wo:1:6
      local x#1: Text at main.wo:2:5
      calls builtin Print at main.wo:3:1
    ");
}
