-- Stands before each script that must not run while another process holds the "alone" lease.
-- It asks that process to give the lease up, and answers 'knocked', so that the caller tries again.

local function be_present()
  local now = tonumber(call('TIME')[1])
  -- Removing first lets a full Redis go on. Those from ahead of a clock that went back go too.
  call('ZREMRANGEBYSCORE', 'luktao:processes', '-inf', now - 2 * ALONE_SECONDS)
  call('ZREMRANGEBYSCORE', 'luktao:processes', now + ALONE_SECONDS, '+inf')
  call('ZADD', 'luktao:processes', now, process)
end

if alone and alone ~= process then
  be_present()
  local milliseconds = ALONE_SECONDS * 1000
  -- One that is no longer subscribed has died, or is about to notice.
  if redis.pcall('PUBLISH', channel .. ':' .. alone, 'knock') == 0 then
    milliseconds = 200
    call('ZREM', 'luktao:processes', alone)
  end
  if call('PTTL', 'luktao:alone') > milliseconds then
    call('PEXPIRE', 'luktao:alone', milliseconds)
  end
  return 'knocked'
end
