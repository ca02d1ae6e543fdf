local user, field = unpack(args)
local found = call('SMEMBERS', 'luktao:user:' .. user)
table.sort(found)
for index, id in ipairs(found) do
  found[index] = call('HGET', 'luktao:table:' .. id, field)
end
return found
