local change, overwrite = unpack(args)
local id, chat = change.table, current_chat(change.chat)
local version = tonumber(call('HGET', 'luktao:table:' .. id, 'version'))
local seated = call('HGET', 'luktao:chats', chat)
if (version or seated) and not overwrite then return 0 end

-- This write comes first so that a full Redis refuses the script.
call('SADD', 'luktao:tables', id)
if seated and seated ~= id then set_aside(seated) end
erase(id)
change.version = version or 0
write_table(id, change)
seat(id, chat)
return 1
