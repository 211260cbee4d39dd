-- The measured workload: GC trees, JSON round trip, closure compiler, heap/graph, LRU, n-queens, vectors.
local function tree(d) if d == 0 then return {} end return {l = tree(d-1), r = tree(d-1)} end
local function check(t) return t.l and 1 + check(t.l) + check(t.r) or 1 end
local function enc(v)
  local ty = type(v)
  if ty == "string" then return '"' .. v:gsub("[\n\t]", " ") .. '"' elseif ty ~= "table" then return tostring(v) end
  local o = {}
  if #v > 0 then for i = 1, #v do o[i] = enc(v[i]) end return "[" .. table.concat(o, ",") .. "]" end
  for k, x in pairs(v) do o[#o+1] = enc(k) .. ":" .. enc(x) end
  return "{" .. table.concat(o, ",") .. "}"
end
local function dec(s, i)
  local c = s:sub(i, i)
  if c == '"' then local j = s:find('"', i+1, true); return s:sub(i+1, j-1), j+1
  elseif c == "[" then local t = {}; repeat t[#t+1], i = dec(s, i+1) until s:byte(i) == 93; return t, i+1
  elseif c == "{" then local t, k = {}; repeat k, i = dec(s, i+1); t[k], i = dec(s, i+1) until s:byte(i) == 125; return t, i+1 end
  local n, j = s:match("^(%-?%d+)()", i); return tonumber(n), j
end
local function json(n)
  local d = {}
  for i = 1, n do d[i] = {id = i, name = "user\t" .. i, tags = {"a", "bb", i % 13}, pos = {x = i*3, y = -i}} end
  local s = enc(d); return #s + dec(s, 1)[n].pos.x
end
local function comp(d, k)
  if d == 0 then return k % 2 == 0 and function(x) return x end or function() return k end end
  local a, b = comp(d-1, k*3+1), comp(d-1, k*5+2)
  if k % 3 == 0 then return function(x) return a(x) + b(x) end
  elseif k % 3 == 1 then return function(x) return (a(x) * b(x)) % 65521 end end
  return function(x) local v = a(x); if v > 1000 then return v - b(x) end return v end
end
local function exprs(n) local s = 0; for i = 1, n do local f = comp(6, i); for x = 1, 10 do s = s + f(x) end end return s end
local function dijkstra(n)
  local h, hn, dist, s = {{0, 1}}, 1, {}, 0
  while hn > 0 do
    local top, last, i = h[1], h[hn], 1; h[hn] = nil; hn = hn - 1
    while i*2 <= hn do local c = i*2
      if c < hn and h[c+1][1] < h[c][1] then c = c + 1 end
      if last[1] <= h[c][1] then break end h[i] = h[c]; i = c end
    if hn > 0 then h[i] = last end
    local d, u = top[1], top[2]
    if not dist[u] then dist[u] = d; s = s + d
      for e = 1, 3 do local v = (u*e*31 + e) % n + 1
        if not dist[v] then hn = hn + 1; local j, it = hn, {d + (u*v) % 17 + 1, v}
          while j > 1 and h[j//2][1] > it[1] do h[j] = h[j//2]; j = j//2 end h[j] = it end end end
  end
  return s
end
local function cache(n)
  local m, q, hit, x = {}, {}, 0, 1
  for i = 1, n do x = (x * 1103515245 + 12345) % 2147483648
    local k = ("k%x"):format(x // 256 % 3000)
    if m[k] then hit = hit + 1 else local p = i % 1000 + 1; if q[p] then m[q[p]] = nil end q[p] = k; m[k] = i end end
  return hit
end
local function queens(n, r, a)
  if r > n then return 1 end local s = 0
  for c = 1, n do local ok = true
    for i = 1, r-1 do if a[i] == c or math.abs(a[i]-c) == r-i then ok = false; break end end
    if ok then a[r] = c; s = s + queens(n, r+1, a) end end
  return s
end
local V = {}; V.__index = V
local function vec(x, y) return setmetatable({x = x, y = y}, V) end
V.__add = function(a, b) return vec(a.x+b.x, a.y+b.y) end
function V:scale(k) return vec(self.x*k, self.y*k) end
local function orbit(n) local p, v = vec(1.0, 0.0), vec(0.0, 1.0)
  for _ = 1, n do v = v + p:scale(-0.01); p = p + v:scale(0.01) end return math.floor(p.x * 1000) end
local s = 0
for _ = 1, tonumber(arg[1] or 25) do
  s = s + check(tree(14)) + json(1500) + exprs(200) + dijkstra(8000) + cache(30000) + queens(8, 1, {}) + orbit(10000)
end
print(s)
