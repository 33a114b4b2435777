local floor = math.floor
local state = 42

local function below(limit)
  state = (state * 1664525 + 1013904223) % 2147483648
  return floor(state * limit / 2147483648)
end

local NUMBER, NAME, KEYWORD, MARK = 1, 2, 3, 4
local keyword = { KEYWORD }
local byte_at, sub = string.byte, string.sub

local function is_digit(byte) return byte >= 48 and byte <= 57 end
local function is_letter(byte) return (byte >= 97 and byte <= 122) or byte == 95 end

local function scan(line)
  local tokens = {}
  local at = 1
  while at <= #line do
    local byte = byte_at(line, at)
    local start = at
    at = at + 1
    if is_digit(byte) then
      local value = byte - 48
      while at <= #line and is_digit(byte_at(line, at)) do
        value = value * 10 + byte_at(line, at) - 48
        at = at + 1
      end
      tokens[#tokens + 1] = { NUMBER, value }
    elseif is_letter(byte) then
      while at <= #line and is_letter(byte_at(line, at)) do at = at + 1 end
      local word = sub(line, start, at - 1)
      tokens[#tokens + 1] = (word == "let" or word == "otherwise") and keyword or { NAME, word }
    elseif byte ~= 32 then
      tokens[#tokens + 1] = { MARK, byte }
    end
  end
  return tokens
end

local words = { "total", "unit_price", "n", "otherwise", "discount_percent", "tax" }
local counts = {}
local sum, keywords = 0, 0
for _ = 1, tonumber(arg[1] or 300000) do
  local line = "let " .. words[below(6) + 1] .. " = " .. below(100000)
  for _ = 1, below(5) do line = line .. " + (" .. words[below(6) + 1] .. ")" end
  for _, token in ipairs(scan(line)) do
    local tag = token[1]
    if tag == NAME then
      counts[token[2]] = (counts[token[2]] or 0) + 1
    elseif tag == KEYWORD then
      keywords = keywords + 1
    else
      sum = sum + token[2]
    end
  end
end
print(string.format("sum %d\nkeywords %d\ntaxes %d", sum, keywords, counts.tax))
