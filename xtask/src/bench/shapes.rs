//! The pieces that generated programs are made of. Each defines a function `unit#N` from an Int to an Int.
//!
//! `#N` stands for the unit's number, `#K` for a small constant, and `#E` and `#F` for expressions over `a` and `b`.

pub struct Shape {
    pub wo: &'static str,
    pub go: &'static str,
}

pub const SHAPES: [Shape; 6] = [ACCOUNT, LOOPS, COUNTS, WORDS, RECORDS, INTERFACE];

const ACCOUNT: Shape = Shape {
    wo: r#"
class Account#N {
  owner:   Text
  balance: Int
  history: multi Int = []

  fn deposit(a: Int, b: Int) {
    let amount = #E & 1023
    self.balance += amount
    push(self.history, amount)
  }

  fn largest() -> Int {
    let best = 0
    for amount in self.history {
      if amount > best { best = amount }
    }
    return best
  }
}

fn unit#N(seed: Int) -> Int {
  let account = Account#N { owner: "owner ${seed}", balance: seed }
  for i in range(0, #K) { account.deposit(seed, i) }
  return account.balance + account.largest() + len(account.owner)
}
"#,
    go: r#"
type Account#N struct {
	owner   string
	balance int
	history []int
}

func (self *Account#N) deposit(a, b int) {
	amount := #E & 1023
	self.balance += amount
	self.history = append(self.history, amount)
}

func (self *Account#N) largest() int {
	best := 0
	for _, amount := range self.history {
		if amount > best { best = amount }
	}
	return best
}

func unit#N(seed int) int {
	account := &Account#N{owner: "owner " + strconv.Itoa(seed), balance: seed}
	for i := range #K { account.deposit(seed, i) }
	return account.balance + account.largest() + len(account.owner)
}
"#,
};

const LOOPS: Shape = Shape {
    wo: r#"
fn unit#N(seed: Int) -> Int {
  let cells = filled(#K, seed)
  let a = seed
  while a > 0 {
    for b in range(1, len(cells)) {
      if (a + b) % 3 == 0 {
        cells[b] = cells[b - 1] + #E
      } else if cells[b] > a {
        cells[b] -= #F
      }
    }
    a /= 4
  }
  return latest(cells)
}
"#,
    go: r#"
func unit#N(seed int) int {
	cells := make([]int, #K)
	for i := range cells { cells[i] = seed }
	for a := seed; a > 0; a /= 4 {
		for b := 1; b < len(cells); b++ {
			if (a+b)%3 == 0 {
				cells[b] = cells[b-1] + #E
			} else if cells[b] > a {
				cells[b] -= #F
			}
		}
	}
	return cells[len(cells)-1]
}
"#,
};

const COUNTS: Shape = Shape {
    wo: r#"
fn tally#N(a: Int) -> map<Text, Int> {
  let counts: map<Text, Int> = {}
  for b in range(0, #K) {
    counts["key${#E & 7}"] += b
  }
  return counts
}

fn unit#N(seed: Int) -> Int {
  let counts = tally#N(seed)
  let total = counts["key1"] ?? #K
  for key, value in counts {
    total += len(key) * value
  }
  return total + len(counts)
}
"#,
    go: r#"
func tally#N(a int) map[string]int {
	counts := map[string]int{}
	for b := range #K {
		counts["key"+strconv.Itoa(#E&7)] += b
	}
	return counts
}

func unit#N(seed int) int {
	counts := tally#N(seed)
	total, found := counts["key1"]
	if !found { total = #K }
	for key, value := range counts {
		total += len(key) * value
	}
	return total + len(counts)
}
"#,
};

const WORDS: Shape = Shape {
    wo: r#"
fn label#N(a: Int, b: Int) -> Text {
  switch #E & 3 {
    case 0: return "none"
    case 1: return "item-${a}"
    default: return "row-#N-${#F}"
  }
}

fn unit#N(seed: Int) -> Int {
  let line = ""
  for i in range(0, #K) { line = line .. label#N(seed, i) .. " " }
  let score = 0
  for word in split(line, " ") {
    if starts_with(word, "row") { score += len(word) }
    if contains(to_upper(word), "ITEM") { score += #K }
  }
  return score
}
"#,
    go: r#"
func label#N(a, b int) string {
	switch #E & 3 {
	case 0: return "none"
	case 1: return "item-" + strconv.Itoa(a)
	default: return "row-#N-" + strconv.Itoa(#F)
	}
}

func unit#N(seed int) int {
	line := ""
	for i := range #K { line = line + label#N(seed, i) + " " }
	score := 0
	for _, word := range strings.Split(line, " ") {
		if strings.HasPrefix(word, "row") { score += len(word) }
		if strings.Contains(strings.ToUpper(word), "ITEM") { score += #K }
	}
	return score
}
"#,
};

const RECORDS: Shape = Shape {
    wo: r#"
class Order#N {
  id:    Int
  price: Int
}

fn find#N(orders: multi Order#N, least: Int) -> ?Int {
  for order in orders {
    if order.price >= least { return order.id }
  }
  return nil
}

fn unit#N(a: Int) -> Int {
  let orders: multi Order#N = []
  for b in range(0, #K) {
    push(orders, Order#N { id: b + #E, price: #F & 255 })
  }
  let id = find#N(orders, 128)
  if id == nil { return len(orders) }
  return id
}
"#,
    go: r#"
type Order#N struct {
	id    int
	price int
}

func find#N(orders []*Order#N, least int) (int, bool) {
	for _, order := range orders {
		if order.price >= least { return order.id, true }
	}
	return 0, false
}

func unit#N(a int) int {
	var orders []*Order#N
	for b := range #K {
		orders = append(orders, &Order#N{id: b + #E, price: #F & 255})
	}
	id, found := find#N(orders, 128)
	if !found { return len(orders) }
	return id
}
"#,
};

const INTERFACE: Shape = Shape {
    wo: r#"
interface Rule#N {
  fn apply#N(a: Int, b: Int) -> Int
}

class Flat#N {
  fee: Int
  fn apply#N(a: Int, b: Int) -> Int { return self.fee + #E }
}

class Capped#N {
  cap: Int
  fn apply#N(a: Int, b: Int) -> Int { return min(self.cap, #F) }
}

fn unit#N(seed: Int) -> Int {
  let rules: multi Rule#N = [Flat#N { fee: #K }, Capped#N { cap: seed }]
  let total = 0
  for i, rule in rules { total += rule.apply#N(seed, i) }
  return total
}
"#,
    go: r#"
type Rule#N interface {
	apply#N(a, b int) int
}

type Flat#N struct {
	fee int
}
func (self *Flat#N) apply#N(a, b int) int { return self.fee + #E }

type Capped#N struct {
	cap int
}
func (self *Capped#N) apply#N(a, b int) int { return min(self.cap, #F) }

func unit#N(seed int) int {
	rules := []Rule#N{&Flat#N{fee: #K}, &Capped#N{cap: seed}}
	total := 0
	for i, rule := range rules { total += rule.apply#N(seed, i) }
	return total
}
"#,
};
