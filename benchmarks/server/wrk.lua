-- Sends the requests of one file in rotation, and compares every reply with another file.

local function read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read("*a")
  file:close()
  return text
end

local threads, requests, sent, expected = {}, {}, 0, nil

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  for raw in read(arguments[1]):gmatch("%Z+") do
    table.insert(requests, raw)
  end
  expected = read(arguments[2])
  right, wrong, example = 0, 0, ""
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function response(status, headers, body)
  if status == 200 and body == expected then
    right = right + 1
  else
    wrong = wrong + 1
    example = status .. " " .. (body or ""):sub(1, 300):gsub("[^ -~]", " ")
  end
end

function done(summary, latency)
  local thread, errors = threads[1], summary.errors
  print(string.format(
    "right=%d wrong=%d broken=%d microseconds=%d p99=%d example=%s",
    thread:get("right"), thread:get("wrong"),
    errors.connect + errors.read + errors.write + errors.timeout,
    summary.duration, latency:percentile(99), thread:get("example")
  ))
end
