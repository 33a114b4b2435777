use crate::expect_marks;

#[test]
fn empty_containers_take_the_type_of_where_they_go() {
    expect_marks(
        "class C { xs: ?multi Int = [], m: map<Text, multi Int> = map_new() }
         fn f(mut c: C, n: Int) -> multi multi Int {
           c.m['a'] = []
           set(c.m, 'b', multi_new())
           let grid: multi multi ?Int = filled(2, filled(2, nil))
           let either = c.xs ?? []
           if [] == either { c.m = {} }
           let rows = [[1], []]
           let unknown = [] -- E403
           let wrong: Int = {} -- E201
           print_int(len([])) -- E403
           return switch n { case 1: [] default: [[]] }
         }",
    );
}

#[test]
fn a_shared_variant_name_is_decided_by_the_expected_type() {
    expect_marks(
        "type Light = Red | Green
         type Wine = Red | White(dry: Bool)
         fn f(light: Light, wine: ?Wine) -> Wine {
           if Red == light and wine != Red { return White(true) }
           let explicit = [Light.Red, Red]
           let unknown = Red -- E201
           if light == Wine.Red { return White } -- E201 E203
           return Red
         }",
    );
}

#[test]
fn the_arms_of_a_switch_and_a_try_agree() {
    expect_marks(
        "type Shape = Dot | Circle(r: Int) | Square(r: Int)
         fn f(s: Shape, b: Bool) -> Int {
           let size: ?Int = switch s { case Dot: nil case Circle(r), Square(r): r }
           let n = switch b { case true: 1 case false: return 0 }
           let t = switch n { case 1: 'a' default: 2 } -- E201
           let u = switch n { case 1: 'a' default: print('') } -- E201
           switch n { case 1: 'a' default: 2 }
           switch s { case Dot: {} } -- E208
           switch s { case Circle(a, b): {} default: {} } -- E203
           switch n { case n: {} default: {} } -- E201
           let caught = try n catch (e) nil
           try print('') catch (e) 1
           return caught -- E211
         }",
    );
}

#[test]
fn every_path_returns_or_never_ends() {
    expect_marks(
        "use env
         fn forever() -> Int { while true { while true { break } } }
         fn aborts(b: Bool) -> Int { if b { abort('') } else { env.exit(1) } }
         fn arms(b: Bool) -> Int { switch b { case true: return 1 case false: return 2 } }
         fn tries() -> Int { try { return 1 } catch (e) { abort(e) } }
         fn once() -> Int { do { return 1 } while false }
         fn breaks() -> Int { while true { try { break } catch (e) {} } } -- E227
         fn loops() -> Int { for i in range(0, 1) { return i } } -- E227
         fn implicit() -> Int { 1 } -- E227
         fn stray() { break } -- E403",
    );
}

#[test]
fn builtins_are_chosen_by_their_arguments() {
    expect_marks(
        "use json
         class Item { fn less(other: Item) -> Bool { return true } }
         fn f(mut xs: multi Int, m: map<Text, Float>, mut items: multi Item, t: Text) -> Float {
           print_int(len(xs) + len(m) + len(t) == count(xs))
           sort(items)
           sort([true]) -- E209
           push(xs, 'a') -- E209
           push(xs, nil) -- E212
           len(1) -- E209
           min(1, 2.0) -- E209
           substr(t, 1) -- E209
           swap(1, xs[0]) -- E209
           let parsed: ?Item = json.decode(t) as Item
           let cast = 1 as Float -- E201
           return max(m['a'], abs(get(m, t)))
         }",
    );
}

#[test]
fn a_read_only_field_is_written_only_by_its_class() {
    expect_marks(
        "class Account {
           pub(read) total: Int
           pub(read) log: multi Int
           fn add(mut other: Account) { self.total += other.total\n other.total = 0 }
         }
         fn bump(mut n: Int) {}
         fn f(mut a: Account) {
           a = Account { total: a.total, log: [] }
           a.total += 1 -- E219
           bump(a.total) -- E219
           push(a.log, 1) -- E219
         }",
    );
}

#[test]
fn an_exit_can_stand_for_any_operand() {
    expect_marks(
        "fn a(n: ?Int) -> Int { return n ?? abort('none') }
         fn b() -> Int { let x = abort('') \n return x.y + len(x) }
         fn c(mut xs: multi Int) { push(xs, 1 + abort('')) }
         fn d() { for x in abort('') { x.f([]) } }",
    );
}
