-- For wrk: posts each line of a file in turn, to the path that is the first argument.
local requests, at = {}, 0

function init(arguments)
  for body in io.lines(arguments[2]) do
    requests[#requests + 1] = wrk.format("POST", arguments[1], nil, body)
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end
