local states = call('SMEMBERS', 'luktao:user:' .. args[1])
table.sort(states)
for index, id in ipairs(states) do
  states[index] = call('HGET', 'luktao:table:' .. id, 'state')
end
return states
