local platform, lease, now, most = unpack(args)
local leased = {}
local due = call('ZRANGEBYSCORE', 'luktao:due:' .. platform, '-inf', now, 'LIMIT', 0, most)
for index, chat in ipairs(due) do
  leased[index] = lease_mail(chat, lease, now)
end
return leased
