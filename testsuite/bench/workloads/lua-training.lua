-- The training workload.  It shares no code with the measured one.  arg[1] is the repetitions.
local function fib(n) if n < 2 then return n end return fib(n-1) + fib(n-2) end
local function sieve(n)
  local t, c = {}, 0
  for i = 2, n do t[i] = true end
  for i = 2, n do if t[i] then c = c + 1; for j = i*i, n, i do t[j] = false end end end
  return c
end
local function words(n)
  local p = {}
  for i = 1, n do p[#p+1] = "w" .. (i * 7919 % 1009) end
  local s, f, c = table.concat(p, " "), {}, 0
  for w in s:gmatch("%w+") do f[w] = (f[w] or 0) + 1 end
  for k, v in pairs(f) do c = c + #k:upper():sub(2) * v + k:byte(1) end
  return c
end
local Acc = {}; Acc.__index = Acc
function Acc.new(b) return setmetatable({bal = b, n = 0}, Acc) end
function Acc:add(x) self.bal = self.bal * 1.0001 + x / 3; self.n = self.n + 1 end
local function bank(n)
  local s = 0
  for i = 1, n do local a = Acc.new(i); a:add(1); a:add(-2.5); s = s + math.floor(a.bal) end
  return s
end
local function counters(n)
  local s = 0
  for i = 1, n do local c = i; local f = function(d) c = c + d; return c end; s = s + f(1) + f(2) end
  return s
end
local function list(n)
  local l, s = nil, 0
  for i = 1, n do l = {i, l} end
  while l do s = s + l[1]; l = l[2] end
  return s
end
local function sorts(n)
  local t, s = {}, 0
  for i = 1, n do table.insert(t, i * 104729 % 10007) end
  table.sort(t)
  for i, v in ipairs(t) do s = s + #string.format("%d:%s", i, v) end
  return s
end
local s = 0
for _ = 1, tonumber(arg[1] or 20) do
  s = s + fib(25) + sieve(150000) + words(20000) + bank(30000) + counters(40000) + list(50000) + sorts(10000)
end
print(s)
