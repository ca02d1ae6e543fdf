local key, holder, milliseconds = 'luktao:lease:' .. args[1], args[2], args[3]
-- A lease with longer to run than a new one was taken before the clock went back.
if (call('GET', key) or holder) ~= holder then
  if milliseconds == 0 or call('PTTL', key) <= 2 * milliseconds then return 0 end
end
-- Deleting first lets a full Redis keep its poller.
call('DEL', key)
if milliseconds > 0 then call('SET', key, holder, 'PX', milliseconds) end
return 1
