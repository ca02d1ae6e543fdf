local platform, lease, now, most = unpack(args)
local key, leased = 'luktao:due:' .. platform, {}
for _, chat in ipairs(call('ZRANGEBYSCORE', key, now + FURTHEST_DUE_SECONDS, '+inf')) do
  -- Removing first lets a full Redis go on sending.
  call('ZREM', key, chat)
  call('ZADD', key, now + LEASE_SECONDS, chat)
end
local due = call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, most)
for index, chat in ipairs(due) do
  leased[index] = lease_mail(chat, lease, now)
end
return leased
