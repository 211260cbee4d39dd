-- What training never runs: the compiler on a large source, coroutines, errors, bitwise operators,
-- packing, UTF-8 and substitution.  arg[1] is the repetitions.
local function compiling(n)
  local parts = {}
  for i = 1, 150 do
    parts[i] = ("do local a, b = %d, {x = 1.5, [2] = 'k'} while a > 0 and not b.y do " ..
      "if a %% 3 == 0 then a = a // 2 elseif a == 1 then break else a = a - 1 end end end"):format(i)
  end
  local source, size = table.concat(parts, "\n"), 0
  for _ = 1, n do size = size + #string.dump(load(source), true) end
  return size
end
local function generators(n)
  local next_number, sum = coroutine.wrap(function()
    for i = 1, n do coroutine.yield(i, -i) end
  end), 0
  for _ = 1, n do sum = sum + next_number() end
  return sum
end
local function errors(n)
  local caught = 0
  for i = 1, n do caught = caught + select("#", pcall(error, i, 0)) end
  return caught
end
local function bits(n)
  local x = 88172645463325252
  for _ = 1, n do
    x = x ~ (x << 13); x = x ~ (x >> 7); x = (x ~ (x << 17)) | (~x & 1)
  end
  return x & 0xffff
end
local function packing(n)
  local sum = 0
  for i = 1, n do
    local a, b, c = string.unpack("<i4>I2s1", string.pack("<i4>I2s1", -i, i & 0xffff, "abc"))
    sum = sum + a + b + #c
  end
  return sum
end
local function unicode(n)
  local text, sum = utf8.char(72, 228, 8364, 128512):rep(200), 0
  for _ = 1, n do
    for _, code in utf8.codes(text) do sum = sum + code end
    sum = sum + utf8.len(text)
  end
  return sum
end
local function substitution(n)
  local text, size = ("key = (value [1]); "):rep(100), 0
  for _ = 1, n do
    size = size + #text:gsub("%b()", "<%0>"):gsub("[=;]", {["="] = ":"}):reverse():lower()
  end
  return size
end
local sum = 0
for _ = 1, tonumber(arg[1] or 20) do
  sum = sum + compiling(40) + generators(150000) + errors(100000) + bits(500000) +
    packing(80000) + unicode(250) + substitution(200)
end
print(sum)
