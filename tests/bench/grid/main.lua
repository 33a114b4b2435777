local function filled(first, last, value)
  local list = {}
  for i = first, last do list[i] = value end
  return list
end

local function count_primes(limit)
  local composite = filled(1, limit, false)
  local primes = 0
  for n = 2, limit do
    if not composite[n] then
      primes = primes + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return primes
end

local function trace_of_square(n)
  local matrix, square = {}, {}
  for i = 1, n do
    matrix[i], square[i] = filled(1, n, 0.0), filled(1, n, 0.0)
    for j = 1, n do matrix[i][j] = ((i - 1) * 7 + (j - 1) * 3) % 11 / 4.0 end
  end
  for i = 1, n do
    for j = 1, n do
      local sum = 0.0
      for k = 1, n do sum = sum + matrix[i][k] * matrix[k][j] end
      square[i][j] = sum
    end
  end
  local trace = 0.0
  for i = 1, n do trace = trace + square[i][i] end
  return trace
end

local function edit_distance(a, b)
  local above, row = {}, filled(1, #b + 1, 0)
  for j = 1, #b + 1 do above[j] = j - 1 end
  for i = 1, #a do
    local x = a[i]
    row[1] = i
    for j = 1, #b do
      local best = above[j]
      if x ~= b[j] then
        local up, left = above[j + 1], row[j]
        if up < best then best = up end
        if left < best then best = left end
        best = best + 1
      end
      row[j + 1] = best
    end
    above, row = row, above
  end
  return above[#above]
end

local n = tonumber(arg[1] or 400)
local a, b = {}, {}
for i = 0, 12 * n - 1 do
  a[i + 1], b[i + 1] = i * i % 7, i * i % 5
end
print(string.format("primes %d", count_primes(100 * n * n)))
print(string.format("trace %.4f", trace_of_square(n)))
print(string.format("distance %d", edit_distance(a, b)))
