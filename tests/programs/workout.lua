-- Drives as many of the interpreter's loops as it can, each at several trip counts: a fault in a
-- peeled or unrolled copy shows only when the loop leaves from that copy.

local function show(...) print(table.concat({ ... }, " ")) end

local function range(n, item)
  local list = {}
  for i = 1, n do list[i] = item and item(i) or i end
  return list
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do keys[#keys + 1] = tostring(key) end
  table.sort(keys)
  return table.concat(keys, ",")
end

local function strings(n)
  local text = ("Ab c"):rep(n, "-")
  print(#text, text:upper(), text:lower(), text:reverse(), text:byte(1, n))
  print(text:find("c-A", n, true), text:find("%u%l*%s-(c)", n), text:match("^(.-)%f[%s]"))
  print(text:gsub("(%w)(%w)", "%2%1%%"))
  print(text:gsub("[a-c]", { b = "B", c = false }, n))
  print((("("):rep(n) .. "x" .. (")"):rep(n) .. ")"):match("%b()"), ("abab"):rep(n):find("(ab)%1"))
  for word, at in text:gmatch("([^%s-]+)()") do io.write(word, at, ";") end
  print(("%5d %-8s %q %x %.3f %g %a"):format(n, n, text .. "\n\0", n * 255, n / 7, 10 ^ n, n / 4))
  print(string.char(table.unpack(range(n, function(i) return 64 + i end))))
  local format = ("<i%d>I%dz!4s2dc9"):format(n + 1, n + 2)
  print(string.unpack(format, string.pack(format, -n, n * 99, text, "s", n / 3, "pad")))
  local wide = utf8.char(table.unpack(range(n, function(i) return 5 ^ i // 1 + 40 end)))
  print(utf8.len(wide), utf8.offset(wide, -1), utf8.offset(wide, n), utf8.codepoint(wide, 1, -1))
  for at, code in utf8.codes(wide) do io.write(at, "=", code, " ") end
  print(text < text .. "\0a", "a\0" .. n < "a\0" .. 4)
end

local function numbers(n)
  local digits = ("7"):rep(n)
  print(tonumber(digits), tonumber(" 0x" .. digits .. " "), tonumber(digits, 9), tonumber(digits .. "e-2"))
  print(math.max(0, table.unpack(range(n))), math.min(3, table.unpack(range(n))), n // 3, -n % 3)
  math.randomseed(n)
  show(table.unpack(range(n, function(i) return math.random(i * 5) end)))
  local sum = 0
  for x = n, 0, -0.75 do sum = sum + x end
  print(sum, 1 << n, ~n & 0xff)
end

local function tables(n)
  local list = range(n * n, function(i) return i * 37 % 23 end)
  table.sort(list, function(a, b) return a > b end)
  table.insert(list, 1, -1)
  table.remove(list, n // 2 + 1)
  table.move(list, 1, n, 2)
  table.move(list, 2, n, 1)
  show(#list, table.pack(table.unpack(list)).n, table.unpack(list))
  local map = {}
  for i = 1, n * 4 do map[i * i], map["k" .. i], map[i + 0.5] = i, i, i end
  for i = 1, n * 2 do map["k" .. i] = nil end
  for i = n * 4, 1, -1 do map[i] = i end
  print(#map, sorted_keys(map))
  local root = {}
  local leaf = root
  for _ = 1, n do leaf = setmetatable({}, { __index = leaf, __newindex = leaf }) end
  leaf.deep = n
  print(root.deep, leaf.deep, leaf.missing)
end

local function compiler(n)
  local names = table.concat(range(n + 1, function(i) return "v" .. i end), ", ")
  local source = table.concat {
    "--[", ("="):rep(n), "[ comment\n]", ("="):rep(n), "]\n",
    "local ", names, " = ...\n",
    "local s = '\\x41\\65\\u{", ("7"):rep(n % 5 + 1), "}\\z  \n ' .. [[\nlong]]\n",
    ("do local x <const> = 1; "):rep(n), "for i = 1, 3 do if i == 2 then goto out end end ",
    ("end "):rep(n), "::out::\n",
    "if v1 == 0 then s = 0 ", ("elseif v1 == 9 and s or not s then s = 1 "):rep(n), "end\n",
    "repeat v1 = v1 + 1 until v1 > 3\n",
    "return #tostring(s), #{", ("1.5, 'x', k = 2, "):rep(n * 9), "}, ",
    ("(function() return "):rep(n), "v1", (" .. v1"):rep(n), (" end)()"):rep(n),
  }
  local chunk = assert(load(source, "=chunk"))
  print(chunk(n))
  local dumped = string.dump(chunk, n % 2 == 0)
  print(#dumped, load(dumped, "dumped", "b")(n + 1))
  print(load(("\n"):rep(n) .. "x = = 1", "=bad"))
  print(pcall(load("local t = {} " .. ("t.a = t\n"):rep(n * 40) .. "return t.b.c", "=late")))
end

local function control(n)
  local function descend(depth, ...)
    local guard <close> = setmetatable({}, { __close = function() io.write("<", depth) end })
    if depth == 0 then error({ select("#", ...) }) end
    return (descend(depth - 1, depth, ...))
  end
  print(select(2, pcall(descend, n))[1])
  local producer = coroutine.wrap(function(...)
    for i = 1, n do pcall(coroutine.yield, i, ...) end
    pcall(function() coroutine.yield("last") error("caught") end)
    return "end"
  end)
  for _ = 1, n + 2 do show(producer(table.unpack(range(n)))) end
  local function trace(depth) return depth == 0 and debug.traceback() or (trace(depth - 1)) end
  print(select(2, trace(n * 4):gsub("\n", "")), debug.getlocal(1, n + 1) ~= nil)
  print(sorted_keys(debug.getinfo(descend, "L").activelines))
end

local function collector(n)
  collectgarbage(n % 2 == 0 and "incremental" or "generational")
  local finalized, kept = 0, range(n, function() return {} end)
  local weak = range(3, function(i) return setmetatable({}, { __mode = ({ "k", "v", "kv" })[i] }) end)
  for i = 1, n * 300 do
    local object = setmetatable({ ("x"):rep(i % 60) .. i }, { __gc = function() finalized = finalized + 1 end })
    weak[1][object], weak[2][i], weak[3][object] = { object }, object, coroutine.create(print)
  end
  for i, object in ipairs(kept) do weak[1][object], weak[2][-i] = i, object end
  collectgarbage()
  collectgarbage()
  print(finalized, sorted_keys(weak[2]), next(weak[3]))
end

local function files(n)
  local file <close> = assert(io.tmpfile())
  for i = 1, n do file:write(i * 1.5, " 0x", i, " ", ("line"):rep(i * 150), "\n") end
  file:seek("set")
  for a, b, rest in file:lines("n", "n", "L") do show(a, b, #rest) end
  file:seek("set")
  print(#file:read("a"), os.date("!%Y-%m-%d %H", n * 1000000))
  print(package.searchpath("a.b", ("missing/?.x;"):rep(n) .. "missing/?"))
end

for n = 0, 7 do
  for _, part in ipairs { strings, numbers, tables, compiler, control, collector, files } do part(n) end
end
print("done")
