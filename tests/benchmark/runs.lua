-- For wrk: each request reports a new run of one of 1,000 jobs. The argument names the hook.
local threads, count, hook = 0, 0, nil

function setup(thread)
  threads = threads + 1
  thread:set("prefix", os.time() .. "-" .. threads)
end

local function dataset(name, facets)
  return ('{"namespace":"hive://metastore","name":"%s","facets":{%s}}'):format(name, facets)
end

-- Twenty columns, each with its type and its source.
local fields, edges = {}, {}
for column = 1, 20 do
  fields[column] = ('{"name":"c%d","type":"string"}'):format(column)
  edges[column] = ('"c%d":{"inputFields":[{"namespace":"hive://metastore","name":"dw.orders",'
    .. '"field":"c%d"}]}'):format(column, column)
end
local facets = ('"schema":{"fields":[%s]},"columnLineage":{"fields":{%s}}')
  :format(table.concat(fields, ","), table.concat(edges, ","))

local bodies = {
  runs = function(id, job, time)
    return ('{"id":"%s","job":"job%d","state":"succeeded","date":"2024-05-01","ended_at":"%s"}')
      :format(id, job, time)
  end,
  lineage = function(id, job, time)
    return ('{"eventType":"COMPLETE","eventTime":"%s","run":{"runId":"%s"},'
      .. '"job":{"namespace":"etl","name":"job%d"},"inputs":[%s],"outputs":[%s]}')
      :format(time, id, job, dataset("dw.orders", ""), dataset("dw.t" .. job, facets))
  end,
}

function init(arguments)
  hook = arguments[1]
end

function request()
  count = count + 1
  -- As scattered as a UUID.
  local id = ("%08x-%s-%s-%d"):format(math.random(0, 2 ^ 31 - 1), hook, prefix, count)
  local body = bodies[hook](id, count % 1000, os.date("!%Y-%m-%dT%H:%M:%SZ"))
  return wrk.format("POST", "/api/v1/" .. hook, nil, body)
end

function done(summary)
  local failed = summary.errors.status + summary.errors.timeout
  io.write(("requests %d failed %d\n"):format(summary.requests, failed))
end
