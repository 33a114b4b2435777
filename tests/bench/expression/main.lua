local floor = math.floor
local state = 42

local function below(limit)
  state = (state * 1664525 + 1013904223) % 2147483648
  return floor(state * limit / 2147483648)
end

local NUM, VAR, NEG, ADD, MUL, IF = 1, 2, 3, 4, 5, 6

local function grow(depth, names)
  if depth == 0 then
    if below(2) == 0 then return { NUM, below(10) } end
    return { VAR, names[below(#names) + 1] }
  end
  local kind = below(6)
  if kind == 0 then return { NEG, grow(depth - 1, names) } end
  if kind <= 2 then return { ADD, grow(depth - 1, names), (grow(depth - 1, names)) } end
  if kind <= 4 then return { MUL, grow(depth - 1, names), (grow(depth - 1, names)) } end
  return { IF, grow(depth - 1, names), grow(depth - 1, names), (grow(depth - 1, names)) }
end

local function without_negation(expr)
  local tag = expr[1]
  if tag == NUM or tag == VAR then return { tag, expr[2] } end
  if tag == NEG then return { MUL, { NUM, -1 }, (without_negation(expr[2])) } end
  if tag ~= IF then return { tag, without_negation(expr[2]), (without_negation(expr[3])) } end
  return { IF, without_negation(expr[2]), without_negation(expr[3]), (without_negation(expr[4])) }
end

local function evaluate(expr, variables)
  local tag = expr[1]
  if tag == NUM then return expr[2] end
  if tag == VAR then return variables[expr[2]] end
  if tag == ADD then return evaluate(expr[2], variables) + evaluate(expr[3], variables) end
  if tag == MUL then return evaluate(expr[2], variables) * evaluate(expr[3], variables) % 65536 end
  if tag == NEG then return -evaluate(expr[2], variables) end
  if evaluate(expr[2], variables) % 2 == 0 then return evaluate(expr[3], variables) end
  return evaluate(expr[4], variables)
end

local names = { "x", "y", "width", "temperature", "exchange_rate" }
local variables = {}
local total = 0
for _ = 1, tonumber(arg[1] or 2000) do
  local expr = without_negation(grow(9, names))
  for _ = 1, 50 do
    for i = 1, #names do variables[names[i]] = below(100) end
    total = total + evaluate(expr, variables)
  end
end
print(string.format("total %d", total))
