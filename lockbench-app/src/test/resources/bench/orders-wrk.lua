-- Places orders with wrk. It requires one thread, so that the ids are unique.
local headers = { ["Content-Type"] = "application/json", Authorization = "Bearer " .. os.getenv("TOKEN") }
local id = 0

function request()
  id = id + 1
  return wrk.format("POST", nil, headers, '{"id":' .. id .. "}")
end

function done(summary)
  print("placed " .. (summary.requests - summary.errors.status))
end
