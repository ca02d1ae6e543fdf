local key, holder, milliseconds = 'luktao:lease:' .. args[1], args[2], args[3]
if (call('GET', key) or holder) ~= holder then return 0 end
-- Deleting first lets a full Redis keep its poller.
call('DEL', key)
if milliseconds > 0 then call('SET', key, holder, 'PX', milliseconds) end
return 1
