-- Takes, renews or gives up the "alone" lease, and tells what is due and each table's version.
local platforms, tables, is_subscribed, believes_it_is_alone, leases = unpack(args)

be_present()
local is_alone = is_subscribed and call('ZCARD', 'luktao:processes') == 1
if is_alone then
  call('SET', 'luktao:alone', process, 'EX', ALONE_SECONDS)
elseif alone and not believes_it_is_alone then
  call('DEL', 'luktao:alone')
  for name, lease in pairs(leases) do
    call('SET', 'luktao:lease:' .. name, lease[1], 'PX', lease[2])
  end
end
redis.pcall('PUBLISH', channel .. ':' .. process, 'echo')

local function earliest(key)
  return call('ZRANGE', key, 0, 0, 'WITHSCORES')[2]
end

local mail, versions = {}, {}
for _, platform in ipairs(platforms) do
  mail[#mail + 1] = earliest('luktao:due:' .. platform)
end
for index, id in ipairs(tables) do
  versions[index] = tonumber(call('HGET', 'luktao:table:' .. id, 'version')) or 0
end
return {is_alone, alone, earliest('luktao:timers') or false, mail, versions}
