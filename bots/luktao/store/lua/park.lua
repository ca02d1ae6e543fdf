local key, numbers = 'luktao:parked:' .. args[1], args[2]
for _, number in ipairs(numbers) do call('HSET', key, number, next_blob()) end
call('EXPIRE', key, PARKED_SECONDS)
